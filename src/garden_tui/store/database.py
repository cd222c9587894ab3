"""The state database: one SQLite file for the queue, decisions and journal of every project."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from garden_tui.errors import BadFile
from garden_tui.store.identity import Identity
from garden_tui.store.migrations import MIGRATIONS

SCHEMA_VERSION = len(MIGRATIONS)
_SIGNS_OF_DAMAGE = ("SQLITE_ERROR", "SQLITE_CORRUPT", "SQLITE_NOTADB")
_DAMAGED = "the state database is damaged ({}). Move it aside to start anew: it holds the queue, \
decisions and undo history, and none of your files"


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Database:
    """Reading never creates the file. With `readonly`, writes go to a copy in memory."""

    def __init__(self, folder: Path, identity: Identity, readonly: bool = False) -> None:
        self.path = folder / "state.db"
        self._identity, self._readonly, self._is_registered = identity, readonly, False
        self._copy: tuple[int | None, sqlite3.Connection] | None = None
        self._copy_in_use = threading.RLock()
        self._project = ""

    @property
    def project(self) -> str:
        """The key of this project's rows."""
        if not self._project:  # Python 3.11's `cached_property` locks, and deadlocks with a reader
            with self.reading() as db:
                self._project = self._identity.find(db)
        return self._project

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        return self._connection(in_memory=self._readonly or not self.path.exists())

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction."""
        project = self.project
        with self._connection(in_memory=self._readonly) as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            if not (self._is_registered or self._readonly):
                self._identity.register(connection, project)
            yield connection
        self._is_registered = True

    def fact(self, name: str, everywhere: bool = False) -> Any:
        """A small JSON value that belongs to this project, or to all of them."""
        with self.reading() as db:
            query = "SELECT value FROM facts WHERE project = ? AND name = ?"
            row = db.execute(query, ("" if everywhere else self.project, name)).fetchone()
        return json.loads(row[0]) if row else None

    def remember(self, name: str, value: Any, everywhere: bool = False) -> None:
        with self.writing() as db:
            row = "" if everywhere else self.project, name, json.dumps(value)
            db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?, ?)", row)

    @contextmanager
    def _connection(self, in_memory: bool) -> Iterator[sqlite3.Connection]:
        try:
            if in_memory:
                with self._copy_in_use:
                    yield self._migrated(self._memory_copy())
            else:
                self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
                with closing(
                    sqlite3.connect(self.path, timeout=30, isolation_level=None)
                ) as connection:
                    yield self._migrated(connection)
        except sqlite3.DatabaseError as error:
            unavailable = getattr(error, "sqlite_errorname", "SQLITE_ERROR") not in _SIGNS_OF_DAMAGE
            cause = f"cannot use the state database: {error}"
            raise BadFile(self.path, cause if unavailable else _DAMAGED.format(error)) from error
        except OSError as error:
            raise BadFile(self.path, f"cannot use the state database: {error.strerror}") from error

    def _memory_copy(self) -> sqlite3.Connection:
        stamp = self.path.stat().st_mtime_ns if self.path.exists() else None
        if self._copy is None or self._copy[0] != stamp:
            copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
            if stamp is not None:
                with closing(sqlite3.connect(f"{self.path.as_uri()}?mode=ro", uri=True)) as file:
                    file.backup(copy)
            self._copy = stamp, copy
        return self._copy[1]

    def _migrated(self, connection: sqlite3.Connection) -> sqlite3.Connection:
        if self._version(connection) < SCHEMA_VERSION:
            with connection:
                connection.execute("BEGIN IMMEDIATE")  # another process may be migrating too
                for migrate in MIGRATIONS[self._version(connection) :]:
                    migrate(connection)
                connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
        return connection

    def _version(self, connection: sqlite3.Connection) -> int:
        query = "SELECT user_version, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version"
        version, tables = connection.execute(query).fetchone()
        if version > SCHEMA_VERSION:
            cause = f"written by a newer garden-tui (format {version}). Upgrade to open it"
            raise BadFile(self.path, cause)
        if tables and not version:
            raise BadFile(self.path, _DAMAGED.format("it has no format version"))
        return int(version)
