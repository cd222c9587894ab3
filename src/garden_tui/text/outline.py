"""The outline of a YAML file, found by indentation so that an invalid file has one too."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from garden_tui.errors import BadText
from garden_tui.text import yaml
from garden_tui.text.lines import indent_of

_DEEPEST = 100  # as deep as valid YAML may go
_QUOTED = r""""(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'"""
_KEY = re.compile(rf"""({_QUOTED}|[^\s"'\[{{#|>](?:(?!\s#).)*?)[ \t]{{0,40}}:(?:[ \t]+|$)""")
_DASH = re.compile(r"-(?:[ \t]+|$)")
_NOTHING = re.compile(r"([&!]\S*+\s*+)*(#.*)?")
_BLOCK = re.compile(r"([&!]\S*\s+)*[|>][-+\d]{0,2}\s*(\s#.*)?")
_WHOLLY_QUOTED = re.compile(rf"({_QUOTED})\s*(\s#[^\n]*)?", re.S)
_OPEN_QUOTE = re.compile(_QUOTED, re.S)
_FIELD_NAME = re.compile(r"[\w./<>@$*-]+")


@dataclass
class Node:
    """A `key:` or a `-`, and all that belongs to it. Lines count from 0, up to `stop`."""

    key: str | None
    column: int
    start: int
    stop: int
    value: str = ""
    """What follows the key or dash on its own line."""
    value_column: int = 0
    children: list["Node"] = field(default_factory=list)

    @property
    def is_item(self) -> bool:
        return self.key is None

    @property
    def is_block(self) -> bool:
        return bool(_BLOCK.fullmatch(self.value))

    @property
    def is_empty(self) -> bool:
        return not self.children and self.stop == self.start + 1 and _is_nothing(self.value)

    @property
    def is_empty_value(self) -> bool:
        return bool(re.fullmatch(r"(\[\s*\]|\{\s*\}|null|~)\s*(\s#.*)?", self.value))

    @property
    def is_list(self) -> bool:
        return bool(self.children) and self.children[0].is_item

    @property
    def is_sentence(self) -> bool:
        """A list item of prose, even if a colon in it makes YAML see a map."""
        if not self.is_item or len(self.children) > 1:
            return False
        if not self.children:
            return True
        only = self.children[0]
        return only.key is not None and not only.children and not _FIELD_NAME.fullmatch(only.key)

    def child(self, *keys: str) -> "Node | None":
        return next((c for key in keys for c in self.children if c.key == key), None)

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


def parse(lines: list[str]) -> Node:
    """The root, whose children are the top-level keys. Callers share it, so leave it unchanged."""
    return _parsed(tuple(lines))


@lru_cache(maxsize=4)  # one edit looks at the same text several times
def _parsed(kept: tuple[str, ...]) -> Node:
    lines = list(kept)
    root = Node("", -1, 0, len(lines))
    stack, number = [root], 0
    while number < len(lines):
        line = lines[number]
        if not _is_comment_or_blank(line) and not re.match(r"(---|\.\.\.)(\s|$)|%", line):
            number = _place(stack, lines, number)
            for node in stack[1:]:
                node.stop = number + 1
        number += 1
    return root


def typed_value(node: Node, lines: list[str]) -> str:
    """A leaf's value as its author meant it: quotes are resolved, and ` #` cuts nothing."""
    rest = lines[node.start + 1 : node.stop]
    if node.is_block:
        margin = min((indent_of(line) for line in rest if line.strip()), default=0)
        return "\n".join(line[margin:] for line in rest)
    parts = [node.value, *(line.strip() for line in rest)]
    if quoted := _WHOLLY_QUOTED.fullmatch("\n ".join(parts).strip()):
        try:
            return str(yaml.load(quoted[1]))
        except BadText:
            pass
    return " ".join(part for part in parts if part)


def _is_nothing(value: str) -> bool:
    return bool(_NOTHING.fullmatch(value))


def _is_comment_or_blank(line: str) -> bool:
    return line.lstrip(" \t")[:1] in ("", "#")


def _place(stack: list[Node], lines: list[str], number: int) -> int:
    """Add the nodes that start on this line to the outline. Returns their last line."""
    line, column = lines[number], indent_of(lines[number])
    node = _node_at(line, column, number)
    if node is None:  # stray text belongs to what came before
        return number
    while stack[-1].column >= column and not _holds_flush_list(stack[-1], node):
        stack.pop()
    while True:
        stack[-1].children.append(node)
        stack.append(node)
        inner = _node_at(line, node.value_column, number) if node.is_item else None
        if len(stack) > _DEEPEST:
            stack.pop()
            return number
        if inner is None:
            return _end_of_value(node, lines)
        node = inner


def _node_at(line: str, column: int, number: int) -> Node | None:
    found = _DASH.match(line, column) or _KEY.match(line, column)
    if found is None:
        return None
    key = found[1].strip("\"'") if found.re is _KEY else None
    return Node(key, column, number, number + 1, line[found.end() :].rstrip(" \t"), found.end())


def _holds_flush_list(parent: Node, node: Node) -> bool:
    """YAML lets list items stand in the same column as their key."""
    if parent.column != node.column or parent.is_item or not node.is_item:
        return False
    return _is_nothing(parent.value) and all(c.column == node.column for c in parent.children[:1])


def _end_of_value(node: Node, lines: list[str]) -> int:
    """The last line of a value that starts beside its key or dash."""
    last = node.start
    if _is_nothing(node.value):
        return last
    keeps_comments = node.is_block or (node.value[0] in "\"'" and not _OPEN_QUOTE.match(node.value))
    for number in range(node.start + 1, len(lines)):
        line = lines[number]
        if not line.strip():
            continue
        if indent_of(line) > node.column:
            last = number if keeps_comments or not _is_comment_or_blank(line) else last
        elif node.is_block or not _is_comment_or_blank(line):
            break
    return last
