"""In the real Claude Code, whoever improves an expert can submit, and has no tool that edits."""

import re

import pytest
from support.endpoint import ToolCall, texts_in
from support.host import Host
from support.project import agent_text

EDITING = {"Write", "Edit", "NotebookEdit"}
FOLDER = ".claude/agents/experts/db"
STEPS = "1. Read the log\n2. Update the expertise\n3. Report"


def improve(project, home, prompt):
    """The model runs the command in its instructions, then tries to write. Returns its tools."""
    sha, tools = project.git("rev-parse", "HEAD").strip(), set()
    task = {"description": "Learn", "prompt": "Go", "run_in_background": False}
    calls = [ToolCall("Agent", {"subagent_type": "db-improve-agent", **task})] * (prompt == "go")

    def model(request):
        if not request.get("tools"):
            return "ok"
        shown = re.search(r"(?s)printf '%s'.*?--json", "\n".join(texts_in(request)))
        if not shown or tools:
            return calls.pop() if calls else "done"
        calls.append(ToolCall("Write", {"file_path": str(project.root / "edited"), "content": ""}))
        tools.update(tool["name"] for tool in request["tools"])
        command = shown[0].replace("<hash>", sha).replace("<situation>, <action>", "idle, vacuum")
        return ToolCall("Bash", {"command": command})

    allowed = ("--allowedTools", "Bash(garden-tui queue add:*)", "Write")
    Host(home).run("claude", "-p", prompt, *allowed, cwd=project.root, replies=model)
    assert [item["text"] for item in project.json("queue", "list")] == ["When idle, vacuum"]
    assert not (project.root / "edited").exists()
    return tools


@pytest.mark.parametrize(
    "keys",
    [
        None,
        {},
        {"tools": "\n  - Read\n  - Write\n  - Edit\n  - Bash"},
        {"tools": "Read, Edit", "memory": "project", "disallowedTools": "Bash"},
    ],
    ids=["created", "all tools", "a list", "a memory"],
)
def test_an_improve_agent_submits_without_editing_tools(project, home, keys):
    project.commit("Start", {"db/schema.sql": ""})
    project.run("experts", "create", "db")
    if keys is not None:
        own = agent_text("db-improve-agent", body=STEPS, **keys)
        project.write({f"{FOLDER}/db-improve-agent.md": own})
        project.run("experts", "adopt", "db")
        assert project.json("experts", "adopt", "db")["files"] == []
    assert not improve(project, home, "go") & EDITING


@pytest.mark.parametrize("own", [None, STEPS, f"---\nallowed-tools: Read, Edit\n---\n{STEPS}"])
def test_an_improve_command_cannot_edit(project, home, own):
    project.commit("Start", {"db/schema.sql": ""})
    project.run("experts", "create", "db", "--embedded")
    if own:
        project.write({".claude/commands/experts/db-expert/db_expert_improve.md": own})
        project.run("experts", "adopt", "db")
    # The host still lists the tools of a command, and refuses the call.
    assert "Bash" in improve(project, home, "/experts:db-expert:db_expert_improve")
