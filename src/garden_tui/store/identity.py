"""Which stored project a folder is. State follows the clone, and not its path.

Looking writes nothing into a repository, so a clone is known by a birthmark that git left there.
"""

import os
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.git.process import Git
from garden_tui.places import Places


@dataclass(frozen=True)
class Identity:
    place: Path
    """The git folder that all worktrees share. Outside git, the project's root."""
    birthmark: str
    root: Path

    @classmethod
    def of(cls, places: Places) -> "Identity":
        place = places.git_common_dir or places.root
        return cls(place, _birthmark(place, places.git_dir is not None), places.root)

    def find(self, db: sqlite3.Connection) -> str:
        """The key of its rows. A project that has none yet gets a new key."""
        query = "SELECT id, place, birthmark, first_commit FROM projects ORDER BY rowid DESC"
        known = db.execute(query).fetchall()
        here = [row for row in known if row[1] == self.place.as_uri()]
        for id, _, birthmark, _ in here:
            if birthmark == self.birthmark:
                return str(id)
        for id, place, birthmark, _ in known:
            if birthmark == self.birthmark and self._has_left(path_of(place)):
                return str(id)
        for id, _, _, first_commit in here:  # cloned anew, or restored from a backup
            if first_commit and self._has(first_commit):
                return str(id)
        for id, _, birthmark, _ in (row for row in known if row[1] == self.root.as_uri()):
            if birthmark == _birthmark(self.root, False):  # a plain folder, until `git init`
                return str(id)
            if not birthmark and self.could_own(db, id):
                return str(id)
        taken, key = {row[0] for row in known}, f"{self.place.as_uri()}#{self.birthmark}"
        while key in taken:  # a copy, in the place that its original has left
            key += "+"
        return key

    def could_own(self, db: sqlite3.Connection, id: str) -> bool:
        """Format 1 kept only a path. A repository that is wholly newer than the rows is another."""
        query = """SELECT max(at) FROM (SELECT queued AS at FROM items WHERE project = :id
                   UNION SELECT time FROM changes WHERE project = :id)"""
        (last_use,) = db.execute(query, {"id": id}).fetchone()
        if not last_use or self.place == self.root:
            return True
        return self._oldest_trace() <= datetime.fromisoformat(last_use).timestamp()

    def register(self, db: sqlite3.Connection, id: str) -> None:
        """Note where the project is now, so that it is found again after the next move."""
        row = db.execute("SELECT first_commit FROM projects WHERE id = ?", (id,)).fetchone()
        first_commit = (row and row[0]) or self._first_commit()
        values = id, self.place.as_uri(), self.birthmark, first_commit
        db.execute("INSERT OR REPLACE INTO projects VALUES (?, ?, ?, ?)", values)

    def _has_left(self, place: Path) -> bool:
        """A copy has the birthmark too, but its original is still in place."""
        if self.place == self.root:  # the number of a deleted folder is soon used again
            return place.name == self.place.name and not os.path.exists(place)
        return _birthmark(place, True) != self.birthmark

    def _has(self, commit: str) -> bool:
        with suppress(Refusal):
            return self.place != self.root and Git(self.root).resolve(commit) is not None
        return False

    def _oldest_trace(self) -> int:
        """In whole seconds, as the rows have it."""
        paths = [self.place / "description", *self.root.iterdir()]
        times = [int(path.lstat().st_mtime) for path in paths if os.path.lexists(path)]
        if commit := self._first_commit():
            times.append(int(Git(self.root).run("log", "-1", "--format=%at", commit, "--")))
        return min(times)

    def _first_commit(self) -> str:
        with suppress(Refusal):
            git = Git(self.root)
            return git.run("rev-list", "--max-parents=0", "--first-parent", git.head()).strip()
        return ""


def path_of(uri: str) -> Path:
    from urllib.parse import unquote_to_bytes

    name = os.fsdecode(unquote_to_bytes(uri.removeprefix("file://")))
    return Path(name.lstrip("/") if os.name == "nt" else name)


def _birthmark(place: Path, is_git: bool) -> str:
    """Git writes `description` once, when it makes the clone, and a move keeps that time."""
    with suppress(OSError):
        if is_git and (description := place / "description").is_file():
            return f"made {description.stat().st_mtime_ns}"
        return f"folder {place.stat().st_ino}"
    return ""
