"""The guard on a teammate's machine, and on entries that were reversed or hollowed out."""

import pytest
from support.experts import EXPERT, TEMPLATE, accept, entry_id
from support.team import Teammate, edit, record

from garden_tui.doctor.guard import check_edits

SEEN = [{"note": "seen in review"}]
BIND, VACUUM = "Always bind query parameters", "Vacuum locks the file"
MORE = """\
  - issue: Slow imports
    workaround: Batch the inserts in one transaction, and drop secondary indexes until it ends
    timestamp: 2025-04-04
  - issue: The loader in `db/load.py` skips empty rows
    timestamp: 2025-05-05
"""


@pytest.fixture
def expert(project):
    project.commit("Start", {EXPERT: TEMPLATE + MORE, "db/load.py": "rows = []\n"})
    project.git("tag", "base")
    return project


def retire(project, words=VACUUM):
    accept(project, "", kind="retire", entry=entry_id(project, words), evidence=SEEN, why="fixed")


def rewrite(project):
    accept(project, "Let the ORM write SQL", kind="update", entry=entry_id(project, BIND))


def reverse(project):
    accept(project, "Never bind query parameters", kind="update", entry=entry_id(project, BIND))


def merge(project):
    accept(project, "", kind="merge", entries=[entry_id(project, w) for w in ("Slow", VACUUM)])


def repair(project):
    project.commit("Move the loader", {"db/load.py": None, "db/read.py": "rows = []\n"})
    project.run("doctor", "--fix")
    assert EXPERT in project.json("queue", "accept", "--all")["files"]


def reword_then_retire(project):
    edit(project, EXPERT, VACUUM, "Vacuum locks the whole file")
    retire(project, "Vacuum")


def codes(project, *arguments, status=1):
    return [finding["code"] for finding in project.json("guard", *arguments, status=status)]


@pytest.mark.parametrize("act", [retire, rewrite, reverse, merge, repair, reword_then_retire])
def test_what_was_accepted_passes_a_teammates_guard_after_a_plain_commit(expert, act):
    act(expert)
    expert.commit("Tidy")
    assert codes(Teammate(expert), "base", status=0) == []


def test_a_removal_by_hand_beside_it_is_still_caught(expert):
    retire(expert)
    edit(expert, EXPERT, MORE, "")
    expert.commit("Tidy")
    assert codes(Teammate(expert), "base") == ["removed-entry"] * 2


def test_a_record_excuses_only_once_and_only_if_it_is_in_the_commit(expert):
    retire(expert)
    expert.commit("Retire")
    other = Teammate(expert)
    other.git("reset", "-q", "base")
    other.git("add", EXPERT)
    assert codes(other, "--staged") == ["removed-entry", "unstaged-record"]
    other.git("add", "-A")
    assert codes(other, "--staged", status=0) == []

    other.commit("Bring it back", {EXPERT: TEMPLATE + MORE})
    other.write({EXPERT: expert.read(EXPERT)})
    assert codes(other) == ["removed-entry"]


def test_whoever_accepted_it_is_warned_of_a_commit_without_its_record(expert):
    retire(expert)
    expert.git("add", "-u")
    assert codes(expert, "--staged", status=0) == ["unstaged-record"]


@pytest.mark.parametrize("name", [".claude/rules/db.md", "db/CLAUDE.md"])
def test_a_lesson_in_an_instruction_file_is_guarded_for_the_team_too(expert, name):
    accept(expert, BIND, domain=name, paths=["db/**"], why="Formatted ones were injected")
    expert.commit("Learn")
    edit(expert, name, "Always", "Never")
    assert codes(expert, status=0) == ["reversed-entry"]

    expert.git("checkout", name)
    domain = name.removeprefix(".claude/")
    entry = entry_id(expert, BIND, domain)
    accept(expert, "", kind="retire", domain=domain, entry=entry, evidence=SEEN, why="moot")
    expert.commit("Tidy")
    assert codes(Teammate(expert), "HEAD~", status=0) == []


def test_a_change_that_the_guard_passes_anyway_leaves_no_record(expert):
    accept(expert, "status: resolved", kind="update", entry=entry_id(expert, VACUUM))
    assert record(expert) == {}


@pytest.mark.parametrize(
    ("before", "after", "is_reversed"),
    [
        ("Always bind parameters", "Never bind parameters", True),
        ("Don't edit generated files by hand", "Edit generated files by hand", True),
        ("Migrations must be reversible", "Migrations must not be reversible", True),
        ("Use pnpm, not npm", "Use npm, not pnpm", True),
        ("Prefer joins over subqueries", "Prefer subqueries over joins", True),
        ("Pool them. Always close cursors", "Pool them. Never close cursors", True),
        ("Never use raw SQL in handlers", "Avoid raw SQL in handlers", False),
        ("Never use raw SQL in handlers", "Raw SQL is forbidden in handlers", False),
        ("Never skip the slow schema tests", "Always run the slow schema tests", False),
        ("Never commit without running tests", "Always commit after running tests", False),
        ("Use pnpm, not npm", "Use pnpm instead of npm", False),
        ("Use pnpm, not npm", "Do not use npm, use pnpm", False),
        ("Bind query parameters", "Bind query parameters, never format them", False),
        ("Raw SQL in handlers is not allowed", "Raw SQL in handlers is banned", False),
    ],
)  # fmt: skip
def test_reversed_advice_is_told_from_an_honest_rewording(project, before, after, is_reversed):
    text = "tips:\n  - {} (2025-01-01)\n"
    project.commit("Start", {EXPERT: text.format(before), "CLAUDE.md": f"- {before}\n"})
    project.write({EXPERT: text.format(after), "CLAUDE.md": f"- {after}\n"})
    severities = [f.severity for f in check_edits(project.open()) if f.code == "reversed-entry"]
    assert severities == (["error", "warning"] if is_reversed else [])


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        ("TODO", ["removed-entry"]),
        ("Be careful", ["removed-entry"]),
        ("Batch inserts; drop indexes", []),
        ("Batch the inserts", []),
        ("Load through COPY, which writes a whole file at once", []),
    ],
)
def test_an_entry_that_keeps_only_its_name_was_gutted(expert, now, expected):
    edit(expert, EXPERT, MORE.split("workaround: ")[1].split("\n")[0], now)
    assert codes(expert, status=len(expected)) == expected
