"""What one file said in the past."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import NamedTuple

from garden_tui.doctor.stale.checkout import Checkout
from garden_tui.git.commits import Commit, History

_READ_AT_ONCE = 16
"""Reading this many versions costs less than starting git again for each."""


class FileVersion(NamedTuple):
    commit: Commit
    path: str
    """The file's name in that commit."""


def versions(checkout: Checkout, path: str) -> list[FileVersion]:
    """One for each commit that changed the file, under any of its names. Oldest first."""
    history = checkout.history
    changes = checkout.project.kept(("changes by path", history.head), lambda: _by_path(history))
    found: list[FileVersion] = []
    stop = len(history.commits)
    while path:
        name, path = path, ""
        for number, old_path in reversed(changes.get(name, ())):
            if number < stop:
                found.append(FileVersion(history.commits[number], name))
                if old_path:
                    path, stop = old_path, number
                    break
    return found[::-1]


def _by_path(history: History) -> dict[str, list[tuple[int, str]]]:
    """The place in the history of each commit that wrote a path, and its name before that."""
    found: dict[str, list[tuple[int, str]]] = {}
    for number, commit in enumerate(history.commits):
        for status, path, old_path in commit.changes:
            if status != "D":
                found.setdefault(path, []).append((number, old_path))
    return found


def texts(checkout: Checkout, wanted: Sequence[FileVersion]) -> list[str]:
    """Empty for a version that this clone lacks."""
    # git reads one name a line, so a path with a line break is asked for under no real name
    names = [f"{commit.sha}:{path}".replace("\n", "//") for commit, path in wanted]
    return checkout.project.contents.texts(names)


def first_where(
    checkout: Checkout, among: Sequence[FileVersion], holds: Callable[[str], bool]
) -> int:
    """The index from which on the text has some property, found by halving."""
    if len(among) <= _READ_AT_ONCE:
        texts(checkout, among)
    return bisect_left(among, True, key=lambda version: holds(texts(checkout, [version])[0]))
