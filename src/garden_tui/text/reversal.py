"""Finds advice that an edit turned into its opposite."""

import re
from functools import lru_cache
from typing import NamedTuple

from garden_tui.text.words import tokens

_CLAUSE_END = re.compile(r"(?<=[.!?;])\s|\n|\s[-—–]\s|(?i:\b(?:because|why:))")
_SAYS_NO = frozenset(("not", "without", "forbidden", "prohibited", "disallowed", "banned"))
_MAY_VARY = frozenset(
    ("ever", "use", "using", "to", "be", "is", "are", "can", "may", "allowed", "required", "prefer")
)
_REJECTS = re.compile(r" (?:and )?(?:not|over|instead of|rather than) ")


class Reversal(NamedTuple):
    before: str
    after: str


class _Advice(NamedTuple):
    """Equal subjects with different sides are opposite advice."""

    subject: tuple[str, ...]
    side: bool


def find(before: str, after: str) -> Reversal | None:
    """A clause that has given way to its negation, or now prefers what it turned down.

    All its other words must have stayed, since a rewording may well flip a "not" and a verb too.
    """
    old, new = _clauses(before), _clauses(after)
    for advice in (advice for advice in old if advice not in new):
        opposite = _Advice(advice.subject, not advice.side)
        if opposite in new and opposite not in old:
            return Reversal(old[advice], new[opposite])
    return None


@lru_cache(maxsize=4096)
def _clauses(text: str) -> dict[_Advice, str]:
    found = {}
    for clause in _CLAUSE_END.split(text):
        words = tokens(clause)
        subject = tuple(word for word in words if word not in _SAYS_NO | _MAY_VARY)
        if subject:
            subject += (":",) if clause.rstrip().endswith(":") else ()  # a label is no statement
            is_negated = sum(word in _SAYS_NO for word in words) % 2 == 1
            found[_Advice(subject, is_negated)] = clause.strip()
        if choice := _choice(words):
            found[choice] = clause.strip()
    return found


def _choice(words: tuple[str, ...]) -> _Advice | None:
    """For "use A, not B": the words in any order, and which of the two comes first."""
    if not {"use", "prefer", "run"} & set(words[:3]) or "not" in words[:2]:
        return None
    chosen, *rejected = (part.split() for part in _REJECTS.split(" ".join(words), maxsplit=1))
    ours = [word for word in chosen if word not in {*_MAY_VARY, "run"}]
    theirs = [word for part in rejected for word in part if word not in {*_MAY_VARY, "run"}]
    if not (ours and theirs):
        return None
    return _Advice(("", *sorted([*ours, *theirs])), ours[0] < theirs[0])
