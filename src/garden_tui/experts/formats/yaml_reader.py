"""Reads an `expertise.yaml` of any shape, valid or not, into sections and entries."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from garden_tui.errors import BadText, UnreadableText
from garden_tui.experts import sections
from garden_tui.experts.model import Document, Entry, Section, with_ids
from garden_tui.findings import Finding
from garden_tui.text import bullets, outline, yaml
from garden_tui.text.lines import indented, lines_of
from garden_tui.text.outline import Node

GROUP_NAMES = ("category", "topic", "group", "area")
_CUT = re.compile(r"""[^\s"'\[{|>&*!#](?:(?!\s#).)*\s#[^\s#].*""")


@dataclass(frozen=True)
class Slot:
    """Where an entry stands in the outline."""

    holder: Node
    """The list, map or block string that holds it."""
    node: Node | None
    """None for a bullet in a block string."""
    topic: str
    start: int
    stop: int


def read(path: Path, text: str) -> Document:
    lines = lines_of(text)
    root = outline.parse(lines)
    found = [s for node in section_nodes(root) for s in _with_nested(path, node, lines)]
    return Document(path, text, with_ids(found), tuple(_problems(path, text, root)))


def body(root: Node) -> Node:
    """What holds the sections. Some files wrap them all in one key, such as `expertise:`."""
    only = root.children[0] if len(root.children) == 1 else root
    is_wrapper = (
        only.key in ("expertise", "expert")
        or sum(c.key in sections.USUAL for c in only.children) > 1
    )
    return only if is_wrapper and only.children and not only.is_list else root


def section_nodes(root: Node) -> list[Node]:
    """A file that is one long list is a single section without a name."""
    return [root] if root.is_list else [node for node in body(root).children if not node.is_item]


def nested_protocols(section: Node) -> list[Node]:
    """Safety protocols are sections wherever they stand. A practice about safety is not one."""
    if sections.is_protected(section.key or ""):
        return []
    is_advice = section.key in ("best_practices", "known_issues")
    return [
        node
        for child in section.children
        for node in child.walk()
        if node.key and " " not in node.key and sections.is_safety(node.key)
        if (node.children or node.is_block) and ("protocol" in node.key or not is_advice)
    ]


def slots(section: Node, lines: list[str]) -> Iterator[Slot]:
    if not section.children:
        empty = section.is_empty or section.is_empty_value
        inside = _bullet_slots(section, "", lines)
        yield from inside or ([] if empty else [_slot(section, section, "")])
    for node in section.children:
        group = group_of(node, lines)
        if node.is_empty:
            continue
        if group is None:
            yield _slot(section, node, "")
        else:
            topic, holder = group
            yield from (_slot(holder, item, topic) for item in holder.children)
            yield from _bullet_slots(holder, topic, lines)


def group_of(node: Node, lines: list[str]) -> tuple[str, Node] | None:
    """The topic and the holder of its entries, if `node` is a group and not itself an entry."""
    if node.key is not None:
        return (node.key, node) if node.is_list or _bullet_slots(node, "", lines) else None
    name, lists = node.child(*GROUP_NAMES), [c for c in node.children if c.is_list]
    if name and len(lists) == 1 and len(node.children) == 2:
        return outline.typed_value(name, lines), lists[0]
    return None


def merge_conflict(text: str) -> BadText | None:
    marked = (n for n, line in enumerate(lines_of(text), 1) if re.match(r"(<{7}|>{7})( |$)", line))
    return next((BadText("an unresolved merge conflict", line) for line in marked), None)


def cut_values(root: Node) -> Iterator[Node]:
    """Unquoted values that YAML ends early, as it does `Fixed in #163`. `# text` is a comment."""
    cut = (node for node in root.walk() if not node.children and _CUT.fullmatch(node.value))
    return (node for node in cut if yaml.is_text(node.value.partition("#")[0].strip()))


