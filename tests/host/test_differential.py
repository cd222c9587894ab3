"""The roster and the garden against the real Claude Code, on generated set-ups.

`GARDEN_TEST_SEEDS=100` tries more set-ups. Keep each disagreement that turns up as a small case in
`tests/recorded/`.
"""

import os
from random import Random

import pytest
from support import gardens, setups
from support.first_request import first_request, texts_at_start
from support.host import Host

from garden_tui.host.agents.roster import load_roster
from garden_tui.host.garden import load_garden

SEEDS = range(int(os.environ.get("GARDEN_TEST_SEEDS", "2")))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "generate", [setups.settings_case, setups.agents_case, setups.plugins_case]
)
def test_the_roster_is_the_hosts(generate, seed, tmp_path, home):
    host, case = Host(home), generate(Random(seed))
    project, cwd = setups.lay_out(case, tmp_path), tmp_path / case["cwd"]

    agents = load_roster(project.open(cwd)).agents  # first, since the host rewrites some files

    assert {a.name: a.description for a in agents if a.offered} == host.offered(cwd)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_garden_is_the_hosts(seed, tmp_path, home):
    host, case = Host(home), gardens.garden_case(Random(seed))
    project, cwd = setups.lay_out(case, tmp_path), tmp_path / case["cwd"]

    parts = load_garden(project.open(cwd)).parts
    request = first_request(host, cwd)

    assert texts_at_start(parts) == request.texts
    assert {p.name for p in parts if (p.kind, p.state) == ("server", "on")} == request.servers
