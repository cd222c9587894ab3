"""Git's conflict markers, and the texts that they stand between."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from garden_tui.errors import BadText
from garden_tui.text.lines import lines_of

_MARKER = re.compile(r"(<{7}|\|{7}|>{7})(?: |$)|={7}$")


class Conflict(NamedTuple):
    """The lines of its markers, from 0. Without a base, `base` is `middle`."""

    start: int
    base: int
    middle: int
    end: int


class Sides(NamedTuple):
    ours: list[str]
    theirs: list[str]
    base: list[str] | None


def find(text: str) -> Iterator[Conflict]:
    marks: dict[str, int] = {}
    for number, line in enumerate(lines_of(text) if ">>>>>>>" in text else ()):
        if not _MARKER.match(line):
            continue
        marks = {} if line[0] == "<" else marks
        marks.setdefault(line[0], number)
        if line[0] == ">":
            if "<" in marks and "=" in marks:
                yield Conflict(
                    marks["<"], min(marks.get("|", number), marks["="]), marks["="], number
                )
            marks = {}


def first_line(text: str) -> int | None:
    """From 1."""
    return next((conflict.start + 1 for conflict in find(text)), None)


def sides(text: str, conflicts: list[Conflict]) -> Sides:
    """The whole text as each side has it. Raises `BadText`."""
    lines, position = lines_of(text), 0
    ours: list[str] = []
    theirs: list[str] = []
    base: list[str] = []
    for conflict in conflicts:
        for number in range(conflict.start + 1, conflict.end):
            if number not in conflict and _MARKER.match(lines[number]):
                raise BadText("it is not clear where one side ends", number + 1)
        common = lines[position : conflict.start]
        ours += common + lines[conflict.start + 1 : conflict.base]
        base += common + lines[conflict.base + 1 : conflict.middle]
        theirs += common + lines[conflict.middle + 1 : conflict.end]
        position = conflict.end + 1
    rest, has_base = lines[position:], all(c.base < c.middle for c in conflicts)
    return Sides(ours + rest, theirs + rest, base + rest if has_base else None)
