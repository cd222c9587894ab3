"""The page of an item in the queue: its evidence, and its diff."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from garden_tui.doctor import contradictions
from garden_tui.errors import Refusal
from garden_tui.git.commits import History
from garden_tui.groups import grouped
from garden_tui.project import Project
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Evidence, HoldLine, Repair
from garden_tui.review import decisions
from garden_tui.rules.changes import NO_HOOK
from garden_tui.store.change import Change, Edit
from garden_tui.text import diffs
from garden_tui.text.wording import count, one_line
from garden_tui.tui import paragraphs
from garden_tui.tui.content import GAP, Page, Paragraph, Span, bullet, fact, heading, prose
from garden_tui.tui.panes.queue import rows

_BRIEF_EVIDENCE = 3
_BRIEF_CONTRADICTIONS = 5


def title(delta: Delta, place: str = "") -> str:
    """`place` is where the plan put a lesson. The section that it asks for may not be that."""
    names = delta.details.names if isinstance(delta.details, Repair) else ()
    if not place and len({name.file for name in names}) < 2:  # or its domain is one of several
        place = " › ".join(filter(None, (rows.place(delta), delta.section * (delta.kind != "add"))))
    noun = "Lesson" if delta.kind == "add" else "Proposal"
    return " · ".join(
        filter(None, ("Check" if isinstance(delta.details, HoldLine) else noun, place))
    )


def item(
    project: Project,
    delta: Delta,
    in_full: bool,
    more: str,
    check: list[Paragraph],
    landed: Callable[[str], None],
) -> Page:
    """In brief, so that the diff is in view; in full, with every commit's message and files."""
    evidence = delta.evidence
    body = [*prose(delta.text, "bold"), *(prose(f"Why: {delta.why}") if delta.why else ())]
    if isinstance(delta.details, HoldLine):  # its replay is newer than its evidence
        body, evidence = prose(one_line(delta.details.text), "bold"), ()
    body += check
    if in_full:
        body += [GAP, *fact("from", delta.origin), *fact("certainty", f"{delta.confidence:.0%}")]
        body += fact("id", delta.id)
        body += [GAP, *prose(delta.more)] if delta.more else []

    def rest() -> list[Paragraph]:
        history = None
        with suppress(Refusal):
            history = project.history() if in_full and (delta.commits or delta.counter) else None
        plan = decisions.plan(project, [delta])
        notes = tuple(note for note in plan.change.notes if note != NO_HOOK)  # until it is accepted
        planned = replace(plan.change, notes=notes)
        for seen in plan.arrivals.values():
            landed(" › ".join(filter(None, (seen.domain, seen.section))))
        refusals = [bullet("✗", f"Cannot be applied: {cause}", "bad") for _, cause in plan.refused]
        return [
            *_evidence("Evidence", delta.support, evidence, history, "" if in_full else more),
            *_evidence("Counter-evidence", "", delta.counter, history, "" if in_full else more),
            *_contradictions(project, delta, "" if in_full else more),
            *(line for seen in plan.arrivals.values() for line in (GAP, *prose(str(seen), "info"))),
            *([GAP, *refusals] if refusals else change(project, planned)),
        ]

    return Page(title(delta), body, rest)


def several(project: Project, plan: decisions.Plan) -> Page:
    listed = [bullet("✓", one_line(delta.text)) for delta in plan.deltas]
    listed += (bullet("✗", f"{one_line(d.text)} Stays: {why}", "bad") for d, why in plan.refused)
    return Page(plan.change.title, change(project, plan.change, listed))


def change(project: Project, planned: Change, opening: Sequence[Paragraph] = ()) -> list[Paragraph]:
    """The diff. That of several files starts with a list of them."""
    listed = _file_list(project, planned.edits) if len(planned.edits) > 1 else []
    return [*opening, *listed, *paragraphs.change(project, planned)]


def _file_list(project: Project, edits: Sequence[Edit]) -> list[Paragraph]:
    """By folder, since whole paths would wrap."""
    lines = heading(count(len(edits), "file"))
    folders = grouped(edits, lambda edit: project.places.short(edit.path).rpartition("/")[0])
    for folder in sorted(folders):
        lines += [Paragraph([(f"{folder}/", "dim")], 2)] if folder else []
        for edit in folders[folder]:
            state = "  new file" if edit.before is None else "  deleted" * (edit.after is None)
            name = (f"  {edit.path.name}", ""), (state, "warn")
            lines.append(Paragraph([*line_counts(edit), *name], 11))
    return lines


def line_counts(edit: Edit) -> list[Span]:
    added, removed = diffs.counts(edit.before, edit.after)
    return [
        (f"{f'+{added}':>4}", "good" if added else "dim"),
        (f"{f'-{removed}':>5}", "bad" if removed else "dim"),
    ]


def _contradictions(project: Project, delta: Delta, more: str) -> list[Paragraph]:
    found = contradictions.find(project, delta)
    note = "accepting queues a correction" if any(line.corrected for line in found) else ""
    lines = heading("Lines that say otherwise", note) if found else []
    shown = found[:_BRIEF_CONTRADICTIONS] if more else found
    lines += (bullet("≠", contradictions.described(project, line), "warn") for line in shown)
    if len(found) > len(shown):
        lines += prose(f"and {len(found) - len(shown)} more: press {more}", "dim")
    return lines


def _evidence(
    title: str, note: str, items: Sequence[Evidence], history: History | None, more: str
) -> list[Paragraph]:
    lines = heading(title, note) if items else []
    for item in items[:_BRIEF_EVIDENCE] if more else items:
        commit = history.find(item.commit) if history and item.commit else None
        if commit:
            lines += [paragraphs.commit_line(commit.sha, commit.day, commit.subject, "bold")]
            lines += paragraphs.commit_body(commit, 8)
        elif item.commit:
            lines.append(paragraphs.commit_line(item.commit, item.path, item.note))
        else:
            place = f"{item.path} " if item.path else "· "
            lines.append(Paragraph([(place, "info"), (item.note, "")], 2))
        if item.quote:
            lines.append(Paragraph([(f"  “{one_line(item.quote)}”", "dim")], 2))
        if commit:
            lines.append(GAP)
    if more and len(items) > _BRIEF_EVIDENCE:
        lines += prose(f"and {len(items) - _BRIEF_EVIDENCE} more: press {more}", "dim")
    return lines
