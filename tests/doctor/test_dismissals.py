"""A dismissed finding stays away, and takes no other with it."""

import pytest

LINE = "- Start in `src/old.py`\n"


@pytest.fixture
def stale(project):
    sources = {"src/old.py": "a = 1\n", "src/other.py": "b = 2\n", "src/kept.py": "c = 3\n"}
    project.commit("Start", {**sources, "CLAUDE.md": f"{LINE}- Then read `src/old.py`\n{LINE}"})
    project.commit("Drop it", {"src/old.py": None})
    return project


def lines(project, *options):
    return [finding["line"] for finding in project.json("doctor", *options)]


def test_a_dismissal_follows_its_line_and_spares_its_twin(stale):
    first = stale.json("doctor")[0]
    stale.run("dismiss", first["id"])
    stale.write({"CLAUDE.md": "# Shop\n\n" + stale.read("CLAUDE.md")})
    assert lines(stale) == [4, 5]
    assert stale.json("doctor", "--dismissed") == [first]
    stale.run("undismiss", first["id"])
    assert lines(stale) == [3, 4, 5]
    assert lines(stale, "--dismissed") == []


def test_a_reworded_line_is_reported_again(stale):
    stale.run("dismiss", "CLAUDE.md:2")
    assert lines(stale) == [1, 3]
    stale.write({"CLAUDE.md": stale.read("CLAUDE.md").replace("Then read", "Always edit")})
    assert lines(stale) == [1, 2, 3]


def test_nothing_is_dismissed_by_a_refusal_or_a_dry_run(stale):
    assert "no finding “nope”" in stale.run("dismiss", "CLAUDE.md:1", "nope", status=1).output
    assert "read-only" in stale.run("--readonly", "dismiss", "CLAUDE.md:1", status=1).output
    stale.run("dismiss", "CLAUDE.md:1", "--dry-run")
    assert lines(stale) == [1, 2, 3]


def test_a_dismissed_claim_is_not_repaired_even_by_an_item_that_was_waiting(project):
    notes = "- Run `npm run lint` first\n- Before a release, run `npm run lint`\n"
    project.commit("Start", {"CLAUDE.md": notes, "package.json": '{"scripts": {"lint": "x ."}}'})
    project.commit("Rename", {"package.json": '{"scripts": {"check": "x ."}}'})
    project.run("doctor", "--fix")
    project.run("dismiss", "CLAUDE.md:1")
    assert project.json("queue", "list") == []
    project.run("doctor", "--fix")
    project.run("queue", "accept", "--all")
    assert project.read("CLAUDE.md") == notes.replace("run `npm run lint", "run `npm run check")
