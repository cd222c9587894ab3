"""Transcripts in the host's format, written turn by turn."""

import json
import re
import uuid
from datetime import UTC, datetime, timedelta
from itertools import count

_seconds = count()


class Transcript:
    """`Transcript(home, project.root).says("no").calls("reviewer")`; each turn is saved at once."""

    def __init__(self, home, cwd):
        folder = home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(cwd))
        folder.mkdir(parents=True, exist_ok=True)
        self.cwd, self.path = cwd, folder / f"{uuid.uuid4()}.jsonl"
        self.says("let us start").answers("Ready.")

    def row(self, type, content, **keys):
        when = datetime(2026, 3, 1, tzinfo=UTC) + timedelta(seconds=next(_seconds))
        self.time = when.strftime("%Y-%m-%dT%H:%M:%S.000Z")
        row = {"type": type, "uuid": str(uuid.uuid4()), "timestamp": self.time}
        row |= {"cwd": str(self.cwd), "message": {"role": type, "content": content}, **keys}
        return self.append(json.dumps(row).encode() + b"\n")

    def append(self, data):
        with self.path.open("ab") as file:
            file.write(data)
        return self

    def says(self, words):
        return self.row("user", words, origin={"kind": "human"})

    def answers(self, text):
        return self.row("assistant", [{"type": "text", "text": text}])

    def uses(self, tool, arguments, output="", is_error=False, **keys):
        id = f"toolu_{uuid.uuid4().hex}"
        self.row("assistant", [{"type": "tool_use", "id": id, "name": tool, "input": arguments}])
        self.call_time = self.time
        result = {"type": "tool_result", "tool_use_id": id, "content": output, "is_error": is_error}
        return self.row("user", [result], **keys)

    def calls(self, agent):
        return self.uses("Agent", {"subagent_type": agent, "prompt": "Go."})

    def attaches(self, type, **keys):
        return self.row("attachment", "", attachment={"type": type, **keys})

    def runs(self, command, output="done"):
        return self.uses("Bash", {"command": command}, output)

    def fails(self, command, error):
        return self.uses("Bash", {"command": command}, f"Exit code 1\n{error}", is_error=True)

    def is_refused(self, command, words=None):
        keys = {"userFeedback": words} if words else {"toolDenialByPerson": True}
        return self.uses("Bash", {"command": command}, "rejected", is_error=True, **keys)
