"""Checks in a project, and a session that talks to the hook as the host does."""

import json
import uuid

from garden_tui.rules.hook.answer import answer

LINT = {"kind": "run-first", "command": "make lint"}
MAKEFILE = "lint:\n\texpr style\ntest:\n\texpr unit\ncheck: lint test\nbuild:\n\texpr cc\n"


def agree(project, check, file="CLAUDE.md"):
    """Write a line, and give it this check."""
    old = project.read(file) if (project.root / file).exists() else ""
    project.write({file: f"{old}- Rule number {old.count(chr(10))} holds.\n"})
    project.run("rules", "set", f"{file}:{old.count(chr(10)) + 1}", json.dumps(check))


class Session:
    """Each method returns what the hook said, which is empty if it let the call pass."""

    def __init__(self, cwd):
        self.cwd, self.id = cwd, uuid.uuid4().hex

    def send(self, name, **fields):
        event = {"session_id": self.id, "cwd": str(self.cwd), "hook_event_name": name, **fields}
        return answer(json.loads(json.dumps(event))) or {}

    def call(self, tool, arguments, after="PostToolUse", **result):
        fields = {"tool_name": tool, "tool_input": arguments, "tool_use_id": uuid.uuid4().hex}
        said = self.send("PreToolUse", **fields).get("hookSpecificOutput", {})
        if said.get("permissionDecision") == "deny":
            return said["permissionDecisionReason"]
        assert self.send(after, tool_response=result, **fields) == {}
        return said.get("additionalContext", "")

    def edit(self, name, **result):
        return self.call("Edit", {"file_path": str(self.cwd / name)}, **result)

    def run(self, command):
        return self.call("Bash", {"command": command})

    def fail(self, command):
        return self.call("Bash", {"command": command}, "PostToolUseFailure")

    def commit(self):
        return self.run("git commit -m done")

    def stop(self, again=False):
        return self.send("Stop", stop_hook_active=again).get("reason", "")
