"""The settings that decide which skills are listed, and how much room the listing has."""

import os
import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from garden_tui.host.settings import Settings

OVERRIDES = "skillOverrides"
_SMALL_WINDOW = re.compile(r"claude-(3|(opus|sonnet|haiku)-4(-[0-6]|-\d{8})?\b(?!-\d\b))")
"""The models with a window of 200,000 tokens, unless `[1m]` follows their name."""


@dataclass(frozen=True)
class SkillOptions:
    overrides: dict[str, tuple[str, Path]]
    """For each name, the value that holds and the file that sets it."""
    denied: dict[str, Path]
    """For each name in a deny rule, the file. `*` stands for the whole tool."""
    budget: int
    """The characters that the listing may take."""
    longest: int
    """The characters that one description may take."""


def read(all_settings: list[Settings]) -> SkillOptions:
    merged = {key: value for file in all_settings for key, value in file.values.items()}
    environment: dict[str, Any] = dict(os.environ)
    overrides: dict[str, tuple[str, Path]] = {}
    denied: dict[str, Path] = {}
    for file in all_settings:
        environment |= file.values.get("env", {})
        overrides |= {n: (value, file.path) for n, value in file.values.get(OVERRIDES, {}).items()}
        rules = file.values.get("permissions", {}).get("deny", [])
        denied |= {name: file.path for rule in rules if (name := _denied_name(rule))}
    longest = int(merged.get("skillListingMaxDescChars", 1536))
    return SkillOptions(overrides, denied, _budget(merged, environment), longest)


def _budget(merged: dict[str, Any], environment: dict[str, Any]) -> int:
    fixed = str(environment.get("SLASH_COMMAND_TOOL_CHAR_BUDGET", ""))
    if re.fullmatch(r"[1-9][0-9]{0,15}", fixed):
        return int(fixed)
    model = str(environment.get("ANTHROPIC_MODEL") or merged.get("model", ""))
    is_small = _SMALL_WINDOW.search(model) and "[1m]" not in model
    window = 800_000 if is_small else 3_000_000  # in characters, as the host reckons them
    return int(window * merged.get("skillListingBudgetFraction", 0.01))


def _denied_name(rule: Any) -> str | None:
    if not isinstance(rule, str):
        return None
    if call := re.fullmatch(r"Skill\((.+)\)", rule, re.S):
        return call[1]
    return "*" if re.fullmatch(r"[\w*]{1,20}", rule) and fnmatchcase("Skill", rule) else None
