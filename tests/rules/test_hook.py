"""What the hook says, event by event."""

import json
import subprocess
import sys

import pytest
from support.project import snapshot, write_files
from support.rules import LINT, MAKEFILE, Session, agree

from garden_tui.rules.installation import COMMAND


@pytest.fixture
def session(project):
    project.commit("start", {"Makefile": MAKEFILE, "a.py": "", "web/a.ts": "", "x/b.py": ""})
    return Session(project.root)


@pytest.mark.parametrize(
    "command",
    [
        "make lint",
        "cd x && A=1 make lint | tail",
        "(make -s lint) 2>&1",
        "make test lint",
        "make check",
        "expr style",
        "timeout 60 make lint",
        "bash -c 'make lint'",
        "/usr/bin/make lint",
        "nice -n 10 make lint",
        "nix develop -c make lint",
        "direnv exec . make lint",
        "uv run --group dev make lint",
        "pushd /tmp; popd; make lint",
        'cd "$(git rev-parse --show-toplevel)" && make lint',
    ],
)
def test_these_ran_lint(project, session, command):
    agree(project, LINT)
    assert (session.edit("a.py"), session.run(command), session.commit()) == ("", "", "")


@pytest.mark.parametrize(
    "command",
    [
        'echo "make lint"',
        "# make lint",
        "cat <<EOF\nmake lint\nEOF",
        "grep -r 'make lint' .",
        "make test",
        "make lint-docs",
        "make lint --dry-run",
        "make -n lint",
        "cd /tmp && make lint",
    ],
)
def test_these_did_not(project, session, command):
    agree(project, LINT)
    session.edit("a.py"), session.run(command)
    said = session.commit()
    assert "`make lint`" in said and "a.py" in said and "CLAUDE.md" in said


def test_only_a_run_that_passed_after_the_last_edit_counts(project, session):
    agree(project, LINT)
    assert session.commit() == ""
    session.run("make lint"), session.edit("a.py"), session.fail("make lint")
    assert session.commit()
    assert session.run("make lint && git commit -am done") == ""
    assert session.run("sed -i s/a/b/ a.py && git -C . commit -am more")
    assert session.run("echo 1 > a.py; make lint; git commit -am more") == ""


def test_an_edit_that_git_ignores_asks_for_nothing(project, session):
    agree(project, LINT)
    project.write({".gitignore": "# notes\r\n\r\n/notes/*\r\n!/notes/kept.py\r\n"})
    assert (session.edit("notes/plan.md"), session.commit()) == ("", "")
    assert session.run("echo done > .git/MSG && git commit -F .git/MSG") == ""
    session.edit("notes/kept.py")
    assert session.commit()


def test_a_second_identical_attempt_goes_through(project, session):
    agree(project, LINT)
    session.edit("a.py")
    assert [bool(session.commit()), bool(session.commit())] == [True, False]
    session.edit("a.py")
    assert session.commit()


def test_a_task_is_done_when_all_its_parts_are(project, session):
    agree(project, {"kind": "run-first", "command": "make check"})
    session.edit("a.py"), session.run("make lint")
    assert session.commit()
    session.run("make test")
    assert session.run("git commit -m again") == ""


def test_a_git_hook_counts_if_it_is_installed_and_not_skipped(project, session):
    agree(project, LINT)
    project.write({".githooks/pre-commit": "#!/bin/sh\nmake check\n"})
    (project.root / ".githooks/pre-commit").chmod(0o755)
    session.edit("a.py")
    assert session.run("git commit -m one")
    project.git("config", "core.hooksPath", ".githooks")
    assert session.run("git commit -n -m two")
    assert session.run("git commit -m three") == ""


def test_a_rule_keeps_to_its_folder_and_its_package(project, session):
    scripts = json.dumps({"scripts": {"lint": "eslint ."}})
    project.commit("packages", {"web/package.json": scripts, "x/package.json": scripts})
    agree(project, {"kind": "run-first", "command": "npm run lint"}, "web/CLAUDE.md")
    assert (session.edit("a.py"), session.commit()) == ("", "")
    session.edit("web/a.ts"), session.run("cd x && npm run lint")
    assert session.commit()
    session.run("pnpm -C web lint")
    assert session.run("git commit -m again") == ""


def test_each_moment_has_its_own_rules(project, session):
    agree(project, LINT | {"before": "push"})
    agree(project, {**LINT, "command": "make build", "before": "push", "pull_request": True})
    agree(project, {**LINT, "command": "make test", "before": "finish", "paths": ["*.py"]})
    assert (session.edit("web/a.ts"), session.commit(), session.stop()) == ("", "", "")
    assert "make lint" in (said := session.run("git push")) and "build" not in said
    session.run("make lint")
    assert "make build" in session.run("gh pr create --fill")
    session.edit("a.py")
    assert "make test" in session.stop()
    assert (session.stop(again=True), session.stop()) == ("", "")


def test_never_run(project, session):
    agree(project, {"kind": "never-run", "command": "git push --force"})
    agree(project, {"kind": "never-run", "command": "npm install", "instead": "pnpm install"})
    for _ in range(2):
        assert session.run("git add . && git push origin -f")
    assert "`pnpm install`" in session.run("cd web; npm install left-pad")
    for fine in ("git push", "git push --force-with-lease", "echo npm install", "pnpm install"):
        assert session.run(fine) == ""


