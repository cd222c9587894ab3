"""Git stays as the user left it."""

import pytest
from support.experts import EXPERT, TEMPLATE, accept, propose
from support.project import snapshot

BY_HAND = f"{TEMPLATE}# my private draft\n"


def commit_lesson(project, status=0, **fields):
    item = propose(project, "Vacuum at night", **fields)
    return project.run("queue", "accept", item["id"], "--commit", status=status)


def state(project):
    return snapshot(project.root), project.git("ls-files", "-s"), project.git("rev-parse", "HEAD")


@pytest.mark.parametrize("way", ["untracked", "unstaged", "staged", "only staged", "mode"])
def test_a_commit_neither_takes_nor_loses_an_edit_by_hand(project, way):
    project.commit("Start", {} if way == "untracked" else {EXPERT: TEMPLATE})
    if way == "mode":
        (project.root / EXPERT).chmod(0o755)
    else:
        project.write({EXPERT: BY_HAND})
    if way in ("staged", "only staged"):
        project.git("add", EXPERT)
    if way == "only staged":
        project.write({EXPERT: TEMPLATE})
    before = state(project)

    assert "uncommitted edits" in commit_lesson(project, status=1).stderr
    assert state(project) == before


def test_a_commit_takes_our_own_earlier_edits_and_leaves_other_files_staged(project):
    project.commit("Start")
    accept(project, "Name each constraint")
    project.write({"staged.py": ""})
    project.git("add", "staged.py")

    commit_lesson(project)

    assert "each constraint" in project.git("show", f"HEAD:{EXPERT}")
    assert project.git("diff", "--cached", "--name-only") == "staged.py"


def test_a_checkout_with_other_line_ends_is_no_edit_by_hand(project):
    project.commit("Start", {EXPERT: TEMPLATE, ".gitattributes": "* text eol=crlf\n"})
    project.write({EXPERT: None})
    project.git("checkout", "--", EXPERT)

    commit_lesson(project)

    assert project.git("status", "--short") == ""


def test_a_failed_commit_leaves_the_index_clean(project):
    project.commit("Start")
    project.write({".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n"})
    (project.root / ".git/hooks/pre-commit").chmod(0o755)
    before = state(project)

    assert "not committed" in commit_lesson(project, status=1).stderr
    assert project.git("ls-files", "-s") == before[1]
    project.run("undo")
    assert state(project) == before


@pytest.mark.parametrize(
    "leave, come_back, cause",
    [("switch -qc other", "switch -q main", "branch main"), ("stash -q", "stash pop", "stashed")],
)
def test_undo_refuses_where_the_change_is_not_and_keeps_its_record(
    project, leave, come_back, cause
):
    project.commit("Start", {EXPERT: TEMPLATE})
    accept(project, "Vacuum at night")

    project.git(*leave.split())
    assert cause in project.run("undo", status=1).stderr
    project.git(*come_back.split())

    project.run("undo")
    assert project.read(EXPERT) == TEMPLATE


def test_a_change_that_git_threw_away_can_be_forgotten(project):
    project.commit("Start", {EXPERT: TEMPLATE})
    item = accept(project, "Vacuum at night")
    project.git("checkout", ".")

    project.run("undo", "--forget")

    assert [pending["id"] for pending in project.json("queue", "list")] == [item["id"]]


@pytest.mark.parametrize("operation", ["merge", "rebase", "cherry-pick", "revert"])
def test_a_commit_waits_for_what_git_has_under_way(project, operation):
    project.commit("Start", {EXPERT: TEMPLATE, "a.py": "1"})
    project.git("switch", "-qc", "other")
    project.commit("Theirs", {"a.py": "2"})
    project.git("switch", "-q", "main")
    project.commit("Ours", {"a.py": "3"})
    with pytest.raises(AssertionError):  # git stops at the conflict
        project.git(operation, "other")
    before = state(project)

    assert "under way" in commit_lesson(project, status=1).stderr
    assert state(project) == before


def test_a_commit_names_the_nested_repository_that_holds_its_file(project):
    project.commit("Start")
    project.write({EXPERT: TEMPLATE})
    project.git("init", "-q", ".claude")

    assert "submodule" in commit_lesson(project, status=1).stderr
