"""Few folders, globs and paths that stand for a set of files, and for no other file."""

import posixpath
import re
from collections.abc import Collection, Iterator
from itertools import takewhile
from string import ascii_letters, digits

from garden_tui.git import roles
from garden_tui.groups import grouped

_FEWEST = 3
"""Fewer files are simply listed."""


def names_for(paths: Collection[str], files: Collection[str]) -> list[str]:
    """A folder has its closing slash."""
    if len(paths) < _FEWEST:
        return sorted(paths)
    own, top = set(paths), roles.common_folder(map(posixpath.dirname, paths))
    inside = {path for path in files if path.startswith(top)}
    if top and inside == own:
        return [top]
    for glob in _globs(paths, top):
        pattern = re.escape(glob).replace(r"\*\*/", "(.*/)?").replace(r"\*", "[^/]*")
        if own == set(filter(re.compile(pattern).fullmatch, inside)):
            return [glob]
    for key in (lambda path: path[: path.find("/", len(top)) + 1], roles.extension, _endings):
        if len(groups := grouped(paths, key)) > 1:
            return sorted(name for group in groups.values() for name in names_for(group, inside))
    return sorted(paths)


def _globs(paths: Collection[str], top: str) -> Iterator[str]:
    """The widest first."""
    names = [roles.name(path) for path in paths]
    depths = {path.count("/") - top.count("/") for path in paths}
    levels = zip(*(path.removeprefix(top).split("/")[:-1] for path in paths), strict=False)
    between = "".join(f"{level[0]}/" if len(set(level)) == 1 else "*/" for level in levels)
    folder = top + (between if len(depths) == 1 else "**/")
    if len(set(names)) == 1:
        yield folder + names[0]
    elif ending := re.sub(r"^[^._]*+", "", _shared_start([name[::-1] for name in names])[::-1]):
        start = _shared_start(names).rstrip(ascii_letters + digits)
        yield from (f"{folder}*{ending}", f"{folder}{start}*{ending}")


def _endings(path: str) -> str:
    return roles.name(path).partition(".")[2]


def _shared_start(names: list[str]) -> str:
    columns = takewhile(lambda column: len(set(column)) == 1, zip(*names, strict=False))
    return "".join(column[0] for column in columns)
