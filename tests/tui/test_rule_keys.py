"""Rules on screen: the record, its breaches, the form for a check, and the hook."""

import json
import subprocess
import sys

import pytest
from support.project import snapshot
from support.screen import opened
from support.transcripts import Transcript

from garden_tui.rules.hook.answer import SIGNATURE

CHECKS = ".claude/garden/checks"
STEPS = "# Shop\n\n## Before every commit\n\n```bash\nmake lint\nmake test\n```\n"
MAKEFILE = "lint:\n\truff check\ntest:\n\tpytest\n"


def stored(project):
    return [json.loads(path.read_text()) for path in sorted(project.root.glob(f"{CHECKS}/*"))]


def fill(screen, kind, *values):
    """From the choice of kind to the form's Enter."""
    screen.type(kind)
    screen.press("enter")
    for value in values:
        screen.press("backspace") if value == "" else screen.type(value or "")
        screen.press("tab")
    screen.press("enter")


def hook_says(root, event, tool, **arguments):
    sent = {"session_id": "s", "cwd": str(root), "hook_event_name": event, "tool_name": tool}
    return subprocess.check_output(
        [sys.executable, "-m", "garden_tui", "rules", "hook"],
        input=json.dumps({**sent, "tool_input": arguments}),
        text=True,
    )


def test_the_tours_story_from_the_record_to_a_teammate(shop, tmp_path):
    with opened(shop.open(), (120, 35)) as screen:
        assert screen.text.count("3 breaches") == 2, "in the heading, and on the file's row"
        screen.press("R")
        assert screen.cursor == "□ Run pytest before you commit kept 9, broken 3"
        screen.press("j")
        assert screen.cursor.endswith("never triggered") and "needs no hook" in screen.text

        screen.press("k", "enter", "j")
        assert "What Claude did" in screen.text and "✗ git commit" in screen.text
        screen.press("j")
        edited = screen.cursor.split()[-1]
        assert f"· Edit {edited}" in screen.text

        screen.press("y")
        assert '+    "command": "pytest"' in screen.text and stored(shop) == []
        screen.press("y")
        assert "A check needs the hook" in screen.text
        screen.press("enter")
        assert "garden-tui rules hook" in screen.text
        screen.press("y", "R")
        assert screen.cursor.startswith("■") and "hook      installed" in screen.text
        assert "before    kept 9, broken 3" in screen.text

    shop.commit("Hold Claude to the tests")
    shop.git("clone", "--quiet", ".", str(theirs := tmp_path / "teammate"))
    commit = {"command": "git commit -am more"}
    hook_says(theirs, "PostToolUse", "Edit", file_path=str(theirs / "api/app.py"))
    assert "Run `pytest`" in hook_says(theirs, "PreToolUse", "Bash", **commit)


def test_a_narrow_screen_still_shows_the_record(shop):
    with opened(shop.open(), (80, 24)) as screen:
        assert "3 breaches" in screen.text
        screen.press("R")
        assert "✓9 ✗3" in screen.text and "✗3 " in screen.text.split("✓9")[0]


def test_the_check_and_the_hook_are_undone_byte_for_byte(shop, home):
    before = snapshot(shop.root, home)
    with opened(shop.open()) as screen:
        screen.press("R", "y", "y", "down", "enter", "y")
        assert "rules hook" in shop.read(".claude/settings.local.json")
        screen.press("H", "enter", "y")
        assert "H installs it" in screen.text and "1 checked no hook" in screen.text
        screen.press("z", "z", "z")
        assert screen.cursor.startswith("□")
    assert snapshot(shop.root, home) == before


def test_the_hook_is_offered_once_and_then_only_named(shop):
    with opened(shop.open()) as screen:
        screen.press("R", "y", "y", "escape", "j", "y", "y")
        assert "Not now" not in screen.text and "H installs it" in screen.message
    assert len(stored(shop)) == 2 and "rules hook" not in shop.read(".claude/settings.json")


def test_an_entry_with_several_rules_opens_onto_each(project, home):
    project.commit("start", {"CLAUDE.md": STEPS, "Makefile": MAKEFILE})
    session = Transcript(home, project.root).uses("Edit", {"file_path": f"{project.root}/a.py"})
    session.runs("make lint").runs("git commit -am one")
    with opened(project.open()) as screen:
        screen.press("2", "enter", "G", "enter", "j")
        assert screen.cursor.endswith("1 breach")
        screen.press("enter", "j")
        assert screen.cursor == "□ make lint kept 1, broken 0"
        screen.press("h", "y")
        screen.type("test")
        screen.press("enter", "y")
    assert [one["check"]["command"] for one in stored(project)] == ["make test"]


def test_the_record_sets_before_against_after(project, home):
    def edit():
        return session.uses("Edit", {"file_path": f"{project.root}/a.py"})

    project.commit("start", {"CLAUDE.md": STEPS, "Makefile": MAKEFILE})
    project.run("rules", "set", "CLAUDE.md:6", '{"kind": "run-first", "command": "make lint"}')
    project.commit("check")
    session = Transcript(home, project.root)
    edit().uses("Bash", {"command": "git commit -am one"}, SIGNATURE, is_error=True)
    session.runs("make lint").runs("make test").runs("git commit -am one")
    with opened(project.open()) as screen:
        screen.press("R")
        assert "before    never triggered" in screen.text
        assert "after     kept 1, broken 0, stopped 1" in screen.text
        assert "needs no hook" not in screen.text


