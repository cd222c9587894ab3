"""Which sessions could not be understood, and why."""

import os
from collections import Counter
from pathlib import Path

from garden_tui.host.transcripts.calls import reading_of
from garden_tui.host.transcripts.rows import rows_or_gaps
from garden_tui.host.transcripts.sessions import find_sessions, first_folder, folder_name
from garden_tui.project import Project
from garden_tui.text.wording import count

_FEW = 2
"""So many odd rows mean nothing: a session may be running, or have been killed."""


def notes(project: Project) -> list[str]:
    """One sentence, or none if all is well."""
    places = project.places
    reasons = [_fault(project, session.files[0]) for session in find_sessions(places)]
    for root in {places.root, places.main_checkout}:
        for path in (places.host / "projects" / folder_name(root)).glob("*.jsonl"):
            if os.path.isfile(path) and first_folder(path) is None:
                reasons += filter(None, [_why_no_session(project, path)])
    if not (faults := Counter(filter(None, reasons))):
        return []
    why = ", ".join(f"{number:,} {fault}" for fault, number in faults.most_common())
    share = f"{faults.total():,} of {count(len(reasons), 'session')}"
    return [f"{share} could not be understood, so lessons may be missing: {why}"]


def _fault(project: Project, path: Path) -> str:
    reading = reading_of(project, path)
    if reading.gaps > max(_FEW, reading.rows / 10):
        return "with many damaged or unknown records"
    is_unanswered = all(call.outcome == "refused" and not call.cause for call in reading.calls)
    return "with calls but no results" if len(reading.calls) > _FEW and is_unanswered else ""


def _why_no_session(project: Project, path: Path) -> str:
    """The host also leaves files that hold only a title or a summary."""
    if not os.access(path, os.R_OK):
        return "with no permission to read"
    damaged = sum(row is None for row in rows_or_gaps(path, b""))
    return "in an unknown format" if max(damaged, reading_of(project, path).rows) > _FEW else ""
