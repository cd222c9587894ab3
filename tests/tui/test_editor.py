from pathlib import Path

import pytest

from garden_tui.tui.editor import command


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ("nano", "nano +7 F"),
        ("code --wait", "code --wait --goto F:7"),
        ("/opt/bin/subl", "/opt/bin/subl --wait F:7"),
        ("zed -w", "zed -w F:7"),
        ("hx", "hx F:7"),
        ("gedit", "gedit --wait +7 F"),
        ("kate", "kate --block --line 7 F"),
        ("mate", "mate --wait --line 7 F"),
        ("idea64.exe", "idea64.exe --wait --line 7 F"),
        ("pycharm.sh", "pycharm.sh --wait --line 7 F"),
        ("gvim", "gvim --nofork +7 F"),
    ],
)
def test_an_editor_waits_and_opens_at_the_line(monkeypatch, choice, expected):
    monkeypatch.setenv("EDITOR", choice)
    path = Path("/my {notes}/a.md")
    assert command(path, 7) == [word.replace("F", str(path)) for word in expected.split()]
