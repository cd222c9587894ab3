"""Pages for the queue, and for any change that is about to be made."""

from collections.abc import Sequence
from contextlib import suppress

from garden_tui.errors import Refusal
from garden_tui.git.commits import Commit, History
from garden_tui.project import Project
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Evidence
from garden_tui.review import decisions
from garden_tui.store.change import Change
from garden_tui.tui.content import GAP, Page, Paragraph, bullet, diff, fact, heading, prose
from garden_tui.tui.pages import history as history_pages

_BRIEF_EVIDENCE = 3


def delta(project: Project, delta: Delta, in_full: bool, more: str) -> Page:
    """In brief, so that the diff is in view; in full, with every commit's message and files."""
    place = " › ".join(filter(None, (delta.domain, delta.section)))
    title = " · ".join(filter(None, ("Suggestion" if delta.kind == "agent" else "Delta", place)))
    body = [*prose(delta.text, "bold"), *(prose(f"Why: {delta.why}") if delta.why else ())]
    if in_full:
        body += [
            GAP,
            *fact("from", delta.origin),
            *fact("certainty", f"{delta.confidence:.0%}"),
            *fact("id", delta.id),
        ]
        body += [GAP, *prose(delta.more)] if delta.more else []

    def rest() -> list[Paragraph]:
        history = None
        with suppress(Refusal):
            history = project.history() if in_full and (delta.commits or delta.counter) else None
        plan = decisions.plan(project, [delta])
        refusals = [bullet("✗", f"Cannot be applied: {cause}", "bad") for _, cause in plan.refused]
        return [
            *_evidence("Evidence", delta.support, delta.evidence, history, "" if in_full else more),
            *_evidence("Counter-evidence", "", delta.counter, history, "" if in_full else more),
            *([GAP, *refusals] if refusals else change(project, plan.change)),
        ]

    return Page(title, body, rest)


def change(project: Project, planned: Change) -> list[Paragraph]:
    notes = [bullet("!", note, "warn") for note in planned.notes]
    patch = diff(planned.diff(project.places.short))
    return [
        *([GAP] if notes else ()),
        *notes,
        *(patch or [GAP, *prose("No file would change.", "dim")]),
    ]


def _evidence(
    title: str, note: str, items: Sequence[Evidence], history: History | None, more: str
) -> list[Paragraph]:
    lines = heading(title, note) if items else []
    for item in items[:_BRIEF_EVIDENCE] if more else items:
        commit: Commit | None = history.find(item.commit) if history and item.commit else None
        if commit:
            lines += [history_pages.commit_line(commit.sha, commit.day, commit.subject, "bold")]
            lines += [*history_pages.commit_body(commit, 8), GAP]
        elif item.commit:
            lines.append(history_pages.commit_line(item.commit, item.path, item.note))
        else:
            place = f"{item.path} " if item.path else "· "
            lines.append(Paragraph([(place, "info"), (item.note, "")], 2))
    if more and len(items) > _BRIEF_EVIDENCE:
        lines += prose(f"and {len(items) - _BRIEF_EVIDENCE} more: press {more}", "dim")
    return lines
