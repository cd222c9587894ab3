"""The formats of the state database, each as the step from the one before it.

A released step never changes: add the next, with a test that opens the older format.
"""

import json
import os
import sqlite3
from pathlib import Path
from typing import Any

from garden_tui.places import Places
from garden_tui.store import texts
from garden_tui.store.identity import Identity, path_of
from garden_tui.store.item_body import item_id, masked_item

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


_STATUSES = ("pending", "declined", "accepted", "never")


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
    return masked_item({**delta, **shared, "details": {"type": tag, **details} if tag else None})


def _share_texts(db: sqlite3.Connection) -> None:
    db.execute("CREATE TABLE runs (id INTEGER PRIMARY KEY, digest BLOB UNIQUE, data BLOB)")
    for (row,) in db.execute("SELECT rowid FROM edits").fetchall():
        whole = db.execute("SELECT before, after FROM edits WHERE rowid = ?", (row,)).fetchone()
        before, after = (texts.store(db, data) for data in whole)
        db.execute("UPDATE edits SET before = ?, after = ? WHERE rowid = ?", (before, after, row))


def _key_by_clone(db: sqlite3.Connection) -> None:
    """Format 1 keys rows by a checkout's path. The worktrees of one clone now come together."""
    db.execute("CREATE TABLE projects (id TEXT PRIMARY KEY, place, birthmark, first_commit)")
    db.execute("ALTER TABLE changes ADD COLUMN branch TEXT NOT NULL DEFAULT ''")
    db.execute("ALTER TABLE changes ADD COLUMN checkout BLOB")
    db.execute("ALTER TABLE changes ADD COLUMN worktree BLOB NOT NULL DEFAULT ''")
    keys = """SELECT project FROM items UNION SELECT project FROM changes
              UNION SELECT project FROM facts WHERE project != ''"""
    for (old,) in db.execute(keys).fetchall():
        root = path_of(old)
        db.execute("UPDATE changes SET checkout = ? WHERE project = ?", (os.fsencode(root), old))
        _relative_fixes(db, old, root)
        places = Places.find(root) if os.path.isdir(root) else None
        if not places or places.root != root or not Identity.of(places).could_own(db, old):
            db.execute("INSERT INTO projects VALUES (?, ?, '', '')", (old, old))  # if it returns
            continue
        identity = Identity.of(places)
        identity.register(db, new := identity.find(db))
        update = "UPDATE changes SET project = ?, worktree = ? WHERE project = ?"
        db.execute(update, (new, os.fsencode(places.worktree_name), old))
        db.execute("UPDATE OR IGNORE facts SET project = ? WHERE project = ?", (new, old))
        for status in _STATUSES[1:]:  # the firmer answer to an item stands
            weaker = json.dumps(_STATUSES[: _STATUSES.index(status)])
            db.execute(
                """DELETE FROM items WHERE project = ?
                   AND status IN (SELECT value FROM json_each(?))
                   AND id IN (SELECT id FROM items WHERE project = ? AND status = ?)""",
                (new, weaker, old, status),
            )
        db.execute("UPDATE OR IGNORE items SET project = ? WHERE project = ?", (new, old))
        for table in ("items", "facts"):
            db.execute(f"DELETE FROM {table} WHERE project = ?", (old,))


def _relative_fixes(db: sqlite3.Connection, project: str, root: Path) -> None:
    """A fix for an agent named its file in full, which would not follow the project."""
    query = "SELECT id, body FROM items WHERE project = ? AND json_extract(body, ?) = 'AgentFix'"
    for old, body in db.execute(query, (project, "$.details.type")).fetchall():
        item = json.loads(body)
        if (path := Path(item["details"]["agent"])).is_relative_to(root):
            name = item["details"]["agent"] = path.relative_to(root).as_posix()
            item["key"] = f"{item['details']['code']} {name}"
            new = item_id(item["key"])
            update = "UPDATE items SET id = ?, body = ? WHERE project = ? AND id = ?"
            db.execute(update, (new, json.dumps(item), project, old))
            update = "UPDATE changes SET decisions = replace(decisions, ?, ?) WHERE project = ?"
            db.execute(update, (old, new, project))


def _to_format_2(db: sqlite3.Connection) -> None:
    for step in (_tag_details, _share_texts, _key_by_clone):
        step(db)


MIGRATIONS = (_create, _to_format_2)