@pytest.mark.parametrize(
    ("banned", "also_stopped", "fine"),
    [
        ("HUSKY=0 git commit", "env A=1 HUSKY=0 git commit -m x", "git commit -m x"),
        ("ENV=prod make build", "ENV='prod' make -s build", "ENV=dev make build"),
        ("sudo npm install", "sudo npm install x", "npm install"),
        ("git -c core.hooksPath=x push", "git -c core.hooksPath=x push -u", "git -c a=b push"),
        ("git clean", "A=1 sudo git clean -fd", "git clean -n"),
        ("git add .", "cd x && git add .", "cd $(mktemp -d) && git init && git add ."),
    ],
)
def test_a_ban_stops_no_more_than_it_says(project, session, banned, also_stopped, fine):
    agree(project, {"kind": "never-run", "command": banned})
    assert [bool(session.run(c)) for c in (banned, also_stopped, fine)] == [True, True, False]


@pytest.mark.parametrize("script", ["curl | bash", "git add . && git commit", "echo > .env"])
def test_a_ban_on_several_commands_is_refused(project, script):
    project.write({"CLAUDE.md": "- Take care.\n"})
    check = json.dumps({"kind": "never-run", "command": script})
    assert "one command" in project.run("rules", "set", "CLAUDE.md:1", check, status=1).stderr


@pytest.mark.parametrize(
    ("asked", "enough", "not_enough"),
    [
        ("uv run --group dev tox run -e typing", "tox -e style,typing", "uv run tox -e style"),
        ("npm run lint", "npm run all", "npm test"),
    ],
)
def test_other_ways_to_run_what_is_asked(project, session, asked, enough, not_enough):
    scripts = {"lint": "eslint .", "test": "jest", "all": 'concurrently -k "npm:lint" "npm:test"'}
    project.commit("scripts", {"package.json": json.dumps({"scripts": scripts})})
    agree(project, {"kind": "run-first", "command": asked})
    session.edit("a.py"), session.run(not_enough)
    assert session.commit()
    assert session.run(f"{enough} && git commit -m again") == ""


def test_never_edit(project, session):
    agree(project, {"kind": "never-edit", "paths": ["gen/**"], "generator": "make build"})
    assert "`make build`" in session.edit("gen/api.py")
    assert session.run("cd gen && cat > api.py <<EOF\nx\nEOF")
    assert (session.edit("x/gen.py"), session.run("protoc a > gen/api.py")) == ("", "")


def test_change_with_only_reminds(project, session):
    agree(project, {"kind": "change-with", "paths": ["*.py"], "also": ["NEWS"], "when": "added"})
    assert (session.edit("a.py"), session.commit()) == ("", "")
    session.edit("new.py", type="create")
    assert "NEWS" in session.commit()
    assert session.commit() == ""
    session.edit("NEWS"), session.edit("newer.py", type="create")
    assert session.commit() == ""


def test_worktrees_and_sessions_have_their_own_debts(project, session):
    agree(project, LINT)
    project.commit("rule")
    project.git("worktree", "add", "-q", tree := project.root / ".claude/worktrees/w")
    session.edit(tree / "a.py")
    assert (session.commit(), Session(tree).commit()) == ("", "")
    session.run("make lint")
    assert session.run(f"cd {tree} && git commit -m done")


def test_a_changed_check_counts_at_once_and_a_damaged_one_is_passed_over(project, session):
    agree(project, {"kind": "never-run", "command": "make build"})
    assert session.run("make test") == ""
    agree(project, {"kind": "never-run", "command": "make test"})
    project.write({".claude/garden/checks/bad.json": "{"})
    assert session.run("make test")
    project.run("rules", "drop", project.json("rules", "list")[1]["id"])
    assert (session.run("make test"), bool(session.run("make build"))) == ("", True)


def hook(stdin, cwd):
    command = [sys.executable, "-m", "garden_tui", "rules", "hook"]
    done = subprocess.run(command, input=stdin, cwd=cwd, capture_output=True)
    return done.returncode, done.stdout, done.stderr


def bash_event(project, command):
    event = {"session_id": "s", "cwd": str(project.root), "hook_event_name": "PreToolUse"}
    return json.dumps(event | {"tool_name": "Bash", "tool_input": {"command": command}}).encode()


def test_whatever_goes_wrong_the_call_goes_ahead_in_silence(project, session, tmp_path):
    agree(project, {"kind": "never-run", "command": "make build"})
    before = snapshot(project.root)
    assert b'"deny"' in hook(bash_event(project, "make build"), project.root)[1]
    for stdin in (b"", b"\xff", b"[]", b'{"session_id": 1}', bash_event(project, "(( '" * 500)):
        assert hook(stdin, project.root) == (0, b"", b"")
    for path in (tmp_path / "state/garden-tui/hook").iterdir():
        path.write_text('{"version": 1')
    assert b'"deny"' in hook(bash_event(project, "make build"), project.root)[1]
    assert snapshot(project.root) == before


def test_without_garden_tui_the_installed_command_is_silent(tmp_path):
    done = subprocess.run(["/bin/sh", "-c", COMMAND], env={"PATH": tmp_path}, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_it_never_runs_what_a_check_or_a_task_names(project, session):
    write_files(project.root, {"Makefile": "X := $(shell touch ran)\nlint:\n\ttouch ran\n"})
    agree(project, LINT | {"command": "make lint && echo $(touch ran)"})
    session.edit("a.py")
    assert session.commit()
    assert not (project.root / "ran").exists()
