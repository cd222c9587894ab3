"""Which candidates a run offers, and in what order: the best first, varied in kind."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from garden_tui.learning.candidate import Candidate, Revision, drop
from garden_tui.learning.material import Material
from garden_tui.queue.items import Item
from garden_tui.text.words import terms

CAP = 15
SHORTLIST = 25
"""So many get a close reading, which may change their order."""
FLOOR = 0.3
"""The least rank for which a mined candidate is worth a person's time."""
LOW_FLOOR, FEW = 0.22, 4
"""The first few need less: where little is known, a modest lesson is welcome."""
VARIETY = 0.9
"""Each candidate counts this much less than the one before it from the same origin."""


def ranked(candidates: Sequence[Candidate], material: Material) -> list[Candidate]:
    """Best first, each with its final `rank`."""
    scores = {i.claim: i.merit * _taste(i, material.verdicts) for i in candidates}
    seen: Counter[str] = Counter()
    result = []
    for candidate in sorted(candidates, key=lambda i: (-scores[i.claim], i.claim)):
        rank = scores[candidate.claim] * VARIETY ** seen[candidate.origin]
        result.append(replace(candidate, rank=round(rank, 4)))
        seen[candidate.origin] += 1
    return sorted(result, key=lambda candidate: -candidate.merit)


def shortlist(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    for candidate in ranked(candidates, material)[SHORTLIST:]:
        yield drop(candidate, f"not among the best {CAP}")


def cap(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    distinct: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda i: (-i.merit, i.claim)):
        if better := next((other for other in distinct if _overlap(candidate, other)), None):
            yield drop(candidate, f"overlaps a stronger one: {better.text}")
        else:
            distinct.append(candidate)
    kept: list[Candidate] = []
    for candidate in ranked(distinct, material):
        is_scarce = sum(other.is_mined for other in kept) < FEW
        if candidate.is_mined and candidate.merit < (LOW_FLOOR if is_scarce else FLOOR):
            yield drop(candidate, "true, but too slight or too old to earn a line")
        elif len(kept) == CAP:
            yield drop(candidate, f"not among the best {CAP}")
        else:
            kept.append(candidate)


def _taste(candidate: Candidate, verdicts: Sequence[Item]) -> float:
    """Between a third and 1.5: how the person has decided about candidates like this one."""
    own = set(terms(f"{candidate.origin} {candidate.text}")) if verdicts else set()
    pull = 0.0
    for verdict in verdicts:
        likeness = 0.08 * (verdict.delta.origin == candidate.origin)
        likeness += 0.1 * bool(set(verdict.delta.paths) & set(candidate.paths))
        likeness += 0.25 * bool(own.intersection(terms(verdict.reason)))
        pull += likeness * {"accepted": 0.5, "never": -1.5}.get(verdict.status, -1)
    return min(max(math.exp(pull), 1 / 3), 1.5)


def _overlap(one: Candidate, other: Candidate) -> bool:
    """They say the same, name the same files, or are two lessons from one commit."""
    if one.key == other.key:
        return True
    if not (one.is_mined and other.is_mined) or one.kind != other.kind:
        return False
    shared = set(one.subjects) & set(other.subjects)
    if one.rules or other.rules or one.is_routine or other.is_routine:
        return len(shared) > 1 or (bool(shared) and set(one.commits) <= set(other.commits))
    return bool(shared) or not set(one.commits).isdisjoint(other.commits)
