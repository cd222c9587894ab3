"""The improvement report: what was accepted, and why."""

import math
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.experts.discovery import find_experts
from garden_tui.git.since import time_of
from garden_tui.project import Project
from garden_tui.queue import items
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Correction, Repair
from garden_tui.store import team_files
from garden_tui.store.journal import Record
from garden_tui.text.secrets import mask
from garden_tui.text.wording import count, one_line

_VERBS = {
    "add": "added",
    "update": "updated",
    "merge": "merged",
    "retire": "retired",
    "repair": "repaired",
}
_WARNING_ORIGINS = ("reverts", "fixes", "migrations")


def as_markdown(project: Project, since: str | None = None) -> str:
    """Markdown, on the deltas accepted since a commit or a date, or on all of them."""
    start = time_of(project.git, since) if since else -math.inf
    accepted = [
        item
        for item in items.items(project, status="accepted")
        if item.decided and datetime.fromisoformat(item.decided).timestamp() >= start
    ]
    body = sections(project, [item.delta for item in accepted]) or "Nothing was accepted.\n"
    return f"# Improvement report\n\n{body}"


def sections(project: Project, deltas: Sequence[Delta], others: Sequence[str] = ()) -> str:
    """Only those that have something to say."""
    added = [delta for delta in deltas if delta.kind == "add"]
    warnings = [d for d in added if d.origin in _WARNING_ORIGINS or "issue" in d.section.lower()]
    parts = {
        "Changes analysed": _commits(project, deltas),
        "Learnings": [_claim(delta) for delta in added if delta not in warnings],
        "Anti-patterns": [_claim(delta) for delta in warnings],
        "Updates made": _updates(project, deltas),
        "Other changes": [*(one_line(d.text) for d in deltas if d.kind == "agent"), *others],
    }
    return "\n".join(
        f"## {title}\n\n" + "".join(f"- {line}\n" for line in lines)
        for title, lines in parts.items()
        if lines
    )


def _claim(delta: Delta) -> str:
    return one_line(f"{delta.text} (why: {delta.why})" if delta.why else delta.text)


def _commits(project: Project, deltas: Sequence[Delta]) -> list[str]:
    cited = dict.fromkeys(sha for delta in deltas for sha in delta.commits)
    with suppress(Refusal):
        found = map(project.history().find, cited) if cited else ()
        return [f"{commit.short} {mask(one_line(commit.subject))}" for commit in found if commit]
    return list(cited)


def _updates(project: Project, deltas: Sequence[Delta]) -> list[str]:
    """One line for each delta, by file and section. All but additions give their reason."""
    records = [record for record in project.journal.records() if record.state == "applied"]
    changes = {id: record for record in records for id in record.items}
    own = {e.domain: {d.path for d in e.documents} for e in find_experts(project)}
    homes = {i.delta.id: i.home.entry for i in items.items(project) if i.home and i.home.entry}
    lines = []
    for delta in (delta for delta in deltas if delta.kind != "agent"):
        if home := homes.get(delta.id):
            paths, section = [home.file], home.section
        else:
            paths = _edited(project, delta, changes.get(delta.id), own.get(delta.domain, set()))
            section = delta.section if len(paths) < 2 else ""
        first, *more = [project.places.relative(path) for path in paths] or [delta.domain]
        others = f" and {count(len(more), 'more file')}" if more else ""
        place = one_line(" › ".join(filter(None, (first, section)))) + others
        what = one_line(delta.text) if delta.kind == "add" else _claim(delta)
        lines.append(": ".join(filter(None, (place, _VERBS[delta.kind], what))))
    return sorted(lines)


def _edited(project: Project, delta: Delta, change: Record | None, own: set[Path]) -> list[Path]:
    """Those of a change's files that are this item's, since it may have held other items too."""
    if change is None:
        return []
    root = project.places.root
    paths = [path for path in change.files if not path.is_relative_to(root / team_files.FOLDER)]
    if isinstance(delta.details, Repair):
        own = {root / name.file for name in delta.details.names}
    elif len(change.items) == 1 and (isinstance(delta.details, Correction) or not own):
        return paths
    return [path for path in paths if path in own]
