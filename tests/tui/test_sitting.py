"""A whole review from the keyboard."""

import pytest
from support.experts import EXPERT, TEMPLATE, propose
from support.project import snapshot
from support.screen import opened
from support.team import pending

from garden_tui.tui.panes.queue.rows import gist

TEXTS = ["Lock rows", "Vacuum at night", "Name each constraint"]


@pytest.fixture
def db(project):
    project.commit("Start", {EXPERT: TEMPLATE, "CLAUDE.md": "# Shop\n"})
    for text in TEXTS:
        propose(project, text)
    return project


def listed(screen):
    return [line.row.value.text for line in screen.app.workbench.queue.tree.lines]


@pytest.mark.parametrize(
    ("text", "action", "condition"),
    [
        ("When you add `a/*.py`, also update `b`.", "Update b", " when you add a/*.py"),
        ("When you change `a`, `b` or `c`, run `x`.", "Run x", " when you change a, b or c"),
        ("When you change a, b or c, run x", "Run x", " when you change a, b or c"),
        ("In `f(a, b)`, use `x`, not `y`.", "Use x, not y", " in f(a, b)"),
        ("docs/api/old/ is gone", "old/ is gone", "  docs/api/"),
        ("api/a.py is now api/b.py", "api/a.py is now api/b.py", ""),
        ("If a or b changes, update the other", "If a or b changes, update the other", ""),
        ("Lock rows, always", "Lock rows, always", ""),
    ],
)
def test_a_row_leads_with_the_action(text, action, condition):
    assert gist(text) == [(action, ""), *([(condition, "dim")] if condition else [])]


def test_marked_items_are_accepted_together_and_committed_with_an_edited_message(db, editor):
    editor.write_text("Learn two things\n")
    with opened(db.open(), (80, 24)) as screen:
        screen.press("4", "v", "j", "v", "y")
        assert "Accept: 2 items" in screen.text and "3 files" in screen.text
        screen.press("y")
        assert listed(screen) == [TEXTS[1]]
        screen.press("m", "e")
        assert "Learn two things" in screen.text
        screen.press("y")
        assert "Committed 3 files" in screen.message
    assert db.git("log", "-1", "--format=%B") == "Learn two things"
    assert db.git("status", "--short") == ""


def test_all_are_declined_and_one_is_taken_back(db):
    with opened(db.open()) as screen:
        screen.press("4", "V", "n", "u")
        screen.type("vacuum")
        screen.press("enter")
        assert listed(screen) == [TEXTS[1]]
        screen.press("z", "z")
        assert listed(screen) == TEXTS


def test_a_better_item_that_arrives_goes_last_and_the_title_names_the_real_heading(db):
    with opened(db.open()) as screen:
        screen.press("4", "j")
        propose(db, "Show cents", domain="CLAUDE.md", confidence=0.99)
        assert pending(db)[0] == "Show cents"
        screen.wait_for("Show cents")
        assert listed(screen) == [*TEXTS, "Show cents"] and TEXTS[1] in screen.cursor
        screen.press("G")
        screen.wait_for("Lesson · CLAUDE.md › Learnings")


def test_an_item_is_accepted_in_the_ticked_files(shop):
    shop.run("doctor", "--fix", status=1)
    before = snapshot(shop.root)
    with opened(shop.open()) as screen:
        screen.press("4")
        screen.go_to("auth.py")
        assert "+2   -2  CLAUDE.md" in screen.text
        screen.press("p", "space", "y")
        assert "auth.py" in screen.cursor and "The rest stays" in screen.message
        assert len(shop.git("diff", "--name-only").split()) == 1
        screen.press("z")
    assert snapshot(shop.root) == before