@pytest.mark.parametrize(
    ("values", "check"),
    [
        (
            ("make lint", "pull-request", "db/** my\\ notes.md"),
            {
                "kind": "run-first",
                "command": "make lint",
                "paths": ["db/**", "my notes.md"],
                "before": "push",
                "pull_request": True,
            },
        ),
        (("rm -r db", "make"), {"kind": "never-run", "command": "rm -r db", "instead": "make"}),
        (("db/*.sql",), {"kind": "never-edit", "paths": ["db/*.sql"]}),
        (
            ("db/*.sql", "db/seed.py", "added"),
            {"kind": "change-with", "paths": ["db/*.sql"], "also": ["db/seed.py"], "when": "added"},
        ),
    ],
    ids=lambda value: value["kind"] if isinstance(value, dict) else "",
)
def test_the_form_writes_each_kind_and_opens_it_as_it_was(shop, values, check):
    with opened(shop.open()) as screen:
        screen.press("2")
        screen.go_to("foreign key")
        screen.press("C")
        fill(screen, check["kind"], *values)
        screen.press("y", "escape")
        assert [(one["check"], one["text"]) for one in stored(shop)] == [
            (check, "- Index every foreign key")
        ]
        screen.press("enter", "j", "C", "enter", "enter")
        assert screen.message == "The check stays as it is."


def test_a_check_is_edited_and_dropped_and_a_mistake_keeps_the_form(shop):
    with opened(shop.open()) as screen:
        screen.press("R", "C")
        fill(screen, "run-first", "")
        assert "“Run” is empty" in screen.text
        screen.press("shift+tab")
        screen.type("cd api")
        screen.press("enter")
        assert "runs no program" in screen.text
        screen.press("escape", "C")
        fill(screen, "run-first", "pytest -x")
        screen.press("y", "escape", "C")
        fill(screen, "run-first", None, "push")
        screen.press("y")
        assert [one["check"] for one in stored(shop)] == [
            {"kind": "run-first", "command": "pytest -x", "before": "push"}
        ]
        screen.press("C")
        screen.type("drop")
        screen.press("enter", "y")
    assert stored(shop) == [] and shop.git("status", "--short") == ""


def test_a_check_for_a_code_block_points_at_the_line_that_names_it(project):
    project.commit("start", {"CLAUDE.md": "# Shop\n\n```bash\nls\nmake docs\n```\n"})
    with opened(project.open()) as screen:
        screen.press("2", "enter", "j", "enter", "j", "C")
        fill(screen, "run-first", "make docs")
        screen.press("y")
    assert [one["text"] for one in stored(project)] == ["make docs"]


@pytest.mark.parametrize("text", ["# Shop\n", None], ids=["line", "file"])
def test_a_check_whose_line_is_gone_shows_until_it_is_dropped(project, text):
    project.commit("start", {"CLAUDE.md": STEPS, "Makefile": MAKEFILE})
    project.run("rules", "set", "CLAUDE.md:6", '{"kind": "run-first", "command": "make lint"}')
    project.commit("forget", {"CLAUDE.md": text})
    with opened(project.open()) as screen:
        screen.press("R")
        assert screen.cursor.startswith("■ line gone: make lint")
        screen.press("C", "y")
        assert "line gone" not in screen.text
    assert stored(project) == []


def test_suggesting_queues_checks_with_their_replay(shop):
    with opened(shop.open()) as screen:
        screen.press("S")
        screen.go_to("check force")
        assert "needs no hook" in screen.text
        screen.go_to("check pytest")
        assert "kept 9, broken 3" in screen.text and "What it would have stopped" in screen.text
        screen.press("C")
        fill(screen, "run-first", "pytest", "commit", "db/**")
        assert "after edits to db/**" in screen.text and "kept 9" not in screen.text
        screen.press("y")
        assert "A check needs the hook" in screen.text
    assert [one["check"]["paths"] for one in stored(shop)] == [["db/**"]]


def test_accepting_in_the_tree_settles_the_item_in_the_queue(shop):
    waiting = len(shop.json("rules", "suggest"))
    with opened(shop.open()) as screen:
        screen.press("R", "y", "y", "escape")
        assert len(shop.json("queue", "list")) == waiting - 1
        screen.press("z")
    assert len(shop.json("queue", "list")) == waiting


def test_a_lesson_in_the_queue_gains_a_check_and_a_repair_does_not(shop):
    shop.run("reflect")
    shop.run("doctor", "--fix", status=1)
    with opened(shop.open()) as screen:
        screen.press("4")
        screen.go_to("repair")
        screen.press("C")
        assert "only a lesson" in screen.message
        screen.go_to("money")
        screen.press("C")
        fill(screen, "change-with", "db/money.py", "db/schema.sql")
        assert "caught 3 breaches" in screen.text and "store prices as whole cents" in screen.text
        screen.press("y")
        assert "H installs it" in screen.message
        screen.press("2")
        screen.go_to("money.py kept")
        screen.press("enter", "j")
        assert "M db/money.py" in screen.text
    assert [one["check"]["also"] for one in stored(shop)] == [["db/schema.sql"]]


def test_the_keys_say_why_not(shop, project):
    with opened(shop.open(readonly=True)) as screen:
        for keys in ("R y", "R C", "H"):
            screen.press(*keys.split())
            assert "read-only" in screen.message, keys
    with opened(project.open()) as screen:
        for keys, reason in (("R", "no line here"), ("2 y", "no check is"), ("C", "on an entry")):
            screen.press(*keys.split())
            assert reason in screen.message, keys
