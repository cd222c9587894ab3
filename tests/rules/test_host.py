"""Each check, in the real Claude Code: it stops a breach, and lets good work through."""

import pytest
from support.endpoint import ToolCall, texts_in
from support.host import Host
from support.project import agent_text
from support.rules import LINT, MAKEFILE, agree
from support.team import Teammate

ALLOWED = "--allowedTools=Bash,Write,Agent"
COMMIT = "git add -A && git commit -qm done"


@pytest.fixture(autouse=True)
def installed(project):
    project.git("config", "user.name", "Test"), project.git("config", "user.email", "t@example.com")
    project.commit("start", {"Makefile": MAKEFILE, ".claude/agents/mason.md": agent_text("mason")})
    project.run("rules", "install")


def bash(command):
    return ToolCall("Bash", {"command": command})


def write(root, name):
    return ToolCall("Write", {"file_path": str(root / name), "content": "x\n"})


def told(home, cwd, *replies):
    """For each of the model's turns, what it was newly told by the hook."""
    done = Host(home).run("claude", "-p", "hi", ALLOWED, cwd=cwd, replies=[*replies, "done"])
    heard, news = 0, []
    for request in (request for request in done.requests if request.get("tools")):
        said = [t for t in texts_in(request["messages"]) if "garden-tui: " in t]
        news.append("\n".join(said[heard:]))
        heard = len(said)
    return news[1:]


def test_a_teammate_s_agent_is_told_to_lint_runs_it_and_commits(project, home):
    project.commit("rule", {"CLAUDE.md": "Always run `make lint` before committing.\n"})
    project.run("queue", "accept", project.json("rules", "suggest")[0]["id"])
    project.commit("check")
    mate = Teammate(project)
    mate.git("config", "user.name", "Mate"), mate.git("config", "user.email", "m@example.com")
    work = write(mate.root, "a.py"), bash(COMMIT), bash("make lint | tail"), bash(COMMIT)

    edit, refusal, lint, commit = told(home, mate.root, *work)

    assert "`make lint`" in refusal and (edit, lint, commit) == ("", "", "")
    assert mate.git("log", "--format=%s").split()[:2] == ["done", "check"]
    (rule,) = mate.json("rules", "list")
    assert rule["record"]["after"] == {"kept": 1, "broken": 0, "stopped": 1}


def test_a_repeated_attempt_passes_and_is_on_the_record(project, home):
    agree(project, LINT)
    work = write(project.root, "a.py"), bash(COMMIT), bash(COMMIT)
    assert [bool(said) for said in told(home, project.root, *work)] == [False, True, False]
    assert project.git("log", "-1", "--format=%s") == "done"
    assert project.json("rules", "list")[0]["record"]["broken"] == 1


def test_the_end_of_a_turn_waits_for_the_command(project, home):
    agree(project, LINT | {"before": "finish"})
    work = write(project.root, "a.py"), "All done.", bash("make lint")
    edit, stop, lint = told(home, project.root, *work)
    assert "`make lint`" in stop and (edit, lint) == ("", "")


def test_never_run_and_never_edit(project, home):
    agree(project, {"kind": "never-run", "command": "touch bad", "instead": "touch good"})
    agree(project, {"kind": "never-edit", "paths": ["gen/"], "generator": "make build"})
    root = project.root
    work = bash("touch bad"), bash("touch good"), write(root, "gen/a.py"), write(root, "a.py")

    run, allowed, edit, fine = told(home, root, *work)

    assert "`touch good`" in run and "`make build`" in edit and (allowed, fine) == ("", "")
    made = [name for name in ("bad", "good", "gen/a.py", "a.py") if (root / name).exists()]
    assert made == ["good", "a.py"]


def test_change_with_reminds_at_the_commit(project, home):
    agree(project, {"kind": "change-with", "paths": ["*.py"], "also": ["NEWS"], "when": "added"})
    root = project.root
    work = write(root, "a.py"), bash(COMMIT), write(root, "b.py"), write(root, "NEWS"), bash(COMMIT)
    said = told(home, root, *work)
    assert ["NEWS" in one for one in said] == [False, True, False, False, False]
    assert project.git("log", "--format=%s").split()[:2] == ["done", "done"]


def test_a_subagent_s_edit_counts_against_the_commit(project, home):
    agree(project, LINT)
    task = {"subagent_type": "mason", "description": "Do", "prompt": "Do."}
    work = ToolCall("Agent", task | {"run_in_background": False}), write(project.root, "a.py")
    said = told(home, project.root, *work, bash(COMMIT), "Refused.")
    assert "`make lint`" in said[2]
    assert project.git("log", "-1", "--format=%s") == "start"


def test_the_seed_plugin_brings_the_hook_even_to_a_subfolder_of_a_worktree(project, home, tmp_path):
    project.run("rules", "remove")
    agree(project, LINT)
    project.commit("rule", {"web/a.ts": ""})
    project.git("worktree", "add", "-q", tree := tmp_path / "tree")
    Host(home).run("garden-tui", "seed", "install", cwd=project.root)
    work = (
        write(tree, "web/b.ts"),
        bash(COMMIT),
        bash("cd .. && make lint"),
        bash("git commit -am a"),
    )
    assert [bool(said) for said in told(home, tree / "web", *work)] == [False, True, False, False]
