"""Lessons from what recurs across sessions, each held to the repository as it is today."""

from collections.abc import Sequence

from garden_tui.host.transcripts.calls import conversations
from garden_tui.learning.candidate import Candidate
from garden_tui.learning.material import Material
from garden_tui.learning.transcripts import corrections, lint, paths, requests, setup
from garden_tui.learning.transcripts.sightings import SessionGround
from garden_tui.progress import Progress, silent
from garden_tui.project import Project
from garden_tui.queue.delta import Delta


def candidates(
    project: Project, material: Material, repairs: Sequence[Delta] = (), progress: Progress = silent
) -> list[Candidate]:
    """Best first, leads among them. What the doctor's `repairs` mend is left to those."""
    ground = SessionGround(project, material, conversations(project, progress))
    found = [
        *paths.lessons(ground, repairs),
        *setup.lessons(ground),
        *requests.lessons(ground),
        *corrections.lessons(ground),
        *lint.lessons(ground),
    ]
    return sorted(found, key=lambda lesson: (-lesson.confidence, lesson.key))
