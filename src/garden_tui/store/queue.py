"""The queue's rows and the decisions about them. `queue/items.py` turns them into deltas."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from garden_tui.errors import Refusal
from garden_tui.store.database import Database, now
from garden_tui.text.secrets import mask

Status = Literal["pending", "accepted", "declined", "never"]
_COLUMNS = "id, status, body, queued, decided, reason, project"
_AMENDED = "rows before change {}, format 1"


@dataclass(frozen=True)
class ItemRow:
    id: str
    status: Status
    body: dict[str, Any]
    queued: str
    decided: str | None
    reason: str
    project: str


@dataclass(frozen=True)
class Decision:
    item: str
    status: Status
    reason: str = ""
    body: dict[str, Any] | None = None
    """The item as it was accepted, which may be reworded or sent to another target."""
    amends: str = ""
    """The project whose row it makes or replaces, pending or not. Undo puts that back as it was."""


def rows(database: Database, everywhere: bool = False) -> list[ItemRow]:
    """This project's rows, or those of all projects, oldest first."""
    query = f"SELECT {_COLUMNS} FROM items WHERE ? OR project = ? ORDER BY rowid"
    with database.reading() as db:
        found = db.execute(query, (everywhere, database.project)).fetchall()
    return [ItemRow(id, status, json.loads(body), *rest) for id, status, body, *rest in found]


def put(
    database: Database,
    bodies: Mapping[str, dict[str, Any]],
    withdraw: Iterable[str] = (),
    reason: str = "",
) -> None:
    """Make these items pending, and take those in `withdraw` off the queue."""
    with database.writing() as db:
        db.executemany(
            "DELETE FROM items WHERE project = ? AND id = ? AND status = 'pending'",
            [(database.project, id) for id in withdraw],
        )
        db.executemany(
            """INSERT INTO items (project, id, status, body, queued, reason)
               VALUES (?, ?, 'pending', ?, ?, ?) ON CONFLICT DO UPDATE
               SET status = 'pending', body = excluded.body, reason = excluded.reason""",
            [(database.project, id, json.dumps(b), now(), reason) for id, b in bodies.items()],
        )


def ensure_pending(db: sqlite3.Connection, project: str, decision: Decision) -> None:
    query = "SELECT status FROM items WHERE project = ? AND id = ?"
    if db.execute(query, (project, decision.item)).fetchone() != ("pending",):
        raise Refusal(f"item {decision.item} is no longer pending")


def record(db: sqlite3.Connection, project: str, decision: Decision) -> None:
    decided = None if decision.status == "pending" else now()
    body = None if decision.body is None else json.dumps(decision.body)
    db.execute(
        """UPDATE items SET status = ?, decided = ?, reason = ?, body = coalesce(?, body)
           WHERE project = ? AND id = ?""",
        (decision.status, decided, mask(decision.reason), body, project, decision.item),
    )


def amend(db: sqlite3.Connection, project: str, change: int, decisions: Sequence[Decision]) -> None:
    """Notes the rows that the decisions replace, and makes those that are missing."""
    query = f"SELECT {_COLUMNS} FROM items WHERE project = ? AND id = ?"
    keys = [(decision.amends, decision.item) for decision in decisions if decision.amends]
    if earlier := [(key, db.execute(query, key).fetchone()) for key in keys]:
        fact = project, _AMENDED.format(change), json.dumps(earlier)
        db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?, ?)", fact)
    db.executemany(
        """INSERT OR IGNORE INTO items (project, id, status, body, queued)
           VALUES (?, ?, 'pending', ?, ?)""",
        [(d.amends, d.item, json.dumps(d.body), now()) for d in decisions if d.amends and d.body],
    )


def restore(db: sqlite3.Connection, project: str, change: int) -> None:
    """The opposite of `amend`. An item that a later change has decided stays decided."""
    query = "DELETE FROM facts WHERE project = ? AND name = ? RETURNING value"
    for (earlier,) in db.execute(query, (project, _AMENDED.format(change))).fetchall():
        for key, row in json.loads(earlier):
            db.execute("DELETE FROM items WHERE project = ? AND id = ? AND status = 'pending'", key)
            if row:
                db.execute(f"INSERT OR IGNORE INTO items ({_COLUMNS}) VALUES (?,?,?,?,?,?,?)", row)
