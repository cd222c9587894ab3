"""The improvement report: what was accepted, and why."""

import math
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from garden_tui.errors import Refusal
from garden_tui.experts.discovery import find_experts
from garden_tui.git.since import time_of
from garden_tui.project import Project
from garden_tui.queue import items
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Correction, Repair
from garden_tui.store import team_files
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
    edited = {id: record.files for record in records for id in record.items}
    own = {expert.domain: expert.files for expert in find_experts(project)}
    homes = {i.delta.id: i.home.entry for i in items.items(project) if i.home and i.home.entry}
    folder, lines = project.places.root / team_files.FOLDER, []
    for delta in (delta for delta in deltas if delta.kind != "agent"):
        paths = [path for path in edited.get(delta.id, ()) if not path.is_relative_to(folder)]
        section = delta.section
        if home := homes.get(delta.id):
            paths, section = [home.file], home.section
        elif isinstance(delta.details, Repair):  # the change may have held other items too
            named = {project.places.root / name.file for name in delta.details.names}
            paths = [path for path in paths if path in named]
            section = section if len(named) == 1 else ""
        elif not isinstance(delta.details, Correction):
            paths = [path for path in paths if path in own.get(delta.domain, paths)]
        first, *more = [project.places.relative(path) for path in paths] or [delta.domain]
        place = " › ".join(filter(None, (first, section)))
        others = f" and {count(len(more), 'more file')}" if more else ""
        what = one_line(delta.text) if delta.kind == "add" else _claim(delta)
        lines.append(f"{one_line(place)}{others}: {_VERBS[delta.kind]}: {what}")
    return sorted(lines)
