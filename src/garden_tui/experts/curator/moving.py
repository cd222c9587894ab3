"""Moving an entry: line for line where the new place has its shape, and otherwise as a lesson."""

import os
from collections.abc import Iterator
from contextlib import suppress

from garden_tui.errors import BadFile, Refusal
from garden_tui.experts.curator import additions, by_hand, revisions
from garden_tui.experts.curator.additions import Spot
from garden_tui.experts.curator.desk import Desk
from garden_tui.experts.formats import yaml_revisions
from garden_tui.experts.formats.lesson import WHY, Lesson
from garden_tui.experts.formats.markdown_reader import DATED
from garden_tui.experts.formats.yaml_additions import DATE_KEYS, SOURCE_KEYS, WHY_KEYS
from garden_tui.experts.model import Document, Entry, Expert
from garden_tui.host.instructions import content, imports
from garden_tui.text import bullets, comments, markdown
from garden_tui.text.lines import Splice, indent_of, indented, lines_of, splice
from garden_tui.text.wording import slug


def move(desk: Desk, source: Expert, entry: Entry, target: Expert, spot: Spot) -> Entry:
    """Returns the entry in its new place."""
    neighbours = spot.section.entries if spot.section else ()
    if entry in neighbours and slug(spot.topic) in ("", slug(entry.topic)):
        raise Refusal(f"the entry is in {entry.section} already")
    if entry.text.startswith("|"):
        raise Refusal("a table's row means little without its table; add an entry, and retire it")
    for twin in (e for e in target.entries if e != entry and e.statement == entry.statement):
        raise Refusal(f"{target.domain} says this already, at line {twin.line}; retire one of them")
    for written in _imports_lost(desk, source, entry, target, spot):
        raise Refusal(f"@{written} would not be imported from there; move it in your editor")
    if not spot.topic and all(neighbour.topic for neighbour in neighbours):
        spot = spot._replace(topic=entry.topic)
    moved = None
    if source.kind == target.kind:
        with suppress(Refusal), desk.draft.attempt():
            moved = _line_for_line(desk, source.document(entry.file), entry, target, spot)
    moved = moved or additions.insert(desk, target, spot, _as_lesson(source, entry))
    source, entry = by_hand.again(desk, source, entry)
    by_hand.remove(desk, source, [entry])
    return by_hand.again(desk, target, moved)[1]


def _imports_lost(
    desk: Desk, source: Expert, entry: Entry, target: Expert, spot: Spot
) -> Iterator[str]:
    """Only instructions import, and each from its own folder."""
    there, home = spot.section.file if spot.section else target.path, desk.project.places.home
    text = source.document(entry.file).text if source.kind == "instructions" else ""
    for found in (i for i in content.parse(text).imports if entry.line <= i.line <= entry.end_line):
        old, new = (imports.target(found.written, file, home) for file in (entry.file, there))
        if os.path.isfile(old) and (old != new or target.kind != "instructions"):
            yield found.written


def _line_for_line(desk: Desk, home: Document, entry: Entry, target: Expert, spot: Spot) -> Entry:
    """A stand-in finds the place, and makes the section or group. The entry's lines replace it."""
    words = " ".join(slug(entry.statement, " ").split()[:12]) or "entry"
    stand_in = additions.insert(desk, target, spot, Lesson(words, "", ""))
    target = desk.current(target)
    document = target.document(stand_in.file)
    new = (_yaml_lines if home.is_yaml else _markdown_lines)(home, entry, document, stand_in)
    text = splice(document.text, Splice(stand_in.line - 1, stand_in.end_line, new))
    moved = by_hand.rewrite(desk, target, stand_in, text)
    if not all(word in moved.text for word in entry.text.split()):
        raise BadFile(document.path, "the entry would not read back as written")
    return moved


def _yaml_lines(home: Document, entry: Entry, document: Document, stand_in: Entry) -> list[str]:
    lines, old = yaml_revisions.locate(home.text, entry)
    there, new = yaml_revisions.locate(document.text, stand_in)
    if old.node is None or new.node is None or old.node is old.holder:
        raise Refusal("a block of text and a list quote differently")
    own = _flush(lines[old.start : old.stop])
    if new.node.is_item and not old.node.is_item:
        own = [f"- {own[0]}", *indented(own[1:], 2)]
    elif old.node.is_item and not new.node.is_item:
        if old.node.is_sentence:
            raise Refusal("a sentence has no fields to put under a name")
        own = [f"{new.node.key}:", f" {own[0][1:]}".rstrip(), *own[1:]]
    elif not new.node.is_item and new.holder.child(str(old.node.key)) not in (None, new.node):
        raise Refusal("its name is taken")
    return indented(own, indent_of(there[new.start]))


def _markdown_lines(home: Document, entry: Entry, document: Document, stand_in: Entry) -> list[str]:
    page, there = markdown.parse(home.text), lines_of(document.text)
    own = _flush(page.uncommented(entry.line - 1, entry.end_line))
    old, new = bullets.MARKER.match(own[0]), bullets.MARKER.match(there[stand_in.line - 1])
    if old and new and (old[2], "") != (new[2], new[1]):
        own = bullets.write(bullets.read(own), new[2], len(new[1]))
    if stamp := page.stamp_in(entry.line - 1, entry.end_line):
        own.append(comments.hidden(stamp))
    before, after = (
        [""] * (not old and bool("".join(there[n : n + 1]).strip()))
        for n in (stand_in.line - 2, stand_in.end_line)
    )
    return [*before, *own, *after]


def _flush(lines: list[str]) -> list[str]:
    margin = indent_of(lines[0])
    return [line[min(margin, indent_of(line)) :] for line in lines]


def _as_lesson(expert: Expert, entry: Entry) -> Lesson:
    """All of its words, with its reason, date and source where the new format keeps those."""
    day, own = entry.date or "", revisions.fields_of(expert, entry)
    if not own:
        text, _, why = entry.statement.partition(WHY)
        sources = bullets.read_stamp(entry.text)[1:]
        if DATED.match(entry.text):
            sources += [entry.text.partition("\n")[0].partition("** (")[2].removesuffix(")")]
        return Lesson(text, day, "; ".join(filter(None, sources)), why)
    lines, taken = entry.text.split("\n"), {}
    for keys in (DATE_KEYS, SOURCE_KEYS, WHY_KEYS) if day else (WHY_KEYS,):
        for line in lines[1:]:
            key, _, value = line.strip().partition(": ")
            if key in keys and own.get(key) == value and (keys != DATE_KEYS or value == day):
                taken[keys] = value
                lines.remove(line)
                break
    if lines[0].partition(": ")[2] == entry.statement:
        lines[0] = entry.statement
    return Lesson("\n".join(lines), day, taken.get(SOURCE_KEYS, ""), taken.get(WHY_KEYS, ""))
