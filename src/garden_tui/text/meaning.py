"""When two sentences say the same, nearly the same, or the opposite."""

import re
from functools import lru_cache

from garden_tui.text.words import keywords, tokens

_NAME = re.compile(r"`([^`\n]+)`")
_FLAG = re.compile(r"(?<![\w-])-[A-Za-z]++")
SAME_WITH_A_SIGN = 0.2
"""The similarity that marks a rewording, if something else does too, such as the same names."""


def names(text: str) -> set[str]:
    """What stands in backticks."""
    return set(_NAME.findall(text))


def flags(text: str) -> set[str]:
    """A command's short options, in which case matters: `-d` is not `-D`."""
    return set(_FLAG.findall(text))


@lru_cache(maxsize=50_000)
def semantic_hash(text: str) -> str:
    return " ".join(tokens(text)) or text.strip()


def similarity(one: str, other: str) -> float:
    """The share of keywords in common. It is blind to negation, so never merge on it alone."""
    ours, theirs = keywords(one), keywords(other)
    return len(ours & theirs) / len(ours | theirs) if ours and theirs else 0.0


def contradicts(one: str, other: str) -> bool:
    """The same subject with opposite advice: one is negated, or they swap what is preferred."""
    ours, theirs = _advice(one), _advice(other)
    if similarity(ours, theirs) < 0.75:
        return False
    if ("not" in tokens(ours)) != ("not" in tokens(theirs)):
        return True
    return _rejected(ours) is not None and _rejected(theirs) not in (None, _rejected(ours))


@lru_cache(maxsize=50_000)
def _advice(text: str) -> str:
    """Without the reason, which opposite advice would not share."""
    return re.split(r"(?i)\b(?:because|why:)", text)[0]


def _rejected(text: str) -> str | None:
    found = re.search(r"\b(?:not|over|instead of|rather than) (?:use )?(\S+)", semantic_hash(text))
    return found[1] if found else None
