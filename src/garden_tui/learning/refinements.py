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
    by_key = {verdict.delta.key: verdict.delta for verdict in material.verdicts}
    by_rule = {rule: key for key, delta in by_key.items() for rule in rules_of(delta)}
    for insight in (i for i in insights if by_key and i.checked):
        earlier = by_key.get(insight.key)
        is_regrouped = any(by_rule.get(rule, insight.key) != insight.key for rule in insight.rules)
        is_no_stronger = earlier is not None and insight.confidence < earlier.confidence + 0.1
        if (
            (is_regrouped and insight.kind == "add")
            or (insight.is_routine and is_no_stronger)
            or material.is_settled(insight.delta())
        ):
            yield drop(insight, "decided before, and nothing new speaks for it")


SCREENS = (verify, drop_obvious, drop_decided, drop_known)
