"""Keeps a copy of a text up to date, when only the fingerprints of its first lines were kept."""

import difflib
import hashlib
from collections.abc import Iterator, Sequence

from garden_tui.text.lines import Splice, encode


def fingerprint(line: str) -> str:
    return hashlib.sha256(encode(line.rstrip())).hexdigest()[:6]


def carry_over(
    original: Sequence[str], ours: Sequence[str], theirs: Sequence[str]
) -> tuple[list[str], list[str]]:
    """Our lines with their changes, and those of their lines that gave way to our edits.

    `original` has the fingerprints of the lines that both began with.
    """
    our_hunks = list(_hunks(original, ours))
    edited = {number for hunk in our_hunks for number in range(hunk.start, hunk.stop)}
    gone: set[int] = set()
    added: dict[int, list[str]] = {}
    left_out: list[str] = []
    for hunk in _hunks(original, theirs):
        near = (h for h in our_hunks if h.start <= hunk.stop and hunk.start <= h.stop)
        written = [line for h in near for line in h.lines if line.strip()]
        new = list(hunk.lines)
        if edited.intersection(range(hunk.start, hunk.stop)):
            rivals = _rivals(hunk, edited, written)
            left_out += [new[n] for n in sorted(rivals) if new[n].strip() and new[n] not in written]
            new = [line for n, line in enumerate(new) if n not in rivals]
        gone.update(range(hunk.start, hunk.stop))
        is_one_for_one = len(hunk.lines) == hunk.stop - hunk.start
        for offset, line in enumerate(hunk.lines):
            if line in new and line not in written:
                added.setdefault(hunk.start + offset * is_one_for_one, []).append(line)
    merged: list[str] = []
    starts, rest = {hunk.start: hunk.lines for hunk in our_hunks}, iter(ours)
    for number in range(len(original) + 1):
        merged += [*added.get(number, ()), *(next(rest) for _ in starts.get(number, ()))]
        if number < len(original) and number not in edited:
            line = next(rest)
            merged += [] if number in gone else [line]
    return merged, left_out


def _rivals(hunk: Splice, edited: set[int], written: Sequence[str]) -> set[int]:
    """Which of the hunk's lines are their wording of a line that we changed or deleted."""
    if len(hunk.lines) == hunk.stop - hunk.start:
        return {number - hunk.start for number in range(hunk.start, hunk.stop) if number in edited}
    alike = (difflib.get_close_matches(line, hunk.lines, 1) for line in written)
    return {hunk.lines.index(found[0]) for found in alike if found}


def _hunks(original: Sequence[str], lines: Sequence[str]) -> Iterator[Splice]:
    marks = list(map(fingerprint, lines))
    opcodes = difflib.SequenceMatcher(None, original, marks, len(original) > 2000).get_opcodes()
    return (Splice(i, j, lines[k:m]) for tag, i, j, k, m in opcodes if tag != "equal")
