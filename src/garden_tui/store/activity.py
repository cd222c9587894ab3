"""What garden-tui has done for this user in all their projects, for the growth metrics."""

import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from garden_tui.store.database import Database
from garden_tui.store.files import decode


def first_use(database: Database) -> datetime | None:
    """When the first item was queued, or the first change was made."""
    query = "SELECT min(at) FROM (SELECT time AS at FROM changes UNION SELECT queued FROM items)"
    with database.reading() as db:
        (time,) = db.execute(query).fetchone()
    return datetime.fromisoformat(time) if time else None


def created_files(database: Database) -> Iterator[tuple[Path, str, datetime]]:
    """What standing changes created, with its first text, oldest first."""
    query = """SELECT path, after, time FROM edits JOIN changes ON change = id
               WHERE state = 'applied' AND before IS NULL AND after IS NOT NULL ORDER BY id"""
    with database.reading() as db:
        rows = db.execute(query).fetchall()
    return ((Path(os.fsdecode(p)), decode(text), datetime.fromisoformat(t)) for p, text, t in rows)
