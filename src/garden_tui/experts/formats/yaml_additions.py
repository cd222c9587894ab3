"""Adds an entry to a YAML expert, in the shape and indentation of its neighbours."""

import re

from garden_tui.errors import BadText
from garden_tui.experts import sections
from garden_tui.experts.formats import verbatim
from garden_tui.experts.formats.lesson import FALLBACK_TOPIC, Lesson
from garden_tui.experts.formats.yaml_reader import body, group_of, nested_protocols, section_nodes
from garden_tui.text import bullets, outline, yaml
from garden_tui.text.lines import Splice, indent_of, indented, lines_of, splice
from garden_tui.text.outline import Node
from garden_tui.text.wording import slug

WHY_KEYS = ("why", "rationale", "reason")
SOURCE_KEYS = ("evidence", "source")
DATE_KEYS = ("timestamp", "date", "discovered", "added", "updated", "last_updated")
PROSE_KEYS = ("description", "context", "when", "summary", "structure", "purpose")
_FIRST_KEYS = {"known_issues": "issue", "potential_enhancements": "enhancement"}


def add(text: str, section: str, topic: str, lesson: Lesson) -> str:
    lines = lines_of(text)
    root = outline.parse(lines)
    if not root.children and any(line.strip()[:1] not in "#-" for line in lines):
        raise BadText("it holds no `section:` lines to add to")
    named = [n for n in section_nodes(root) if n is root or slug(n.key or "") == slug(section)]
    if not named:
        return splice(text, _new_section(body(root), lines, section, topic, lesson))
    node = named[-1]  # of two equal keys, YAML readers see the last
    if node.is_empty or node.is_empty_value:
        return splice(text, *_fill(node, lines, _first_entry(slug(section, "_"), topic, lesson)))
    if node.children:
        return splice(text, _into_section(node, lines, topic, lesson))
    return splice(text, _into_value(node, lines, lesson))


def with_sections(text: str, new: list[str]) -> str:
    """Whole sections, after the last one."""
    lines = lines_of(text)
    return splice(text, _at_end(body(outline.parse(lines)), lines, verbatim.trimmed(new)))


def _new_section(root: Node, lines: list[str], section: str, topic: str, lesson: Lesson) -> Splice:
    name = slug(section, "_")
    block = [f"{yaml.scalar(name)}:", *indented(_first_entry(name, topic, lesson), _step(root))]
    return _at_end(root, lines, block)


def _at_end(root: Node, lines: list[str], block: list[str]) -> Splice:
    column = root.children[0].column if root.children else 0
    end = len(lines)
    if ends := [n for n, line in enumerate(lines) if line.rstrip() == "..."]:
        end = ends[-1]
    gap = [""] if end and lines[end - 1].strip() else []
    return Splice(end, end, [*gap, *indented(block, column)])


def _fill(node: Node, lines: list[str], entry: list[str]) -> list[Splice]:
    """An empty section. Its `[]` has to go: this is the one case where a line changes."""
    addition = Splice(node.stop, node.stop, indented(entry, node.column + 2))
    if node.is_empty:
        return [addition]
    comment = re.search(r"(?<!\s)\s+#.*", node.value)
    key = lines[node.start][: node.value_column].rstrip() + (comment[0] if comment else "")
    return [Splice(node.start, node.start + 1, [key]), addition]


def _first_entry(section: str, topic: str, lesson: Lesson) -> list[str]:
    """With no neighbours, the template gives the shape."""
    if section == "best_practices":
        practice = _item(_fields(lesson, ["practice"]))
        category = yaml.scalar(topic or FALLBACK_TOPIC.title())
        return [f"- category: {category}", "  practices:", *indented(practice, 4)]
    if section == "patterns":
        return _named(lesson, ["context"], [], 2)
    status = ["status"] if section == "known_issues" else []
    return _item(_fields(lesson, [_FIRST_KEYS.get(section, "note"), *status]))


def _into_section(section: Node, lines: list[str], topic: str, lesson: Lesson) -> Splice:
    found = [(node, group_of(node, lines)) for node in section.children]
    guarded = nested_protocols(section)
    groups = {group[0]: (node, group[1]) for node, group in found if group and node not in guarded}
    if (len(groups) * 2 < len(found) and not topic) or not groups:
        return _after(section.children[-1], lines, _like(section, lesson), section.children)
    if (chosen := lesson.best_topic(groups, topic)) is not None:
        holder = groups[chosen][1]
        if holder.is_block:
            return _into_value(holder, lines, lesson)
        return _after(holder.children[-1], lines, _like(holder, lesson), holder.children)
    model, holder = list(groups.values())[-1]
    group = _new_group(model, holder, topic or FALLBACK_TOPIC, lesson)
    return _after(section.children[-1], lines, group, section.children)


