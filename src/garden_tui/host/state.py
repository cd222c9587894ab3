"""The host's `.claude.json`. Running sessions write it, so it is only ever read."""

import os
from contextlib import suppress
from typing import Any

from garden_tui.errors import BadFile, BadText
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.text import json_edit

_MAX_BYTES = 256 * 1024 * 1024


def read(project: Project) -> Any:
    """Empty if it is missing or broken."""
    places = project.places
    path = (places.host if os.environ.get("CLAUDE_CONFIG_DIR") else places.home) / ".claude.json"

    def load() -> Any:
        with suppress(BadFile, BadText):
            return json_edit.load(files.read(path, _MAX_BYTES) or "{}")
        return {}

    return project.cached(path, load, "state")
