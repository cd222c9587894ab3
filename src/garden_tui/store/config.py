"""The user's configuration file. A project has none, so a clone can configure nothing."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from garden_tui.errors import BadFile, BadText
from garden_tui.store import files
from garden_tui.text import yaml

FILE_NAME = "config.yaml"
TARGET_KINDS = ("expert", "folder", "rule", "root")


@dataclass(frozen=True)
class AgentOverride:
    """Priority and commands for a plugin's agent, whose file is not ours to edit."""

    priority: int | None = None
    commands: list[str] | None = None


@dataclass(frozen=True)
class Config:
    theme: str = "garden-dark"
    themes: dict[str, dict[str, str | bool]] = field(default_factory=dict)
    keys: dict[str, str] = field(default_factory=dict)
    agents: dict[str, AgentOverride] = field(default_factory=dict)
    budget: int = 600
    """The lines that a YAML expert may have."""
    lesson_target: str = ""
    """Where a lesson that names no target is tried first: one of `TARGET_KINDS`, or a file."""
    model: str = ""
    """Which model joins the reflector. None does unless it is named here or by `--model`."""
    model_url: str = ""
    model_tokens: int = 60_000
    """The most that one request may carry."""
    model_answer_tokens: int = 16_000
    """The most tokens in one answer, the model's thinking included."""
    model_timeout: int = 300


def load(folder: Path) -> Config:
    path = folder / FILE_NAME
    return parse(path, files.read(path) or "")


def parse(path: Path, text: str) -> Config:
    try:
        data = yaml.load(text)
    except BadText as error:
        raise BadFile(path, f"invalid YAML: {error.cause}", error.line) from error
    if data is None:
        return Config()
    import msgspec  # most people have no configuration, and listing agents must be quick

    if isinstance(data, dict):
        data = {key: value for key, value in data.items() if value is not None}
        for key in sorted(data.keys() - Config.__dataclass_fields__.keys()):
            known = ", ".join(Config.__dataclass_fields__)
            raise BadFile(path, f"unknown setting `{key}`; there are: {known}", _line(text, key))
    try:
        config = msgspec.convert(data, Config, strict=False)
    except msgspec.ValidationError as error:
        key = re.search(r"`\$\.(\w+)", str(error))
        advice = "; put it in quotes" if "Expected `str`" in str(error) else ""
        raise BadFile(
            path,
            str(error).replace("$.", "").replace("[...]", "") + advice,
            key and _line(text, key[1]),
        ) from error
    if config.lesson_target not in ("", *TARGET_KINDS) and not _is_target(config.lesson_target):
        kinds = ", ".join(TARGET_KINDS)
        cause = f"`lesson_target` is one of {kinds}, or an instruction file such as AGENTS.md"
        raise BadFile(path, cause, _line(text, "lesson_target"))
    return config


def _is_target(name: str) -> bool:
    """A file that any project can have."""
    shapes = r"(\.claude/)?(CLAUDE|AGENTS)\.md|CLAUDE\.local\.md|(\.claude/)?rules/\w[\w.-]*\.md"
    return bool(re.fullmatch(shapes, name))


def _line(text: str, key: str) -> int | None:
    found = re.search(rf"^\ufeff?{re.escape(key)}\s*:", text, re.M)
    return text.count("\n", 0, found.start()) + 1 if found else None
