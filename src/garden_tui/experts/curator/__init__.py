"""The curator: turns an accepted delta into exact edits. Deterministic, and never a model."""

from collections.abc import Callable

from garden_tui.errors import BadFile, BadText, Refusal
from garden_tui.experts.curator import additions, principles, repairs, revisions
from garden_tui.experts.curator.desk import Desk
from garden_tui.experts.curator.targets import Landing
from garden_tui.experts.formats import yaml_repair
from garden_tui.host.instructions import placement, rule_paths
from garden_tui.host.instructions.imports import real
from garden_tui.host.instructions.survey import survey
from garden_tui.queue.delta import Delta, DeltaKind
from garden_tui.queue.details import Correction, Principle, Repair

__all__ = ["Desk", "curate"]


def _add(desk: Desk, delta: Delta) -> None:
    additions.add(desk, delta)
    added = desk.arrivals.get(delta.id)
    if delta.scope and not rule_paths.matched(delta.scope, survey(desk.project).files):
        desk.draft.notes.append(f"No file matches {', '.join(delta.scope)} yet")
    if added and placement.is_ignored(desk.project, added.file):
        name, other = desk.project.places.relative(real(added.file)), Landing(desk).tracked(delta)
        offer = f"; to share it, choose the target {other}" if other else ""
        desk.draft.notes.append(f"Git ignores {name}, so this stays on your machine{offer}")


def _repair(desk: Desk, delta: Delta) -> None:
    expert = desk.find(delta.domain)
    if expert is None or expert.kind != "yaml":
        raise Refusal(f"no YAML expert is named {delta.domain}")
    try:
        desk.draft.write(expert.path, yaml_repair.repair(expert.documents[0].text))
    except BadText as error:
        raise BadFile(expert.path, f"needs mending by hand: {error.cause}", error.line) from error


def curate(desk: Desk, delta: Delta) -> None:
    """Write the delta into the desk's draft, whole, or raise a refusal and write nothing."""
    with desk.draft.attempt():
        if isinstance(delta.details, Repair):
            repairs.repair(desk, delta.details)
        elif isinstance(delta.details, Correction):
            repairs.correct(desk, delta.details)
        elif isinstance(delta.details, Principle):
            principles.generalise(desk, delta)
        else:
            _BY_KIND[delta.kind](desk, delta)


_BY_KIND: dict[DeltaKind, Callable[[Desk, Delta], None]] = {
    "add": _add,
    "update": revisions.update,
    "merge": revisions.merge,
    "retire": revisions.retire,
    "repair": _repair,
}
