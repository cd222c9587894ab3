"""Reviewing the queue: the exact change that an item makes, and the decision about it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from garden_tui.errors import Refusal
from garden_tui.expertise.model import Expert
from garden_tui.learning.curator import Desk, curate
from garden_tui.learning.delta import Delta
from garden_tui.store.change import Change, Draft
from garden_tui.store.queue import Decision, Status
from garden_tui.text.wording import count, printable, shorten
from garden_tui.workbench.agents import agent_fixes
from garden_tui.workbench.bench import Workbench
from garden_tui.workbench.confinement import ensure_confined
from garden_tui.workbench.loop import queueing


@dataclass(frozen=True)
class Plan:
    change: Change
    deltas: tuple[Delta, ...]
    """Those that the change applies."""
    refused: tuple[tuple[Delta, str], ...] = ()
    """The others, each with the cause."""

    def insist(self) -> "Plan":
        for _, cause in self.refused:
            raise Refusal(cause)
        return self


def new_desk(bench: Workbench, experts: Sequence[Expert] | None = None) -> Desk:
    experts = bench.experts() if experts is None else experts
    return Desk(Draft(), bench.places.root, experts, bench.today().isoformat())


def plan(
    bench: Workbench, deltas: Sequence[Delta], experts: Sequence[Expert] | None = None
) -> Plan:
    """What accepting would do, to the files as they are now."""
    desk, applied, refused = new_desk(bench, experts), [], []
    for delta in deltas:
        try:
            with desk.draft.attempt():
                _plan_one(bench, desk, delta)
            applied.append(delta)
        except Refusal as refusal:
            refused.append((delta, str(refusal).replace(f"{bench.places.root}/", "")))
    what = shorten(applied[0].text, 60) if len(applied) == 1 else count(len(applied), "item")
    return Plan(
        desk.draft.change(f"Accept: {what}", reason_for(applied)), tuple(applied), tuple(refused)
    )


def accept(bench: Workbench, planned: Plan, reason: str = "") -> None:
    decisions = [Decision(d.id, "accepted", printable(reason), d.stored()) for d in planned.deltas]
    bench.apply(planned.change, decisions)


def plan_refusal(delta: Delta, status: Status) -> Change:
    return Change(f"{'Never' if status == 'never' else 'Decline'}: {shorten(delta.text, 60)}")


def refuse(bench: Workbench, delta: Delta, status: Status, reason: str = "") -> Change:
    """Decline until there is new evidence, or for good. Undo takes either back."""
    change = plan_refusal(delta, status)
    bench.apply(change, [Decision(delta.id, status, printable(reason))])
    return change


def submit(bench: Workbench, data: object) -> tuple[list[Delta], list[Delta]]:
    """Queue proposals from outside, all or none. Returns those queued, and those held back."""
    deltas = queueing.pooled(bench, queueing.checked(bench, data))
    experts, useful = bench.experts(), []
    deltas = [_titled(delta, new_desk(bench, experts)) for delta in deltas]
    accepted = {item.delta.id for item in queueing.decided(bench) if item.status == "accepted"}
    for delta in deltas:
        if plan(bench, [delta], experts).insist().change.edits or delta.id not in accepted:
            useful.append(delta)
    queued = queueing.offer(bench, useful, even_if_accepted=True)
    return queued, [delta for delta in deltas if delta not in queued]


def retargeted(delta: Delta, domain: str) -> Delta:
    if delta.kind != "add":
        raise Refusal("only an addition can go to another target")
    return replace(delta, domain=domain)


def reworded(delta: Delta, text: str, why: str) -> Delta:
    if not is_wording_used(delta):
        raise Refusal("this item's wording is not written anywhere, so there is nothing to edit")
    return replace(delta, text=text, why=why)


def is_wording_used(delta: Delta) -> bool:
    return delta.kind in ("add", "update") and "cited" not in delta.details


def reason_for(deltas: Sequence[Delta]) -> str:
    """Why knowledge goes or is revised, for the journal and for a commit's trailer."""
    revising = (d for d in deltas if d.kind in ("retire", "merge", "update", "repair"))
    return "; ".join(shorten(f"{d.text} ({d.why})" if d.why else d.text, 300) for d in revising)


def _titled(delta: Delta, desk: Desk) -> Delta:
    """What comes without words takes its entry's, since the id means nothing once it is gone."""
    if delta.text or delta.kind in ("add", "update"):
        return delta
    about = (
        desk.entry(delta.domain, delta.entries[0])[1].statement if delta.entries else delta.domain
    )
    return replace(delta, text=f"{delta.kind.title()}: {shorten(about, 200)}")


def _plan_one(bench: Workbench, desk: Desk, delta: Delta) -> None:
    if delta.kind == "agent":
        from garden_tui.workbench.growing import suggesting  # slow to import, and seldom needed

        suggesting.plan_item(bench, desk.draft, delta)
    elif "agent" in delta.details and delta.origin == "doctor":
        agent_fixes.plan_item(bench, desk.draft, delta)
    else:
        curate(desk, delta)
    for edit in desk.draft.change("").edits:
        ensure_confined(bench.places, edit)
