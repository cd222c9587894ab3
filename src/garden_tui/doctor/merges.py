"""Merge conflicts in experts and instructions, and the repair that keeps both sides."""

from collections.abc import Iterable, Iterator

from garden_tui.experts import both_sides
from garden_tui.experts.model import Expert
from garden_tui.findings import Finding
from garden_tui.project import Project
from garden_tui.queue.delta import FROM_DOCTOR, Delta
from garden_tui.queue.details import Evidence, KeepBoth


def findings(project: Project, experts: Iterable[Expert]) -> Iterator[Finding]:
    for document in (document for expert in experts for document in expert.documents):
        for conflict in both_sides.unresolved(project, document.path, document.text):
            message = "Claude is sent both sides of a merge conflict, and git's markers"
            yield Finding("error", "merge-conflict", document.path, conflict.start + 1, message)


def repairs(project: Project, expert: Expert) -> Iterator[Delta]:
    for document in expert.documents:
        if found := both_sides.unresolved(project, document.path, document.text):
            name = project.places.relative(document.path)
            lines = (f"line {c.start + 1} to {c.end + 1}" for c in found)
            yield Delta(
                kind="repair",
                origin=FROM_DOCTOR,
                key=f"keep both {name}",
                text=f"Keep both sides of the merge conflict in {name}",
                why="Two branches changed it in the same place",
                domain=expert.domain,
                confidence=0.99,
                evidence=tuple(Evidence(note, path=name) for note in lines),
                details=KeepBoth(name),
            )
