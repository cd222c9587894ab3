"""A review as one sitting: several items, part of one, past refusals, and the closing commit."""

import pytest
from support.experts import EXPERT, TEMPLATE, accept, propose
from support.project import snapshot
from support.team import Teammate, pending, record

CITING = dict.fromkeys(("CLAUDE.md", "src/CLAUDE.md"), "# Notes\n\n- Prices are in `src/old.py`\n")


@pytest.fixture
def db(project):
    project.commit("Start", {EXPERT: TEMPLATE, "CLAUDE.md": "# Shop\n"})
    return project


@pytest.fixture
def repair(project):
    project.commit("Start", {**CITING, "src/old.py": "price = 1\n"})
    project.commit("Rename", {"src/old.py": None, "src/new.py": "price = 1\n"})
    project.run("doctor", "--fix")
    (item,) = project.json("queue", "list")
    return item


def committed(project):
    return project.git("show", "--name-only", "--format=").split()


def test_several_are_declined_as_one_change(db):
    ids = [propose(db, text)["id"] for text in ("Lock rows", "Vacuum at night")]
    db.run("queue", "decline", *ids)
    assert pending(db) == []
    db.run("undo")
    assert len(pending(db)) == 2


def test_part_is_accepted_the_rest_waits_and_undo_makes_the_item_whole(project, repair):
    before = snapshot(project.root)
    project.run("queue", "accept", repair["id"], "--file", "CLAUDE.md", "--dry-run")
    assert project.json("queue", "list") == [repair]

    project.run("queue", "accept", repair["id"], "--file", "./CLAUDE.md")
    assert "new.py" in project.read("CLAUDE.md") and "old.py" in project.read("src/CLAUDE.md")
    (rest,) = project.json("queue", "list")
    assert (rest["id"], rest["files"]) == (repair["id"], ["src/CLAUDE.md"])
    project.run("queue", "accept", rest["id"])
    assert pending(project) == [] and "new.py" in project.read("src/CLAUDE.md")

    project.run("undo")
    project.run("undo")
    assert project.json("queue", "list") == [repair]
    assert snapshot(project.root) == before


def test_a_file_that_the_item_does_not_change_is_refused(project, repair):
    result = project.run("queue", "accept", repair["id"], "--file", "README.md", status=1)
    assert "does not change README.md" in result.stderr


def test_a_refusal_is_listed_and_taken_back_and_undo_restores_it_with_its_reason(db):
    item = propose(db, "Lock rows")
    db.run("queue", "never", item["id"], "--reason", "obvious")
    (listed,) = db.json("queue", "refused")
    assert (listed["answer"], listed["reason"], listed["record"]) == ("never", "obvious", "private")

    db.run("queue", "reopen", item["id"][:4])
    assert pending(db) == ["Lock rows"] and db.json("queue", "refused") == []
    db.run("undo")
    assert pending(db) == [] and db.json("queue", "refused") == [listed]
    db.run("undo")
    assert pending(db) == ["Lock rows"]


def test_a_teammate_takes_a_refusal_out_of_the_teams_record(db):
    db.run("share")
    db.run("queue", "never", propose(db, "Lock rows")["id"], "--reason", "obvious")
    db.run("queue", "commit")
    mate = Teammate(db)
    assert propose(mate, "Lock rows") is None
    (listed,) = mate.json("queue", "refused")
    assert (listed["record"], listed["reason"]) == ("team", "obvious")

    mate.run("queue", "reopen", listed["id"])
    assert record(mate, "refusals") == {} and propose(mate, "Lock rows")
    assert "Take back the refusal: Lock rows" in mate.json("queue", "commit")["message"]
    assert mate.git("status", "--short") == ""


def test_the_commit_takes_all_that_was_accepted_and_nothing_else(db):
    accept(db, "Lock rows")
    accept(db, "Show prices in cents", domain="CLAUDE.md")
    db.write({"staged.py": "", "loose.py": ""})
    db.git("add", "staged.py")
    planned = db.json("queue", "commit", "--dry-run")
    assert db.git("log", "-1", "--format=%s") == "Start"

    db.run("queue", "commit")
    assert sorted(committed(db)) == sorted(planned["files"]) and len(planned["files"]) == 4
    assert db.git("status", "--short").splitlines() == ["A  staged.py", "?? loose.py"]
    message = db.git("log", "-1", "--format=%B")
    assert "CLAUDE.md › Learnings: added: Show prices" in message
    assert [line for line in message.splitlines() if line.startswith("#")] == [
        "## Learnings",
        "## Updates made",
    ]
    assert "nothing that was accepted" in db.run("queue", "commit", status=1).stderr


def test_a_lesson_in_a_file_with_edits_by_hand_waits_with_its_record(db):
    accept(db, "Lock rows")
    accept(db, "Show prices in cents", domain="CLAUDE.md")
    db.write({"CLAUDE.md": "My draft\n" + db.read("CLAUDE.md")})

    result = db.run("queue", "commit", "-m", "Learn to lock")
    assert "CLAUDE.md has edits by hand" in result.stderr
    assert db.git("log", "-1", "--format=%B") == "Learn to lock"
    assert len(committed(db)) == 2 and "cents" not in db.git("show")


def test_a_record_that_a_commit_by_hand_missed_is_taken(db):
    accept(db, "Lock rows")
    db.git("commit", "-qam", "By hand")
    db.run("queue", "commit")
    assert db.git("status", "--short") == ""


def test_the_record_of_a_lesson_that_was_thrown_away_is_not_committed(db):
    accept(db, "Lock rows")
    db.git("checkout", "--", EXPERT)
    assert "nothing that was accepted" in db.run("queue", "commit", status=1).stderr


def test_an_empty_message_commits_nothing(db):
    accept(db, "Lock rows")
    assert "message is empty" in db.run("queue", "commit", "-m", " ", status=1).stderr


def test_items_accepted_together_each_name_only_their_own_files(project, repair):
    propose(project, "Lock rows")
    project.run("queue", "accept", "--all")
    message = project.json("queue", "commit", "--dry-run")["message"]
    assert "- CLAUDE.md and 1 more file: updated: " in message
    assert f"- {EXPERT} › best_practices: added: Lock rows" in message
