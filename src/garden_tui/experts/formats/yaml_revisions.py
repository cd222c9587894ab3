"""Changes or removes entries of a YAML expert, and no line outside them."""

import re
from collections.abc import Callable, Iterable

from garden_tui.errors import BadText
from garden_tui.experts.formats.yaml_additions import DATE_KEYS, PROSE_KEYS, SOURCE_KEYS
from garden_tui.experts.formats.yaml_reader import Slot, group_of, section_nodes, slots
from garden_tui.experts.model import Entry
from garden_tui.text import bullets, outline, yaml
from garden_tui.text.lines import Splice, indent_of, indented, lines_of, splice
from garden_tui.text.outline import Node

_DATA = re.compile(r"[-+]?\d[\d.-]*|true|false")  # numbers, dates and flags are not quoted
_COMMENT = re.compile(r"""("(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|[^"'].*?)(?<!\s)(\s+#\s.*)""", re.S)


def fields(text: str, entry: Entry) -> dict[str, str]:
    """The entry's own keys, with their values if these are text. A sentence has none."""
    lines, slot = locate(text, entry)
    if slot.node is None or slot.node.is_sentence:
        return {}
    keyed = (child for child in slot.node.children if child.key)
    return {str(c.key): "" if c.children else _value(c, lines) for c in keyed}


def prose(text: str, entry: Entry) -> str:
    """What `reword` would pass through its `change`, for an entry that has no fields."""
    lines, slot = locate(text, entry)
    return _value(slot.node, lines) if slot.node else bullets.read(lines[slot.start : slot.stop])


def reword(text: str, entry: Entry, change: Callable[[str], str]) -> str:
    """Pass a sentence, or the field that holds a map's prose, through `change`."""
    lines, slot = locate(text, entry)
    if slot.node is None:
        old = lines[slot.start : slot.stop]
        new = bullets.write(change(bullets.read(old)), column=indent_of(old[0]))
        return splice(text, Splice(slot.start, slot.stop, new))
    node: Node | None = slot.node
    if slot.node.children and not slot.node.is_sentence:
        node = slot.node.children[0] if slot.node.is_item else slot.node.child(*PROSE_KEYS)
    if node is None or (node.children and not node.is_sentence):
        raise BadText(
            "the entry has no prose to replace; name a field, as `key: value`", entry.line
        )
    return splice(text, _with_value(node, lines, change(_value(node, lines))))


def set_field(text: str, entry: Entry, key: str, value: str) -> str:
    """A field that is a list gains an item. A missing one is added, unless it lies deeper."""
    lines, slot = locate(text, entry)
    assert slot.node is not None
    deeper = [node for node in slot.node.walk() if node.key == key and node is not slot.node]
    node = slot.node.child(key) or (deeper[0] if len(deeper) == 1 else None)
    if node is None:
        line = indented([f"{key}: {_written(key, value)}"], slot.node.children[0].column)
        return splice(text, Splice(slot.stop, slot.stop, line))
    if not node.children:
        return splice(text, _with_value(node, lines, value))
    if not node.is_list:
        raise BadText(f"`{key}` holds a map, which one value cannot replace", node.start + 1)
    if value in (_value(item, lines) for item in node.children):
        return text
    item = indented([f"- {yaml.scalar(value)}"], node.children[0].column)
    return splice(text, Splice(node.stop, node.stop, item))


def source_key(own: dict[str, str]) -> str:
    return next((key for key in SOURCE_KEYS if key in own), SOURCE_KEYS[0])


def date_key(own: dict[str, str]) -> str:
    """The field for the date of a revision. `discovered` and `added` keep their first dates."""
    moving = (key for key in DATE_KEYS if key in own and key not in ("discovered", "added"))
    return next(moving, DATE_KEYS[0])


def removal(text: str, entries: Iterable[Entry], with_sections: bool) -> set[int]:
    """The lines of these entries, and of the groups, or also sections, that they leave empty."""
    lines, starts, gone = lines_of(text), {entry.line - 1 for entry in entries}, set[int]()
    for section in section_nodes(outline.parse(lines)):
        inside = list(slots(section, lines))
        gone.update(*(range(slot.start, slot.stop) for slot in inside if slot.start in starts))
        groups = [node for node in section.children if group_of(node, lines)]
        for node in [*groups, section] if with_sections else groups:
            held = {slot.start for slot in inside if node.start <= slot.start < node.stop}
            if held and held <= starts:
                gone.update(range(node.start, node.stop))
    return gone


def locate(text: str, entry: Entry) -> tuple[list[str], Slot]:
    lines = lines_of(text)
    every = (slot for node in section_nodes(outline.parse(lines)) for slot in slots(node, lines))
    return lines, next(slot for slot in every if slot.start == entry.line - 1)


def _comment(node: Node) -> str:
    found = node.stop == node.start + 1 and _COMMENT.fullmatch(node.value)
    return found[2] if found else ""


def _value(node: Node, lines: list[str]) -> str:
    value = outline.typed_value(node, lines)
    return value.removesuffix(_comment(node))


def _with_value(node: Node, lines: list[str], value: str) -> Splice:
    if value == _value(node, lines):
        return Splice(node.start, node.start)
    if node.is_block and node.stop > node.start + 1:
        margin = min(indent_of(line) for line in lines[node.start + 1 : node.stop] if line.strip())
        return Splice(node.start + 1, node.stop, indented(value.split("\n"), margin))
    lead = lines[node.start][: node.value_column]
    stays_data = _DATA.fullmatch(value) and _DATA.fullmatch(node.value.removesuffix(_comment(node)))
    written = value if stays_data else _written(node.key, value)
    line = f"{lead if lead[-1].isspace() else lead + ' '}{written}{_comment(node)}"
    return Splice(node.start, node.stop, [line])


def _written(key: str | None, value: str) -> str:
    is_date = key in DATE_KEYS and re.fullmatch(r"\d{4}-\d\d-\d\d", value)
    return value if is_date else yaml.scalar(value)
