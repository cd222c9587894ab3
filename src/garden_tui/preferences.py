"""Changes one setting in the user's configuration file, and keeps the rest as typed."""

import json
from collections.abc import Sequence
from typing import Any

from garden_tui.errors import BadFile
from garden_tui.project import Project
from garden_tui.store import config
from garden_tui.store.change import Change, Draft
from garden_tui.text import outline, yaml
from garden_tui.text.lines import Splice, indented, lines_of, splice


def plan_theme(project: Project, name: str) -> Change:
    draft = Draft()
    put(project, draft, ("theme",), name)
    return draft.change(f"Use the theme {name}")


def put(project: Project, draft: Draft, keys: Sequence[str], value: object) -> None:
    path = project.places.config / config.FILE_NAME
    text = draft.read(path) or ""
    config.parse(path, text)
    changed = splice(text, _splice(lines_of(text), keys, value))
    if yaml.fault(changed) or yaml.load(changed) != _with(yaml.load(text), keys, value):
        raise BadFile(path, f"cannot set `{keys[0]}` without disturbing the rest; set it by hand")
    draft.write(path, changed)


def _splice(lines: list[str], keys: Sequence[str], value: object) -> Splice:
    node = outline.parse(lines)
    for depth, key in enumerate(keys):
        child = node.child(key)
        if child is None:
            column = node.children[0].column if node.children else node.column + 2 if depth else 0
            return Splice(node.stop, node.stop, indented(_block(keys[depth:], value), column))
        if depth == len(keys) - 1 or child.is_empty_value:
            return Splice(
                child.start, child.stop, indented(_block(keys[depth:], value), child.column)
            )
        node = child
    raise ValueError("no keys")


def _block(keys: Sequence[str], value: object) -> list[str]:
    if len(keys) > 1:
        return [f"{yaml.scalar(keys[0])}:", *indented(_block(keys[1:], value), 2)]
    return [f"{keys[0]}: {yaml.scalar(value) if isinstance(value, str) else json.dumps(value)}"]


def _with(data: Any, keys: Sequence[str], value: object) -> Any:
    data = data or {}
    return {**data, keys[0]: _with(data.get(keys[0]), keys[1:], value) if keys[1:] else value}
