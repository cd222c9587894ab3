"""Finds the two subjects in an expert's entries, by clustering their words."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress, repeat
from operator import mul, not_
from typing import TypeVar

from garden_tui.experts.model import Entry, Expert
from garden_tui.text import words

T = TypeVar("T")
Vector = dict[str, float]

MOST_ENTRIES = 1500
_TRIES = 8
_LEAST_ENTRIES = 4
_LEAST_SHARE = 0.25


@dataclass(frozen=True)
class Division:
    leaving: tuple[Entry, ...]
    staying: tuple[Entry, ...]
    leaving_words: tuple[str, ...]
    staying_words: tuple[str, ...]
    overlap: float
    """How alike entries are across the two sides, as a share of how alike they are within one."""

    @property
    def is_clear(self) -> bool:
        smaller, larger = sorted((len(self.leaving), len(self.staying)))
        is_even = smaller >= max(_LEAST_ENTRIES, _LEAST_SHARE * (smaller + larger))
        # A small expert can split into two groups by chance, so it is allowed less overlap.
        return is_even and self.overlap < min(max((smaller + larger) / 240, 0.08), 0.25)


def movable(expert: Expert) -> list[Entry]:
    """The overview describes the whole, and a workflow or safety protocol is never taken away."""
    fixed = {s.name for s in expert.sections if s.protected} | {"overview"}
    return [entry for entry in expert.entries if entry.section not in fixed]


def divide(expert: Expert) -> Division | None:
    """The best two groups, even if they overlap. The one that fits the expert's name stays."""
    entries = movable(expert)
    if not 2 <= len(entries) <= MOST_ENTRIES:
        return None
    vectors = _tf_idf(_words_of(entry) for entry in entries)
    seeds = sorted(vectors, key=len, reverse=True)[:_TRIES]
    partings = [sides for seed in seeds if len(set(sides := _two_means(vectors, seed))) == 2]
    if not partings:
        return None
    sides = max(partings, key=lambda sides: _cohesion(vectors, sides))
    groups = _parted(entries, sides)
    leaving, staying = sorted(groups, key=lambda group: (_fit(expert.domain, group), len(group)))
    names = telling_words(leaving, staying), telling_words(staying, leaving)
    return Division(leaving, staying, *names, _overlap(vectors, sides))


def telling_words(ours: Sequence[Entry], theirs: Sequence[Entry]) -> tuple[str, ...]:
    """The words that most of our entries have, and theirs do not."""
    here, there = (
        Counter(word for e in side for word in dict.fromkeys(words.words(_words_of(e))))
        for side in (ours, theirs)
    )
    return tuple(sorted(here, key=lambda word: -here[word] / (1 + there[word]))[:3])


def _words_of(entry: Entry) -> str:
    """Without its group's and its fields' names, which would make its neighbours look alike."""
    lines = (line.strip(" -") for line in entry.text.split("\n"))
    fields = (line.partition(": ") for line in lines)
    values = (value if value and key.isidentifier() else key + value for key, _, value in fields)
    kept = (value for value in values if not (value.endswith(":") and value[:-1].isidentifier()))
    return " ".join([entry.statement, *kept])


def _fit(domain: str, entries: Sequence[Entry]) -> float:
    name = set(words.terms(domain))
    return sum(not name.isdisjoint(words.terms(e.text)) for e in entries) / len(entries)


def _two_means(vectors: Sequence[Vector], seed: Vector) -> tuple[bool, ...]:
    """Starts from the half of the entries that is nearest to `seed` and its neighbours."""
    near = _unit(_total(sorted(vectors, key=lambda v: -_dot(v, seed))[: len(vectors) // 4 + 1]))
    closeness = [_dot(vector, near) for vector in vectors]
    middle = sorted(closeness)[(len(vectors) - 1) // 2]
    sides = tuple(value > middle for value in closeness)
    for _ in range(20):
        one, other = (_unit(_total(side)) for side in _parted(vectors, sides))
        before, sides = sides, tuple(_dot(v, one) > _dot(v, other) for v in vectors)
        if sides == before:
            break
    return sides


def _parted(items: Sequence[T], sides: Sequence[bool]) -> list[tuple[T, ...]]:
    return [tuple(compress(items, sides)), tuple(compress(items, map(not_, sides)))]


def _cohesion(vectors: Sequence[Vector], sides: Sequence[bool]) -> float:
    return sum(math.hypot(*_total(side).values()) for side in _parted(vectors, sides))


def _overlap(vectors: Sequence[Vector], sides: Sequence[bool]) -> float:
    """Compared with the less uniform side, so that one narrow topic is not taken for a domain."""
    groups = _parted(vectors, sides)
    (one, other), sizes = map(_total, groups), [sum(map(bool, group)) for group in groups]
    if min(sizes) < 2:
        return 1
    within = min((_dot(s, s) - n) / (n * (n - 1)) for s, n in zip((one, other), sizes, strict=True))
    return _dot(one, other) / (sizes[0] * sizes[1]) / within if within > 1e-9 else 1


def _tf_idf(texts: Iterable[str]) -> list[Vector]:
    """Of length 1. A term that only one text has links it to no other, and is left out."""
    counts = [Counter(words.terms(text)) for text in texts]
    spread = Counter(term for count in counts for term in count)
    rarity = {term: math.log(len(counts) / n) for term, n in spread.items() if 1 < n < len(counts)}
    return [
        _unit({t: (1 + math.log(n)) * rarity[t] for t, n in count.items() if t in rarity})
        for count in counts
    ]


def _unit(vector: Vector) -> Vector:
    length = math.hypot(*vector.values()) or 1
    return {term: weight / length for term, weight in vector.items()}


def _total(vectors: Iterable[Vector]) -> Vector:
    summed: Vector = {}
    for term, weight in (pair for vector in vectors for pair in vector.items()):
        summed[term] = summed.get(term, 0) + weight
    return summed


def _dot(one: Vector, other: Vector) -> float:
    return float(sum(map(mul, one.values(), map(other.get, one, repeat(0)))))
