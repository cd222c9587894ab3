"""What one file said in the past."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import NamedTuple

from garden_tui.doctor.stale.checkout import Checkout
from garden_tui.git.commits import Commit


class FileVersion(NamedTuple):
    commit: Commit
    path: str
    """The file's name in that commit."""


def versions(checkout: Checkout, path: str) -> list[FileVersion]:
    """One for each commit that changed the file, under any of its names. Oldest first."""
    found = []
    for commit in reversed(checkout.history.commits):
        for change in commit.changes:
            if change.path == path and change.status != "D":
                found.append(FileVersion(commit, path))
                path = change.old_path or path
                break
    return found[::-1]


def texts(checkout: Checkout, wanted: Sequence[FileVersion]) -> list[str]:
    """Empty for a version that this clone lacks."""
    names = [
        f"{commit.sha}:{path}" if path.isprintable() else commit.sha for commit, path in wanted
    ]
    return checkout.project.contents.texts(names)


def first_where(
    checkout: Checkout, among: Sequence[FileVersion], holds: Callable[[str], bool]
) -> int:
    """The index from which on the text has some property, found by halving."""
    return bisect_left(among, True, key=lambda version: holds(texts(checkout, [version])[0]))
