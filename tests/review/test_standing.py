"""A lesson is accepted while it is in this branch's files."""

import shutil

import pytest
from support.experts import EXPERT, TEMPLATE, accept, entry_id, propose
from support.histories import FIX, PAIR, RECIPE, add_command, shop
from support.project import Repository
from support.screen import opened
from support.team import Teammate, decide, edit, pending, record

from garden_tui.learning import runs
from garden_tui.queue import items

LESSON = "Run the migrations inside one transaction"


@pytest.fixture
def taught(project):
    shop(project).commit("Add notes", {"CLAUDE.md": "# Shop\n\n- Prices are in cents\n"})
    project.run("reflect")
    decide(project, "accept", RECIPE, "--target", "CLAUDE.md")
    project.commit("Learn")
    return project


@pytest.fixture
def expert(project):
    project.commit("Start", {EXPERT: TEMPLATE})
    return project


def status(project, text):
    found = (item.status for item in items.decided(project.open()) if item.delta.text == text)
    return next(found, "open")


@pytest.mark.parametrize(
    "words",
    [
        RECIPE,
        "When you add `src/commands/<name>.py`, remember to update `src/registry.py` too.",
        "`src/registry.py` lists every `src/commands/<name>.py`.",
        "Each new subcommand has to be registered.",
    ],
)
def test_a_teammate_is_not_offered_it_again_and_has_its_track_record(taught, words):
    edit(taught, "CLAUDE.md", RECIPE, words)
    taught.commit("Reword")
    for name, registered in (("audit", True), ("prune", False), ("merge", True)):
        add_command(taught, name, registered)

    other = Teammate(taught)
    other.run("reflect")
    assert sorted(pending(other)) == sorted([PAIR, FIX])
    for person in (taught, other):
        records = {id: str(r) for id, r in runs.track_records(person.open()).items()}
        assert records == {entry_id(person, words, "CLAUDE.md"): "held 2, broken 1"}


def test_a_lesson_that_was_moved_is_retired_from_where_it_is_now(taught):
    moved = "# Commands\n\n- When you add `src/commands/<name>.py`, update `src/registry.py`\n"
    taught.commit("Move", {"CLAUDE.md": "# Shop\n", ".claude/rules/commands.md": moved})
    other = Teammate(taught)
    for name in "abc":
        add_command(other, name, registered=False)
    other.run("reflect")
    decide(other, "accept", f"Retire: {RECIPE}")
    assert "registry" not in other.read(".claude/rules/commands.md")
    other.run("reflect")
    assert not any("registry" in text for text in pending(other))


def test_pulling_takes_an_accepted_lesson_off_a_teammates_queue(project):
    other = Teammate(shop(project))
    for person in (project, other):
        person.run("reflect")
    decide(project, "accept", PAIR, "--commit")
    other.pull()
    assert sorted(pending(other)) == sorted([RECIPE, FIX])


def test_a_reworded_lesson_is_not_queued_again_by_an_agent(expert):
    accept(expert, LESSON)
    edit(expert, EXPERT, LESSON, "Run all migrations inside a single transaction")
    expert.commit("Learn")
    assert propose(expert, LESSON) is propose(Teammate(expert), LESSON) is None


@pytest.mark.parametrize("commit", [("commit", "-qam", "Learn"), None])
def test_a_lesson_accepted_on_an_abandoned_branch_comes_back(expert, commit):
    expert.git("switch", "-qc", "idea")
    accept(expert, LESSON)
    expert.git(*commit) if commit else expert.commit("Learn")
    assert pending(expert) == []
    expert.git("switch", "-q", "main")
    assert pending(expert) == [LESSON]
    expert.git("switch", "-q", "idea")
    assert pending(expert) == []

    expert.git("switch", "-q", "main")
    expert.git("branch", "-qD", "idea")
    decide(expert, "accept", LESSON)
    assert (pending(expert), LESSON in expert.read(EXPERT)) == ([], True)


def test_a_lesson_whose_branch_was_squashed_in_stays_accepted(expert):
    expert.git("switch", "-qc", "idea")
    accept(expert, LESSON)
    expert.commit("Learn")
    expert.git("switch", "-q", "main")
    expert.git("merge", "-q", "--squash", "idea")
    expert.commit("Squash")
    assert status(expert, LESSON) == "accepted"


@pytest.mark.parametrize("how", ["before the commit", "later", "with its record", "by a revert"])
def test_a_lesson_that_a_person_deleted_counts_as_declined(expert, how):
    accept(expert, LESSON)
    if how != "before the commit":
        expert.commit("Learn")
    if how == "by a revert":
        expert.git("revert", "--no-edit", "HEAD")
    expert.write({EXPERT: TEMPLATE})
    if how == "with its record":
        shutil.rmtree(expert.root / ".claude/garden")
    assert status(expert, LESSON) == "declined"
    assert propose(expert, LESSON) is None

    head = expert.commit("Delete")
    if record(expert):
        assert propose(Teammate(expert), LESSON) is None
    assert propose(expert, LESSON, evidence=[{"commit": head}])
    decide(expert, "accept", LESSON)
    assert status(expert, LESSON) == "accepted"


@pytest.mark.parametrize("deleted", ["", "Never run the migrations inside one transaction"])
def test_neither_an_older_neighbour_nor_its_opposite_passes_for_a_lesson(project, deleted):
    notes = "# Notes\n\n- Run the seeds inside one transaction\n"
    project.commit("Start", {"CLAUDE.md": notes})
    accept(project, LESSON, domain="CLAUDE.md")
    project.commit("Learn")
    project.commit("Delete", {"CLAUDE.md": notes + f"- {deleted}\n" * bool(deleted)})
    assert status(project, LESSON) == "declined"


def test_an_accepted_update_takes_the_record_along(expert):
    accept(expert, LESSON)
    accept(expert, "Wrap schema changes in BEGIN", kind="update", entry=entry_id(expert, LESSON))
    expert.commit("Learn")
    (item,) = items.decided(Teammate(expert).open())
    assert item.home.entry.id == entry_id(expert, "Wrap schema")


def test_worktrees_share_one_queue(expert, tmp_path):
    expert.git("worktree", "add", "-q", tmp_path / "second", "-b", "second")
    second = Repository(tmp_path / "second", git=False)
    propose(expert, LESSON)
    decide(second, "accept", LESSON)
    assert pending(expert) == pending(second) == []
    expert.git("worktree", "remove", "--force", second.root)
    assert pending(expert) == [LESSON]


def test_a_lesson_in_an_ignored_file_leaves_no_record(project):
    project.commit("Start", {".gitignore": "CLAUDE.md\n", "CLAUDE.md": "# Mine\n"})
    accept(project, LESSON, domain="CLAUDE.md")
    assert (record(project), status(project, LESSON)) == ({}, "accepted")


@pytest.mark.parametrize(
    ("ignored", "said"), [("", "belong in the commit"), (".claude/", "will not get this record")]
)
def test_accepting_on_screen_says_how_the_record_reaches_the_team(project, ignored, said):
    project.commit("Start", {".gitignore": ignored, "CLAUDE.md": "# Notes\n"})
    propose(project, LESSON, domain="CLAUDE.md")
    with opened(project.open()) as screen:
        screen.press("4", "y")
        assert said in screen.message


def test_a_commit_takes_the_records_of_the_earlier_lessons_that_it_holds(expert):
    accept(expert, LESSON)
    expert.run("queue", "accept", propose(expert, "Name each index")["id"], "--commit")
    assert (expert.git("status", "--porcelain"), len(record(expert))) == ("", 2)
