"""Filling the queue, and reading it. The files on this branch have the last word."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime

from garden_tui.errors import Refusal
from garden_tui.experts.standing import Standing, standings
from garden_tui.project import Project
from garden_tui.queue import records
from garden_tui.queue.delta import SUBMITTED, Delta
from garden_tui.queue.details import Repair
from garden_tui.store import queue
from garden_tui.store.queue import Status

_ASKED_FOR = "asked for by name"


@dataclass(frozen=True)
class Item:
    delta: Delta
    status: Status
    queued: str
    decided: str | None
    reason: str
    """What the person gave as the reason for their decision."""
    home: Standing | None = None
    """For a lesson that is in this branch's files."""

    @property
    def day(self) -> date:
        """Of the decision, or else of the proposal."""
        return datetime.fromisoformat(self.decided or self.queued).astimezone().date()

    def holds_back(self, delta: Delta) -> bool:
        """Whether this decision keeps `delta`, which has the same key, off the queue."""
        if self.status == "declined":
            return self.delta.kind == "agent" or not _is_new_evidence(delta, self.delta)
        if self.home and self.home.entry and delta.origin == SUBMITTED:  # it may add its commits
            is_cited = all(commit in self.home.entry.text for commit in delta.commits)
            return is_cited or self.home.is_reworded
        return self.status != "pending"


def own(project: Project, everywhere: bool = False, status: Status | None = None) -> list[Item]:
    """As the database has them, for this project or for every project, oldest first."""
    return [
        Item(Delta.from_stored(row.body), row.status, row.queued, row.decided, row.reason)
        for row in queue.rows(project.database, everywhere)
        if status in (None, row.status)
    ]


def items(project: Project, status: Status | None = None) -> list[Item]:
    """This project's items as they stand on this branch, oldest first."""
    return [item for item in _here(project)[0] if status in (None, item.status)]


def pending(project: Project) -> list[Delta]:
    """Best first."""
    refused = {item.delta.id for item in _refused_everywhere(project)}
    deltas = [i.delta for i in items(project, status="pending") if i.delta.id not in refused]
    return sorted(deltas, key=lambda d: -d.merit)


def decided(project: Project) -> list[Item]:
    """The decisions of this person and the team, and the suggestions refused for good anywhere."""
    mine, others = _here(project)
    here = {item.delta.id: item for item in (*others, *mine) if item.status != "pending"}
    return [*here.values(), *_refused_everywhere(project)]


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
        if item is None or not item.holds_back(delta):
            return True
        return even_if_accepted and item.status == "accepted" and not item.home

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
    queue.put(project.database, {delta.id: delta.stored()}, reason=_ASKED_FOR)


def revive(project: Project, deltas: Iterable[Delta]) -> None:
    """Before deciding: a lesson that came back from another branch is still stored as accepted."""
    stored = {row.id for row in queue.rows(project.database) if row.status == "accepted"}
    if ids := stored.intersection(delta.id for delta in deltas):
        back = {delta.id: delta.stored() for delta in pending(project) if delta.id in ids}
        queue.put(project.database, back)


def _here(project: Project) -> tuple[list[Item], list[Item]]:
    """This person's items, and what the files say besides."""
    stored = own(project)
    lessons = (i for i in stored if i.status == "accepted" and records.is_lesson(i.delta))
    fates = standings(project, [records.Accepted.of(i.delta, i.day) for i in lessons])
    refusals = sorted(records.refusals(project.places.root).values(), key=_by_firmness)
    team = {r.id: _as_item(r, r.answer, r.reason) for r in refusals}
    for id, fate in fates.items():
        if fate.entry or (id not in team and fate.status != "pending"):
            team[id] = replace(
                _as_item(fate.lesson, fate.status), home=fate if fate.entry else None
            )
    mine = [_settled(item, team.get(item.delta.id), item.delta.id in fates) for item in stored]
    standing = {"", *(item.delta.id for item in mine if item.status == "accepted")}
    mine = [item for item in mine if item.status != "pending" or item.delta.follows in standing]
    return mine, list(team.values())


def _settled(item: Item, team: Item | None, is_lesson: bool) -> Item:
    if team is None:
        is_back = is_lesson and item.status == "accepted"
        return replace(item, status="pending", decided=None) if is_back else item
    if item.status == "pending":
        is_overruled = item.reason != _ASKED_FOR and team.holds_back(item.delta)
        is_overruled &= team.status != "accepted" or team.home is not None
    elif item.status == "accepted":
        is_overruled = is_lesson or team.status == "never"
    else:
        is_overruled = bool(team.home) or team.status == "never"
    if not is_overruled:
        return item
    decided = item.decided if item.status == team.status else team.decided
    return replace(item, status=team.status, decided=decided, home=team.home)


def _as_item(record: records.Refused | records.Accepted, status: Status, reason: str = "") -> Item:
    time = f"{record.date}T23:59:59+00:00"  # so that no commit before it counts as a later one
    return Item(record.delta(), status, time, time, reason)


def _by_firmness(refused: records.Refused) -> tuple[bool, date]:
    return refused.answer == "never", refused.date


def _refused_everywhere(project: Project) -> list[Item]:
    return [item for item in own(project, True, "never") if item.delta.kind == "agent"]


def _is_new_evidence(new: Delta, old: Delta) -> bool:
    if new.commits or old.commits:
        return not set(new.commits) <= set(old.commits)
    return not set(map(records.mark, new.evidence)) <= set(map(records.mark, old.evidence))
