"""The harness that other tests trust: it isolates, and it reports what the host really does."""

import json

import pytest
from support.endpoint import ToolCall
from support.host import Host
from support.project import agent_text


def test_a_command_sees_only_loopback_and_none_of_our_variables(home, project, monkeypatch):
    monkeypatch.setenv("OUR_SECRET", "1")
    look = "import json, os, socket; print(json.dumps([socket.if_nameindex(), dict(os.environ)]))"
    interfaces, variables = Host(home).run("python", "-c", look, cwd=project.root).json()
    assert interfaces == [[1, "lo"]]
    assert "OUR_SECRET" not in variables
    assert variables["HOME"] == str(home)


def test_offered_leaves_out_built_in_and_denied_agents(home, project):
    project.write(
        {
            ".claude/agents/kept.md": agent_text("kept"),
            ".claude/agents/denied.md": agent_text("denied"),
            ".claude/settings.json": json.dumps({"permissions": {"deny": ["Agent(denied)"]}}),
        }
    )
    assert Host(home).offered(project.root) == {"kept": "Does kept"}


def test_the_host_carries_out_a_scripted_tool_call(home, project):
    project.write({"note.txt": "seven apples"})
    replies = [ToolCall("Read", {"file_path": str(project.root / "note.txt")}), "all done"]
    done = Host(home).run("claude", "-p", "read it", cwd=project.root, replies=replies)
    assert done.stdout.strip() == "all done"
    assert "seven apples" in done.sent


@pytest.mark.parametrize(("required", "outcome"), [("", pytest.skip), ("1", pytest.fail)])
def test_a_missing_program_skips_unless_it_is_required(home, monkeypatch, required, outcome):
    monkeypatch.setenv("GARDEN_TEST_CLAUDE", str(home / "missing"))
    monkeypatch.setenv("GARDEN_TEST_REQUIRE_CLAUDE", required)
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception)) as raised:
        Host(home)
    assert raised.type is outcome.Exception
