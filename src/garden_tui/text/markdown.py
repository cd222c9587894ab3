"""The headings and blocks of a Markdown file, with the lines that each one covers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from garden_tui.text import bullets
from garden_tui.text.lines import Splice, indent_of, lines_of, splice

_FENCE = re.compile(r"[ \t]*(?:(?:[-*+]|\d+[.)])[ \t]+)?(`{3,}(?=[^`]*$)|~{3,})")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_RULE = re.compile(r"[ \t]*([-*_=])([ \t]*\1){2,}[ \t]*")


@dataclass(frozen=True)
class Heading:
    level: int
    title: str
    start: int
    body_stop: int
    """Past the last text before the next heading of any level."""
    stop: int
    """Past the last text of its subsections too."""


def fenced(lines: list[str]) -> list[bool]:
    """For each line, whether it is code or frontmatter, and so holds no structure."""
    inside = [False] * len(lines)
    start = frontmatter_stop(lines)
    inside[:start] = [True] * start
    fence = ""
    for number in range(start, len(lines)):
        line = lines[number]
        if fence:
            inside[number] = True
            if line.strip().startswith(fence) and not line.strip().strip(fence[0]):
                fence = ""
        elif opening := _FENCE.match(line):
            inside[number], fence = True, opening[1]
    return inside


def frontmatter_stop(lines: list[str]) -> int:
    if not lines or lines[0].rstrip() != "---":
        return 0
    return next((n + 1 for n in range(1, len(lines)) if lines[n].rstrip() == "---"), 0)


def headings(lines: list[str]) -> list[Heading]:
    marks = list(_marks(lines))
    result: list[Heading] = []
    following = len(lines)
    stops = [len(lines)] * 7  # for each level, where a section of that level would end
    for level, title, start in reversed(marks):
        last = start if _HEADING.match(lines[start]) else start + 1
        body_stop, stop = text_stop(lines, last, following), text_stop(lines, last, stops[level])
        result.append(Heading(level, title, start, body_stop, stop))
        following, stops[level:] = start, [start] * (7 - level)
    return result[::-1]


def _marks(lines: list[str]) -> Iterator[tuple[int, str, int]]:
    """Each heading's level, title and line: after `#` signs, or a lone line that is underlined."""
    code, padded = fenced(lines), ["", *lines, ""]
    for number, line in enumerate(lines):
        above, below = padded[number], padded[number + 2].rstrip()
        if code[number]:
            continue
        if found := _HEADING.match(line):
            yield len(found[1]), re.sub(r"\s#+$", "", found[2].strip()).strip(), number
        elif line[:1].isalpha() and not above.strip() and re.fullmatch("={3,}|-{3,}", below):
            yield 1 + (below[0] == "-"), line.strip(), number


def text_stop(lines: list[str], start: int, stop: int) -> int:
    """`stop`, moved back over blank lines and rules."""
    while stop > start + 1 and (not lines[stop - 1].strip() or _RULE.fullmatch(lines[stop - 1])):
        stop -= 1
    return stop


def blocks(lines: list[str], code: list[bool], start: int, stop: int) -> Iterator[tuple[int, int]]:
    """Each top-level bullet and each paragraph, together with the code that follows it."""
    first, last, is_bullet = None, start, False
    for number in range(start, stop):
        line = lines[number]
        if not code[number] and (not line.strip(" \t") or _RULE.fullmatch(line)):
            continue
        marker = not code[number] and bullets.MARKER.match(line)
        nested = is_bullet and first is not None and indent_of(line) > indent_of(lines[first])
        is_row = line.startswith("|") and not re.fullmatch(r"[-|: \t]+", line)
        apart = marker or is_row or number > last
        if first is None or (apart and not nested and not code[number]):
            if first is not None:
                yield first, last
            first, is_bullet = number, bool(marker)
        last = number + 1
    if first is not None:
        yield first, last


def append(text: str, new: list[str]) -> str:
    lines = lines_of(text)
    gap = [""] if lines and lines[-1].strip() else []
    return splice(text, Splice(len(lines), len(lines), [*gap, *new]))
