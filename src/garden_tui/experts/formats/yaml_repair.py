"""The smallest edits that make a YAML expert valid and whole, with no word lost."""

import re
from collections.abc import Iterator

from garden_tui.errors import BadText
from garden_tui.experts import sections
from garden_tui.experts.formats.yaml_reader import cut_values, merge_conflict
from garden_tui.text import outline, yaml
from garden_tui.text.lines import Splice, indent_of, indented, lines_of, splice
from garden_tui.text.outline import Node

MAX_FAULTS = 300


def repair(text: str) -> str:
    """Raises `BadText`, at the first fault that no edit here mends."""
    if conflict := merge_conflict(text):
        raise conflict
    lines = lines_of(text)
    root = outline.parse(lines)
    cuts = [_quote(node, lines) for node in cut_values(root)]
    mended = splice(text, *cuts, *_second_keys(root, lines))
    for _ in range(MAX_FAULTS):
        if (fault := yaml.fault(mended)) is None:
            return mended
        attempts = (splice(mended, edit) for edit in _edits(lines_of(mended), fault.line - 1))
        better = next((a for a in attempts if _gets_past(a, fault.line)), None)
        if better is None:
            raise fault
        mended = better
    raise BadText(f"more faults than the limit of {MAX_FAULTS}")


def _gets_past(text: str, line: int) -> bool:
    fault = yaml.fault(text)
    return fault is None or fault.line > line


def _edits(lines: list[str], number: int) -> Iterator[Splice]:
    """What might mend a fault on this line, gentlest first. None adds or removes a line."""
    if number >= len(lines):
        return
    line = lines[number]
    if "\t" in (margin := line[: indent_of(line)]):
        for width in (2, 4, 8):
            yield Splice(number, number + 1, [margin.replace("\t", " " * width) + line.lstrip()])
    nodes = list(outline.parse(lines).walk())[1:]
    around = [node for node in nodes if node.start <= number < node.stop][::-1]
    before = [node for node in nodes if node.stop <= number and not node.children][-1:]
    leaves = [n for n in around if n.is_sentence][:1] or around[:1]
    for node in (*leaves, *before):
        if (
            node.value
            and not node.is_block
            and not _swallows_keys(node, lines)
            and _is_faulty(node, lines)
        ):
            yield _quote(node, lines)
    for node in (n for n in around if n.start == number):
        yield from _realignments(node, lines, [n for n in nodes if n.start < number])
    for shift in (-1, -2, 1, 2):
        if indent_of(line) + shift > 0:  # only a line that is off by one becomes a section
            yield _shifted(lines, number, number + 1, shift)
    for node in around:  # as a last resort, a list that is really prose becomes a block of text
        is_nested = node.children and 0 < node.column < node.children[0].column
        if node.key and is_nested and not node.value:
            yield Splice(node.start, node.start + 1, [lines[node.start].rstrip() + " |"])


def _is_faulty(node: Node, lines: list[str]) -> bool:
    own = [" " * node.column + lines[node.start][node.column :], *lines[node.start + 1 : node.stop]]
    return yaml.fault("\n".join(own)) is not None


def _swallows_keys(node: Node, lines: list[str]) -> bool:
    """Keys that are indented too far look like more text, but are better moved."""
    return any(re.match(r"\s*[a-z_]+:(\s|$)", line) for line in lines[node.start + 1 : node.stop])


def _realignments(node: Node, lines: list[str], earlier: list[Node]) -> Iterator[Splice]:
    """Make a stray node the sibling of one before it."""
    block = lines[node.start : node.stop]
    sibling = next((n for n in reversed(earlier) if n.column <= node.column), None)
    if sibling and sibling.is_item and node.key and sibling.column == node.column:
        item = " " * node.column + "- " + block[0].lstrip()
        yield Splice(node.start, node.stop, [item, *indented(block[1:], 2)])
    columns = dict.fromkeys(n.column for n in reversed(earlier) if n.is_item == node.is_item)
    for column in sorted(columns, key=lambda column: abs(column - node.column))[:3]:
        if column or (not node.is_item and node.column == 1):
            yield _shifted(lines, node.start, node.stop, column - node.column)


def _shifted(lines: list[str], start: int, stop: int, by: int) -> Splice:
    moved = [
        " " * max(indent_of(line) + by, 0) + line.lstrip(" \t") if line.strip() else line
        for line in lines[start:stop]
    ]
    return Splice(start, stop, moved)


def _quote(node: Node, lines: list[str]) -> Splice:
    """Put quotes round a value where it stands, choosing those that need fewer escapes."""
    value = "\n".join([node.value, *lines[node.start + 1 : node.stop]]).rstrip()
    if value.count("'") < value.count('"') + value.count("\\"):
        value = "'" + value.replace("'", "''") + "'"
    else:
        value = '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    lead = lines[node.start][: node.value_column]
    return Splice(node.start, node.stop, (lead + value).split("\n"))


def _second_keys(root: Node, lines: list[str]) -> Iterator[Splice]:
    """Readers keep only the last of two equal sections, so the later ones are numbered."""
    seen: list[str] = []
    for node in root.children:
        if node.key and node.key in seen and not node.value and not sections.is_protected(node.key):
            name = f"{node.key}_{seen.count(node.key) + 1}"
            yield Splice(node.start, node.start + 1, [lines[node.start].replace(node.key, name, 1)])
        seen.append(node.key or "")
