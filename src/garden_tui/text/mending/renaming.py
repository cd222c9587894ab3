"""Putting a new name in place of an old one, and keeping what was lined up in line."""

import posixpath
import re

from garden_tui.text.mending.mentions import Edits, Mention

_BAR = re.compile(r"(?<!\\)\|")
_GAP = re.compile(r"[^\s]*+( ++)(?=\S)")
_PLAIN = re.compile(r"[\w./@+:()\[\]-]|\\ ")


def is_safe(line: str, mention: Mention) -> bool:
    """Whether the new name, which comes from the repository, can be nothing but a name there."""
    old = line[mention.start : mention.stop]
    is_quoted = line[: mention.start].endswith("`") and line[mention.stop :].startswith("`")
    return set(_PLAIN.sub("", mention.now)) <= {*old, " " if is_quoted else ""}


def renamed(lines: list[str], mention: Mention) -> Edits:
    line = lines[mention.line]
    head, old, tail = (
        line[: mention.start],
        line[mention.start : mention.stop],
        line[mention.stop :],
    )
    new = _with_label(head, old, mention.now) + mention.now
    if rows := _aligned_table(lines, mention.line):
        table = [new + tail if number == mention.line else lines[number] for number in rows]
        return dict(zip(rows, _padded(table), strict=True))
    gap = _GAP.match(tail)
    if gap and (len(gap[1]) > 1 or _shares_column(lines, mention.line, mention.stop + gap.end())):
        spaces = max(len(gap[1]) + mention.stop - len(new), min(len(gap[1]), 2))
        tail = tail[: gap.start(1)] + " " * spaces + tail[gap.end() :]
    return {mention.line: new + tail}


def _with_label(head: str, old: str, new: str) -> str:
    """A link whose label repeats its target, or the target's last part, follows it."""
    for was, now in ((old, new), (posixpath.basename(old), posixpath.basename(new))):
        for quote in ("", "`"):
            if was and head.endswith(label := f"[{quote}{was}{quote}]("):
                return f"{head.removesuffix(label)}[{quote}{now}{quote}]("
    return head


def _shares_column(lines: list[str], number: int, column: int) -> bool:
    """Whether a comment starts in this column here, and on a line next to it."""
    near = lines[max(number - 1, 0) : number + 2]
    return sum(line[column - 1 : column + 1] == " #" for line in near) > 1


def _aligned_table(lines: list[str], number: int) -> range:
    """The rows of the table around this line, if their bars stand one under another."""
    start, stop = number, number
    while stop < len(lines) and lines[stop].lstrip().startswith("|"):
        stop += 1
    while start and lines[start - 1].lstrip().startswith("|"):
        start -= 1
    bars = {tuple(bar.start() for bar in _BAR.finditer(row)) for row in lines[start:stop]}
    is_aligned = stop > number and stop - start > 2 and len(bars) == 1
    return range(start, stop) if is_aligned else range(0)


def _padded(table: list[str]) -> list[str]:
    """A column keeps its width, unless a cell has outgrown it."""
    rows = [_BAR.split(row) for row in table]
    for column in range(1, len(rows[0]) - 1):
        rule = rows[1][column]
        width = max(len(rule), *(len(row[column].rstrip()) + 1 for row in rows[:1] + rows[2:]))
        for row in rows:
            row[column] = row[column].rstrip().ljust(width)
        rows[1][column] = rule.replace("-", "-" * (1 + width - len(rule)), 1)
    return ["|".join(row) for row in rows]
