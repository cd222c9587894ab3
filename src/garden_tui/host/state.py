"""The host's `.claude.json`. Running sessions write it, so it is only ever read."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from garden_tui.errors import BadFile, BadText
from garden_tui.host.shapes import part
from garden_tui.places import Places
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.text import json_edit

_MAX_BYTES = 256 * 1024 * 1024


def path(places: Places) -> Path:
    return (places.host if os.environ.get("CLAUDE_CONFIG_DIR") else places.home) / ".claude.json"


def read(project: Project) -> Any:
    """Empty if it is missing or broken."""
    file = path(project.places)

    def load() -> Any:
        with suppress(BadFile, BadText):
            return json_edit.load(files.read(file, _MAX_BYTES) or "{}")
        return {}

    return project.cached(file, load, "state")


def of_project(project: Project) -> dict[str, Any]:
    """What it keeps for this repository. Its worktrees and subfolders share that."""
    places = project.places
    folder = places.main_checkout if places.git_dir else places.cwd
    found = part(read(project), "projects", folder.as_posix())
    return found if isinstance(found, dict) else {}
