"""The settings files and plugins in which servers, hooks and styles are declared."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from garden_tui.errors import BadFile
from garden_tui.findings import Finding
from garden_tui.host import plugins, settings
from garden_tui.host.part import Part, PartKind
from garden_tui.host.plugins import Plugin
from garden_tui.host.settings import Settings
from garden_tui.host.shapes import as_list
from garden_tui.places import Places, Scope
from garden_tui.store import files
from garden_tui.store.change import Draft


@dataclass(frozen=True)
class Sources:
    places: Places
    settings: list[Settings]
    """In rising priority."""
    plugins: list[Plugin]

    @classmethod
    def read(cls, places: Places) -> "Sources":
        found = [settings.read(path) for path in settings.paths(places)]
        return cls(places, found, plugins.find(places, found)[0])

    def after(self, draft: Draft) -> "Sources":
        """As they would be once the draft is applied."""
        drafted = [
            s if s.fault else Settings(s.path, settings.parse(s.path, draft.read(s.path)))
            for s in self.settings
        ]
        return Sources(self.places, drafted, plugins.find(self.places, drafted)[0])

    def deciding(self, key: str) -> tuple[Any, Path | None]:
        """The value that holds for a setting, and its file."""
        found = ((s.values[key], s.path) for s in reversed(self.settings) if key in s.values)
        return next(found, (None, None))

    def listed(self, key: str) -> list[tuple[Any, Path]]:
        """The items of a list that adds up over all files, each with its file."""
        return [(item, s.path) for s in self.settings for item in as_list(s.values.get(key))]

    def scope_of(self, file: Path) -> Scope | Literal["local"]:
        if file == self.places.host / "settings.json" or settings.is_managed(file):
            return "user"
        return "local" if file.name == "settings.local.json" else "project"


def declarations(plugin: Plugin, key: str, usual: str) -> Iterator[tuple[Path, Any]]:
    """The usual file and each that is listed under `key`, with None; or an object in place."""
    if plugin.folder is None:
        return
    seen = set()
    for item in (usual, *plugin.listed(key)):
        if isinstance(item, dict):
            yield plugin.folder / plugins.MANIFEST, item
        elif item.endswith(".json") and (path := inside(plugin.folder, item)) and path not in seen:
            seen.add(path)
            yield path, None


def inside(folder: Path, name: str) -> Path | None:
    path = Path(os.path.normpath(folder / name))
    return path if path.is_relative_to(folder) else None


def brought_by(plugin: Plugin, part: Part) -> Part:
    """A plugin's part loads only if the plugin does."""
    part = replace(part, plugin=plugin.id)
    if plugin.off:
        return replace(never(part, "off", plugin.off), faults=())
    return replace(never(part, "broken", plugin.fault), faults=()) if plugin.fault else part


def never(part: Part, state: Literal["off", "shadowed", "broken"], reason: str) -> Part:
    return replace(part, loads="never", state=state, reason=reason)


def broken(kind: PartKind, name: str, scope: Scope | Literal["local"], error: BadFile) -> Part:
    """The row for a file or an entry that the host drops."""
    message = f"Claude Code drops the {kind} {name}: {error.cause}"
    fault = Finding("warning", "not-loaded", error.path, error.line, message, name)
    row = Part(kind, name, scope, error.path, "never", error.cause, "broken", line=error.line)
    return replace(row, faults=(fault,))


def line_of(path: Path, *keys: str) -> int:
    return settings.line_of(files.read_if_possible(path), keys)
