"""The settings that decide which instruction files load."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from garden_tui.errors import BadFile
from garden_tui.host import settings, shapes, state
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.store.change import Draft
from garden_tui.text import globs

_KINDS = ("pluginConfigs", "cc-plugin-agents-md@builtin", "options", "instructionFiles")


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
    kinds = shapes.part(values.get(project.places.host / "settings.json"), *_KINDS)
    return InstructionOptions(excludes, kinds == "claude-md-and-agents-md")


def allows_outside(project: Project) -> bool:
    """Whether the user has let this project's files import from anywhere."""
    return state.of_project(project).get("hasClaudeMdExternalIncludesApproved") is True
