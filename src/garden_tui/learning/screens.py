"""The screens that every candidate passes: proved, not obvious, undecided and not yet known."""

from collections.abc import Iterator, Sequence

from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate, Revision, drop
from garden_tui.learning.known import drop_known
from garden_tui.learning.material import Material

_GATE_OF = {"conventions:typed": "gates:title", "conventions:changelog": "gates:changelog"}


def verify(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    """Drop what has no evidence, or cites a commit or path that the repository lacks."""
    history = material.history
    for candidate in candidates:
        commits = [e.commit for e in (*candidate.evidence, *candidate.counter) if e.commit]
        paths = [e.path for e in candidate.evidence if e.path and not e.commit]
        if not candidate.evidence:
            yield drop(candidate, "it has no evidence")
        elif unknown := [sha for sha in commits if not history.has(sha)]:
            yield drop(candidate, f"it cites {unknown[0]}, which is no commit of this history")
        elif candidate.kind == "add" and (gone := [p for p in paths if not history.tracks(p)]):
            yield drop(candidate, f"it cites {gone[0]}, which is not in the repository")


def drop_obvious(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    return (drop(i, f"goes without saying: {i.obvious}") for i in candidates if i.obvious)


def drop_enforced(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    """A habit gives way to the gate that demands it, which knows the exact rule."""
    # Where the exact rule for release notes is in doubt, the habit would leave out as much.
    keys = {c.key for c in candidates if not c.lead or c.key == "gates:changelog"}
    for candidate in (c for c in candidates if _GATE_OF.get(c.key) in keys):
        yield drop(candidate, "CI demands it, and that lesson says so")


def drop_decided(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    """Before the cap, so that they use none of it. Regrouping a decided rule does not renew it."""
    by_id = {verdict.delta.id: verdict for verdict in material.verdicts}
    by_rule = {rule: id for id, verdict in by_id.items() for rule in verdict.delta.rules}
    for candidate in (i for i in candidates if by_id and i.checked):
        earlier = by_id.get(candidate.id)
        is_regrouped = any(by_rule[r] != candidate.id for r in candidate.rules if r in by_rule)
        needed = earlier.delta.confidence + weights.STRONGER if earlier else 0
        if (
            (is_regrouped and candidate.kind == "add")
            or (candidate.is_routine and candidate.confidence < needed)
            or (earlier is not None and earlier.holds_back(candidate))
        ):
            yield drop(candidate, "decided before, and nothing new speaks for it")


SCREENS = (verify, drop_enforced, drop_obvious, drop_decided, drop_known)
