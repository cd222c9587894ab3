"""The host's settings files: which it reads, which it ignores, and the rules they hold."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from garden_tui.errors import BadFile, in_file
from garden_tui.places import Places
from garden_tui.store import files
from garden_tui.text import json_edit

MANAGED = Path("/etc/claude-code")
_TOOL_NAMES = ("Agent", "Task")
_MODES = ("default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions")


def _is(kind: type) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, kind)


_FLAGS = "includeCoAuthoredBy alwaysThinkingEnabled enableAllProjectMcpServers disableAllHooks"
_CHECKS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    **dict.fromkeys(("model", "outputStyle", "apiKeyHelper"), ("text", _is(str))),
    **dict.fromkeys(("env", "statusLine", "permissions"), ("an object", _is(dict))),
    **dict.fromkeys(_FLAGS.split(), ("true or false", _is(bool))),
    "cleanupPeriodDays": ("a number above 0", lambda v: type(v) in (int, float) and v > 0),
    "enabledPlugins": (
        "an object of true and false",
        lambda v: isinstance(v, dict) and all(isinstance(x, bool | list) for x in v.values()),
    ),
}
_PERMISSION_CHECKS: dict[str, tuple[str, Callable[[Any], bool]]] = {
    **dict.fromkeys(("allow", "ask", "deny", "additionalDirectories"), ("a list", _is(list))),
    "defaultMode": ("a known mode", lambda value: value in _MODES),
}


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
    return list(dict.fromkeys([*found, local_path(places), MANAGED / "managed-settings.json"]))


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
    for scope, checks in ((values, _CHECKS), (values.get("permissions", {}), _PERMISSION_CHECKS)):
        for key, (expected, passes) in checks.items():
            if key in scope and not passes(scope[key]):
                raise BadFile(path, f"`{key}` must be {expected}", _line_of(text, key))
    hooks = values.get("hooks")
    if isinstance(hooks, dict) and (cause := hooks_fault(hooks, ("PreToolUse",))):
        raise BadFile(path, cause, _line_of(text, "PreToolUse"))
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


def enabled_plugins(all_settings: Iterable[Settings]) -> dict[str, tuple[Any, Path]]:
    """For each plugin id, its value and the file that decides it."""
    return {
        plugin: (value, settings.path)
        for settings in all_settings
        for plugin, value in settings.values.get("enabledPlugins", {}).items()
    }


def hooks_fault(hooks: Any, events: tuple[str, ...]) -> str | None:
    """Hooks that guard tools must be well formed, or the host drops the file that holds them."""
    if not isinstance(hooks, dict):
        return "`hooks` is not a mapping"
    for event in events:
        groups = hooks.get(event) or []
        if not isinstance(groups, list) or not all(map(_is_hook_group, groups)):
            return f"`hooks.{event}` is malformed"
    return None


def _is_hook_group(group: Any) -> bool:
    if not isinstance(group, dict) or not isinstance(group.get("hooks"), list):
        return False
    needs = {"command": "command", "prompt": "prompt", "agent": "prompt", "http": "url"}
    return isinstance(group.get("matcher", ""), str) and all(
        isinstance(hook, dict)
        and isinstance(hook.get(needs.get(str(hook.get("type")), "type")), str)
        for hook in group["hooks"]
    )


def _line_of(text: str, key: str) -> int:
    return text.count("\n", 0, max(text.find(f'"{key}"'), 0)) + 1
