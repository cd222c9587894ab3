"""Reviewing the queue: the exact change that an item makes, and the decision about it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from garden_tui.errors import Refusal
from garden_tui.experts import both_sides
from garden_tui.experts.curator import curate
from garden_tui.experts.curator.arrival import Arrival
from garden_tui.experts.curator.desk import Desk, new_desk
from garden_tui.experts.curator.targets import Landing, Target
from garden_tui.experts.discovery import find_experts
from garden_tui.experts.model import Expert
from garden_tui.host import faults
from garden_tui.host.agents import faults as agent_faults
from garden_tui.library import feedback
from garden_tui.project import Project
from garden_tui.queue import items, records
from garden_tui.queue.check import Check
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import (
    AgentFix,
    AgentNote,
    Correction,
    HoldLine,
    KeepBoth,
    PartFix,
    Principle,
    Repair,
    Suggestion,
)
from garden_tui.review import recording
from garden_tui.rules import changes as checks
from garden_tui.rules import suggestions
from garden_tui.store.change import Change, Draft
from garden_tui.store.queue import Decision, Status
from garden_tui.text.secrets import mask
from garden_tui.text.wording import count, printable, shorten


@dataclass(frozen=True)
class Plan:
    change: Change
    deltas: tuple[Delta, ...]
    """Those that the change applies."""
    refused: tuple[tuple[Delta, str], ...] = ()
    """The others, each with the cause."""
    follow_ups: tuple[Delta, ...] = ()
    """What accepting puts in the queue."""
    arrivals: Mapping[str, Arrival] = field(default_factory=dict)
    """By its delta's id, when each new lesson reaches Claude."""
    is_recorded: bool = False
    """Whether the change holds the files of the team's record."""
    rest: Delta | None = None
    """If it applies only a part of an item: what stays in the queue."""

    @property
    def shown(self) -> Change:
        """The change, with a note on when each new lesson reaches Claude."""
        is_one = len(self.deltas) == 1
        seen = (str(when) if is_one else f"{id}: {when}" for id, when in self.arrivals.items())
        return replace(self.change, notes=(*seen, *self.change.notes))

    def insist(self) -> "Plan":
        """This plan, unless it left an item out: then that item's refusal is raised."""
        for _, cause in self.refused:
            raise Refusal(cause)
        return self


def plan(
    project: Project, deltas: Sequence[Delta], experts: Sequence[Expert] | None = None
) -> Plan:
    """What accepting would do, to the files as they are now."""
    desk, applied, refused = new_desk(project, experts), [], []
    for delta in deltas:
        try:
            with desk.draft.attempt():
                _plan_one(project, desk, delta)
            applied.append(delta)
        except Refusal as refusal:
            refused.append((delta, str(refusal).replace(f"{project.places.root}/", "")))
    change = desk.draft.change(f"Accept: {_named(applied)}", _reason_for(applied))
    arrivals = {d.id: desk.arrivals[d.id] for d in applied if d.id in desk.arrivals}
    # A target has several spellings, and another file may stand in for it.
    landed = (replace(d, domain=arrivals[d.id].domain) if d.id in arrivals else d for d in applied)
    return Plan(change, tuple(landed), tuple(refused), arrivals=arrivals)


def recorded(project: Project, planned: Plan) -> Plan:
    """The whole of what accepting writes. A preview of the lesson alone leaves this step out."""
    if planned.is_recorded:
        return planned
    change = recording.with_records(project, planned.change, planned.deltas)
    return replace(planned, change=change, is_recorded=True)


def accept(project: Project, planned: Plan, reason: str = "") -> None:
    project.ensure_writable()
    planned = recorded(project, planned)
    items.revive(project, planned.deltas)
    decisions = [Decision(d.id, "accepted", printable(reason), d.stored()) for d in planned.deltas]
    if rest := planned.rest:
        if items.find(project, rest.id).status != "pending":
            raise Refusal(f"item {rest.id} is no longer pending")
        decisions.append(Decision(rest.id, "pending", body=rest.stored()))
        decisions = [replace(d, amends=project.database.project) for d in decisions]
    project.apply(planned.change, decisions)
    if planned.follow_ups:
        items.offer(project, planned.follow_ups, even_if_accepted=True)


