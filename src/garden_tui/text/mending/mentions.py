"""A name on a line of a text, and finding it again after the text has changed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

Edits = dict[int, str | None]
"""By line, counted from 0, its new text. None removes the line."""

_TAIL = re.compile(r"(?:[\w/-]|\.(?=\w))*+")


@dataclass(frozen=True, order=True)
class Mention:
    line: int
    """Counted from 0."""
    start: int
    stop: int
    now: str = ""
    """The words to put in its place. Empty if the thing is gone."""

    def whole(self, line: str) -> "Mention":
        """Widened to the path or word that it is a part of."""
        before = re.split(r"[^\w./-]", line[: self.start])[-1]
        after = match[0] if (match := _TAIL.match(line, self.stop)) else ""
        now = self.now and before + self.now + after
        return Mention(self.line, self.start - len(before), self.stop + len(after), now)


def columns(line: str, words: str) -> list[int]:
    """Where the words stand whole."""
    pattern = rf"(?<![\w./-]){re.escape(words)}(?![\w/-]|\.\w)"
    return [found.start() for found in re.finditer(pattern, line)] if words in line else []


def lines_with(lines: Sequence[str], words: str) -> list[int]:
    return [number for number, line in enumerate(lines) if columns(line, words)]


def followed(then: Sequence[str], now: Sequence[str]) -> dict[int, int]:
    """From the index of each earlier line to its index now, unless it went or was reworded."""
    found: dict[int, int] = {}
    for _, start, stop, first, last in SequenceMatcher(None, then, now, False).get_opcodes():
        for old in range(start, stop):
            same = (new for new in range(first, last) if _prose(now[new]) <= _prose(then[old]))
            if (new := next(same, None)) is not None:
                found[old], first = new, new + 1
    return found


def _prose(line: str) -> set[str]:
    """Other repairs change a line's names and punctuation, but give it no new plain word."""
    words = (word.strip(",.:;") for word in re.sub(r"`[^`]*+`", " ", line).split())
    return {word for word in words if word.isalpha()} - {"and", "or"}
