"""Curating from the tree: a form, then the diff, and `z` takes it back."""

import sys

from support.experts import EXPERT, TEMPLATE
from support.screen import opened


def answer(screen, key, *texts):
    screen.press(key)
    for text in texts:
        screen.type(text)
        screen.press("enter")


def test_each_key_shows_its_diff_and_is_undone(project):
    project.commit("Start", {EXPERT: TEMPLATE, "CLAUDE.md": "## Style\n\n- Be brief\n"})
    with opened(project.open(), (120, 40)) as screen:
        screen.press("2")
        answer(screen, "A", "vacuum")
        answer(screen, "w", "issue", "Vacuum blocks writers")
        assert "+  - issue: Vacuum blocks writers" in screen.text
        assert project.read(EXPERT) == TEMPLATE
        screen.press("y")
        assert "Vacuum blocks writers 2025-03-03" in screen.cursor

        answer(screen, "x", "runs at night")
        screen.press("y")
        assert "resolution: runs at night" in project.read(EXPERT)
        answer(screen, "m", "style")
        screen.press("y")
        assert "Vacuum blocks" in project.read("CLAUDE.md") and "Vacuum blocks" in screen.cursor
        answer(screen, "n", "Name things plainly")
        screen.press("y")
        answer(screen, "M", "brief", "Be brief and plain")
        screen.press("y")
        assert "Be brief and plain" in screen.cursor
        answer(screen, "d", "")
        assert "say why it goes" in screen.text
        screen.type("obvious")
        screen.press("enter", "y")
        assert "brief" not in project.read("CLAUDE.md")

        screen.press(*"zzzzzz")
        assert project.git("status", "--porcelain") == ""
        answer(screen, "A", "drop a table")
        screen.press("d")
        assert "safety_protocols is protected" in screen.message


def test_text_of_several_lines_is_reworded_in_the_editor(project, monkeypatch, tmp_path):
    rules = "- Be brief\n  - in commits too\n"
    project.commit("Start", {"CLAUDE.md": rules})
    script = tmp_path / "editor.py"
    script.write_text(
        "import pathlib, sys\n"
        "path = pathlib.Path(sys.argv[-1])\n"
        "path.write_text(path.read_text().replace('brief', 'plain'))\n"
    )
    monkeypatch.setenv("EDITOR", f"{sys.executable} {script}")
    with opened(project.open(), (80, 24)) as screen:
        answer(screen, "A", "brief")
        screen.press("w", "enter", "y")
        assert project.read("CLAUDE.md") == rules.replace("brief", "plain")
