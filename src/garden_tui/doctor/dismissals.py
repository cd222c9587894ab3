"""Findings that a person dismissed for good, and the ids by which they are known again."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from garden_tui.errors import Refusal
from garden_tui.findings import Finding
from garden_tui.project import Project
from garden_tui.queue import items
from garden_tui.queue.details import Repair
from garden_tui.store import files
from garden_tui.store.item_body import item_id
from garden_tui.text.lines import line_marks, lines_of
from garden_tui.text.secrets import mask_all

_FACT = "dismissed "
_KEPT = ("severity", "code", "line", "message", "subject", "cause", "commit", "id")


def identified(project: Project, findings: Iterable[Finding]) -> list[Finding]:
    """With ids that hold while the line moves, and change when its words do."""
    marks = cache(lambda path: line_marks(files.read_if_possible(path)))
    relative = project.places.relative

    def id_of(f: Finding) -> str:
        mark = marks(f.file).get(f.line) if f.line else None
        return item_id(json.dumps([f.severity, f.code, relative(f.file), f.subject, mark]))

    return [finding if finding.id else replace(finding, id=id_of(finding)) for finding in findings]


def dismissed(project: Project) -> list[Finding]:
    """Each as it was when it was dismissed."""
    query = "SELECT value FROM facts WHERE project = ? AND name GLOB ? ORDER BY rowid"
    with project.database.reading() as db:
        rows = db.execute(query, (project.database.project, f"{_FACT}*")).fetchall()
    bodies = (json.loads(value) for (value,) in rows)
    return [Finding(**body | {"file": project.places.root / body["file"]}) for body in bodies]


def dismissed_ids(project: Project) -> set[str]:
    with suppress(Refusal):  # the queue says what is wrong with the database
        return {finding.id for finding in dismissed(project)}
    return set()


def dismiss(project: Project, findings: Iterable[Finding]) -> None:
    """Only what these findings say now: a later fault on the same line is reported."""
    project.ensure_writable()
    parts = identified(project, (part for finding in findings for part in finding.parts))
    with project.database.writing() as db:
        for part in parts:
            body = mask_all({name: getattr(part, name) for name in _KEPT})
            body["file"] = project.places.relative(part.file)
            row = project.database.project, _FACT + part.id, json.dumps(body)
            db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?, ?)", row)
    items.offer(project, (), withdraw=_repairs_of(project, parts))


def _repairs_of(project: Project, findings: Iterable[Finding]) -> list[str]:
    """The waiting items that would rewrite these lines. The next `--fix` queues the rest anew."""
    lines = {
        (project.places.relative(f.file), line)
        for f in findings
        if f.line and f.is_false_claim
        for line in lines_of(files.read_if_possible(f.file))[f.line - 1 : f.line]
    }
    return [
        delta.id
        for delta in items.pending(project)
        if isinstance(delta.details, Repair)
        and any(
            (name.file, name.lines[index]) in lines
            for name in delta.details.names
            for _, index, _ in name.places
        )
    ]


def undismiss(project: Project, findings: Iterable[Finding]) -> None:
    project.ensure_writable()
    key = project.database.project
    rows = [(key, _FACT + part.id) for finding in findings for part in finding.parts]
    with project.database.writing() as db:
        db.executemany("DELETE FROM facts WHERE project = ? AND name = ?", rows)


def chosen(project: Project, findings: Sequence[Finding], name: str) -> list[Finding]:
    """Those that a user means by an id, or by FILE:LINE."""
    spellings = project.places.relative, project.places.short
    whole = [f for f in findings if name in (f.id, *(f.place(spell) for spell in spellings))]
    return whole or [part for finding in findings for part in finding.parts if part.id == name]
