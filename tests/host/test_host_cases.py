"""The roster and the garden against what the real Claude Code was recorded to offer."""

import json
from pathlib import Path

import pytest
from support import setups
from support.first_request import texts_at_start

from garden_tui.host.agents.roster import load_roster
from garden_tui.host.garden import load_garden

RECORDED = Path(__file__).parents[1] / "recorded"
CASES = [
    case
    for name in ("agents.json", "disagreements.json")
    for case in json.loads((RECORDED / name).read_text("utf-8"))
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_offered_agents_match_the_host(case, tmp_path, monkeypatch):
    project = setups.lay_out(case, tmp_path)
    for name, value in case.get("env", {}).items():
        monkeypatch.setenv(name, setups.filled(value, tmp_path))

    agents = load_roster(project.open(tmp_path / case["cwd"])).agents

    assert {a.name: a.description for a in agents if a.offered} == case["offered"]
    assert all(agent.reason for agent in agents if not agent.offered)


@pytest.mark.parametrize(
    "case", json.loads((RECORDED / "sent.json").read_text("utf-8")), ids=lambda case: case["name"]
)
def test_what_is_sent_matches_the_host_to_the_character(case, tmp_path):
    parts = load_garden(setups.lay_out(case, tmp_path).open(tmp_path / case["cwd"])).parts

    sent = {
        f"{kind} {name.removeprefix(str(tmp_path))}": text
        for kind, texts in texts_at_start(parts).items()
        for name, text in texts.items()
    }
    assert sent == case["sent"]