def _new_group(model: Node, holder: Node, topic: str, lesson: Lesson) -> list[str]:
    if holder.is_block:
        return [f"{yaml.scalar(slug(topic, '_'))}: |", *bullets.write(lesson.sentence, column=2)]
    entry = indented(_like(holder, lesson), holder.children[0].column - holder.column)
    if model is holder:
        return [f"{yaml.scalar(slug(topic, '_'))}:", *entry]
    name = next(child.key for child in model.children if child is not holder)
    return _item(
        [f"{name}: {yaml.scalar(topic[:1].upper() + topic[1:])}", f"{holder.key}:", *entry]
    )


def _into_value(node: Node, lines: list[str], lesson: Lesson) -> Splice:
    """A block string takes a bullet, and a list in brackets takes one more item."""
    if spans := node.is_block and bullets.spans(lines, node.start + 1, node.stop):
        column = indent_of(lines[spans[0][0]])
        return Splice(node.stop, node.stop, bullets.write(lesson.sentence, column=column))
    closing = re.fullmatch(r"(?s)(.*?)(,\s*|(?<!\s)\s*)\](\s+#.*|\s*)", lines[node.stop - 1])
    if closing and node.value.startswith("["):
        item, last = yaml.quoted(lesson.sentence), node.stop - 1
        if closing[1].strip():
            return Splice(last, node.stop, [f"{closing[1]}, {item}{closing[2]}]{closing[3]}"])
        comma = "" if lines[last - 1].rstrip().endswith((",", "[")) else ", "
        return Splice(last, last, indented([comma + item], max(indent_of(lines[last - 1]), 2)))
    raise BadText(
        f"`{node.key}` holds one value, not a list; update it, or name another section",
        node.start + 1,
    )


def _after(last: Node, lines: list[str], entry: list[str], siblings: list[Node]) -> Splice:
    is_spaced = len(siblings) > 1 and not lines[last.start - 1].strip()
    gap = [""] if is_spaced else []
    return Splice(last.stop, last.stop, [*gap, *indented(entry, siblings[0].column)])


def _like(holder: Node, lesson: Lesson) -> list[str]:
    """The lesson as one more child of `holder`."""
    siblings = [node for node in holder.children if node.is_item == holder.is_list]
    maps = [node for node in siblings if node.children and not node.is_sentence]
    keys = list(dict.fromkeys(c.key for node in maps[::-1] for c in node.children if c.key))
    if not holder.is_list:
        if not keys:
            return [f"{_name(lesson, siblings)}: {yaml.scalar(lesson.sentence)}"]
        first = next((key for key in PROSE_KEYS if key in keys), "description")
        return _named(lesson, [first, *keys], siblings, maps[0].children[0].column - maps[0].column)
    if len(maps) * 2 <= len(siblings) or not keys or keys[0] in SOURCE_KEYS + DATE_KEYS + WHY_KEYS:
        return [f"- {yaml.scalar(lesson.sentence)}"]
    return _item(_fields(lesson, keys))


def _fields(lesson: Lesson, keys: list[str]) -> list[str]:
    """Under the neighbours' `keys`, of which the first takes the text."""

    def known(choices: tuple[str, ...]) -> str:
        return next((key for key in choices if key in keys), choices[0])

    values = {
        keys[0]: lesson.text,
        known(WHY_KEYS): lesson.why,
        "status": "open" if "status" in keys and keys[0] == "issue" else "",
        known(SOURCE_KEYS): lesson.source,
        "conflicts_with": lesson.conflicts_with,
    }
    fields = [f"{yaml.scalar(key)}: {yaml.scalar(value)}" for key, value in values.items() if value]
    return [*fields, f"{known(DATE_KEYS)}: {lesson.day}"] if lesson.day else fields


def _item(fields: list[str]) -> list[str]:
    return [f"- {fields[0]}", *indented(fields[1:], 2)]


def _named(lesson: Lesson, keys: list[str], siblings: list[Node], step: int) -> list[str]:
    return [f"{_name(lesson, siblings)}:", *indented(_fields(lesson, keys), step or 2)]


def _name(lesson: Lesson, siblings: list[Node]) -> str:
    """A key from the first words, less `safety`, which would make it a protected section."""
    words = [word for word in slug(lesson.text, " ").split() if not sections.is_safety(word)]
    name = "_".join(words[:6])[:60] or "entry"
    while any(sibling.key == name for sibling in siblings):
        name += "_too"
    return yaml.scalar(name)


def _step(root: Node) -> int:
    """How far this file indents."""
    steps = (node.children[0].column - node.column for node in root.children if node.children)
    return next(filter(None, steps), 2)
