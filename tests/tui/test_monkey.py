"""Thousands of random keys, while files change underneath."""

import random

import pytest
from support.project import agent_text, snapshot
from support.screen import opened

from garden_tui.tui.keys import ACTIONS

NOISE = ".claude/agents/noise"
"""What the other program changes. It holds nothing that a key could edit."""
KEYS = sorted({key for action in ACTIONS for key in action.keys.split()} - {"q", "ctrl+c"})
KEYS += [*"1234jjjyy", "enter", "enter", "escape", "escape", "escape", "backspace", "é"]


@pytest.mark.parametrize("seed", [1, 2])
def test_nothing_crashes_and_undo_restores_every_byte(shop, home, monkeypatch, seed):
    def files():
        return {p: data for p, data in snapshot(shop.root, home).items() if "noise" not in str(p)}

    monkeypatch.setenv("EDITOR", "true")
    chance, before, bench = random.Random(seed), files(), shop.open()
    shop.run("reflect")
    with opened(bench, (100, 30)) as screen:
        for _ in range(75):
            texts = [agent_text("noise", hooks="broken"), "---\nname: [", "", "# Notes"]
            shop.write({f"{NOISE}/{chance.randrange(3)}.md": "# Notes\n" + chance.choice(texts)})
            shop.write({f"{NOISE}/settings-{chance.randrange(3)}.txt": chance.choice(texts)})
            screen.type_ahead(*chance.choices(KEYS, k=20))

    changes = [record for record in bench.journal.records() if record.state == "applied"]
    assert any(record.files for record in bench.journal.records())
    for _ in changes:
        shop.run("undo")
    assert files() == before
