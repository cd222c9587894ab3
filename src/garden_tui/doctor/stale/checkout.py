"""What claims are checked against: the files as they are now, and the changes that led here."""

import os
import time
from dataclasses import dataclass
from functools import cached_property

from garden_tui.doctor.stale.moves import Moves
from garden_tui.git.checkout import working_files
from garden_tui.git.commits import Commit, FileChange, History
from garden_tui.project import Project
from garden_tui.store import files

UNCOMMITTED = "0" * 40
"""The name of the change from HEAD to the working tree."""


@dataclass(frozen=True)
class Checkout:
    project: Project
    history: History

    @cached_property
    def files(self) -> frozenset[str]:
        """Committed or not. What a sparse checkout leaves out counts as there."""
        root, left_out = self.project.places.root, self.project.door.safeguards.absentees().sparse
        names = working_files(self.project.git)
        return frozenset(n for n in names if os.path.lexists(f"{root}/{n}") or root / n in left_out)

    @cached_property
    def uncommitted(self) -> Commit:
        """The files that were moved or deleted since HEAD, as if that had been committed."""
        gone = self.history.files - self.files
        staged = ("diff-index", "--cached", "-M", "--diff-filter=R", "--name-status", "-z", "HEAD")
        rows = list(self.project.git.stream(*staged)) if gone else []
        moved = dict(zip(rows[1::3], rows[2::3], strict=True))
        changes = tuple(
            FileChange("R", moved[path], path) if path in moved else FileChange("D", path)
            for path in sorted(gone)
        )
        parents = (self.history.head,)
        return Commit(UNCOMMITTED, int(time.time()), parents, "", "not committed yet", "", changes)

    @cached_property
    def moves(self) -> Moves:
        return Moves((*self.history.commits, self.uncommitted), self.files)

    def read(self, name: str) -> str:
        return files.read_if_possible(self.project.places.root / name)


def named(commit: Commit) -> str:
    """A change as a message names it, after "in"."""
    return "the working tree" if commit.sha == UNCOMMITTED else commit.short
