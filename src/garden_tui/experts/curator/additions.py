"""Adding an entry. A duplicate only adds its evidence, and a contradiction is marked."""

import re
from dataclasses import replace
from typing import NamedTuple

from garden_tui.errors import BadFile, Refusal, in_file
from garden_tui.experts import sections
from garden_tui.experts.curator import revisions
from garden_tui.experts.curator.arrival import arrival
from garden_tui.experts.curator.desk import Desk
from garden_tui.experts.curator.receiver import receiver
from garden_tui.experts.formats import markdown_writer, yaml_additions
from garden_tui.experts.formats.lesson import WHY, Lesson
from garden_tui.experts.model import Entry, Expert, Section
from garden_tui.host.instructions import placement
from garden_tui.queue.delta import Delta
from garden_tui.text import meaning
from garden_tui.text.wording import shorten, slug

_DEFAULT_SECTION = "best_practices"
_NEAR = 0.6
_WHY = re.compile(WHY)
_FIRST_FIELD = re.compile(r":\n  \w+: ")  # of a named entry


class Spot(NamedTuple):
    """Where in an expert a new entry goes."""

    name: str
    topic: str
    section: Section | None
    """None if it has to be made."""


def add(desk: Desk, delta: Delta, line: int | None = None) -> None:
    lesson, expert = desk.lesson(delta), receiver(desk, delta)
    spot = spot_in(desk, expert, delta.section, line)
    if twin := next((entry for entry in expert.entries if says(entry, lesson.text)), None):
        desk.draft.notes.append(f"{expert.domain} already says this, at line {twin.line}")
        revisions.add_evidence(desk, expert, twin, delta.commits)
        return
    written = insert(desk, expert, spot, _compared(desk, expert, lesson))
    seen = arrival(desk.project, desk.draft, expert, expert.document(written.file))
    desk.arrivals[delta.id] = replace(seen, section=written.section)


def spot_in(desk: Desk, expert: Expert, asked: str, line: int | None = None) -> Spot:
    """`line` tells sections of one name apart."""
    asked = re.sub(r"^#+ +", "", asked)
    for inner in (s for s in expert.sections if s.parents):
        if slug(asked) == slug(f"{inner.parents[-1]}/{inner.name}") and line in (None, inner.line):
            asked, line = inner.name, inner.line
            break
    name, topic = _section_and_topic(expert, asked, "/›" if desk.by_hand else "/›.")
    section = _open_section(desk, expert, name, line)
    if expert.kind == "instructions" and not section and not (desk.by_hand and slug(asked)):
        name = markdown_writer.LEARNINGS
        section = next((s for s in expert.sections if s.name == name and not s.protected), None)
    return Spot(name, topic, section)


def insert(desk: Desk, expert: Expert, spot: Spot, lesson: Lesson) -> Entry:
    name, topic, section = spot
    document = expert.document(section.file) if section else expert.documents[0]
    with in_file(document.path):
        if expert.kind == "yaml":
            text = yaml_additions.add(document.text, name, topic, lesson)
        elif section:
            text = markdown_writer.add(document, section, topic, lesson, expert.hides_stamps)
        elif expert.kind == "embedded":
            text = markdown_writer.add_category(document, name, lesson)
        else:
            text = markdown_writer.add_heading(document, name, lesson)
    (written,) = desk.write(expert, document, text, added=1)
    if lesson.text not in written.text:
        raise BadFile(document.path, "left unchanged: the entry would not read back as written")
    if expert.kind == "instructions":
        placement.note_if_unread(desk.project, desk.draft, document.path)
    return written


def says(entry: Entry, text: str) -> bool:
    """Whether the entry's claim, with or without its reason, has the same semantic hash."""
    statement = entry.statement
    claims = [statement, *(statement[: why.start()] for why in _WHY.finditer(statement))]
    same = (c for c in claims if meaning.semantic_hash(c) == meaning.semantic_hash(text))
    if any(meaning.flags(claim) == meaning.flags(text) for claim in same):
        return True
    field = entry.text.startswith(statement) and _FIRST_FIELD.match(entry.text, len(statement))
    if field and entry.text.startswith(f"{text}\n", field.end()):
        return True
    return statement.startswith((f"{text}{WHY}", f"{text}.{WHY}"))


def _section_and_topic(expert: Expert, asked: str, dividers: str) -> tuple[str, str]:
    """`best_practices/security` names a group inside a section."""
    if any(slug(section.name) == slug(asked) for section in expert.sections if asked):
        return asked, ""
    for section in (s for s in expert.sections if asked.startswith(f"{s.name}/")):
        if not sections.is_protected(asked):
            return section.name, asked.removeprefix(f"{section.name}/").strip()
    name, topic = [*map(str.strip, re.split(f"[{dividers}]", asked, maxsplit=1)), ""][:2]
    is_known = any(slug(section.name) == slug(name) for section in expert.sections)
    is_one_heading = expert.kind == "instructions" and not is_known  # such as a new `CI/CD`
    if slug(name) and not (is_one_heading or sections.is_protected(asked)):
        return name, topic if slug(topic) else ""
    return asked if slug(asked) else _DEFAULT_SECTION, ""


def _open_section(desk: Desk, expert: Expert, name: str, line: int | None) -> Section | None:
    named = [section for section in expert.sections if slug(section.name) == slug(name)]
    named.sort(key=lambda section: section.line != line)
    if sections.is_protected(name) or (named and named[0].protected):
        raise Refusal(
            f"{name} is protected: the curator never adds to a workflow or safety protocol"
        )
    labels = dict.fromkeys(map(expert.label, named))
    if desk.by_hand and len(labels) > 1 and named[0].line != line:
        raise Refusal(f"several sections are named {name}; say {' or '.join(labels)}")
    is_closed = slug(name, "_") in sections.STABLE_FIELDS.keys() - sections.OPEN_TO_ADDITIONS
    if expert.kind == "yaml" and is_closed and not desk.by_hand:
        raise Refusal(f"{name} is stable; add to {_DEFAULT_SECTION} or known_issues instead")
    return named[0] if named else None


def _compared(desk: Desk, expert: Expert, lesson: Lesson) -> Lesson:
    for entry in expert.entries:
        if meaning.contradicts(entry.statement, lesson.text):
            desk.draft.notes.append(f"Conflicts with {_quoted(entry)}. Both are kept, and marked")
            return replace(lesson, conflicts_with=entry.id)
    for entry in expert.entries:
        if meaning.similarity(entry.statement.partition(WHY)[0], lesson.text) >= _NEAR:
            desk.draft.notes.append(f"Close to {_quoted(entry)}")
    return lesson


def _quoted(entry: Entry) -> str:
    return f"line {entry.line}: “{shorten(entry.statement, 100)}”"
