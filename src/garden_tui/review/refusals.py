"""What was refused, by this person or by the team, and taking a refusal back."""

from dataclasses import dataclass, replace
from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.project import Project
from garden_tui.queue import items, records
from garden_tui.queue.items import Item
from garden_tui.store import queue
from garden_tui.store.change import Change, Draft
from garden_tui.store.queue import Decision
from garden_tui.text.wording import shorten

_REFUSED = ("declined", "never")


@dataclass(frozen=True)
class Past:
    item: Item
    is_mine: bool
    files: tuple[Path, ...]
    """Its files in the team's record."""

    @property
    def text(self) -> str:
        return self.item.delta.text or f"A proposal from {self.item.delta.origin}, in private words"

    @property
    def whose(self) -> str:
        return "team" if self.files else "private"


def past(project: Project) -> list[Past]:
    """Newest first. A lesson that a person deleted from its file is not among them."""
    shared = records.refusals(project.places.root)
    mine = {decision.item for decision in _reopenings(project)}
    found: dict[str, Past] = {}
    for item in (item for item in items.decided(project) if item.status in _REFUSED):
        id = item.delta.id
        files = {path: refused for path, refused in shared.items() if refused.id == id}
        reason = item.reason if id in mine else ""
        reason = reason or next((r.reason for r in files.values() if r.reason), "")
        if files or id in mine:
            found.setdefault(id, Past(replace(item, reason=reason), id in mine, tuple(files)))
    return sorted(found.values(), key=lambda refusal: refusal.item.decided or "", reverse=True)


def find(project: Project, id: str) -> Past:
    """By its id, or by the start of it."""
    found = [refusal for refusal in past(project) if id and refusal.item.delta.id.startswith(id)]
    if len(found) != 1:
        cause = "several refusals start with" if found else "`queue refused` lists no item"
        raise Refusal(f"{cause} {id}")
    return found[0]


def plan_take_back(project: Project, refusal: Past) -> Change:
    draft = Draft()
    for path in refusal.files:
        draft.write(path, None)
    if refusal.files:
        draft.notes.append("Commit the deletion, and it leaves the team's record too")
    if all(row.id != refusal.item.delta.id for row in queue.rows(project.database)):
        draft.notes.append("It comes to the queue when it is next proposed")
    return draft.change(f"Take back the refusal: {shorten(refusal.text, 60)}")


def take_back(project: Project, refusal: Past) -> Change:
    change = plan_take_back(project, refusal)
    project.apply(change, [d for d in _reopenings(project) if d.item == refusal.item.delta.id])
    return change


def _reopenings(project: Project) -> list[Decision]:
    """One for each of this person's refusals that holds here, in whichever project it was given."""
    rows = queue.rows(project.database, everywhere=True)
    return [
        Decision(row.id, "pending", amends=row.project)
        for row in rows
        if row.status in _REFUSED
        if row.project == project.database.project
        or (row.status, row.body["kind"]) == ("never", "agent")
    ]
