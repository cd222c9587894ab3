"""How each pane looks. After a deliberate change: `uv run pytest --snapshot-update tests/tui`."""

from datetime import date

import pytest
from support.screen import settle

from garden_tui.project import Project
from garden_tui.tui.app import GardenApp

VIEWS = {
    "garden": ((120, 35), []),
    "garden-wide": ((200, 50), []),
    "skills": ((120, 35), ["]"]),
    "plugins-small": ((80, 24), ["["]),
    "expertise": ((120, 35), ["2", "enter", "j", "j", "enter", "j", "j"]),
    "rules": ((120, 35), ["R", "enter"]),
    "breach-small": ((80, 24), ["R", "enter", "j", "j"]),
    "check-form-small": ((80, 24), ["R", "C", "enter"]),
    "insights": ((120, 35), ["3", "]"]),
    "queue": ((120, 35), ["4", "j"]),
    "queue-small": ((80, 24), ["4", "j"]),
    "doctor": ((120, 35), ["D", "j", "enter", "j"]),
    "doctor-small": ((80, 24), ["D", "j"]),
    "help-small": ((80, 24), ["f1"]),
    "light-theme": ((100, 30), ["T", "down", "down"]),
}


def pressing(keys):
    async def run(pilot):
        await settle(pilot)
        for key in keys:
            await pilot.press(key)
            await settle(pilot)
        for input in pilot.app.screen.query("Input"):
            input.cursor_blink = False

    return run


@pytest.mark.parametrize("view", VIEWS)
def test_the_demo(snap_compare, shop, monkeypatch, view):
    monkeypatch.setattr(Project, "today", lambda self: date(2026, 1, 2))
    shop.run("reflect")
    size, keys = VIEWS[view]
    assert snap_compare(GardenApp(shop.open()), terminal_size=size, run_before=pressing(keys))


def test_empty_panes(snap_compare, project):
    assert snap_compare(GardenApp(project.open()), terminal_size=(80, 24), run_before=pressing([]))
