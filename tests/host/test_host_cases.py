"""The roster against what the real Claude Code was recorded to offer."""

import json
from pathlib import Path

import pytest
from support.project import Repository, write_files

from garden_tui.host.agents.roster import load_roster

CASES = json.loads((Path(__file__).parents[1] / "recorded/agents.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_offered_agents_match_the_host(case, tmp_path, monkeypatch):
    def fill(text):
        return text.replace("${ROOT}", tmp_path.as_posix())

    project, sizes = Repository(tmp_path / "project"), case.get("pad", {})
    for name, text in case["files"].items():
        write_files(tmp_path, {name: fill(text).encode().ljust(sizes.get(name, 0), b"x")})
    for name, target in case["symlinks"].items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).symlink_to(fill(target))
    for name, value in case["env"].items():
        monkeypatch.setenv(name, fill(value))
    (tmp_path / case["cwd"]).mkdir(parents=True, exist_ok=True)

    agents = load_roster(project.open(tmp_path / case["cwd"])).agents

    assert {a.name: a.description for a in agents if a.offered} == case["offered"]
    assert all(agent.reason for agent in agents if not agent.offered)
