"""The journal: every change with each file's text before and after, for undo and the metrics."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from garden_tui.store import queue
from garden_tui.store.database import Database, now
from garden_tui.store.files import decode, encode
from garden_tui.store.queue import Decision

ChangeState = Literal["started", "applied", "undone"]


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


class Journal:
    def __init__(self, database: Database) -> None:
        self.database = database

    def records(self) -> list[Record]:
        """This project's changes, newest first."""
        query = """SELECT id, title, reason, time, state, decisions FROM changes
                   WHERE project = ? ORDER BY id DESC"""
        paths = "SELECT path FROM edits WHERE change = ? ORDER BY rowid"
        with self.database.reading() as db:
            return [
                Record(
                    *(id, title, reason, time, state, tuple(json.loads(items))),
                    files=tuple(Path(os.fsdecode(path)) for (path,) in db.execute(paths, (id,))),
                )
                for id, title, reason, time, state, items in db.execute(
                    query, (self.database.project,)
                ).fetchall()
            ]

    def steps(self, change: int) -> list[Step]:
        return self._steps("change = ? ORDER BY edits.rowid", change)

    def past(self, path: Path, limit: int = 200) -> list[Step]:
        """The steps on one file that were not undone, from any project, newest first."""
        where = "path = ? AND state = 'applied' ORDER BY change DESC LIMIT ?"
        return self._steps(where, os.fsencode(path), limit)

    def start(
        self, title: str, reason: str, steps: Sequence[Step], decisions: Sequence[Decision]
    ) -> int:
        project, items = self.database.project, json.dumps([d.item for d in decisions])
        with self.database.writing() as db:
            for decision in decisions:
                queue.ensure_pending(db, project, decision)
            (change,) = db.execute(
                "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, 'started', ?) RETURNING id",
                (project, title, reason, now(), items),
            ).fetchone()
            for step in steps:
                before, after, link = map(_blob, (step.before, step.after, step.link))
                row = os.fsencode(step.path), before, after, step.mode, link, step.new_folders
                db.execute("INSERT INTO edits VALUES (?, ?, ?, ?, ?, ?, ?)", (change, *row))
        return int(change)

    def finish(self, change: int, state: ChangeState, decisions: Sequence[Decision] = ()) -> None:
        with self.database.writing() as db:
            db.execute("UPDATE changes SET state = ? WHERE id = ?", (state, change))
            for decision in decisions:
                queue.record(db, self.database.project, decision)

    def _steps(self, where: str, *values: object) -> list[Step]:
        query = f"""SELECT path, before, after, mode, link, new_folders
                    FROM edits JOIN changes ON change = id WHERE {where}"""
        with self.database.reading() as db:
            return [
                Step(Path(os.fsdecode(path)), _text(before), _text(after), mode, _text(link), new)
                for path, before, after, mode, link, new in db.execute(query, values)
            ]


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
        rows = db.execute(query).fetchall()
    return ((Path(os.fsdecode(p)), decode(text), datetime.fromisoformat(t)) for p, text, t in rows)


def _blob(text: str | None) -> bytes | None:
    return None if text is None else encode(text)


def _text(blob: bytes | None) -> str | None:
    return None if blob is None else decode(blob)
