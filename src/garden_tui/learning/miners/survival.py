"""Whether what an old patch did is still so in the code today."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from garden_tui.git.contents import Hunk
from garden_tui.learning import weights


@lru_cache(maxsize=200)
def is_undone(hunks: tuple[Hunk, ...], texts: tuple[str, ...]) -> bool:
    """Most of the lines that it added are gone; or, if it added none, those it removed are back."""
    added = _lines(h.added for h in hunks) - _lines(h.removed for h in hunks)
    if not (new := sorted(added)[: weights.SURVIVAL_SAMPLE]):
        return is_back(hunks, texts)
    today = _lines(text.split("\n") for text in texts)
    return sum(_survives(line, today) for line in new) < weights.SURVIVING * len(new)


@lru_cache(maxsize=200)
def is_back(hunks: tuple[Hunk, ...], texts: tuple[str, ...]) -> bool:
    """Most of the lines that it removed are there again."""
    gone = _lines(h.removed for h in hunks) - _lines(h.added for h in hunks)
    return len(gone & _lines(text.split("\n") for text in texts)) > weights.SURVIVING * len(gone)


def _survives(line: str, today: set[str]) -> bool:
    """It may have gained words, as when a flag is added to a command."""
    words = set(line.split())
    longest = max(words, key=len)
    return line in today or any(longest in now and words.issubset(now.split()) for now in today)


def _lines(runs: Iterable[Sequence[str]]) -> set[str]:
    """Without indentation, and without those that are mere punctuation."""
    return {bare for run in runs for line in run if len(bare := line.strip()) > 5}
