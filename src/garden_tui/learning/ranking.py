"""Which insights a run offers, and in what order: the best first, varied in kind."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from garden_tui.expertise import meaning
from garden_tui.learning.insight import Insight, Revision, drop
from garden_tui.learning.material import Material, Verdict

CAP = 15
SHORTLIST = 25
"""So many get a close reading, which may change their order."""
FLOOR = 0.3
"""The least rank for which a mined insight is worth a person's time."""
LOW_FLOOR, FEW = 0.22, 4
"""The first few need less: where little is known, a modest lesson is welcome."""
VARIETY = 0.9
"""Each insight counts this much less than the one before it from the same origin."""


def ranked(insights: Sequence[Insight], material: Material) -> list[Insight]:
    """Best first, each with its final `rank`."""
    scores = {i.claim: _merit(i) * _taste(i, material.verdicts) for i in insights}
    seen: Counter[str] = Counter()
    result = []
    for insight in sorted(insights, key=lambda i: (-scores[i.claim], i.claim)):
        rank = scores[insight.claim] * VARIETY ** seen[insight.origin]
        result.append(replace(insight, rank=round(rank, 4)))
        seen[insight.origin] += 1
    return sorted(result, key=lambda insight: -_merit(insight))


def shortlist(insights: Sequence[Insight], material: Material) -> Iterator[Revision]:
    for insight in ranked(insights, material)[SHORTLIST:]:
        yield drop(insight, f"not among the best {CAP}")


def cap(insights: Sequence[Insight], material: Material) -> Iterator[Revision]:
    distinct: list[Insight] = []
    for insight in sorted(insights, key=lambda i: (-_merit(i), i.claim)):
        if better := next((other for other in distinct if _overlap(insight, other)), None):
            yield drop(insight, f"overlaps a stronger one: {better.text}")
        else:
            distinct.append(insight)
    kept: list[Insight] = []
    for insight in ranked(distinct, material):
        is_scarce = sum(other.is_mined for other in kept) < FEW
        if insight.is_mined and _merit(insight) < (LOW_FLOOR if is_scarce else FLOOR):
            yield drop(insight, "true, but too slight or too old to earn a line")
        elif len(kept) == CAP:
            yield drop(insight, f"not among the best {CAP}")
        else:
            kept.append(insight)


def _merit(insight: Insight) -> float:
    return insight.confidence if insight.rank is None else insight.rank


def _taste(insight: Insight, verdicts: Sequence[Verdict]) -> float:
    """Between a third and 1.5: how the person has decided about insights like this one."""
    own = _words(f"{insight.origin} {insight.text}") if verdicts else set()
    pull = 0.0
    for verdict in verdicts:
        likeness = 0.08 * (verdict.delta.origin == insight.origin)
        likeness += 0.1 * bool(set(verdict.delta.paths) & set(insight.paths))
        likeness += 0.25 * bool(own & _words(verdict.reason))
        pull += likeness * {"accepted": 0.5, "never": -1.5}.get(verdict.status, -1)
    return min(max(math.exp(pull), 1 / 3), 1.5)


def _words(text: str) -> set[str]:
    """Paths fall into their parts, so that the reason "docs are generated" finds `docs/api.md`."""
    words = meaning.keywords(re.sub(r"[\W_]+", " ", text))
    return {word.rstrip("s") for word in words} - {"change", "update", "also", "add"}


def _overlap(one: Insight, other: Insight) -> bool:
    """They say the same, name the same files, or are two lessons from one commit."""
    if one.key == other.key:
        return True
    if not (one.is_mined and other.is_mined) or one.kind != other.kind:
        return False
    shared = set(one.subjects) & set(other.subjects)
    if one.rules or other.rules or one.is_routine or other.is_routine:
        return len(shared) > 1 or (bool(shared) and set(one.commits) <= set(other.commits))
    return bool(shared) or not set(one.commits).isdisjoint(other.commits)
