"""The host's settings files: which it reads, which it ignores, and the rules they hold."""

import re
import sys
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from garden_tui.errors import BadFile, in_file
from garden_tui.host import settings_schema
from garden_tui.host.shapes import Keys
from garden_tui.places import Places
from garden_tui.store import files
from garden_tui.text import json_edit

_MANAGED_ON = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": "C:/Program Files/ClaudeCode",
}
_TOOL_NAMES = ("Agent", "Task")


@dataclass(frozen=True)
class Settings:
    path: Path
    values: dict[str, Any] = field(default_factory=dict)
    """Empty if the host ignores the file."""
    fault: BadFile | None = None

    @property
    def denied(self) -> set[str]:
        """The names of the agents that it hides, with `*` for all of them."""
        rules = self.values.get("permissions", {}).get("deny", [])
        return {name for rule in rules if (name := denied_name(rule))}


def paths(places: Places) -> list[Path]:
    """The files that the host reads, in rising priority."""
    here = places.cwd / ".claude"
    found = [places.host / "settings.json", here / "settings.json", here / "settings.local.json"]
    managed = managed_folder()
    drop_ins = sorted(managed.glob("managed-settings.d/[!.]*.json"))
    found += [local_path(places), managed / "managed-settings.json", *drop_ins]
    return list(dict.fromkeys(found))


def managed_folder() -> Path:
    """Where an administrator keeps settings and agents for everyone on the machine."""
    return Path(_MANAGED_ON.get(sys.platform, "/etc/claude-code"))


def is_managed(path: Path) -> bool:
    return path.is_relative_to(managed_folder())


def local_path(places: Places) -> Path:
    """The personal file that holds from every folder and worktree of the project."""
    return (places.main_checkout if places.git_dir else places.cwd) / ".claude/settings.local.json"


def read(path: Path) -> Settings:
    try:
        return Settings(path, parse(path, files.read(path)))
    except BadFile as error:
        return Settings(path, fault=error)


def parse(path: Path, text: str | None) -> dict[str, Any]:
    """Raises `BadFile` for whatever makes the host ignore the whole file."""
    if text is None or is_blank(text):
        return {}
    with in_file(path):
        values = json_edit.load(text)
    if not isinstance(values, dict):
        raise BadFile(path, "not a JSON object", 1)
    if is_managed(path):
        return _sound_part(values)
    if misfit := settings_schema.misfit(values):
        raise BadFile(path, str(misfit), line_of(text, misfit.keys))
    return values


def is_blank(text: str | None) -> bool:
    return not (text or "").lstrip("\ufeff").strip()


def denied_name(rule: Any) -> str | None:
    """The agent that a deny rule hides, or `*` if it takes away the whole tool."""
    if not isinstance(rule, str):
        return None
    if call := re.fullmatch(r"(?:Agent|Task)\((.+)\)", rule, re.S):
        return re.sub(r"\\([()\\])", r"\1", call[1])
    takes_all = re.fullmatch(r"[\w*]{1,20}", rule) and fnmatchcase("Agent", rule)
    return "*" if takes_all or rule in _TOOL_NAMES else None


def deny_rule(name: str) -> str:
    escaped = re.sub(r"([()\\])", r"\\\1", name)
    return f"Agent({escaped})"


def _sound_part(values: dict[str, Any]) -> dict[str, Any]:
    """An administrator's file loses only its bad entries."""
    while misfit := settings_schema.SETTINGS.misfit(values):
        holder: Any = values
        for key in misfit.keys[:-1]:
            holder = holder[key]
        del holder[misfit.keys[-1]]
    return values


def line_of(text: str, keys: Keys) -> int:
    offset = 0
    for key in (key for key in keys if isinstance(key, str)):
        offset = max(text.find(f'"{key}"', offset), offset)
    return text.count("\n", 0, offset) + 1
