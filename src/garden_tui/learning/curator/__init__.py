"""The curator: turns an accepted delta into exact edits. Deterministic, and never a model."""

from collections.abc import Callable

from garden_tui.learning.curator import adding, correcting, repairing, revising
from garden_tui.learning.curator.desk import Desk
from garden_tui.learning.delta import Delta

__all__ = ["Desk", "curate"]

_BY_KIND: dict[str, Callable[[Desk, Delta], None]] = {
    "add": adding.add,
    "update": revising.update,
    "merge": revising.merge,
    "retire": revising.retire,
    "repair": repairing.repair,
}


def curate(desk: Desk, delta: Delta) -> None:
    """Write the delta into the desk's draft, whole, or raise a refusal and write nothing."""
    with desk.draft.attempt():
        (correcting.correct if "cited" in delta.details else _BY_KIND[delta.kind])(desk, delta)
