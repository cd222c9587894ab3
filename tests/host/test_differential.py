"""The roster against the real Claude Code, on generated settings, frontmatter and plugins.

`GARDEN_TEST_SEEDS=100` tries more set-ups. Keep each disagreement that turns up as a small case in
`tests/recorded/disagreements.json`.
"""

import os
from random import Random

import pytest
from support import setups
from support.host import Host

from garden_tui.host.agents.roster import load_roster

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
