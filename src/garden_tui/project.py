"""The open project: its places, configuration, history and state, and the way to write files.

Slow imports wait inside the methods that need them, so that listing agents stays instant.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable, Sequence
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar, cast

from garden_tui.errors import BadFile, Refusal
from garden_tui.places import Places
from garden_tui.progress import Progress, silent
from garden_tui.store import config
from garden_tui.store.config import Config
from garden_tui.store.files import FileCache

if TYPE_CHECKING:
    from garden_tui.git.commits import History
    from garden_tui.git.contents import Contents
    from garden_tui.git.process import Git
    from garden_tui.store.change import Change
    from garden_tui.store.database import Database
    from garden_tui.store.door import Door
    from garden_tui.store.journal import Journal
    from garden_tui.store.queue import Decision
    from garden_tui.worker import Worker


T = TypeVar("T")
P = ParamSpec("P")


class Project:
    """Each reading method gives the present state, and rereads only what has changed."""

    def __init__(self, places: Places, readonly: bool = False) -> None:
        self.places, self.readonly = places, readonly
        self._kept: dict[Hashable, Any] = {}
        self._files = FileCache()
        self._history: History | None = None
        self._is_history_fixed = False
        self._reading_history = threading.Lock()
        self.worker: Worker | None = None
        """The screen sets it, after its first frame."""

    @classmethod
    def open(cls, folder: Path, readonly: bool = False) -> Project:
        return cls(Places.find(folder), readonly)

    def for_looking(self) -> Project:
        """The same project, in which nothing is stored. For previews."""
        return self if self.readonly else Project(self.places, readonly=True)

    def with_history(self, history: History) -> Project:
        """The same project for looking, with this history in place of the one that git shows."""
        project = Project(self.places, readonly=True)
        project._history, project._is_history_fixed = history, True
        return project

    def apart(
        self, read: Callable[Concatenate[Project, P], T], *arguments: P.args, **named: P.kwargs
    ) -> T:
        """`read(self, …)`, in the second process if there is one. For what is slow.

        It may be stopped or repeated, so it must store nothing. Values are pickled.
        Callbacks are given by name, and take one value.
        """
        if self.worker is None:
            return read(self, *arguments, **named)
        return cast(T, self.worker.call(read, arguments, named))

    def kept(self, name: Hashable, make: Callable[[], T]) -> T:
        """What a feature keeps between calls, such as a cache. It is made on first use."""
        if name not in self._kept:
            self._kept.setdefault(name, make())
        return cast(T, self._kept[name])

    def cached(self, path: Path, make: Callable[[], T], variant: Hashable) -> T:
        """What `make` made from this file before, unless the file has changed since."""
        return self._files.get(path, make, variant)

    def config(self) -> Config:
        folder = self.places.config
        return self.cached(folder / config.FILE_NAME, lambda: config.load(folder), "config")

    def config_or_defaults(self) -> Config:
        """For commands that only read: a broken configuration must not stop them."""
        return Config() if self.config_faults() else self.config()

    def config_faults(self) -> list[BadFile]:
        try:
            self.config()
        except BadFile as error:
            return [error]
        return []

    def history(self, progress: Progress = silent) -> History:
        """Raises `NoHistory` where there is no repository, git or commit."""
        from garden_tui.git.commits import read_history

        if self._history and self._is_history_fixed:
            return self._history
        while not self._reading_history.acquire(timeout=0.2):
            progress("reading history")  # lets the wait for another thread be cancelled
        try:
            self._history = read_history(self.git, self._history, progress)
            return self._history
        finally:
            self._reading_history.release()

    def today(self) -> date:
        return date.today()

    @cached_property
    def git(self) -> Git:
        from garden_tui.git.process import Git

        return Git(self.places.root)

    @cached_property
    def contents(self) -> Contents:
        from garden_tui.git.contents import Contents

        return Contents(self.git)

    @cached_property
    def database(self) -> Database:
        """On a read-only project, what is written here lasts only as long as the process."""
        from garden_tui.store.database import Database
        from garden_tui.store.identity import Identity

        return Database(self.places.state, Identity.of(self.places), self.readonly)

    @cached_property
    def journal(self) -> Journal:
        from garden_tui.store.journal import Journal

        return Journal(self.database, self.places)

    def ensure_writable(self) -> None:
        if self.readonly:
            raise Refusal("read-only: started with --readonly, so nothing is changed")

    @cached_property
    def door(self) -> Door:
        from garden_tui.store.door import Door

        return Door(self.journal, self.places, self.git)

    def apply(self, change: Change, decisions: Sequence[Decision] = ()) -> None:
        """The only way to write a user's file. Plan the change on a `Draft`."""
        self.ensure_writable()
        if change.edits or decisions:
            self.door.apply(change, decisions)

    def undo(self, number: int | None = None, forget: bool = False) -> Change:
        """Take back the last change, or the one numbered. With `forget`, no file is touched."""
        self.ensure_writable()
        return self.door.undo(number, forget)

    def diff(self, change: Change) -> str:
        return change.diff(self.places.relative)
