"""The journal: every change with each file's text before and after, for undo and the metrics."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Literal

from garden_tui.errors import BadFile
from garden_tui.places import Places
from garden_tui.store import queue, texts
from garden_tui.store.change import Change
from garden_tui.store.database import Database, now
from garden_tui.store.queue import Decision
from garden_tui.text.lines import decode, encode
from garden_tui.text.wording import one_line, printable

ChangeState = Literal["started", "applied", "undone", "forgotten"]


@dataclass(frozen=True)
class Step:
    """One file's part in a change, with all that it takes to put the file back."""

    path: Path
    before: str | None
    after: str | None
    mode: int | None
    link: str | None
    """Where the path pointed, if the step deleted a symlink."""
    new_folders: int


@dataclass(frozen=True)
class Record:
    id: int
    title: str
    reason: str
    time: str
    state: ChangeState
    items: tuple[str, ...]
    """The queue items that the change decided."""
    files: tuple[Path, ...]
    branch: str
    """The branch that it was made on. Empty if there was none."""
    worktree: Path | None
    """The worktree that it was made in, if that is another one."""


class Journal:
    def __init__(self, database: Database, places: Places) -> None:
        self.database, self._places = database, places

    def records(self) -> list[Record]:
        """The changes in all of this project's worktrees, newest first."""
        query = """SELECT id, title, reason, time, state, decisions, branch, checkout, worktree
                   FROM changes WHERE project = ? ORDER BY id DESC"""
        paths = "SELECT path FROM edits WHERE change = ? ORDER BY rowid"
        project, records, today = self.database.project, [], cache(self._today)
        with self.database.reading() as db:
            for *head, items, branch, checkout, name in db.execute(query, (project,)).fetchall():
                id, title, reason, time, state = head
                old, new = _path(checkout), today(checkout, name)
                files = tuple(_moved(_path(p), old, new) for (p,) in db.execute(paths, (id,)))
                worktree = None if new == self._places.root else new
                items = tuple(json.loads(items))
                records.append(
                    Record(id, title, reason, time, state, items, files, branch, worktree)
                )
        return records

    def steps(self, change: int) -> list[Step]:
        return list(self._steps("change = ? ORDER BY edits.rowid", change))

    def past(self, path: Path, limit: int = 200) -> Iterator[Step]:
        """The steps on one file that were not undone, from any project, newest first."""
        where = "path = ? AND state = 'applied' ORDER BY change DESC LIMIT ?"
        return self._steps(where, os.fsencode(path), limit)

    def start(
        self, change: Change, branch: str, steps: Sequence[Step], decisions: Sequence[Decision]
    ) -> int:
        project = self.database.project
        items = json.dumps([d.item for d in decisions if d.status != "pending"])
        title, reason = one_line(change.title), printable(change.reason)
        where = branch, os.fsencode(self._places.root), os.fsencode(self._places.worktree_name)
        with self.database.writing() as db:
            for decision in (d for d in decisions if not d.amends):
                queue.ensure_pending(db, project, decision)
            (number,) = db.execute(
                "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, 'started', ?, ?, ?, ?) RETURNING id",
                (project, title, reason, now(), items, *where),
            ).fetchone()
            for step in steps:
                before, after = (texts.store(db, _blob(t)) for t in (step.before, step.after))
                row = number, os.fsencode(step.path), before, after, step.mode, _blob(step.link)
                db.execute(
                    "INSERT INTO edits VALUES (?, ?, ?, ?, ?, ?, ?)", (*row, step.new_folders)
                )
        return int(number)

    def finish(self, change: int, state: ChangeState, decisions: Sequence[Decision] = ()) -> None:
        with self.database.writing() as db:
            db.execute("UPDATE changes SET state = ? WHERE id = ?", (state, change))
            project = self.database.project
            queue.amend(db, project, change, decisions)
            for decision in decisions:
                queue.record(db, decision.amends or project, decision)
            if state != "applied":
                queue.restore(db, project, change)

    def _steps(self, where: str, *values: object) -> Iterator[Step]:
        query = f"""SELECT path, checkout, worktree, project, before, after, mode, link, new_folders
                    FROM edits JOIN changes ON change = id WHERE {where}"""
        with self.database.reading() as db:
            rows = db.execute(query, values).fetchall()
        for name, checkout, worktree, project, *versions, mode, link, new_folders in rows:
            with self.database.reading() as db:
                before, after = (_text(texts.load(db, version)) for version in versions)
            path = _path(name)
            if project == self.database.project:
                path = _moved(path, _path(checkout), self._today(checkout, worktree))
            yield Step(path, before, after, mode, _text(link), new_folders)

    def _today(self, checkout: bytes, worktree: bytes) -> Path:
        """Where a checkout's files are now: here, if it was removed."""
        with suppress(BadFile):
            there = Places.find(_path(checkout))
            if there.git_dir and there.git_common_dir == self._places.git_common_dir:
                return there.root
        return self._places.worktree_root(os.fsdecode(worktree))


def first_use(database: Database) -> datetime | None:
    """When the first item was queued, or the first change was made."""
    query = "SELECT min(at) FROM (SELECT time AS at FROM changes UNION SELECT queued FROM items)"
    with database.reading() as db:
        (time,) = db.execute(query).fetchone()
    return datetime.fromisoformat(time) if time else None


def created_files(database: Database) -> Iterator[tuple[Path, str, datetime]]:
    """Each file that a change created and no undo removed, with its first text, oldest first."""
    query = """SELECT path, after, time FROM edits JOIN changes ON change = id
               WHERE state = 'applied' AND before IS NULL AND after IS NOT NULL ORDER BY id"""
    with database.reading() as db:
        rows = [(p, texts.load(db, text), time) for p, text, time in db.execute(query).fetchall()]
    return ((_path(p), _text(text) or "", datetime.fromisoformat(time)) for p, text, time in rows)


def _moved(path: Path, old: Path, new: Path) -> Path:
    return new / path.relative_to(old) if path.is_relative_to(old) else path


def _path(blob: bytes) -> Path:
    return Path(os.fsdecode(blob))


def _blob(text: str | None) -> bytes | None:
    return None if text is None else encode(text)


def _text(blob: bytes | None) -> str | None:
    return None if blob is None else decode(blob)
