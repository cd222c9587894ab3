"""The cuts as items for the queue, each tried on the file to count the lines that it saves."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from garden_tui.doctor.consolidation import duplicates, gone, history
from garden_tui.doctor.consolidation.cut import Cut, cited, named
from garden_tui.doctor.consolidation.passages import Passages
from garden_tui.doctor.stale import scan
from garden_tui.doctor.stale.claim import FalseClaim
from garden_tui.experts.model import Entry, Expert
from garden_tui.git.process import NoHistory
from garden_tui.project import Project
from garden_tui.queue import items
from garden_tui.queue.delta import Delta, DeltaKind
from garden_tui.review import decisions
from garden_tui.rules import rulebook
from garden_tui.text.lines import lines_of
from garden_tui.text.wording import count

ORIGIN = "consolidation"


def over_budget(project: Project, experts: Iterable[Expert], claims: scan.Scan) -> list[Delta]:
    budget = project.config_or_defaults().budget
    large = [expert for expert in experts if expert.lines > expert.budget(budget)]
    found = false_claims(claims) if large else []
    return [delta for expert in large for delta in of_expert(project, expert, found)]


def of_expert(project: Project, expert: Expert, claims: Sequence[FalseClaim]) -> list[Delta]:
    """No two take away the same entry, or one that another relies on, so any can be accepted."""
    staying, going, deltas = held(project, expert), set[Entry](), []
    for cut in _cuts(project, expert, claims):
        if cut.kept in going or not (staying | going).isdisjoint(cut.going):
            continue
        if delta := measured(project, expert, _delta(expert, cut)):
            going.update(cut.going)
            staying.update(filter(None, [cut.kept]))
            text = f"{delta.text} ({cut.label}; saves {count(delta.saves, 'line')})"
            deltas.append(replace(delta, text=text))
    return deltas


def outdated(project: Project, experts: Sequence[Expert]) -> list[str]:
    """The ids of the waiting proposals for these experts that name an entry which has gone."""
    known = {expert.domain: {entry.id for entry in expert.entries} for expert in experts}
    waiting = (d for d in items.pending(project) if d.saves and d.domain in known)
    return [delta.id for delta in waiting if not known[delta.domain].issuperset(delta.entries)]


def false_claims(claims: scan.Scan) -> list[FalseClaim]:
    with suppress(NoHistory):
        return claims()
    return []


def held(project: Project, expert: Expert) -> set[Entry]:
    """The entries that a check or an open conflict points at."""
    ids = {*rulebook.checks_of(project, expert.entries), *expert.rivals}
    return {entry for entry in expert.entries if entry.id in ids}


def measured(project: Project, expert: Expert, delta: Delta) -> Delta | None:
    """With the lines that it saves. None if it saves none, or the curator refuses it."""
    edits = decisions.plan(project, [delta], [expert]).change.edits
    saves = sum(len(lines_of(e.before or "")) - len(lines_of(e.after or "")) for e in edits)
    support = f"saves {saves} of {expert.domain}'s {expert.lines} lines"
    return replace(delta, saves=saves, support=support) if saves > 0 else None


def summary(expert: Expert, budget: int, deltas: Sequence[Delta]) -> str:
    saves, limit = sum(delta.saves for delta in deltas), expert.budget(budget)
    size = f"{expert.domain} has {expert.lines} lines, and a budget of {limit}."
    gain = f" {count(len(deltas), 'proposal')} would save {count(saves, 'line')}." * bool(deltas)
    if expert.lines - saves <= limit or expert.kind != "yaml":
        return size + gain
    fixed = sum(s.end_line - s.line + 1 for s in expert.sections if s.mutability != "mutable")
    return f"{size}{gain} Stable sections take {fixed} lines, which only a split or an edit frees."


def _cuts(project: Project, expert: Expert, claims: Sequence[FalseClaim]) -> Iterator[Cut]:
    """File by file, since each command of an embedded expert reads only its own."""
    for document in expert.documents:
        passages = Passages(document.entries)
        yield from gone.find(document, claims, project.places.relative(document.path))
        yield from history.resolved_issues(document.entries, passages)
        yield from history.old_notes(document.sections)
        yield from duplicates.find(document.entries, passages)


def _delta(expert: Expert, cut: Cut) -> Delta:
    entries = (cut.kept, *cut.going) if cut.kept and cut.merges else cut.going[:1]
    kind: DeltaKind = "merge" if cut.merges else "retire"
    return Delta(
        kind=kind,
        origin=ORIGIN,
        key=f"{kind} {expert.domain} {' '.join(sorted(entry.id for entry in entries))}",
        text=f"{'Merge' if cut.merges else 'Drop'} {named(cut.going[0])}",
        why=cut.why,
        domain=expert.domain,
        section=entries[0].section,
        confidence=cut.confidence,
        evidence=(*map(cited, cut.going), *cut.evidence),
        entries=tuple(entry.id for entry in entries),
        details=cut.repair,
    )
