"""Two people's entries conflict in a real merge, and the repair keeps both."""

import subprocess

import pytest
from support.experts import COMMAND, EMBEDDED, EXPERT, SAVED_AS, TEMPLATE, accept, entries
from support.team import Teammate, edit

from garden_tui.text import yaml

NOTES = "# Shop\n\n## Style\n\n- Prices are in cents\n\n## Tests\n\nRun them.\n"
RULE = ".claude/rules/db.md"
OURS, THEIRS = "Name each index after its table", "Keep seeds out of migrations"


def pull_into_conflict(project, other, style="merge"):
    project.commit("Theirs")
    other.commit("Ours")
    pull = ["git", "-c", f"merge.conflictStyle={style}", "pull", "--no-rebase"]
    assert b"CONFLICT" in subprocess.run(pull, cwd=other.root, capture_output=True).stdout


def conflicting(project, name, base, ours, theirs):
    project.commit("Start", {name: base} if base else {})
    other = Teammate(project)
    project.write({name: theirs})
    other.write({name: ours})
    pull_into_conflict(project, other)
    return other


def mend(project):
    findings = project.json("doctor", "--fix", status=1)
    assert any("merge conflict" in finding["message"] for finding in findings)
    (item,) = (item for item in project.json("queue", "list") if item["kind"] == "repair")
    project.run("queue", "accept", item["id"])


@pytest.mark.parametrize(
    ("style", "saved"),
    [("merge", "clean"), ("diff3", "crlf"), ("zdiff3", "bom"), ("merge", "no final newline")],
)
@pytest.mark.parametrize(
    ("name", "text", "domain", "section"),
    [
        (EXPERT, TEMPLATE, "db", "known_issues"),
        (COMMAND, EMBEDDED, "db", "Queries"),
        ("CLAUDE.md", NOTES, "CLAUDE.md", "Style"),
        ("CLAUDE.md", NOTES, "CLAUDE.md", "Other"),
    ],
    ids=["yaml", "embedded", "list", "new heading"],
)
def test_both_peoples_lessons_are_kept_whole(project, name, text, domain, section, style, saved):
    project.commit("Start", {name: SAVED_AS[saved](text)})
    other, wanted = Teammate(project), set()
    for person, lesson in ((other, OURS), (project, THEIRS)):
        accept(person, lesson, domain=domain, section=section, why="It broke once")
        wanted |= {(e["section"], e["text"]) for e in entries(person, domain)}
    pull_into_conflict(project, other, style)
    conflicted = other.read(name)

    mend(other)
    assert sorted((e["section"], e["text"]) for e in entries(other, domain)) == sorted(wanted)
    assert other.read(name).count("\r") in (0, other.read(name).count("\n"))
    assert not [f for f in other.json("doctor") if "conflict" in f["message"]]
    assert other.json("guard") == []
    other.run("undo")
    assert other.read(name) == conflicted


@pytest.mark.parametrize(("name", "domain"), [(EXPERT, "db"), (RULE, "rules/db.md")])
def test_a_lesson_that_both_accepted_on_different_days_is_kept_once(project, name, domain):
    project.commit("Start", {EXPERT: TEMPLATE})
    other = Teammate(project)
    for person, lesson in ((other, THEIRS), (other, OURS), (project, THEIRS)):
        accept(person, lesson, domain=domain, section="known_issues", paths=["db/**"])
    edit(project, name, str(project.open().today()), "2025-06-06")
    ours = other.read(name)
    pull_into_conflict(project, other)
    mend(other)
    assert other.read(name) == ours


def test_each_entry_stays_in_its_own_group_and_section(project):
    base = "tips:\n  reads:\n    - a\n"
    ours = base + "    - b\n  writes:\n    - c\nissues:\n  - d\n"
    theirs = base + "    - e\n  locks:\n    - f\nplans:\n  - g\n"
    mend(other := conflicting(project, EXPERT, base, ours, theirs))
    assert yaml.load(other.read(EXPERT)) == {
        "tips": {"reads": ["a", "b", "e"], "writes": ["c"], "locks": ["f"]},
        "issues": ["d"],
        "plans": ["g"],
    }


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "joined"),
    [
        ("- a\n- b\n", "- a\n", "- a\n- b\n- c\n", "- a\n- c\n"),
        ("- a\n- b\n", "- a\n- b2\n", "- a\n- b\n- c\n", "- a\n- b2\n- c\n"),
        ("- a\n- b\n", "- a\n- b2\n", "- a\n- b3\n", "- a\n- b2\n- b3\n"),
        ("# T\n", "# T\nOne.\n", "# T\nTwo.\n", "# T\nOne.\n\nTwo.\n"),
        ("", "## A\n\n- a\n", "## B\n\n- b\n", "## A\n\n- a\n\n## B\n\n- b\n"),
        (
            "",
            "---\npaths:\n  - a/**\n---\n- a\n",
            "---\npaths:\n  - b/**\n---\n- b\n",
            "---\npaths:\n  - a/**\n  - b/**\n---\n- a\n- b\n",
        ),
    ],
)  # fmt: skip
def test_edits_by_hand_are_joined(project, base, ours, theirs, joined):
    mend(other := conflicting(project, RULE, base, ours, theirs))
    assert other.read(RULE) == joined


@pytest.mark.parametrize(
    ("old", "ours", "theirs"),
    [
        ("observed_usage: rare", "observed_usage: daily", "observed_usage: never"),
        ("Never drop a table", "Never drop a view", "Never drop an index"),
    ],
)
def test_what_cannot_be_kept_twice_is_left_to_a_person(project, old, ours, theirs):
    sides = (TEMPLATE.replace(old, new) for new in (ours, theirs))
    other = conflicting(project, EXPERT, TEMPLATE, *sides)
    (finding,) = (f for f in other.json("doctor", "--fix", status=1) if f["severity"] == "error")
    assert "merge conflict" in finding["message"]
    assert other.json("queue", "list") == []


def test_a_conflict_inside_a_block_of_code_is_found_and_left_to_a_person(project):
    other = conflicting(project, "CLAUDE.md", *(f"```\n{word}\n```\n" for word in "xyz"))
    assert [f["code"] for f in other.json("doctor", "--fix", status=1)] == ["merge-conflict"]
    assert other.json("queue", "list") == []


def test_markers_that_were_committed_are_found_and_an_example_is_not(project):
    block = "<<<<<<< HEAD\n- a\n=======\n- b\n>>>>>>> idea\n"
    example = f"A conflict looks like this:\n\n```\n{block}```\n\n- first\n"
    project.commit("Start", {"CLAUDE.md": example})
    assert project.json("doctor") == []
    project.commit("Merge badly", {"CLAUDE.md": example + block})
    mend(project)
    assert project.read("CLAUDE.md") == example + "- a\n- b\n"
