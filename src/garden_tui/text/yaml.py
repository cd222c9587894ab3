"""YAML 1.2 core values from the C parser's events, within limits; and safe scalars to write."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from ruamel.yaml import events
from ruamel.yaml.cyaml import CParser  # type: ignore[attr-defined]
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from garden_tui.errors import BadText
from garden_tui.text.wording import printable

MAX_DEPTH = 100
MAX_ALIASED_VALUES = 100_000

_WORDS = {"": None, "~": None} | {
    spelling: value
    for word, value in {"null": None, "true": True, "false": False}.items()
    for spelling in (word, word.title(), word.upper())
}
_INTEGER = re.compile(r"[-+]?[0-9]{1,100}|0o[0-7]+|0x[0-9a-fA-F]+")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_SPECIAL_FLOAT = re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_CAUSES = {
    "mapping values are not allowed in this context": "unquoted `: ` inside a value",
    "did not find expected key": "text after a closing quote, or a line indented wrongly",
    "did not find expected '-' indicator": "a key among list items, or text after a quote",
    "found character that cannot start any token": "a tab, or a value that starts with @, ` or %",
    "could not find expected ':'": "a line that is neither a key nor a list item",
}


def load(text: str) -> Any:
    """The value of one YAML document. Of two equal keys the last wins. Raises `BadText`."""
    if bad := _FORBIDDEN.search(text):
        cause = "not UTF-8 text" if "\ud800" <= bad[0] <= "\udfff" else "a control character"
        raise BadText(cause, text.count("\n", 0, bad.start()) + 1)
    builder = _Builder()
    try:
        for event in iter(CParser(text).get_event, None):
            builder.take(event)
    except MarkedYAMLError as error:
        unfinished = "simple key" in (error.context or "") or "end of stream" in error.problem
        mark = error.context_mark if unfinished else error.problem_mark
        raise BadText(_CAUSES.get(error.problem, error.problem), mark.line + 1) from error
    except YAMLError as error:
        raise BadText(str(error)) from error
    return builder.open[0].items[0] if builder.open[0].items else None


def fault(text: str) -> BadText | None:
    try:
        load(text)
    except BadText as error:
        return error
    return None


def quoted(text: str) -> str:
    """One line in double quotes, which YAML reads back as `text`."""
    escaped = json.dumps(text, ensure_ascii=False)
    return "".join(c if printable(c) == c else f"\\u{ord(c):04x}" for c in escaped)


def scalar(text: str) -> str:
    """`text` as a value on one line, in quotes only if some YAML reader would misread it."""
    plain = re.fullmatch(r"[^\W_][^\n\t]*(?<![\s:])", text) and printable(text) == text
    older_yaml = re.fullmatch(r"(?i)y|n|yes|no|on|off|[\d_:.+-]+(t.*|\s+\d+:.*)?|0b[01_]+", text)
    if plain and not older_yaml and not re.search(r":\s|\s#", text) and _resolve(text) == text:
        return text
    return quoted(text)


def _resolve(plain: str) -> Any:
    if plain in _WORDS:
        return _WORDS[plain]
    if _INTEGER.fullmatch(plain):
        return int(plain, 0 if plain[:2] in ("0o", "0x") else 10)
    if _SPECIAL_FLOAT.fullmatch(plain):
        return float(plain.replace(".", ""))
    return float(plain) if _FLOAT.fullmatch(plain) else plain


@dataclass
class _Collection:
    anchor: str | None = None
    values_before: int = 0
    items: list[Any] = field(default_factory=list)


class _Builder:
    """Builds with a stack of its own, so that deep nesting is refused before it can crash."""

    def __init__(self) -> None:
        self.open = [_Collection()]
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.values = self.aliased = 0

    def take(self, event: Any) -> None:
        if isinstance(event, events.ScalarEvent):
            is_text = event.style or (event.tag or "").endswith(":str")
            self._add(event.value if is_text else _resolve(event.value), event.anchor, 1)
        elif isinstance(event, events.CollectionStartEvent):
            if len(self.open) > MAX_DEPTH:
                raise _at(event, f"nested deeper than the limit of {MAX_DEPTH} levels")
            self.open.append(_Collection(event.anchor, self.values))
        elif isinstance(event, events.CollectionEndEvent):
            self._close(isinstance(event, events.MappingEndEvent))
        elif isinstance(event, events.AliasEvent):
            self._repeat(event)
        elif isinstance(event, events.DocumentStartEvent) and self.open[0].items:
            raise _at(event, "a second document starts here")

    def _close(self, is_map: bool) -> None:
        done = self.open.pop()
        value: Any = done.items
        if is_map:
            value = dict(zip(map(str, done.items[::2]), done.items[1::2], strict=True))
        self._add(value, done.anchor, self.values - done.values_before + 1)

    def _repeat(self, event: Any) -> None:
        if event.anchor not in self.anchors:
            raise _at(event, "a value that starts with `*` is read as an alias")
        value, size = self.anchors[event.anchor]
        self.values += size
        self.aliased += size
        if self.aliased > MAX_ALIASED_VALUES:
            raise _at(event, f"aliases expand past the limit of {MAX_ALIASED_VALUES:,} values")
        self.open[-1].items.append(value)

    def _add(self, value: Any, anchor: str | None, size: int) -> None:
        self.values += 1
        if anchor:
            self.anchors[anchor] = value, size
        self.open[-1].items.append(value)


def _at(event: Any, cause: str) -> BadText:
    return BadText(cause, event.start_mark.line + 1)
