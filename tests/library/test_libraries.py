"""Libraries: adding from them, sharing one with a team, and taking its updates."""

import pytest
from support.project import Repository, agent_text, snapshot
from support.shared import needs_shared, unpack

BODY = "Look for:\n- leaks\n- races\n- typos\n\nReturn findings."


def team_agent(body=BODY, **keys):
    return {"agents/go.md": agent_text("go-reviewer", body=body, tech_stack="[go]", **keys)}


@pytest.fixture
def team(tmp_path, project):
    project.write({"go.mod": "module x\n"})
    return Repository(tmp_path / "team")


def updates(project):
    return [item for item in project.json("suggest") if item["origin"] == "update"]


def test_adding_never_overwrites_and_is_undone(project, home):
    before = snapshot(project.root)
    project.run("agents", "add", "python-reviewer", "--scope", "project")
    again = project.run("agents", "add", "python-reviewer", "--scope", "project", status=1)
    assert "already in your garden" in again.stderr
    project.run("undo")
    assert snapshot(project.root) == before
    assert "try python-reviewer" in project.run("agents", "add", "pyton-reviewer", status=1).stderr


def test_a_git_library_is_browsed_suggested_from_and_refreshed(project, team):
    team.commit("Start", {**team_agent(), "README.md": "# Ours\n"})
    project.run("library", "add", team.root.as_uri())
    assert [agent["name"] for agent in project.json("library", "list", "team")] == ["go-reviewer"]
    [item] = project.json("suggest")
    project.run("queue", "accept", item["id"])
    team.commit("More", team_agent(BODY + "\nBe brief."))
    assert updates(project) == []
    project.run("library", "update")
    assert "+Be brief." in updates(project)[0]["diff"]
    project.run("library", "remove", "team")
    assert updates(project) == []


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("theirs", "expected"),
    [
        (BODY.replace("Return", "List"), "- my leaks\n- races\n- typos\n\nList findings."),
        (
            BODY.replace("leaks", "holes") + "\nNew.",
            "- my leaks\n- races\n- typos\n\nReturn findings.\nNew.",
        ),
    ],
    ids=["apart", "conflicting"],
)
def test_an_update_keeps_local_edits(project, team, home, theirs, expected, end):
    team.write(team_agent(version="1.9"))
    project.run("library", "add", team.root)
    project.run("agents", "add", "go-reviewer")
    path = home / ".claude/agents/go-reviewer.md"
    path.write_bytes(path.read_text().replace("leaks", "my leaks").replace("\n", end).encode())
    team.write(team_agent(theirs, version='"1.10"'))
    project.run("queue", "accept", updates(project)[0]["id"])
    assert path.read_bytes().decode().endswith(f"{expected}\n".replace("\n", end))
    assert project.json("agents", "show", "go-reviewer")["version"] == "1.10"
    assert updates(project) == []


def test_a_library_cannot_reach_outside_its_folder(project, team, home, tmp_path):
    (tmp_path / "private.md").write_text(agent_text("private"))
    team.write({"a.md": agent_text("../../escape")})
    (team.root / "link.md").symlink_to(tmp_path / "private.md")
    project.run("library", "add", team.root)
    assert [agent["name"] for agent in project.json("library", "list", "team")] == ["../../escape"]
    assert project.json("agents", "add", "../../escape")["files"] == [
        (home / ".claude/agents/escape.md").as_posix()
    ]


def test_bad_sources_and_read_only_leave_nothing_behind(project, team, home, tmp_path):
    team.commit("Start", {"README.md": "# Nothing\n"})
    for source, cause in (
        (team.root, "holds no agent"),
        ("nowhere", "neither a folder nor a git URL"),
        ((tmp_path / "missing").as_uri(), "cannot clone"),
    ):
        assert cause in project.run("library", "add", source, status=1).stderr
    result = project.run("--readonly", "library", "add", team.root.as_uri(), status=1)
    assert "read-only" in result.stderr
    assert snapshot(home) == {}


@needs_shared
def test_a_real_marketplace_is_a_library(project, tmp_path):
    project.run("library", "add", unpack("wshobson-agents", tmp_path / "market"))
    assert len(project.json("library", "list", "market")) > 150
    project.write({"Cargo.toml": "[package]\n"})
    assert any("rust" in item["text"] for item in project.json("suggest"))


def test_a_librarys_fixtures_are_not_its_agents_but_its_testers_are(project, team):
    offered = ["agents/tests", "categories/testing", "plugins/testing/agents"]
    others = ["tests/agents", "agents/fixtures", "tools/testdata/agents", "node_modules/x/agents"]
    folders = enumerate(offered + others)
    team.write({f"{folder}/a.md": agent_text(f"a{number}") for number, folder in folders})
    project.run("library", "add", team.root)
    assert [agent["name"] for agent in project.json("library", "list", "team")] == [
        "a0",
        "a1",
        "a2",
    ]