def plan_refusal(
    project: Project, deltas: Sequence[Delta], status: Status, reason: str = ""
) -> Change:
    draft, why = Draft(), mask(printable(reason))
    for delta in deltas if records.is_shared(project.places.root) else ():
        if concerns_the_team(project, delta):
            refused = records.Refused.of(delta, project.today(), status == "never", why)
            recording.add(project, draft, records.REFUSALS, refused.id, refused)
    return draft.change(f"{'Never' if status == 'never' else 'Decline'}: {_named(deltas)}")


def refuse(project: Project, deltas: Sequence[Delta], status: Status, reason: str = "") -> Change:
    """Decline until there is new evidence, or for good. Undo takes either back."""
    project.ensure_writable()
    change = plan_refusal(project, deltas, status, reason)
    items.revive(project, deltas)
    project.apply(change, [Decision(delta.id, status, printable(reason)) for delta in deltas])
    return change


def targets(project: Project, delta: Delta, experts: Sequence[Expert] | None) -> list[Target]:
    """Where a lesson could go, best first."""
    return Landing(new_desk(project, experts)).offered(retargeted(delta, delta.domain))


def concerns_the_team(project: Project, delta: Delta) -> bool:
    """An item about a person's own files, or their own garden, is nobody else's business."""
    paths = [edit.path for edit in plan(project, [delta]).change.edits]
    if not paths:
        homes = (expert.path for expert in find_experts(project) if expert.domain == delta.domain)
        if not (paths := list(homes)):
            return delta.kind == "add"
    return all(recording.is_the_teams(project, path) for path in paths)


def retargeted(delta: Delta, domain: str) -> Delta:
    if delta.kind != "add":
        raise Refusal("only an addition can go to another target")
    return replace(delta, domain=domain)


def reworded(delta: Delta, text: str, why: str) -> Delta:
    is_written = delta.kind in ("add", "update") or isinstance(delta.details, Principle)
    if not is_written or isinstance(delta.details, Correction | Repair | HoldLine):
        raise Refusal("this item's wording is not written anywhere, so there is nothing to edit")
    return replace(delta, text=text, why=why)


def with_check(delta: Delta, check: Check | None) -> Delta:
    if isinstance(delta.details, HoldLine):
        if check is None:
            raise Refusal("this item is only a check; decline it instead")
        why = delta.why if check == delta.check else ""  # it tells of the other check's record
        return replace(delta, check=check, text=suggestions.title(check), why=why)
    return replace(reworded(delta, delta.text, delta.why), check=check)


def _named(deltas: Sequence[Delta]) -> str:
    return shorten(deltas[0].text, 60) if len(deltas) == 1 else count(len(deltas), "item")


def _reason_for(deltas: Sequence[Delta]) -> str:
    """Why knowledge goes or is revised, for the journal and for a commit's trailer."""
    revising = (d for d in deltas if d.kind in ("retire", "merge", "update", "repair"))
    revising = (d for d in revising if not isinstance(d.details, HoldLine))
    return "; ".join(shorten(f"{d.text} ({d.why})" if d.why else d.text, 300) for d in revising)


def _plan_one(project: Project, desk: Desk, delta: Delta) -> None:
    if isinstance(delta.details, Suggestion):
        from garden_tui.library.suggestions import changes  # slow to import, and seldom needed

        changes.plan_item(project, desk.draft, delta.details)
    elif isinstance(delta.details, AgentNote):
        feedback.plan_item(project, desk.draft, delta.details)
    elif isinstance(delta.details, AgentFix):
        agent_faults.plan_item(project, desk.draft, delta.details)
    elif isinstance(delta.details, KeepBoth):
        both_sides.keep_both(project, desk.draft, desk.root / delta.details.file)
    elif isinstance(delta.details, PartFix):
        faults.plan_item(project, desk.draft, delta.details)
    elif isinstance(delta.details, HoldLine):
        checks.plan_item(desk, delta, delta.details)
    else:
        curate(desk, delta)
        checks.follow(desk, delta)
    for edit in desk.draft.change("").edits:
        project.door.safeguards.check(edit)
