"""Faults in instruction files that Claude Code passes over in silence."""

import os
from collections.abc import Iterator

from garden_tui.findings import Finding
from garden_tui.host.instructions import imports
from garden_tui.host.instructions.loading import load_instructions
from garden_tui.project import Project


def misplaced_imports(project: Project) -> Iterator[Finding]:
    """Imports that are written from the project's root, in a file that lies elsewhere."""
    places = project.places
    for file in load_instructions(project, start=places.root, subfolders=[places.cwd]).files:
        for broken in (i for i in file.imports if i.cause == "missing"):
            written = broken.source.written
            meant = places.root / written.replace("\\ ", " ")
            if places.root in file.path.parents and meant.suffix and os.path.isfile(meant):
                message = (
                    f"@{written} imports nothing, since the path starts from this file's folder. "
                    f"Write @{imports.spelling(meant, file.path)}"
                )
                yield Finding(
                    "warning", "dead-link", file.path, broken.source.line, message, written
                )
