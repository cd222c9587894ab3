"""Which insights a run offers, and in what order: the best first, varied in kind."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from garden_tui.learning.insight import Insight, Revision, drop
from garden_tui.learning.material import Material

CAP = 15
VARIETY = 0.9
"""Each insight counts this much less than the one before it from the same origin."""


def ranked(insights: Sequence[Insight], material: Material) -> list[Insight]:
    """Best first, each with its final `rank`."""
    seen: Counter[str] = Counter()
    result = []
    for insight in sorted(insights, key=lambda i: (-_merit(i), i.claim)):
        rank = _merit(insight) * VARIETY ** seen[insight.origin]
        result.append(replace(insight, rank=round(rank, 4)))
        seen[insight.origin] += 1
    return sorted(result, key=lambda insight: -_merit(insight))


def cap(insights: Sequence[Insight], material: Material) -> Iterator[Revision]:
    distinct: list[Insight] = []
    for insight in sorted(insights, key=lambda i: (-_merit(i), i.claim)):
        if better := next((other for other in distinct if _overlap(insight, other)), None):
            yield drop(insight, f"overlaps a stronger one: {better.text}")
        else:
            distinct.append(insight)
    for insight in ranked(distinct, material)[CAP:]:
        yield drop(insight, f"not among the best {CAP}")


def _merit(insight: Insight) -> float:
    return insight.confidence if insight.rank is None else insight.rank


def _overlap(one: Insight, other: Insight) -> bool:
    return one.key == other.key or len(set(one.subjects) & set(other.subjects)) > 1
