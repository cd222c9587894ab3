"""A text as numbered lines that can be spliced without disturbing the others."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

BOM = "\ufeff"
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")


def split_keeping_ends(text: str) -> list[str]:
    """Unlike `str.splitlines`, this breaks only at LF, CRLF and CR, as YAML and Markdown do."""
    return _LINE.findall(text)


def lines_of(text: str) -> list[str]:
    """The lines without their ends, and without a byte order mark."""
    lines = text.removeprefix(BOM).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]


def line_marks(text: str) -> dict[int, tuple[str, int]]:
    """What tells each line apart wherever it moves: its words, and which of its twins it is."""
    seen: dict[str, int] = {}
    marks = {}
    for number, line in enumerate(lines_of(text), 1):
        words = " ".join(line.split())
        seen[words] = seen.get(words, 0) + 1
        marks[number] = words, seen[words]
    return marks


def line_at(text: str, offset: int) -> int:
    """The number, from 1, of the line that holds this character."""
    return len(split_keeping_ends(text[: offset + 1])) or 1


def line_end(text: str) -> str:
    """The commonest."""
    pairs = text.count("\r\n")
    counts = {"\n": text.count("\n") - pairs, "\r\n": pairs, "\r": text.count("\r") - pairs}
    return max(counts, key=counts.__getitem__)


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


def indented(lines: Iterable[str], columns: int) -> list[str]:
    return [" " * columns + line if line else "" for line in lines]


@dataclass(frozen=True)
class Splice:
    """Replace lines `start` up to `stop`, counted from 0. Equal bounds insert."""

    start: int
    stop: int
    lines: Sequence[str] = ()


def splice(text: str, *splices: Splice) -> str:
    """Apply splices that do not overlap. The BOM, line ends and a missing final newline stay."""
    body, end = text.removeprefix(BOM), line_end(text)
    unfinished = bool(body) and not body.endswith(("\n", "\r"))
    lines = split_keeping_ends(body + end if unfinished else body)
    for change in sorted(splices, key=lambda s: (s.start, s.stop))[::-1]:
        lines[change.start : change.stop] = [line + end for line in change.lines]
    result = "".join(lines)
    return text[: len(text) - len(body)] + (result.removesuffix(end) if unfinished else result)


def decode(data: bytes) -> str:
    """Bytes that are not UTF-8 survive the round trip through `encode`."""
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")
