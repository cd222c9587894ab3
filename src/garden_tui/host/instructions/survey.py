"""The checkout's files, and its folders with instructions. A large one is not listed each time."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from garden_tui.git.checkout import working_files
from garden_tui.project import Project

_LARGE = 2000
_SIGNS = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude")


@dataclass(frozen=True)
class LoadedFiles:
    files: tuple[str, ...]
    """Those that git does not ignore, from the root."""
    folders: tuple[Path, ...]
    """Those that may hold instructions, even ignored ones."""


_held: ContextVar[tuple[Project, LoadedFiles]] = ContextVar("held")


@contextmanager
def listed_once(project: Project) -> Iterator[None]:
    """For a task that asks often and writes nothing. Other threads still see new files."""
    before = _held.set((project, survey(project)))
    try:
        yield
    finally:
        _held.reset(before)


def survey(project: Project) -> LoadedFiles:
    """A large checkout is listed again only when git's index has changed."""
    if (held := _held.get(None)) and held[0] is project:
        return held[1]
    places = project.places
    index = places.git_dir / "index" if places.git_dir else places.root
    kept = project.cached(index, list[LoadedFiles], LoadedFiles)
    if not kept or len(kept[0].files) < _LARGE:
        kept[:] = [_list(project)]
    return kept[0]


def _list(project: Project) -> LoadedFiles:
    root, names = project.places.root, working_files(project.git)
    folders, unseen = set[str](), {name.rpartition("/")[0] for name in names}
    while unseen:
        folders |= unseen
        unseen = {name.rpartition("/")[0] for name in unseen} - folders
    held = (f for f in sorted(folders) if any(os.path.lexists(f"{root}/{f}/{s}") for s in _SIGNS))
    return LoadedFiles(tuple(names), tuple(root / folder for folder in held))
