"""Whether what an old patch did is still so in the code today."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from garden_tui.git.contents import Hunk

_MOST = 0.6
_SAMPLE = 40


@lru_cache(maxsize=200)
def is_undone(hunks: tuple[Hunk, ...], texts: tuple[str, ...]) -> bool:
    """Most of the lines that it added are gone; or, if it added none, those it removed are back."""
    new = sorted(_lines(h.added for h in hunks) - _lines(h.removed for h in hunks))[:_SAMPLE]
    if not new:
        return is_back(hunks, texts)
    today = _lines(text.split("\n") for text in texts)
    return sum(line in today or _has_grown(line, today) for line in new) < _MOST * len(new)


@lru_cache(maxsize=200)
def is_back(hunks: tuple[Hunk, ...], texts: tuple[str, ...]) -> bool:
    """Most of the lines that it removed are there again."""
    gone = _lines(h.removed for h in hunks) - _lines(h.added for h in hunks)
    return len(gone & _lines(text.split("\n") for text in texts)) > _MOST * len(gone)


def _has_grown(line: str, today: set[str]) -> bool:
    """Into a line that has all its words and more, as when a flag is added to a command."""
    words = set(line.split())
    longest = max(words, key=len)
    return any(longest in other and words.issubset(other.split()) for other in today)


def _lines(runs: Iterable[Sequence[str]]) -> set[str]:
    """Without indentation, and without those that are mere punctuation."""
    return {bare for run in runs for line in run if len(bare := line.strip()) > 5}
