"""Accepting an item in some of its files. The rest of it stays in the queue."""

from collections.abc import Callable, Collection
from dataclasses import replace

from garden_tui.errors import Refusal
from garden_tui.project import Project
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Repair
from garden_tui.review import decisions
from garden_tui.store.change import Edit
from garden_tui.text.wording import count, did_you_mean


def separable(project: Project, delta: Delta) -> dict[str, Edit]:
    """By file, the edits to choose from. Only a repair's are whole without each other."""
    edits = decisions.plan(project, [delta]).insist().change.edits
    if len(edits) > 1 and not isinstance(delta.details, Repair):
        raise Refusal("this item's files only work together, so it is accepted whole or not at all")
    return {project.places.relative(edit.path): edit for edit in edits}


def plan(project: Project, delta: Delta, files: Collection[str]) -> decisions.Plan:
    offered = separable(project, delta)
    for name in sorted(set(files) - offered.keys()):
        raise Refusal(f"item {delta.id} does not change {name}{did_you_mean(name, offered)}")
    if not (left := offered.keys() - set(files)):
        return decisions.plan(project, [delta])
    key = f"part of {delta.id} in {' '.join(sorted(set(files)))}"
    part = replace(_within(delta, lambda file: file in files), key=key)
    planned = decisions.plan(project, [part]).insist()
    notes = (*planned.change.notes, f"The rest stays in the queue: {count(len(left), 'file')}")
    rest = _within(delta, lambda file: file not in files)
    return replace(planned, change=replace(planned.change, notes=notes), rest=rest)


def _within(delta: Delta, is_kept: Callable[[str], bool]) -> Delta:
    """Without its domain and section, which are those of a file that it may have lost."""
    assert isinstance(delta.details, Repair)
    names = tuple(name for name in delta.details.names if is_kept(name.file))
    lines = {(name.file, number) for name in names for number, *_ in name.places}
    files = {name.file for name in names}
    support = f"cited on {count(len(lines), 'line')} in {count(len(files), 'file')}"
    return replace(delta, details=Repair(names), support=support, domain="", section="")
