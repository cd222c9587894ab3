"""State belongs to the clone, wherever it lies."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from support.experts import EXPERT, TEMPLATE, accept, propose
from support.project import Repository

from garden_tui.store.change import Draft
from garden_tui.store.database import now
from garden_tui.store.item_body import item_id
from garden_tui.store.migrations import MIGRATIONS


@pytest.fixture
def used(project):
    """With one item accepted, one refused and one pending."""
    project.commit("Start", {EXPERT: TEMPLATE})
    project.run("queue", "never", propose(project, "Drop every index")["id"])
    accept(project, "Vacuum at night")
    propose(project, "Name each constraint")
    return project


def pending(project):
    return [item["text"] for item in project.json("queue", "list")]


def worktree(project, folder):
    project.git("worktree", "add", "-q", "-b", "work", folder)
    return Repository(folder, git=False)


def format_1(tmp_path, rows, time):
    (tmp_path / "state/garden-tui").mkdir(parents=True)
    with closing(sqlite3.connect(tmp_path / "state/garden-tui/state.db")) as db, db:
        MIGRATIONS[0](db)
        db.execute("PRAGMA user_version = 1")
        for checkout, key, status in rows:
            body = json.dumps({"kind": "add", "origin": "proposal", "key": key, "text": key})
            row = checkout.root.as_uri(), item_id(key), status, body, time
            db.execute("INSERT INTO items VALUES (?, ?, ?, ?, ?, NULL, '')", row)
    return tmp_path / "state/garden-tui/state.db"


def test_worktrees_share_the_queue_and_the_decisions(used, tmp_path):
    tree = worktree(used, tmp_path / "tree")

    assert propose(tree, "Drop every index") is None
    propose(tree, "Keep migrations small")
    used.git("worktree", "remove", tree.root)

    assert pending(used) == ["Name each constraint", "Keep migrations small"]


def test_undo_keeps_to_its_own_worktree(used, tmp_path):
    tree = worktree(used, tmp_path / "tree")
    accept(tree, "Keep migrations small")

    assert "undo it there" in used.run("undo", used.json("log")[0]["id"], status=1).stderr
    used.run("undo")

    assert used.read(EXPERT) == TEMPLATE and "migrations small" in tree.read(EXPERT)


def test_a_moved_project_keeps_its_state_and_its_successor_gets_none(used, tmp_path):
    moved = Repository(used.root.rename(tmp_path / "moved"), git=False)
    successor = Repository(used.root)
    successor.commit("Another", {EXPERT: TEMPLATE, "other.py": ""})

    assert pending(successor) == successor.json("log") == []
    assert pending(moved) == ["Name each constraint"]
    moved.run("undo")
    assert moved.read(EXPERT) == TEMPLATE


def test_a_copy_starts_afresh_while_its_original_is_there(used, tmp_path):
    copy = Repository(shutil.copytree(used.root, tmp_path / "copy"), git=False)

    assert pending(copy) == []


def test_cloning_anew_in_the_same_place_keeps_the_state(used, tmp_path):
    used.commit("Keep the lesson")
    origin = Repository(used.root.rename(tmp_path / "origin"), git=False)
    origin.git("clone", "-q", ".", used.root)

    assert pending(used) == ["Name each constraint"]


def test_git_init_keeps_a_folders_state(tmp_path):
    folder = Repository(tmp_path / "plain", git=False)
    folder.write({EXPERT: TEMPLATE})
    propose(folder, "Vacuum at night")

    assert pending(Repository(folder.root)) == ["Vacuum at night"]


def test_format_1_worktrees_come_together_and_the_firmer_answer_stands(project, tmp_path):
    project.commit("Start", {EXPERT: TEMPLATE})
    tree = worktree(project, tmp_path / "tree")
    rows = [(project, "a", "pending"), (tree, "a", "never"), (tree, "b", "pending")]
    format_1(tmp_path, rows, now())

    assert pending(project) == pending(tree) == ["b"]


def test_the_journal_grows_with_the_edit_and_not_with_the_file(project, tmp_path):
    text = "notes:\n" + "".join(f"  - Note number {n} of this long file\n" for n in range(3000))
    project.write({"notes.yaml": text})
    sizes = []
    for number in range(11):
        (draft := Draft()).write(project.root / "notes.yaml", f"{text}  - Edit {number}\n")
        project.open().apply(draft.change("Edit"))
        sizes.append((tmp_path / "state/garden-tui/state.db").stat().st_size)

    assert sizes[-1] - sizes[0] < len(text)  # for ten edits
    for _ in sizes:
        project.run("undo")
    assert project.read("notes.yaml") == text


@pytest.mark.parametrize("has_commits", [False, True])
def test_format_1_state_does_not_go_to_a_newer_repository(project, tmp_path, has_commits):
    format_1(tmp_path, [(project, "a", "pending")], "2001-01-01T00:00:00+00:00")
    if has_commits:
        project.commit("Start", {EXPERT: TEMPLATE})

    assert pending(project) == []


def test_a_dry_run_does_not_upgrade_the_state(project, tmp_path):
    file = format_1(tmp_path, [(project, "a", "pending")], now())
    before = file.read_bytes()

    project.run("undo", "--dry-run", status=1)

    assert file.read_bytes() == before


def test_a_copy_in_the_place_that_its_original_left_starts_afresh(used, tmp_path):
    moved = Repository(used.root.rename(tmp_path / "moved"), git=False)
    propose(moved, "Keep migrations small")
    shutil.copytree(moved.root, used.root)

    assert pending(used) == []


def test_undo_keeps_to_its_own_worktree_after_both_have_moved(used, tmp_path):
    tree = worktree(used, tmp_path / "tree")
    accept(tree, "Keep migrations small")
    used.git("worktree", "move", tree.root, tmp_path / "elsewhere")
    tree = Repository(tmp_path / "elsewhere", git=False)
    main = Repository(used.root.rename(tmp_path / "moved"), git=False)
    main.git("worktree", "repair")

    main.run("undo")
    tree.run("undo")

    assert main.read(EXPERT) == tree.read(EXPERT) == TEMPLATE
