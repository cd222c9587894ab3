"""Moving from the older single plugin."""

import json

import pytest
from support.host import Host
from support.project import snapshot, write_files
from support.shared import needs_shared, unpack

OLD = "compounding-engineering"


@pytest.fixture
def old_plugin(home, tmp_path):
    market = unpack("compound-engineering-monolith", tmp_path / "market")
    source = {"source": {"source": "directory", "path": str(market)}}
    denied = [f"Agent({OLD}:review:dhh-rails-reviewer)", f"Agent({OLD}:workflow:lint)"]
    settings = {
        "extraKnownMarketplaces": {"every-marketplace": source},
        "enabledPlugins": {f"{OLD}@every-marketplace": True},
        "permissions": {"deny": denied},
    }
    write_files(home, {".claude/settings.json": json.dumps(settings, indent=2)})

    override = f'agents:\n  "{OLD}:review:kieran-python-reviewer":\n    priority: 7\n'
    write_files(home, {".config/garden-tui/config.yaml": override})


def active(project):
    return {agent["name"]: agent for agent in project.json("agents", "list")}


@needs_shared
def test_every_agent_that_was_on_has_a_successor_or_a_copy(project, home, old_plugin):
    before, count = snapshot(home), len(active(project))
    project.run("seed", "migrate", "--dry-run")
    assert snapshot(home) == before
    project.run("seed", "migrate")
    after = active(project)
    assert (count, len(after)) == (22, 23)  # the reflector is new
    assert {"pr-comment-resolver", "ankane-readme-writer"} < after.keys()
    assert not {"lint", "garden-library:rails-conventions-reviewer"} & after.keys()
    assert after["garden-library:python-reviewer"]["priority"] == 7
    assert project.json("doctor") == []
    project.run("undo")
    assert snapshot(home) == before


@needs_shared
def test_the_host_offers_the_migrated_garden(project, home, old_plugin):
    host = Host(home)
    assert len(host.offered(project.root)) == 22
    project.run("seed", "migrate")
    assert host.offered(project.root).keys() == active(project).keys()
    host.run("garden-tui", "seed", "install", cwd=project.root)
    assert len(active(project)) == 23


def test_with_nothing_to_migrate_it_says_so(project):
    assert "seed install" in project.run("seed", "migrate", status=1).stderr
