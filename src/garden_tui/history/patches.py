"""Reads the patches that git prints."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from garden_tui.history.git import PLAIN_DIFF

AS_PATCHES = ("-p", "-U0", "--no-prefix", "--format=%x01%H", *PLAIN_DIFF)
"""Makes `log` or `diff-tree` print what `parse` reads."""


class Hunk(NamedTuple):
    path: str
    removed: tuple[str, ...]
    added: tuple[str, ...]


Patch = tuple[Hunk, ...]


def parse(lines: Iterable[str]) -> Iterator[tuple[str, Patch]]:
    """Each commit with its hunks."""
    commit, path, in_header = "", "", False
    hunks: list[tuple[str, list[str], list[str]]] = []
    for line in lines:
        if line.startswith("\x01"):
            if commit:
                yield commit, _frozen(hunks)
            commit, hunks = line[1:], []
        elif line.startswith("diff "):
            in_header = True
        elif line.startswith("@@"):
            in_header = False
            hunks.append((path, [], []))
        elif in_header:
            if line.startswith(("--- ", "+++ ")) and line[4:] != "/dev/null":
                path = line[4:].strip('"\t')
        elif line.startswith(("-", "+")):
            (hunks[-1][1] if line[0] == "-" else hunks[-1][2]).append(line[1:].rstrip())
    if commit:
        yield commit, _frozen(hunks)


def _frozen(hunks: list[tuple[str, list[str], list[str]]]) -> Patch:
    return tuple(Hunk(path, tuple(removed), tuple(added)) for path, removed, added in hunks)
