"""The garden's tabs, and the bill above them."""

import json
import re

import pytest
from support.project import snapshot, write_files
from support.screen import opened
from support.transcripts import Transcript

from garden_tui.host.part import KINDS
from garden_tui.text.wording import compact
from garden_tui.tui.panes.garden.pages import TITLES


def bill(screen):
    return screen.text.split("\n")[0]


def names(screen):
    return [line.row.value.name for line in screen.app.workbench.garden.tree.lines]


def test_every_kind_has_a_tab_that_fits_a_small_screen(shop):
    assert tuple(TITLES) == KINDS
    with opened(shop.open(), (80, 24)) as screen:
        screen.press("j")
        for title in TITLES.values():
            assert f"[{title}]" in screen.text
            screen.press("]")
        assert "migration-checker" in screen.cursor
        screen.press("[", "3", "[", "1")
        assert "[Plugins]" in screen.text
        assert "kit:flaky" in screen.text and "kit:test-writer" in screen.text


@pytest.mark.parametrize("width", [80, 160])
def test_without_agents_it_opens_on_the_costliest_kind_and_the_bar_is_to_scale(project, width):
    skill = f"---\ndescription: {'ship ' * 200}\n---\n"
    write_files(project.root, {"CLAUDE.md": "word " * 600, ".claude/skills/ship/SKILL.md": skill})
    total = sum(part["tokens"] for part in project.json("context", "list"))
    with opened(project.open(), (width, 24)) as screen:
        assert "[Instructions]" in screen.text and "CLAUDE.md" in screen.cursor
        assert bill(screen).startswith(f" {project.root.name} on main  ~{compact(total)} ")
        large, small = re.search("(█+)(▒+) .*█ instructions .*▒ skills", bill(screen)).groups()
        assert len(large) / len(small) == pytest.approx(3, abs=0.5)


def test_the_mouse_turns_tabs_and_picks_the_row_under_it(shop):
    with opened(shop.open()) as screen:
        screen.click("#garden", screen.text.split("\n")[2].index("Instructions"), 1)
        assert "CLAUDE.md" in screen.cursor
        screen.click("#garden", 5, 3)
        assert "tests.md" in screen.cursor and "on demand" in screen.cursor
        screen.press("2")
        screen.click("Bill", bill(screen).index("skills"), 0)
        assert "[Skills]" in screen.text and "import-books" in screen.cursor


def test_parts_are_switched_one_by_one_or_marked_and_the_bill_follows(shop, home):
    before = snapshot(shop.root, home)
    with opened(shop.open()) as screen:
        full = bill(screen)
        screen.press("]", "space")
        assert screen.cursor.startswith("○ import-books") and bill(screen) != full
        screen.type_ahead("space", "space", "space")
        assert bill(screen) == full and snapshot(shop.root, home) == before

        screen.press("g", "v", "v")
        screen.type("/standup")
        screen.press("enter", "o")
        assert "hidden" in screen.message
        screen.press("escape", "g", "v", "v", "o")
        assert "Switch off 2 parts for me, here" in screen.message
        screen.press("z")
    assert snapshot(shop.root, home) == before


def test_a_tab_sorts_filters_and_edits_and_says_which_keys_are_for_agents(shop, editor):
    with opened(shop.open()) as screen:
        screen.press("]", "s", "s", "s", "s")
        assert names(screen) == ["import-books", "kit:flaky", "release", "standup"]
        screen.type("/yesterday")
        screen.press("enter", "e")
        assert editor.with_name("arguments").read_text().endswith("standup.md")
        for key in "acdpmixb":
            screen.press(key)
            assert "for agents" in screen.message


def test_calls_show_and_what_is_never_called_sorts_first(shop, home):
    session = Transcript(home, shop.root).calls("api-reviewer")
    for skill in ("import-books", "import-books", "release"):
        session.uses("Skill", {"skill": skill})
    with opened(shop.open()) as screen:
        screen.press("s", "s", "s", "s", "g", "j")
        assert "by cost per use" in screen.text and "migration-checker" in screen.cursor
        screen.press("]")
        assert "2 calls" in screen.cursor and "2 times, last on 2026-03" in screen.text
        screen.press("s")
        assert names(screen) == ["kit:flaky", "standup", "release", "import-books"]


def test_one_key_queues_the_fix_for_a_hook_whose_script_moved(project):
    hook = {"type": "command", "command": "sh $CLAUDE_PROJECT_DIR/.claude/hooks/lint.sh"}
    settings = json.dumps({"hooks": {"Stop": [{"hooks": [hook]}]}})
    write_files(project.root, {".claude/settings.json": settings, ".claude/hooks/new/lint.sh": ""})
    with opened(project.open()) as screen:
        assert screen.cursor.startswith("✗ ") and "does not exist" in screen.text
        screen.press("f", "y", "1")
        assert "on demand" in screen.cursor
