"""The workbench of one project: what every use case reads from and writes through.

Slow imports wait inside the methods that need them, so that listing agents stays instant.
"""

from __future__ import annotations

import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from garden_tui.errors import BadFile, Refusal
from garden_tui.garden import roster
from garden_tui.places import Places
from garden_tui.store import config
from garden_tui.store.config import Config
from garden_tui.store.files import FileCache

if TYPE_CHECKING:
    from datetime import date

    from garden_tui.expertise.model import Document, Expert
    from garden_tui.history.commits import History, Progress
    from garden_tui.history.git import Git
    from garden_tui.store.change import Change
    from garden_tui.store.database import Database
    from garden_tui.store.door import Door
    from garden_tui.store.journal import Journal
    from garden_tui.store.queue import Decision


class Workbench:
    """Each reading method gives the present state, and reads only what changed since."""

    def __init__(self, places: Places, readonly: bool = False) -> None:
        self.places, self.readonly = places, readonly
        self.memory: dict[str, Any] = {}
        """What use cases keep between calls, each under its own name."""
        self._agents: roster.Cache = FileCache()
        self._documents: FileCache[Document] = FileCache()
        self._config: FileCache[Config] = FileCache()
        self._history: History | None = None
        self._reading_history = threading.Lock()

    @classmethod
    def open(cls, folder: Path, readonly: bool = False) -> Workbench:
        return cls(Places.find(folder), readonly)

    def config(self) -> Config:
        folder = self.places.config
        return self._config.get(folder / config.FILE_NAME, lambda: config.load(folder))

    def config_or_defaults(self) -> Config:
        """For looking, which a mistake in the configuration must not stop."""
        return Config() if self.config_faults() else self.config()

    def config_faults(self) -> list[BadFile]:
        try:
            self.config()
        except BadFile as error:
            return [error]
        return []

    def roster(self) -> roster.Roster:
        return roster.load(self.places, self.config_or_defaults().agents, self._agents)

    def experts(self) -> list[Expert]:
        """Experts by name, then instructions."""
        from garden_tui.expertise.discovery import discover

        return discover(self.places, self._documents)

    def expert(self, domain: str) -> Expert:
        experts = self.experts()
        for expert in experts:
            if domain == expert.domain:
                return expert
        known = ", ".join(expert.domain for expert in experts) or "none"
        raise Refusal(f"no expert is named {domain} (there are: {known})")

    def history(self, progress: Progress = lambda message: None) -> History:
        """Raises `NoHistory` where there is no repository, git or commit."""
        from garden_tui.history.commits import read_history

        while not self._reading_history.acquire(timeout=0.2):
            progress("reading history")  # another thread is at it, and this one may be cancelled
        try:
            self._history = read_history(self.git, self._history, progress)
            return self._history
        finally:
            self._reading_history.release()

    def today(self) -> date:
        from datetime import date

        return date.today()

    @cached_property
    def git(self) -> Git:
        from garden_tui.history.git import Git

        return Git(self.places.root)

    @cached_property
    def database(self) -> Database:
        """On a read-only bench, what is written here lasts only as long as the process."""
        from garden_tui.store.database import Database

        return Database(self.places.state, self.places.root, self.readonly)

    @cached_property
    def journal(self) -> Journal:
        from garden_tui.store.journal import Journal

        return Journal(self.database)

    def ensure_writable(self) -> None:
        if self.readonly:
            raise Refusal("read-only: started with --readonly, so nothing is changed")

    @cached_property
    def door(self) -> Door:
        from garden_tui.store.door import Door
        from garden_tui.workbench.confinement import ensure_confined

        return Door(self.journal, lambda edit: ensure_confined(self.places, edit))

    def apply(self, change: Change, decisions: Sequence[Decision] = ()) -> None:
        """The only way to write a user's file. Plan the change on a `Draft`."""
        self.ensure_writable()
        if change.edits or decisions:
            self.door.apply(change, decisions)

    def diff(self, change: Change) -> str:
        return change.diff(self.places.relative)
