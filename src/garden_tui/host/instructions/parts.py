"""Instruction files as parts of the garden."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from garden_tui.host.instructions import faults
from garden_tui.host.instructions.file import Cause
from garden_tui.host.instructions.imports import real
from garden_tui.host.instructions.loading import LOCAL_FILE, load_instructions
from garden_tui.host.part import Part, PartState
from garden_tui.project import Project

_STATES: dict[Cause, PartState] = {
    "excluded": "off",
    "hidden": "shadowed",
    "same-text": "shadowed",
    "same-file": "shadowed",
    "main-checkout": "shadowed",
    "outside": "shadowed",
    "missing": "broken",
    "unreadable": "broken",
}


def find(project: Project) -> Iterator[Part]:
    found = load_instructions(project)
    for file in found.files:
        yield Part(
            "instructions",
            project.places.relative(file.path),
            "local" if file.path.name == LOCAL_FILE else file.scope,
            file.path,
            file.loads,
            file.reason,
            _STATES.get(file.cause, "on"),
            file.text,
            faults=tuple(faults.findings(project, found, file)),
        )


def at_path(project: Project, parts: Sequence[Part], spelling: str) -> list[Part]:
    """From the current folder, the root or its `.claude`, with `~`, or through a link."""
    places, name = project.places, os.path.expanduser(spelling)
    for base in (places.cwd, places.root, places.root / ".claude"):
        path = Path(os.path.normpath(base / name))
        same = [part for part in parts if real(part.path) == real(path)]
        if same:
            return [part for part in same if part.path.name == path.name] or same
    return []
