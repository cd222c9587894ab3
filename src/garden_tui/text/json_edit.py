"""Strict JSON, and edits to it that keep key order, indentation and everything unknown."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from garden_tui.errors import BadText
from garden_tui.text.lines import BOM, line_end

_SPACE = re.compile(r"[\s\ufeff]*")
_DECODER = json.JSONDecoder()


def load(text: str) -> Any:
    try:
        return json.loads(text.removeprefix(BOM), parse_constant=_refuse_constant)
    except json.JSONDecodeError as error:
        raise BadText(f"not valid JSON: {error.msg}", error.lineno) from error
    except (RecursionError, ValueError) as error:
        raise BadText("not valid JSON: too deeply nested, or a number too long") from error


def append(text: str, keys: Sequence[str], item: Any) -> str:
    """Add `item` to the list at `keys`, making what is missing on the way."""
    start, missing = _descend(text, keys)
    if missing:
        return _insert(text, start, missing[0], _nest(missing[1:], [item]))
    return _insert(text, start, None, item)


def put(text: str, keys: Sequence[str], value: Any) -> str:
    start, missing = _descend(text, keys)
    if missing:
        return _insert(text, start, missing[0], _nest(missing[1:], value))
    return text[:start] + json.dumps(value) + text[_DECODER.raw_decode(text, start)[1] :]


def drop(text: str, keys: Sequence[str]) -> str:
    """Take the last of `keys` out of its object, and then the objects that this leaves empty."""
    start, missing = _descend(text, keys[:-1])
    members = [] if missing else _members(text, start)[0]
    index = next((i for i, member in enumerate(members) if member.key == keys[-1]), None)
    if index is None:
        return text
    if len(members) == 1 and len(keys) > 1:
        return drop(text, keys[:-1])
    return drop(_delete(text, start, index), keys)  # a key may be written twice


def remove(text: str, keys: Sequence[str], unwanted: Callable[[Any], bool]) -> str:
    """Take items out of the list at `keys`, and then the containers that this leaves empty."""
    start, missing = _descend(text, keys)
    members = [] if missing else _members(text, start)[0]
    index = next((i for i, member in enumerate(members) if unwanted(member.value)), None)
    if index is None:
        return text
    while len(members) == 1 and keys:
        start, _ = _descend(text, keys[:-1])
        members = _members(text, start)[0]
        index = max(i for i, member in enumerate(members) if member.key == keys[-1])
        keys = keys[:-1]
    shorter = _delete(text, start, index)
    return remove(shorter, keys, unwanted) if text[start] == "[" else shorter


@dataclass(frozen=True)
class _Member:
    key: str | None
    value: Any
    start: int
    value_start: int
    end: int


def _refuse_constant(name: str) -> None:
    raise BadText(f"not valid JSON: {name}")


def _skip(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _members(text: str, opening: int) -> tuple[list[_Member], int]:
    """What the object or list at `opening` holds, and where it closes."""
    members, position = [], _skip(text, opening + 1)
    while text[position] not in "]}":
        start, key = position, None
        if text[opening] == "{":
            key, position = _DECODER.raw_decode(text, position)
            position = _skip(text, _skip(text, position) + 1)
        value, end = _DECODER.raw_decode(text, position)
        members.append(_Member(key, value, start, position, end))
        position = _skip(text, end)
        if text[position] == ",":
            position = _skip(text, position + 1)
    return members, position


def _descend(text: str, keys: Sequence[str]) -> tuple[int, Sequence[str]]:
    """The position of the deepest value on the way to `keys`, and the keys not found."""
    position = _skip(text, 0)
    for depth, key in enumerate(keys):
        found = {member.key: member for member in _members(text, position)[0]}.get(key)
        if found is None:
            return position, keys[depth:]
        position = found.value_start
    return position, ()


def _nest(keys: Sequence[str], value: Any) -> Any:
    return {keys[0]: _nest(keys[1:], value)} if keys else value


def _insert(text: str, opening: int, key: str | None, value: Any) -> str:
    members, closing = _members(text, opening)
    step = found[1] if (found := re.search(r"\n([ \t]+)\S", text)) else "  "
    if members:
        gap = text[len(text[: members[-1].start].rstrip()) : members[-1].start]
        start = stop = members[-1].end
        lead, tail = "," + (gap or " "), ""
    else:
        line = text[text.rfind("\n", 0, opening) + 1 : opening]
        tail = line_end(text) + line[: len(line) - len(line.lstrip(" \t"))]
        start, stop, gap, lead = opening + 1, closing, tail + step, tail + step
    fragment = json.dumps(value, ensure_ascii=False, indent=step if "\n" in gap else None)
    fragment = fragment.replace("\n", line_end(text) + gap.rpartition("\n")[2])
    name = "" if key is None else f"{json.dumps(key, ensure_ascii=False)}: "
    return text[:start] + lead + name + fragment + tail + text[stop:]


def _delete(text: str, opening: int, index: int) -> str:
    members, closing = _members(text, opening)
    if len(members) == 1:
        return text[: opening + 1] + text[closing:]
    if index == 0:
        return text[: members[0].start] + text[members[1].start :]
    return text[: members[index - 1].end] + text[members[index].end :]
