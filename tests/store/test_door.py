"""Writes are whole or absent, whatever happens halfway."""

import errno
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from support.experts import EXPERT, TEMPLATE, entries, propose
from support.project import agent_text, snapshot
from support.screen import opened

from garden_tui.errors import Refusal
from garden_tui.store.change import Draft


def planned(project, files):
    draft = Draft()
    for name, text in files.items():
        draft.write(project.root / name, text)
    return draft.change("Test")


def test_undo_restores_bytes_modes_links_and_folders(project):
    project.write({"a.md": "café\r\n", "gone.md": b"caf\xe9", "target.md": "t"})
    (project.root / "gone.md").chmod(0o750)
    (project.root / "link.md").symlink_to("target.md")
    before = snapshot(project.root)

    project.open().apply(
        planned(project, {"a.md": "new", "gone.md": None, "link.md": None, "x/y/z.md": "made"})
    )
    assert (project.read("a.md"), project.read("target.md")) == ("new", "t")
    project.run("undo")

    assert snapshot(project.root) == before
    assert (project.root / "gone.md").stat().st_mode & 0o777 == 0o750
    assert os.readlink(project.root / "link.md") == "target.md"
    assert [record["state"] for record in project.json("log")] == ["undone"]
    assert "nothing to undo" in project.run("undo", status=1).stderr


def test_undo_keeps_an_edit_made_since_or_refuses(project):
    project.write({"a.md": "one\ntwo\nthree\n"})
    project.open().apply(planned(project, {"a.md": "one\ntwo\nthree\nours\n"}))

    project.write({"a.md": "one\ntwo\nthree\nours, reworded\n"})
    assert "a.md: cannot undo" in project.run("undo", status=1).stderr
    project.write({"a.md": "ONE\ntwo\nthree\nours\n"})
    project.run("undo")

    assert project.read("a.md") == "ONE\ntwo\nthree\n"


def test_a_file_that_changed_since_it_was_read_stops_the_whole_change(project):
    project.write({"a.md": "a", "b.md": "b"})
    change = planned(project, {"a.md": "A", "b.md": "B"})
    project.write({"b.md": "the editor's"})

    with pytest.raises(Refusal, match=r"b\.md: changed since"):
        project.open().apply(change)

    assert (project.read("a.md"), project.read("b.md")) == ("a", "the editor's")


def test_an_editor_that_saves_during_the_write_wins(project, monkeypatch):
    project.write({"a.md": "a"})
    monkeypatch.setattr(os, "fsync", lambda _: project.write({"a.md": "the editor's"}))

    with pytest.raises(Refusal, match="changed since"):
        project.open().apply(planned(project, {"a.md": "A"}))

    assert snapshot(project.root) == {project.root / "a.md": b"the editor's"}


def test_a_full_disk_loses_nothing(project, monkeypatch):
    project.write({"a.md": "a"})
    before, outcomes = snapshot(project.root), [None, OSError(errno.ENOSPC, "No space left")]

    def fsync(_):
        if outcomes and (error := outcomes.pop(0)):
            raise error

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(Refusal, match=r"b\.md: cannot write: No space left"):
        project.open().apply(planned(project, {"a.md": "A", "new/b.md": "B"}))

    assert snapshot(project.root) == before


KILLED_AT_THE_SECOND_FILE = """
import os, sys
calls = iter([lambda: None, lambda: os._exit(9)])
os.fsync = lambda descriptor: next(calls)()
from garden_tui.cli import main
main(sys.argv[1:])
"""


def test_undo_takes_back_a_killed_write(project):
    project.write({".claude/agents/a.md": agent_text("a")})
    before = snapshot(project.root)
    command = [sys.executable, "-c", KILLED_AT_THE_SECOND_FILE, "agents", "disable", "a"]

    assert subprocess.run(command, cwd=project.root).returncode == 9
    assert snapshot(project.root) != before
    assert project.json("log")[0]["state"] == "started"
    assert "interrupted" in project.run("undo").output.lower()

    assert snapshot(project.root) == before


def test_a_killed_write_is_reported_and_stays_until_a_person_decides(project):
    project.write({".claude/agents/a.md": agent_text("a"), EXPERT: TEMPLATE})
    command = [sys.executable, "-c", KILLED_AT_THE_SECOND_FILE, "agents", "disable", "a"]
    subprocess.run(command, cwd=project.root)
    half_written = project.read(".claude/settings.json")

    project.run("queue", "accept", propose(project, "Vacuum at night")["id"])

    assert project.read(".claude/settings.json") == half_written
    (finding,) = [f for f in project.json("doctor", status=1) if f["code"] == "interrupted-write"]
    with opened(project.open()) as screen:
        assert "was interrupted" in screen.message
    project.run("undo", finding["subject"], "--forget")
    assert project.read(".claude/settings.json") == half_written
    assert "interrupted-write" not in project.run("doctor").output


def test_racing_processes_lose_nothing(project):
    project.write({EXPERT: TEMPLATE})
    texts = [f"Rule about {topic}" for topic in ("locks", "joins", "views", "backups")]
    ids = [propose(project, text)["id"] for text in texts]

    command = [sys.executable, "-m", "garden_tui", "queue", "accept"]
    racers = [subprocess.Popen([*command, id], cwd=project.root) for id in ids]
    won = [racer.wait() == 0 for racer in racers]

    written = "\n".join(entry["text"] for entry in entries(project))
    pending = {item["id"] for item in project.json("queue", "list")}
    assert any(won)
    assert [text in written for text in texts] == won
    assert [id not in pending for id in ids] == won


def test_a_read_only_file_is_refused(project):
    project.write({"a.md": "a"})
    (project.root / "a.md").chmod(0o444)
    with pytest.raises(Refusal, match="read-only"):
        project.open().apply(planned(project, {"a.md": "A"}))


def from_a_newer_version(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 999")


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [
        (lambda path: path.write_bytes(b"junk" * 999), "Move it aside"),
        (from_a_newer_version, "Upgrade"),
    ],
)
def test_a_database_that_cannot_be_understood_is_never_overwritten(project, spoil, advice):
    project.write({".claude/agents/a.md": agent_text("a")})
    path = project.open().database.path
    path.parent.mkdir(parents=True)
    spoil(path)
    before = path.read_bytes(), snapshot(project.root)

    for command in (["queue", "list"], ["agents", "disable", "a"], ["undo"]):
        message = project.run(*command, status=1).stderr
        assert str(path) in message and advice in message

    assert (path.read_bytes(), snapshot(project.root)) == before
    assert project.json("agents", "list")[0]["name"] == "a"
