"""What fails in silence in the garden's parts, and the fixes that are safe."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from garden_tui.errors import Refusal
from garden_tui.findings import Finding
from garden_tui.host import garden
from garden_tui.host.part import KINDS, Part, weighed
from garden_tui.project import Project
from garden_tui.queue.delta import FROM_DOCTOR, Delta
from garden_tui.queue.details import Evidence, PartFix
from garden_tui.store.change import Draft


def findings(parts: Iterable[Part]) -> Iterator[Finding]:
    return (weighed(fault, part.scope) for part in parts for fault in part.faults)


def fixes(project: Project, parts: Iterable[Part]) -> Iterator[Delta]:
    for part in parts:
        for fault in part.faults:
            with suppress(Refusal):  # the finding still says what is wrong
                if text := garden.mend(project, Draft(), part, fault):
                    yield _delta(_fix(project, part, fault), text, fault)


def plan_item(project: Project, draft: Draft, fix: PartFix) -> None:
    """A fault that has gone since needs no change."""
    for part in garden.load_garden(project, [kind for kind in KINDS if kind == fix.kind]).parts:
        for fault in (fault for fault in part.faults if _fix(project, part, fault) == fix):
            garden.mend(project, draft, part, fault)


def _fix(project: Project, part: Part, fault: Finding) -> PartFix:
    file = project.places.relative(fault.file)
    return PartFix(part.kind, part.name, fault.code, file, fault.subject)


def _delta(fix: PartFix, text: str, fault: Finding) -> Delta:
    return Delta(
        kind="repair",
        origin=FROM_DOCTOR,
        key=f"{fix.code} {fix.file} {fix.subject}",
        text=text,
        why=fault.message,
        confidence=0.9,
        evidence=(Evidence(fault.message, path=fix.file),),
        details=fix,
    )
