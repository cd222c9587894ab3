"""The settings that decide which instruction files load."""

import os
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any

from garden_tui.errors import BadFile, BadText
from garden_tui.host import settings
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.store.change import Draft
from garden_tui.text import globs, json_edit

_KINDS = ("pluginConfigs", "cc-plugin-agents-md@builtin", "options", "instructionFiles")
_MAX_STATE_BYTES = 256 * 1024 * 1024


@dataclass(frozen=True)
class InstructionOptions:
    excludes: dict[Path, list[str]]
    """By settings file."""
    loads_both: bool
    """`AGENTS.md` loads beside `CLAUDE.md`."""

    def excluder(self, *names: Path) -> Path | None:
        """The settings file that excludes a file with any of these names."""
        for file, patterns in self.excludes.items():
            if any(globs.matches_whole(patterns, name.as_posix()) for name in names):
                return file
        return None


def read(project: Project, draft: Draft) -> InstructionOptions:
    values, drafted = {}, set(draft.written())
    for path in settings.paths(project.places):
        with suppress(BadFile):
            text = draft.read(path) if path in drafted else files.read(path)
            values[path] = settings.parse(path, text)
    excludes = {
        path: [pattern for pattern in patterns if isinstance(pattern, str)]
        for path, keys in values.items()
        if isinstance(patterns := keys.get("claudeMdExcludes"), list)
    }
    kinds = _dig(values.get(project.places.host / "settings.json"), *_KINDS)
    return InstructionOptions(excludes, kinds == "claude-md-and-agents-md")


def allows_outside(project: Project) -> bool:
    """Whether the user has let this project's files import from anywhere."""
    places = project.places
    path = (places.host if os.environ.get("CLAUDE_CONFIG_DIR") else places.home) / ".claude.json"
    keys = ("projects", places.main_checkout.as_posix(), "hasClaudeMdExternalIncludesApproved")

    def approved() -> bool:
        with suppress(BadFile, BadText):
            return _dig(json_edit.load(files.read(path, _MAX_STATE_BYTES) or "{}"), *keys) is True
        return False

    return project.cached(path, approved, keys)


def _dig(value: Any, *keys: str) -> Any:
    return reduce(lambda held, key: held.get(key) if isinstance(held, dict) else None, keys, value)
