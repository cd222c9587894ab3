"""A person's own changes to entries. Each is one change, with its checks and the team's record."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from garden_tui.errors import Refusal
from garden_tui.experts.curator import additions, by_hand, moving
from garden_tui.experts.curator.arrival import arrival
from garden_tui.experts.curator.desk import Desk, new_desk
from garden_tui.experts.curator.receiver import instructions_at, receiver
from garden_tui.experts.formats.lesson import WHY
from garden_tui.experts.model import Entry, Expert
from garden_tui.project import Project
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Evidence
from garden_tui.review import recording
from garden_tui.rules import changes as checks
from garden_tui.store.change import Change
from garden_tui.text.meaning import semantic_hash
from garden_tui.text.wording import count, did_you_mean, one_line, printable, shorten, slug

_ORIGIN = "person"


class Curated(NamedTuple):
    change: Change
    entry: Entry | None = None
    """As it will stand."""


class Destination(NamedTuple):
    domain: str
    section: str = ""
    """A name, or `section/topic`."""
    line: int | None = None
    """Tells sections of one name apart."""


def add(project: Project, to: Destination, text: str, reason: str = "") -> Curated:
    desk = _desk(project)
    if not text.strip():
        raise Refusal("the entry has no text")
    delta = Delta("add", _ORIGIN, f"{_ORIGIN} {semantic_hash(text)}", text.strip(), reason.strip())
    delta = replace(delta, domain=to.domain, section=to.section, evidence=(Evidence("by hand"),))
    expert = _receiver(desk, to.domain)
    additions.add(desk, delta, to.line)
    if delta.id not in desk.arrivals:
        raise Refusal(desk.draft.notes[-1])
    desk.draft.notes.insert(0, str(desk.arrivals[delta.id]))
    new = next(e for e in desk.current(expert).entries if not expert.entry(e.id))
    change = desk.draft.change(f"Add: {shorten(text, 60)}")
    return Curated(_recorded(desk, change, [delta]), new)


def reword(
    project: Project, domain: str, id: str, text: str, reason: str = "", field: str = ""
) -> Curated:
    desk, expert, (entry,) = opened(project, domain, id)
    heir = by_hand.reword(desk, expert, entry, text, field)
    if heir is entry:
        raise Refusal("these are the words that it has already")
    return _finished(desk, "Reword", [entry], heir, reason)


def retire(project: Project, domain: str, ids: Sequence[str], reason: str) -> Curated:
    desk, expert, entries = opened(project, domain, *ids)
    if not reason.strip():
        raise Refusal("say why it goes: your team's record keeps the reason")
    by_hand.remove(desk, expert, entries)
    return _finished(desk, "Retire", entries, None, reason)


def merge(
    project: Project, domain: str, ids: Sequence[str], text: str = "", reason: str = ""
) -> Curated:
    """The first stays, in the words of `text` if that is given."""
    desk, expert, entries = opened(project, domain, *ids)
    if len(entries) < 2:
        raise Refusal("a merge names at least two entries")
    heir = by_hand.merge(desk, expert, entries[0], entries[1:])
    if text.strip():
        heir = by_hand.reword(desk, desk.current(expert), heir, text)
    return _finished(desk, "Merge", entries, heir, reason)


def move(project: Project, domain: str, id: str, to: Destination, reason: str = "") -> Curated:
    """With no section named, it goes to one like its own."""
    desk, expert, (entry,) = opened(project, domain, id)
    target = _receiver(desk, to.domain or domain)
    has_its_like = any(slug(s.name) == slug(entry.section) for s in target.sections)
    own = entry.section if has_its_like or expert.kind == target.kind else ""
    spot = additions.spot_in(desk, target, to.section or own, to.line)
    heir = moving.move(desk, expert, entry, target, spot)
    if heir.file != entry.file:
        seen = arrival(project, desk.draft, target, target.document(heir.file))
        desk.draft.notes.insert(0, str(seen))
    return _finished(desk, f"Move to {target.domain} › {heir.section}", [entry], heir, reason)


def resolve(project: Project, domain: str, id: str, reason: str) -> Curated:
    desk, expert, (entry,) = opened(project, domain, id)
    if not reason.strip():
        raise Refusal("say how it was resolved")
    return _finished(desk, "Resolve", [entry], by_hand.resolve(desk, expert, entry, reason), reason)


def opened(project: Project, domain: str, *ids: str) -> tuple[Desk, Expert, list[Entry]]:
    """The entries with these ids, or starts of ids. Refuses any that may not be changed."""
    desk, entries = _desk(project), []
    expert = _named(desk, domain)
    for id in ids:
        found = [entry for entry in expert.entries if id and entry.id.startswith(id)]
        if len(found) != 1:
            what = "several entries that start with" if found else "no entry"
            raise Refusal(f"{domain} has {what} {id}; `experts show {domain}` lists the ids")
        by_hand.ensure_open(expert, found[0])
        if found[0].mutability == "stable":
            desk.draft.notes.append(f"{found[0].section} is stable: only a person may do this")
        entries += found
    return desk, expert, list(dict.fromkeys(entries))


def _desk(project: Project) -> Desk:
    return replace(new_desk(project), by_hand=True)


def _named(desk: Desk, domain: str) -> Expert:
    """A mistyped name must not plant an expert, as a proposal's would."""
    if expert := desk.find(domain) or instructions_at(desk, domain):
        return expert
    hint = did_you_mean(domain, (e.domain for e in desk.experts)) or "; `experts list` has them"
    raise Refusal(f"no expert or instruction file is named {domain}{hint}")


def _receiver(desk: Desk, domain: str) -> Expert:
    return receiver(desk, Delta("add", _ORIGIN, "", "", domain=_named(desk, domain).domain))


def _finished(
    desk: Desk, act: str, old: Sequence[Entry], heir: Entry | None, reason: str
) -> Curated:
    checks.carry(desk, old, heir)
    is_one = len(old) == 1 or heir
    what = shorten(old[0].statement, 60) if is_one else count(len(old), "entry", "entries")
    title, why = f"{act}: {what}", one_line(printable(reason)) or "by hand"
    updates = []
    if heir:  # so that the record of its lesson follows it
        words = heir.statement.partition(WHY)[0]
        updates.append(Delta("update", _ORIGIN, "", words, entries=(old[0].id,)))
    change = desk.draft.change(title, f"{title} ({why})")
    return Curated(_recorded(desk, change, updates, old), heir)


def _recorded(
    desk: Desk, change: Change, deltas: Sequence[Delta], touched: Sequence[Entry] = ()
) -> Change:
    for edit in change.edits:
        desk.project.door.safeguards.check(edit)
    return recording.with_records(desk.project, change, deltas, touched)
