"""When two sentences say the same, nearly the same, or the opposite."""

import re
from functools import lru_cache

_WORD = re.compile(r"[^\W_]+(?:[./_-][^\W_]+)*[+#]*|[<>=!&|]{1,3}(?=\s)")
_FILLER = frozenset(("a", "an", "the", "please", "you", "should", "must", "do", "does", "always"))
_NEGATIONS = frozenset(("not", "never", "no", "avoid", "dont", "cannot", "cant", "stop"))
_COMMON = frozenset(
    "and are as at be because by for from if in is it of on or that this to use when with".split()  # noqa: SIM905
)


@lru_cache(maxsize=50_000)
def tokens(text: str) -> tuple[str, ...]:
    """The words in order, without case, punctuation or filler. Negations all become `not`."""
    words = _WORD.findall(re.sub(r"n['’]t\b", " not", text.casefold()))
    return tuple("not" if w in _NEGATIONS else w for w in words if w not in _FILLER)


def semantic_hash(text: str) -> str:
    return " ".join(tokens(text)) or text.strip()


def keywords(text: str) -> set[str]:
    return set(tokens(text)) - _COMMON - {"not"}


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


def _advice(text: str) -> str:
    """Without the reason, which opposite advice would not share."""
    return re.split(r"(?i)\b(?:because|why:)", text)[0]


def _rejected(text: str) -> str | None:
    found = re.search(r"\b(?:not|over|instead of|rather than) (?:use )?(\S+)", semantic_hash(text))
    return found[1] if found else None
