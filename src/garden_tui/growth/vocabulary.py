"""Text as weighted terms, for telling domains apart."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

Vector = dict[str, float]

_WORD = re.compile(r"[A-Z]{2,}s?(?![a-z])\d*|[A-Z]?[a-z]+\d*|[^\W\d_A-Za-z]{2,}")
_NAME = re.compile(r"\b(?:[A-Z][a-z]+){2}\b|\b[A-Z]{2,}[a-z]{2,}\b")  # GitHub, SQLite
_ENDING = re.compile(r"(?<=\w{3})(ations?|ings?|ies|ers?|ed|es|e|y|(?<!s)s)$|(?<=\w\w)(?<!s)s$")
_EMPTY = frozenset(
    """a about add after all also an and any are as at be before but by can change do does each fix
    for from has have how if in instead into is it its make more must my new no not of on only or
    our remove should so than that the their then there these they this to update use used using
    via was we what when where which why will with without you your""".split()  # noqa: SIM905
)


def words(text: str) -> list[str]:
    """Lower-case, with `camelCase` and paths taken apart, and without the words that say little."""
    found = (word.lower() for word in _WORD.findall(_NAME.sub(lambda name: name[0].lower(), text)))
    return [word for word in found if len(word) > 1 and word not in _EMPTY]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    return _ENDING.sub("", word)


def terms(text: str) -> list[str]:
    return [stem(word) for word in words(text)]


def vectors(texts: Iterable[str]) -> list[Vector]:
    """TF-IDF, of length 1. A term that only one text has links it to nothing, and is left out."""
    counts = [Counter(terms(text)) for text in texts]
    spread = Counter(term for count in counts for term in count)
    rarity = {term: math.log(len(counts) / n) for term, n in spread.items() if 1 < n < len(counts)}
    return [
        unit({t: (1 + math.log(n)) * rarity[t] for t, n in count.items() if t in rarity})
        for count in counts
    ]


def unit(vector: Mapping[str, float]) -> Vector:
    length = math.hypot(*vector.values()) or 1
    return {term: weight / length for term, weight in vector.items()}


def total(some: Iterable[Vector]) -> Vector:
    summed: Vector = {}
    for vector in some:
        for term, weight in vector.items():
            summed[term] = summed.get(term, 0) + weight
    return summed


def dot(one: Vector, other: Vector) -> float:
    return sum(weight * other.get(term, 0) for term, weight in one.items())
