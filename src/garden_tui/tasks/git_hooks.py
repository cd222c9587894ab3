"""The commands that git runs before a commit or a push, through the usual hook managers."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from garden_tui.errors import BadText
from garden_tui.text import yaml
from garden_tui.text.shell import SimpleCommand, simple_commands

Read = Callable[[str], str]
"""A file's text by its path from the project's root. Empty if there is none."""

_SCRIPTS = (".husky/{}", ".githooks/{}", ".hooks/{}")
_LEFTHOOK = ("lefthook.yml", ".lefthook.yml", "lefthook.yaml", ".lefthook.yaml")
_LINT_STAGED = (".lintstagedrc", ".lintstagedrc.json", ".lintstagedrc.yaml", ".lintstagedrc.yml")
_FRAMEWORK_IDS = {"ruff": "ruff check", "ruff-check": "ruff check", "ruff-format": "ruff format"}


def installed(hook: str, script: str, read: Read) -> list[SimpleCommand]:
    """What the hook of this name runs, given the script that git will start."""
    scripts = [script]
    if '"$0")/h"' in script or "${0%/*}/h" in script:  # husky's stub
        scripts.append(read(f".husky/{hook}"))
    if "lefthook" in script:
        scripts += _lefthook(hook, read)
    if "hook-impl" in script:
        scripts += _framework(hook, read)
    return _commands(scripts, read)


def declared(hook: str, read: Read) -> list[SimpleCommand]:
    """What it runs for someone who has installed all the hooks that the project offers."""
    package = _loaded(read("package.json"))
    scripts = [read(path.format(hook)) for path in _SCRIPTS]
    scripts += _texts(_part(package, "simple-git-hooks", hook))
    return _commands([*scripts, *_lefthook(hook, read), *_framework(hook, read)], read)


def _commands(scripts: list[str], read: Read) -> list[SimpleCommand]:
    if any("lint-staged" in script for script in scripts):
        scripts += _texts(_part(_loaded(read("package.json")), "lint-staged"))
        scripts += [text for name in _LINT_STAGED for text in _texts(_loaded(read(name)))]
    return [command for script in scripts for command in simple_commands(script)]


def _lefthook(hook: str, read: Read) -> Iterator[str]:
    for name in _LEFTHOOK:
        jobs = _mappings(_part(_loaded(read(name)), hook))
        yield from (job["run"] for job in jobs if isinstance(job.get("run"), str))


def _framework(hook: str, read: Read) -> Iterator[str]:
    config = _loaded(read(".pre-commit-config.yaml"))
    for entry in _mappings(_part(config, "repos")):
        stages = list(_texts(entry.get("stages") or _part(config, "default_stages")))
        if "id" in entry and {hook, hook.removeprefix("pre-")} & set(stages or ["commit"]):
            id = str(entry["id"])
            program = entry.get("entry") or _FRAMEWORK_IDS.get(id, id)
            yield " ".join([str(program), *_texts(entry.get("args"))])
            yield "pre-commit run --all-files"


def _loaded(text: str) -> Any:
    """JSON is YAML too."""
    with suppress(BadText):
        return yaml.load(text)
    return None


def _part(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _nested(value: Any, depth: int = 8) -> Iterator[Any]:
    yield value
    if depth and isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _nested(item, depth - 1)


def _mappings(value: Any) -> Iterator[dict[str, Any]]:
    return (item for item in _nested(value) if isinstance(item, dict))


def _texts(value: Any) -> Iterator[str]:
    return (item for item in _nested(value) if isinstance(item, str))
