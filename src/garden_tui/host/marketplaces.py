"""A marketplace: where its catalogue is, and what that says of each plugin."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from garden_tui.host.shapes import as_list, part

_CATALOGUE = ".claude-plugin/marketplace.json"


@dataclass(frozen=True)
class Marketplace:
    catalogue: Any
    folder: Path | None
    """Where its plugins are read in place. None if only their installed copies count."""

    def entry(self, name: str) -> dict[str, Any] | None:
        """With a `source` that is a bare name made into a path under `pluginRoot`."""
        entries = as_list(part(self.catalogue, "plugins"))
        entry = next((entry for entry in entries if part(entry, "name") == name), None)
        source, root = part(entry, "source"), part(self.catalogue, "metadata", "pluginRoot")
        if entry and root and isinstance(source, str) and source != "." and "/" not in source:
            return {**entry, "source": f"./{root}/{source}"}
        return entry

    def current_name(self, name: str) -> str:
        """What a plugin is called now, if `renames` leads to one that is listed."""
        seen, current = set(), name
        while isinstance(current, str) and current not in seen:
            if self.entry(current):
                return current
            seen.add(current)
            current = part(self.catalogue, "renames", current)
        return name

    def reads_in_place(self, entry: dict[str, Any]) -> bool:
        return self.folder is not None and isinstance(entry.get("source"), str)

    def folder_of(self, entry: dict[str, Any]) -> Path | None:
        """The plugin's folder inside the marketplace, if it is there."""
        if not self.folder or not self.reads_in_place(entry):
            return None
        folder = self.folder / entry["source"]
        is_inside = folder.is_relative_to(self.folder) and ".." not in Path(entry["source"]).parts
        return folder if is_inside and os.path.isdir(folder) else None


def locate(known: Any, declared: Any) -> tuple[Path, Path | None] | None:
    """Its catalogue and its folder, from the host's record or else from the user's settings."""
    source = part(known or declared, "source")
    kind, path = part(source, "source"), part(source, "path")
    is_local = kind in ("directory", "file")
    if isinstance(recorded := part(known, "installLocation"), str):
        location = Path(recorded)
    elif is_local and isinstance(path, str):
        location = Path(path).parent.parent if kind == "file" else Path(path)
    else:
        return None
    if os.path.isfile(location):
        return location, location.parent if is_local else None
    return location / _CATALOGUE, location if is_local else None
