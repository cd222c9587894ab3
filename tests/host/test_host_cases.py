"""The roster against what the real Claude Code was recorded to offer."""

import json
from pathlib import Path

import pytest
from support import setups

from garden_tui.host.agents.roster import load_roster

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
