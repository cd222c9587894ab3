"""Filling the queue, and reading it."""

import os
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from garden_tui.errors import Refusal
from garden_tui.history.git import NoHistory
from garden_tui.learning import proposals
from garden_tui.learning.delta import Delta
from garden_tui.store import queue
from garden_tui.store.queue import Status
from garden_tui.workbench.bench import Workbench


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


def items(bench: Workbench, everywhere: bool = False, status: Status | None = None) -> list[Item]:
    """All of this project's items, or those of every project, oldest first."""
    return [
        Item(Delta.from_stored(row.body), row.status, row.queued, row.decided, row.reason)
        for row in queue.rows(bench.database, everywhere)
        if status in (None, row.status)
    ]


def pending(bench: Workbench) -> list[Delta]:
    """Best first."""
    refused = {item.delta.id for item in _refused_everywhere(bench)}
    deltas = [i.delta for i in items(bench) if i.status == "pending" and i.delta.id not in refused]
    return sorted(deltas, key=lambda d: -(d.confidence if d.rank is None else d.rank))


def decided(bench: Workbench) -> list[Item]:
    """This project's decisions, and the suggestions that were refused for good anywhere."""
    here = (item for item in items(bench) if item.status != "pending")
    return [*here, *_refused_everywhere(bench)]


def find(bench: Workbench, id: str) -> Item:
    """By its id, or by the start of it."""
    found = [item for item in items(bench) if id and item.delta.id.startswith(id)]
    if len(found) != 1:
        raise Refusal(f"{'several items start with' if found else 'the queue has no item'} {id}")
    return found[0]


def offer(
    bench: Workbench,
    deltas: Iterable[Delta],
    withdraw: Collection[str] = (),
    even_if_accepted: bool = False,
) -> list[Delta]:
    """Queue the deltas that no decision holds back, and return them.

    `withdraw` takes pending items off by id. `even_if_accepted` is for a fault that is back.
    """
    decisions = {item.delta.id: item for item in decided(bench)}

    def is_open(delta: Delta) -> bool:
        item = decisions.get(delta.id)
        is_back = even_if_accepted and item is not None and item.status == "accepted"
        return item is None or is_back or not item.holds_back(delta)

    fresh = {delta.id: delta for delta in deltas if is_open(delta)}
    if fresh or withdraw:
        queue.put(
            bench.database,
            {id: d.stored() for id, d in fresh.items()},
            set(withdraw) - fresh.keys(),
        )
    return list(fresh.values())


def reopen(bench: Workbench, delta: Delta) -> None:
    """Queue what the user asked for by name, whatever was decided about it before."""
    queue.put(bench.database, {delta.id: delta.stored()})


def checked(bench: Workbench, data: object) -> list[Delta]:
    """Proposals from outside as deltas, with every commit and path that they cite confirmed."""
    return [
        proposals.as_delta(proposal, lambda name: _commit(bench, name), lambda p: _had(bench, p))
        for proposal in proposals.parse(data)
    ]


def pooled(bench: Workbench, deltas: Sequence[Delta]) -> list[Delta]:
    """One delta for each key, with the evidence of its equals here and in the queue."""
    known = {delta.id: delta for delta in pending(bench)}
    for delta in deltas:
        first = known.get(delta.id, delta)
        known[delta.id] = replace(
            first, evidence=tuple(dict.fromkeys(first.evidence + delta.evidence))
        )
    return [known[id] for id in dict.fromkeys(delta.id for delta in deltas)]


def _refused_everywhere(bench: Workbench) -> list[Item]:
    return [item for item in items(bench, True, "never") if item.delta.kind == "agent"]


def _is_new_evidence(new: Delta, old: Delta) -> bool:
    if new.commits or old.commits:
        return not set(new.commits) <= set(old.commits)
    return not set(new.evidence) <= set(old.evidence)


def _commit(bench: Workbench, name: str) -> str | None:
    try:
        bench.git.head()
    except NoHistory:
        return None
    return bench.git.resolve(name)


def _had(bench: Workbench, cited: str) -> bool:
    path = os.path.normpath(re.sub(r":\d[\d-]*$", "", cited))
    if os.path.isabs(path) or path.split(os.sep)[0] == ".." or "\0" in path:
        return False
    if os.path.lexists(bench.places.root / path):
        return True
    head = _commit(bench, "HEAD")
    return bool(head and bench.git.run("rev-list", "-1", head, "--", f":(literal){path}"))
