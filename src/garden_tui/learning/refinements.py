"""The refinements that every insight goes through, whatever its origin."""

from collections.abc import Iterator, Sequence

from garden_tui.learning.insight import Insight, Revision, drop, rules_of
from garden_tui.learning.knowledge import drop_known
from garden_tui.learning.material import Material


def verify(insights: Sequence[Insight], material: Material) -> Iterator[Revision]:
    """No claim without evidence, and no evidence that the repository does not bear out."""
    history = material.history
    for insight in insights:
        commits = [e.commit for e in (*insight.evidence, *insight.counter) if e.commit]
        paths = [e.path for e in insight.evidence if e.path and not e.commit]
        if not insight.evidence:
            yield drop(insight, "it has no evidence")
        elif unknown := [sha for sha in commits if not history.has(sha)]:
            yield drop(insight, f"it cites {unknown[0]}, which is no commit of this history")
        elif insight.kind == "add" and (gone := [p for p in paths if not history.tracks(p)]):
            yield drop(insight, f"it cites {gone[0]}, which is not in the repository")


def drop_obvious(insights: Sequence[Insight], material: Material) -> Iterator[Revision]:
    return (drop(i, f"goes without saying: {i.obvious}") for i in insights if i.obvious)


def drop_decided(insights: Sequence[Insight], material: Material) -> Iterator[Revision]:
    """So that they do not use up the cap. A regrouped rule is still the one that was decided."""
    decided = {rule: v.delta.key for v in material.verdicts for rule in rules_of(v.delta)}
    for insight in insights:
        if not (material.verdicts and insight.checked):
            continue
        is_regrouped = any(decided.get(rule, insight.key) != insight.key for rule in insight.rules)
        if is_regrouped or material.is_settled(insight.delta()):
            yield drop(insight, "decided before, and nothing new speaks for it")


SCREENS = (verify, drop_obvious, drop_decided, drop_known)
