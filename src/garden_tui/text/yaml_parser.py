"""YAML values from a parser's events, within limits."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.cyaml import CParser  # type: ignore[attr-defined]
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from garden_tui.errors import BadText, UnreadableText

_MAX_DEPTH = 100
_MAX_ALIASED_VALUES = 100_000

_CAUSES = {
    "mapping values are not allowed in this context": "unquoted `: ` inside a value",
    "did not find expected key": "text after a closing quote, or a line indented wrongly",
    "did not find expected '-' indicator": "a key among list items, or text after a quote",
    "found character that cannot start any token": "a tab, or a value that starts with @, ` or %",
    "mapping values are not allowed here": "unquoted `: ` inside a value",
    "could not find expected ':'": "a line that is neither a key nor a list item",
}
# The C parser is fast, but follows YAML 1.1: it refuses `[phase:tests]`, for one. After these
# complaints the slow parser, which follows 1.2, decides.
_DOUBTFUL = re.compile(
    r"unexpected ':'|expected ',' or|node content|alphabetic or numeric|Unicode character escape"
    r"|where an indentation space|incompatible YAML|unknown directive"
)
_OLD_LINE_BREAK = re.compile("[\x85\u2028\u2029]")


def parse(text: str, resolve: Callable[[str], Any]) -> Any:
    """`resolve` gives the value of a scalar that has no quotes."""
    try:
        return _build(iter(CParser(text).get_event, None), resolve)
    except BadText as fault:
        if not _DOUBTFUL.search(fault.cause) and not _OLD_LINE_BREAK.search(text):
            raise
        try:
            return _build(YAML(typ="safe", pure=True).parse(text), resolve)
        except (ValueError, OverflowError, AssertionError):  # a bad escape, or a bad version
            raise fault from None


def _build(stream: Iterable[Any], resolve: Callable[[str], Any]) -> Any:
    builder = _Builder(resolve)
    try:
        for event in stream:
            builder.take(event)
    except MarkedYAMLError as error:
        unfinished = "simple key" in (error.context or "") or "end of stream" in error.problem
        mark = error.context_mark if unfinished else error.problem_mark
        raise BadText(_CAUSES.get(error.problem, error.problem), mark.line + 1) from error
    except YAMLError as error:
        raise BadText(str(error)) from error
    return builder.open[0].items[0] if builder.open[0].items else None


@dataclass
class _Collection:
    anchor: str | None = None
    values_before: int = 0
    items: list[Any] = field(default_factory=list)


class _Builder:
    """Builds with a stack of its own, so that deep nesting is refused before it can crash."""

    def __init__(self, resolve: Callable[[str], Any]) -> None:
        self.resolve = resolve
        self.open = [_Collection()]
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.values = self.aliased = 0

    def take(self, event: Any) -> None:
        if isinstance(event, events.ScalarEvent):
            is_text = event.style or (event.tag or "").endswith(":str")
            value = _paired(event.value) if is_text else self.resolve(event.value)
            self._add(value, event.anchor, 1)
        elif isinstance(event, events.CollectionStartEvent):
            if len(self.open) > _MAX_DEPTH:
                raise UnreadableText(
                    f"nested deeper than the limit of {_MAX_DEPTH} levels", _line(event)
                )
            self.open.append(_Collection(event.anchor, self.values))
        elif isinstance(event, events.CollectionEndEvent):
            self._close(isinstance(event, events.MappingEndEvent))
        elif isinstance(event, events.AliasEvent):
            self._repeat(event)
        elif isinstance(event, events.DocumentStartEvent) and self.open[0].items:
            raise BadText("a second document starts here", _line(event))

    def _close(self, is_map: bool) -> None:
        done = self.open.pop()
        value: Any = done.items
        if is_map:
            value = dict(zip(map(str, done.items[::2]), done.items[1::2], strict=True))
        self._add(value, done.anchor, self.values - done.values_before + 1)

    def _repeat(self, event: Any) -> None:
        if event.anchor not in self.anchors:
            raise BadText("a value that starts with `*` is read as an alias", _line(event))
        value, size = self.anchors[event.anchor]
        self.values += size
        self.aliased += size
        if self.aliased > _MAX_ALIASED_VALUES:
            raise UnreadableText(
                f"aliases expand past the limit of {_MAX_ALIASED_VALUES:,} values", _line(event)
            )
        self.open[-1].items.append(value)

    def _add(self, value: Any, anchor: str | None, size: int) -> None:
        self.values += 1
        if anchor:
            self.anchors[anchor] = value, size
        self.open[-1].items.append(value)


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _paired(text: str) -> str:
    """JSON writes an emoji as two escapes, which the parser leaves as two halves."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
