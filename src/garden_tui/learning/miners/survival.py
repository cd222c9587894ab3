"""Whether what an old patch did is still so in the code today."""

from collections.abc import Iterable, Sequence

from garden_tui.history.contents import Hunk

_MOST = 0.6


def is_undone(hunks: Sequence[Hunk], texts: Iterable[str]) -> bool:
    """Most of the lines that it added are gone; or, if it added none, those it removed are back."""
    added, removed = _lines(h.added for h in hunks), _lines(h.removed for h in hunks)
    if new := added - removed:
        return len(new & _lines(text.split("\n") for text in texts)) < _MOST * len(new)
    return is_back(hunks, texts)


def is_back(hunks: Sequence[Hunk], texts: Iterable[str]) -> bool:
    """Most of the lines that it removed are there again."""
    gone = _lines(h.removed for h in hunks) - _lines(h.added for h in hunks)
    return len(gone & _lines(text.split("\n") for text in texts)) > _MOST * len(gone)


def _lines(runs: Iterable[Sequence[str]]) -> set[str]:
    """Without indentation, and without those that are mere punctuation."""
    return {bare for run in runs for line in run if len(bare := line.strip()) > 5}
