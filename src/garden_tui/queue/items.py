"""Filling the queue, and reading it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from garden_tui.errors import Refusal
from garden_tui.project import Project
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Repair
from garden_tui.store import queue
from garden_tui.store.queue import Status


@dataclass(frozen=True)
class Item:
    delta: Delta
    status: Status
    queued: str
    decided: str | None
    reason: str
    """What the person gave as the reason for their decision."""

    def holds_back(self, delta: Delta) -> bool:
        """Whether this decision keeps `delta`, which has the same key, off the queue."""
        if self.status == "declined":
            return self.delta.kind == "agent" or not _is_new_evidence(delta, self.delta)
        return self.status != "pending"


def items(project: Project, everywhere: bool = False, status: Status | None = None) -> list[Item]:
    """All of this project's items, or those of every project, oldest first."""
    rows = queue.rows(project.database, everywhere)
    found = [
        Item(Delta.from_stored(row.body), row.status, row.queued, row.decided, row.reason)
        for row in rows
        if status in (None, row.status)
    ]
    standing = {"", *(row.id for row in rows if row.status == "accepted")}
    return [item for item in found if item.status != "pending" or item.delta.follows in standing]


def pending(project: Project) -> list[Delta]:
    """Best first."""
    refused = {item.delta.id for item in _refused_everywhere(project)}
    deltas = [i.delta for i in items(project, status="pending") if i.delta.id not in refused]
    return sorted(deltas, key=lambda d: -d.merit)


def decided(project: Project) -> list[Item]:
    """This project's decisions, and the suggestions that were refused for good anywhere."""
    here = (item for item in items(project) if item.status != "pending")
    return [*here, *_refused_everywhere(project)]


def find(project: Project, id: str) -> Item:
    """By its id, or by the start of it."""
    found = [item for item in items(project) if id and item.delta.id.startswith(id)]
    if len(found) != 1:
        raise Refusal(f"{'several items start with' if found else 'the queue has no item'} {id}")
    return found[0]


def offer(
    project: Project,
    deltas: Iterable[Delta],
    withdraw: Collection[str] = (),
    even_if_accepted: bool = False,
) -> list[Delta]:
    """Queue the deltas that no decision holds back, and return them.

    `withdraw` takes pending items off by id. `even_if_accepted` is for a fault that is back.
    """
    decisions = {item.delta.id: item for item in decided(project)}

    def is_open(delta: Delta) -> bool:
        item = decisions.get(delta.id)
        is_back = even_if_accepted and item is not None and item.status == "accepted"
        return item is None or is_back or not item.holds_back(delta)

    fresh = {d.id: d for d in masked(deltas) if is_open(d)}
    if fresh or withdraw:
        bodies = {id: delta.stored() for id, delta in fresh.items()}
        queue.put(project.database, bodies, set(withdraw) - fresh.keys())
    return list(fresh.values())


def masked(deltas: Iterable[Delta]) -> list[Delta]:
    """A repair that has a name masked is left out, since it would write the mask."""
    pairs = ((delta, delta.masked()) for delta in deltas)
    return [new for old, new in pairs if _names(new) == _names(old)]


def _names(delta: Delta) -> list[tuple[str, str, str]]:
    names = delta.details.names if isinstance(delta.details, Repair) else ()
    return [(name.file, name.words, name.now) for name in names]


def reopen(project: Project, delta: Delta) -> None:
    """Queue what the user asked for by name, whatever was decided about it before."""
    queue.put(project.database, {delta.id: delta.stored()})


def _refused_everywhere(project: Project) -> list[Item]:
    return [item for item in items(project, True, "never") if item.delta.kind == "agent"]


def _is_new_evidence(new: Delta, old: Delta) -> bool:
    if new.commits or old.commits:
        return not set(new.commits) <= set(old.commits)
    return not set(new.evidence) <= set(old.evidence)