def _slot(holder: Node, node: Node, topic: str) -> Slot:
    return Slot(holder, node, topic, node.start, node.stop)


def _bullet_slots(node: Node, topic: str, lines: list[str]) -> list[Slot]:
    spans = bullets.spans(lines, node.start + 1, node.stop) if node.is_block else []
    return [Slot(node, None, topic, start, stop) for start, stop in spans]


def _bracketed(section: Node, lines: list[str]) -> list[str]:
    """The items of a section such as `[a, b]`. They share their lines, so none can be revised."""
    source = "\n".join(lines[section.start : section.stop])
    if not section.value.startswith("[") or yaml.fault(source):
        return []
    (items,) = yaml.load(source).values()
    return items if all(isinstance(item, str) for item in items) else []


def _with_nested(path: Path, node: Node, lines: list[str]) -> list[Section]:
    outer = _section(path, node, lines)
    inner = [_section(path, protocols, lines) for protocols in nested_protocols(node)]
    taken = {number for section in inner for number in range(section.line, section.end_line + 1)}
    return [replace(outer, entries=tuple(e for e in outer.entries if e.line not in taken)), *inner]


def _section(path: Path, node: Node, lines: list[str]) -> Section:
    name = node.key or "entries"
    mutability = sections.mutability(name, is_yaml=True)
    start, stop = node.start, node.stop
    found = [("", bullets.without_stamp(i), i, start, stop) for i in _bracketed(node, lines)]
    found = found or [(s.topic, *_words(s, lines), s.start, s.stop) for s in slots(node, lines)]
    entries = tuple(
        Entry(path, name, topic, statement, text, first + 1, last, mutability)
        for topic, statement, text, first, last in found
    )
    protected = sections.is_protected(name)
    return Section(path, name, start + 1, stop, mutability, protected, entries)


def _words(slot: Slot, lines: list[str]) -> tuple[str, str]:
    """An entry's statement and its whole text."""
    node = slot.node
    if node is None:
        text = bullets.read(lines[slot.start : slot.stop])
    elif node.is_sentence:
        text = outline.typed_value(node, lines)
    elif node.is_item:
        text = "\n".join(line for child in node.children for line in _typed(child, lines))
        first = node.children[0]
        statement = first.key if first.children else outline.typed_value(first, lines)
        return statement or text, text
    else:
        text = "\n".join(_typed(node, lines))
        if node.children:
            return node.key or "", text
    return bullets.without_stamp(text), text


def _typed(node: Node, lines: list[str]) -> list[str]:
    label = "-" if node.is_item else f"{node.key}:"
    if node.is_block:
        return [label, *indented(outline.typed_value(node, lines).split("\n"), 2)]
    if not node.children or node.is_sentence:
        return [f"{label} {outline.typed_value(node, lines)}".rstrip()]
    first, *rest = [line for child in node.children for line in _typed(child, lines)]
    if node.is_item:
        return [f"- {first}", *indented(rest, 2)]
    return [label, *indented([first, *rest], 2)]


def _problems(path: Path, text: str, root: Node) -> Iterator[Finding]:
    if fault := yaml.fault(text):
        fault = merge_conflict(text) or fault
        message, blocks = f"invalid YAML: {fault.cause}", isinstance(fault, UnreadableText)
        yield Finding("error", "invalid-yaml", path, fault.line, message, blocks_writing=blocks)
    for node in cut_values(root):
        lost = node.value[node.value.replace("\t", " ").index(" #") + 1 :]
        message = f"YAML reads this value only as far as ` #`, and loses “{lost}”"
        yield Finding("warning", "cut-value", path, node.start + 1, message, lost)
    seen = set()
    for node in section_nodes(root):
        if node.key in seen:
            message = f"a second `{node.key}` hides the first from YAML readers"
            yield Finding("warning", "duplicate-key", path, node.start + 1, message, node.key or "")
        seen.add(node.key)
