"""Finds the two subjects in an expert's entries, by clustering their words."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from garden_tui.experts.model import Entry, Expert
from garden_tui.text import words
from garden_tui.text.words import terms

Vector = dict[str, float]

_MOST_ENTRIES = 1500
_TRIES = 8
_LEAST_ENTRIES = 4
_LEAST_SHARE = 0.25


def tf_idf(texts: Iterable[str]) -> list[Vector]:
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
        # A few entries fall apart by chance, so they have to fall further apart.
        return is_even and self.overlap < min(max((smaller + larger) / 240, 0.08), 0.25)


def movable(expert: Expert) -> list[Entry]:
    """The overview describes the whole, and a workflow or safety protocol is never taken away."""
    fixed = {s.name for s in expert.sections if s.protected} | {"overview"}
    return [entry for entry in expert.entries if entry.section not in fixed]


def divide(expert: Expert) -> Division | None:
    """The best parting by the entries' words, however poor. The side that fits the name stays."""
    entries = movable(expert)
    if not 2 <= len(entries) <= _MOST_ENTRIES:
        return None
    vectors = tf_idf(_words_of(entry) for entry in entries)
    seeds = sorted(vectors, key=len, reverse=True)[:_TRIES]
    partings = [sides for seed in seeds if len(set(sides := _two_means(vectors, seed))) == 2]
    if not partings:
        return None
    sides = max(partings, key=lambda sides: _cohesion(vectors, sides))
    pairs = list(zip(entries, sides, strict=True))
    groups = [tuple(entry for entry, side in pairs if side is wanted) for wanted in (True, False)]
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
    """Without the names of fields, which tell of an entry's shape and not of its subject."""
    lines = (line.strip(" -") for line in entry.text.split("\n"))
    fields = (line.partition(": ") for line in lines)
    values = (value if value and key.isidentifier() else key + value for key, _, value in fields)
    kept = (value for value in values if not (value.endswith(":") and value[:-1].isidentifier()))
    return " ".join([entry.topic, entry.statement, *kept])


def _fit(domain: str, entries: Sequence[Entry]) -> float:
    name = set(words.terms(domain))
    return sum(not name.isdisjoint(words.terms(e.text)) for e in entries) / len(entries)


def _two_means(vectors: Sequence[Vector], seed: Vector) -> tuple[bool, ...]:
    """Starts from the half of the entries that is nearest to `seed` and its neighbours."""
    near = unit(total(sorted(vectors, key=lambda v: -dot(v, seed))[: len(vectors) // 4 + 1]))
    closeness = [dot(vector, near) for vector in vectors]
    middle = sorted(closeness)[(len(vectors) - 1) // 2]
    sides = tuple(value > middle for value in closeness)
    for _ in range(20):
        one, other = map(unit, _sums(vectors, sides))
        before, sides = sides, tuple(dot(v, one) > dot(v, other) for v in vectors)
        if sides == before:
            break
    return sides


def _sums(vectors: Sequence[Vector], sides: Sequence[bool]) -> list[Vector]:
    pairs = list(zip(vectors, sides, strict=True))
    return [total(vector for vector, side in pairs if side is wanted) for wanted in (True, False)]


def _cohesion(vectors: Sequence[Vector], sides: Sequence[bool]) -> float:
    return float(sum(dot(summed, summed) ** 0.5 for summed in _sums(vectors, sides)))


def _overlap(vectors: Sequence[Vector], sides: Sequence[bool]) -> float:
    """Against the looser side, so that one tight topic among many is not taken for a domain."""
    one, other = _sums(vectors, sides)
    sizes = [
        sum(bool(v) and s is w for v, s in zip(vectors, sides, strict=True)) for w in (True, False)
    ]
    if min(sizes) < 2:
        return 1
    within = min((dot(s, s) - n) / (n * (n - 1)) for s, n in zip((one, other), sizes, strict=True))
    return dot(one, other) / (sizes[0] * sizes[1]) / within if within > 1e-9 else 1
