"""The formats of the state database, each as the step from the one before it.

A released step never changes: add the next, with a test that opens the older format.
"""

import json
import sqlite3
from typing import Any

_FORMAT_1 = (
    """CREATE TABLE items (
            project TEXT, id TEXT, status TEXT NOT NULL, body TEXT NOT NULL,
            queued TEXT NOT NULL, decided TEXT, reason TEXT NOT NULL DEFAULT '',
            PRIMARY KEY (project, id))""",
    """CREATE TABLE changes (
            id INTEGER PRIMARY KEY AUTOINCREMENT, project TEXT NOT NULL, title TEXT NOT NULL,
            reason TEXT NOT NULL, time TEXT NOT NULL, state TEXT NOT NULL,
            decisions TEXT NOT NULL)""",
    """CREATE TABLE edits (
            change INTEGER NOT NULL, path BLOB NOT NULL, before BLOB, after BLOB,
            mode INTEGER, link BLOB, new_folders INTEGER NOT NULL)""",
    "CREATE INDEX edits_by_change ON edits (change)",
    "CREATE INDEX edits_by_path ON edits (path)",
    "CREATE TABLE facts (project TEXT, name TEXT, value TEXT, PRIMARY KEY (project, name))",
)
# In format 1, an item's details are told apart by a key that they hold, or by their `action`.
_TYPE_BY_KEY = {
    "rules": "LinkedFiles",
    "habit": "Convention",
    "old": "Migration",
    "cited": "Correction",
    "agent": "AgentFix",
}
_TYPE_BY_ACTION = {
    "add": "AddAgent",
    "create": "CreateAgent",
    "update": "UpdateAgent",
    "review": "CallInReviews",
    "off": "SwitchOff",
}


def _create(db: sqlite3.Connection) -> None:
    for statement in _FORMAT_1:
        db.execute(statement)


def _tag_details(db: sqlite3.Connection) -> None:
    for row, body in db.execute("SELECT rowid, body FROM items").fetchall():
        tagged = json.dumps(_tagged(json.loads(body)))
        db.execute("UPDATE items SET body = ? WHERE rowid = ?", (tagged, row))
    runs = db.execute("SELECT rowid, value FROM facts WHERE name = 'last reflection'").fetchall()
    for row, value in runs:
        run = json.loads(value)
        run["deltas"] = [_tagged(delta) for delta in run["deltas"]]
        db.execute("UPDATE facts SET value = ? WHERE rowid = ?", (json.dumps(run), row))


def _tagged(delta: dict[str, Any]) -> dict[str, Any]:
    details = delta.get("details", {})
    shared = {key: details.pop(key) for key in ("more", "head") if key in details}
    by_key = next((tag for key, tag in _TYPE_BY_KEY.items() if key in details), None)
    tag = _TYPE_BY_ACTION.get(details.pop("action", "")) or by_key
    return {**delta, **shared, "details": {"type": tag, **details} if tag else None}


MIGRATIONS = (_create, _tag_details)
