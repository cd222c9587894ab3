"""The shape that a JSON value must have, and the first place where a value departs from it.

Schema libraries take too long to import for `agents list`, which checks every settings file.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Keys = tuple[str | int, ...]


class Misfit(NamedTuple):
    keys: Keys
    complaint: str

    def __str__(self) -> str:
        name = "".join(f"[{k}]" if isinstance(k, int) else f".{k}" for k in self.keys)
        return f"`{name.removeprefix('.')}` {self.complaint}" if name else f"it {self.complaint}"


@dataclass(frozen=True)
class Shape:
    expected: str
    accepts: Callable[[Any], object]
    keys: Mapping[str, "Shape"] = field(default_factory=dict)
    required: tuple[str, ...] = ()
    others: "Shape | None" = None
    """The shape of a list's items, or of an object's values that are not under `keys`."""
    choices: tuple["Shape", ...] = ()
    """The first of these that accepts the value checks its parts."""

    def misfit(self, value: Any, at: Keys = ()) -> Misfit | None:
        if not self.accepts(value):
            return Misfit(at, f"must be {self.expected}")
        if self.choices:
            return next(c for c in self.choices if c.accepts(value)).misfit(value, at)
        if missing := [key for key in self.required if key not in value]:
            return Misfit(at, f"has no `{missing[0]}`")
        if self.keys or self.others:
            for key, part in value.items() if isinstance(value, dict) else enumerate(value):
                shape = self.keys.get(str(key), self.others)
                if shape and (found := shape.misfit(part, (*at, key))):
                    return found
        return None


def record(required: str = "", others: Shape | None = None, /, **keys: Shape) -> Shape:
    """An object. `required` names the keys that it must have, with spaces between them."""
    return Shape("an object", _is(dict), keys, tuple(required.split()), others)


def map_of(values: Shape) -> Shape:
    return record("", values)


def list_of(items: Shape) -> Shape:
    return Shape("a list", _is(list), others=items)


def either(*choices: Shape) -> Shape:
    expected = ", or ".join(choice.expected for choice in choices)
    return Shape(expected, lambda v: any(c.accepts(v) for c in choices), choices=choices)


def tagged(key: str, default: str | None = None, /, **kinds: Shape) -> Shape:
    """An object whose `key` says which of several shapes it has."""

    def choice(kind: str) -> Shape:
        return Shape(
            kind,
            lambda v: isinstance(v, dict) and v.get(key, default) == kind,
            choices=(kinds[kind],),
        )

    return either(*map(choice, kinds), record(key, **{key: one_of(*kinds)}))


def one_of(*words: str) -> Shape:
    return Shape(" or ".join(f'"{word}"' for word in words), lambda value: value in words)


def matching(expected: str, pattern: str) -> Shape:
    return Shape(expected, lambda v: isinstance(v, str) and re.fullmatch(pattern, v, re.S))


def number(expected: str, holds: Callable[[float], bool]) -> Shape:
    return Shape(expected, lambda value: type(value) in (int, float) and holds(value))


def each(names: str, shape: Shape) -> dict[str, Shape]:
    return dict.fromkeys(names.split(), shape)


def part(value: Any, *keys: str) -> Any:
    """`value[key][key]…`, or None where the JSON has another shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _is(kind: type) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, kind)


TEXT = Shape("text", _is(str))
FILLED = matching("text that is not empty", ".+")
URL = matching("a URL", r"\s*[A-Za-z][A-Za-z0-9+.-]*:.+")
FLAG = Shape("true or false", _is(bool))
NUMBER = number("a number", lambda _: True)
POSITIVE = number("a number above 0", lambda n: n > 0)
COUNT = number("a whole number above 0", lambda n: n > 0 and n % 1 == 0)
OBJECT = record()
LIST = Shape("a list", _is(list))
TEXTS = list_of(TEXT)
ABSENT = Shape("left out", lambda _: False)
