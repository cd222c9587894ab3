"""Which candidates a run offers, and in what order: the best first, varied in kind."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from garden_tui.git.cochange import Traces
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate, Revision, drop
from garden_tui.learning.material import Material
from garden_tui.queue.check import RunFirst
from garden_tui.queue.items import Item
from garden_tui.text.words import terms


def ranked(candidates: Sequence[Candidate], material: Material) -> list[Candidate]:
    """Best first, each with its final `rank`."""
    scores = {i.claim: i.merit * _taste(i, material.verdicts) for i in candidates}
    seen: Counter[str] = Counter()
    result = []
    for candidate in sorted(candidates, key=lambda i: (-scores[i.claim], i.claim)):
        rank = scores[candidate.claim] * weights.VARIETY ** seen[candidate.origin]
        result.append(replace(candidate, rank=round(rank, 4)))
        seen[candidate.origin] += 1
    return sorted(result, key=lambda candidate: -candidate.merit)


def freshness(position: int, traces: Traces) -> float:
    """1 for the latest of the ordinary commits, and less for earlier ones."""
    age = len(traces.ordinary) - position
    return weights.OLDEST + (1 - weights.OLDEST) * math.exp(-age / weights.AGEING)


def cap(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    distinct: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda i: (-i.merit, i.claim)):
        if better := next((other for other in distinct if _overlap(candidate, other)), None):
            yield drop(candidate, f"overlaps a stronger one: {better.text}")
        else:
            distinct.append(candidate)
    kept: list[Candidate] = []
    for candidate in ranked(distinct, material):
        is_scarce = sum(other.is_mined for other in kept) < weights.FIRST_FEW
        if candidate.is_mined and candidate.merit < (
            weights.LOW_FLOOR if is_scarce else weights.FLOOR
        ):
            yield drop(candidate, "true, but too slight or too old to earn a line")
        elif len(kept) == weights.CAP:
            yield drop(candidate, f"not among the best {weights.CAP}")
        else:
            kept.append(candidate)


def _taste(candidate: Candidate, verdicts: Sequence[Item]) -> float:
    """Above 1 if the person has accepted similar proposals, and below 1 if they refused them."""
    own = set(terms(f"{candidate.origin} {candidate.text}")) if verdicts else set()
    pull = 0.0
    for verdict in verdicts:
        likeness = weights.SAME_SOURCE * (verdict.delta.origin == candidate.origin)
        likeness += weights.SAME_FILES * bool(set(verdict.delta.paths) & set(candidate.paths))
        likeness += weights.SAME_WORDS * bool(own.intersection(terms(verdict.reason)))
        pull += likeness * weights.VERDICTS[verdict.status]
    return min(max(math.exp(pull), weights.LEAST_TASTE), weights.MOST_TASTE)


def _repeats(one: Candidate, other: Candidate) -> bool:
    """Its check asks for a command that the other asks for too, in the same place."""
    if not isinstance(one.check, RunFirst) or one.scope != other.scope:
        return False
    own = [other.check.command] if isinstance(other.check, RunFirst) else []
    return one.check.command in (*own, *other.subjects)


def _overlap(one: Candidate, other: Candidate) -> bool:
    """They say the same, name the same files, or are two lessons from one commit."""
    if one.key == other.key:
        return True
    if one.kind == other.kind == "add" and (_repeats(one, other) or _repeats(other, one)):
        return True
    if not (one.is_mined and other.is_mined) or one.kind != other.kind:
        return False
    shared = set(one.subjects) & set(other.subjects)
    if one.is_routine != other.is_routine and not (one.commits and other.commits):
        return bool(shared)  # a habit, and the gate that enforces it
    if one.rules or other.rules or one.is_routine or other.is_routine:
        return len(shared) > 1 or (bool(shared) and set(one.commits) <= set(other.commits))
    return bool(shared) or not set(one.commits).isdisjoint(other.commits)
