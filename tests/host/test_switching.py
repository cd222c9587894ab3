import json

import pytest
from support.experts import SAVED_AS
from support.host import Host
from support.project import agent_text, snapshot, write_files
from support.shared import needs_shared, unpack

from garden_tui.host.agents.roster import load_roster

AGENT, SHARED, LOCAL = ".claude/agents/a.md", ".claude/settings.json", ".claude/settings.local.json"
PLUGIN = {
    ".claude/skills/kit/.claude-plugin/plugin.json": '{"name": "kit"}',
    ".claude/skills/kit/agents/p.md": agent_text("p"),
    ".claude/skills/kit/agents/q.md": agent_text("q"),
}


@pytest.fixture
def garden(project, home):
    project.write({AGENT: agent_text("a"), "sub/file": ""})
    write_files(home, {".claude/agents/u.md": agent_text("u"), **PLUGIN})
    return project


def denied(path):
    return json.loads(path.read_text("utf-8-sig"))["permissions"]["deny"]


def offered(project, folder="."):
    return {
        a["name"] for a in project.json("agents", "list", "--all", folder=folder) if a["offered"]
    }


@pytest.mark.parametrize(
    ("words", "files"),
    [
        (["a"], {AGENT, SHARED}),
        (["a", "--local"], {LOCAL, ".git/info/exclude"}),
        (["u"], {"~/.claude/agents/u.md", "~/.claude/settings.json"}),
        (["u", "--local"], {LOCAL, ".git/info/exclude"}),
        (["kit:p"], {LOCAL, ".git/info/exclude"}),
    ],
)
def test_each_switch_reaches_as_far_as_its_agent(garden, home, words, files):
    before = snapshot(garden.root, home)

    changed = garden.json("agents", "disable", *words)["files"]

    assert {name.replace(home.as_posix(), "~") for name in changed} == files
    assert words[0] not in offered(garden)
    garden.run("agents", "enable", words[0])
    assert snapshot(garden.root, home) == before


def test_the_real_host_follows_the_switch_in_every_scope(garden, home):
    host, everyone = Host(home), {"a", "u", "kit:p", "kit:q"}
    assert set(host.offered(garden.root)) == everyone
    for folder in (".", "sub"):
        garden.run("agents", "disable", "a", "u", "kit:p", folder=folder)
        assert set(host.offered(garden.root / folder)) == {"kit:q"}
        garden.run("agents", "enable", "a", "u", "kit:p", folder=folder)
        assert set(host.offered(garden.root / folder)) == everyone


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("flag", [{}, {"enabled": "True  # on"}])
@pytest.mark.parametrize(
    "settings", ["", "{ }\n", '{"permissions": {"deny": []}}\n', '{\n\t"permissions": {}\n}\n']
)
def test_off_and_on_restores_every_byte(project, saved_as, flag, settings):
    files = {
        AGENT: agent_text("a", **flag),
        ".claude/agents/b.md": agent_text("b"),
        SHARED: settings,
    }
    project.write({name: SAVED_AS[saved_as](text) for name, text in files.items()})
    before = snapshot(project.root)

    for verb, name in (("disable", "a"), ("disable", "b"), ("enable", "a"), ("enable", "b")):
        project.run("agents", verb, name)
        assert (name in offered(project)) == (verb == "enable")

    assert snapshot(project.root) == before


def test_a_linked_worktree_uses_the_main_checkouts_local_file(garden, tmp_path):
    garden.commit("start")
    garden.git("worktree", "add", "-q", str(tmp_path / "linked"))

    garden.run("agents", "disable", "a", folder=tmp_path / "linked/sub")

    assert denied(garden.root / LOCAL) == denied(tmp_path / "linked" / SHARED) == ["Agent(a)"]
    assert "a" not in offered(garden, tmp_path / "linked/sub")


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{\n  "a": 1,\n}', "settings.json:"), ('{\n"model": 3}', "settings.json:2: `model` must be")],
)
def test_settings_that_the_host_ignores_are_left_alone(garden, text, cause):
    garden.write({SHARED: text})
    before = snapshot(garden.root)

    assert cause in garden.run("agents", "disable", "a", status=1).stderr

    assert snapshot(garden.root) == before
    assert cause in garden.run("agents", "list").stderr


def test_it_says_when_a_rule_hides_a_namesake(garden, home):
    write_files(home, {".claude/agents/a.md": agent_text("a")})
    assert "also hides the user agent" in garden.run("agents", "disable", "a").stderr


def test_switching_on_names_the_file_that_still_denies(garden):
    garden.write({SHARED: '{"permissions": {"deny": ["Agent(*)"]}}'})
    assert SHARED in garden.run("agents", "enable", "a", status=1).stderr


def test_a_whole_plugin_switches_as_one_change(garden, home):
    garden.run("agents", "disable", "--plugin", "kit")
    assert offered(garden) == {"a", "u"}
    garden.run("undo")
    write_files(home, {SHARED: '{"enabledPlugins": {"kit@skills-dir": false}}'})
    garden.run("agents", "enable", "--plugin", "kit")
    assert offered(garden) == {"a", "u", "kit:p", "kit:q"}


ARCHIVES = ["kotadb", "wshobson-agents", "compound-engineering-monolith"]
ARCHIVES += ["hackathon-tv5-agents", "awesome-claude-agents"]


def as_project_agents(archive, project, tmp_path):
    """One folder for each, so that namesakes compete as they would."""
    source = unpack(archive, tmp_path / "source")
    paths = [p for p in source.rglob("*.md") if "agents" in p.relative_to(source).parts]
    names = {p: p.relative_to(source).as_posix().lstrip(".") for p in paths}
    project.write({f".claude/agents/{names[p]}": p.read_bytes() for p in paths})
    if (source / SHARED).exists():
        project.write({SHARED: (source / SHARED).read_bytes()})


@needs_shared
@pytest.mark.parametrize("archive", ARCHIVES)
def test_off_and_on_restores_the_corpus(project, tmp_path, archive):
    as_project_agents(archive, project, tmp_path)
    before, names = snapshot(project.root), offered(project)

    project.run("agents", "disable", *names)
    assert len(names) > 20 and not offered(project)
    project.run("agents", "enable", *names)

    assert snapshot(project.root) == before


@needs_shared
@pytest.mark.parametrize("archive", ARCHIVES)
def test_the_roster_of_the_corpus_is_the_real_hosts(project, home, tmp_path, archive):
    as_project_agents(archive, project, tmp_path)
    write_files(home, {".claude/skills/kit/.claude-plugin/plugin.json": '{"name": "kit"}'})
    for path in (project.root / ".claude/agents").rglob("*.md"):
        name = path.relative_to(project.root / ".claude")
        write_files(home / ".claude/skills/kit", {name: path.read_bytes()})
    agents = load_roster(project.open()).agents
    undecided = {agent.name for agent in agents if agent.plugin and agent.winner}  # by the disk

    theirs = Host(home).offered(project.root)

    ours = {agent.name: agent.description for agent in agents if agent.offered}
    assert ours.keys() == theirs.keys()
    assert {name for name in ours if ours[name] != theirs[name].replace("&lt;", "<")} <= undecided
