"""Updating, merging and retiring entries, and settling a conflict between two."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from garden_tui.errors import Refusal, in_file
from garden_tui.experts import sections
from garden_tui.experts.curator.desk import Desk, new_desk
from garden_tui.experts.formats import markdown_writer, yaml_revisions
from garden_tui.experts.formats.lesson import Lesson
from garden_tui.experts.model import Document, Entry, Expert
from garden_tui.project import Project
from garden_tui.queue.delta import Delta
from garden_tui.store.change import Change
from garden_tui.text import bullets
from garden_tui.text.lines import Splice, lines_of, splice
from garden_tui.text.wording import shorten, slug

_USUAL_FIELDS = ("status", "workaround", "resolution", "observed", "observed_usage")
_PROVENANCE = re.compile(r"\b\d{4}-\d\d-\d\d\b|\b(?=[a-f]*\d)[0-9a-f]{7,40}\b|(?<!\w)#\d+")


def update(desk: Desk, delta: Delta) -> None:
    """Text of `key: value` lines sets those fields. Any other text replaces the statement."""
    expert, entry = _target(desk, delta)
    document, own = expert.document(entry.file), fields_of(expert, entry)
    lesson, allowed = desk.lesson(delta), sections.STABLE_FIELDS.get(slug(entry.section, "_"), ())
    if lesson.text == entry.text:
        return
    values = _as_fields(lesson.text, entry, [*own, *_USUAL_FIELDS, *allowed]) if own else {}
    if entry.mutability == "stable" and not (values and values.keys() <= set(allowed)):
        what = f"only `{'`, `'.join(allowed)}` may change" if allowed else "only git can correct it"
        raise Refusal(f"{entry.section} is stable: {what}")
    with in_file(document.path):
        if not document.is_yaml and entry.text.startswith("|"):
            text = markdown_writer.replace_row(document.text, entry, lesson.text)
            desk.write(expert, document, text, [entry])
        elif own:
            text = _with_fields(document.text, entry, own, values, lesson)
            desk.write(expert, document, text, [entry])
        else:
            _reword(desk, expert, entry, lambda old: _restated(old, entry, lesson))


def retire(desk: Desk, delta: Delta) -> None:
    if not delta.evidence:
        raise Refusal("retiring an entry needs evidence: a commit, a path or a note")
    remove(desk, *_target(desk, delta))


def merge(desk: Desk, delta: Delta) -> None:
    """The first entry stays, and takes over every date and source of the others."""
    if len(set(delta.entries)) < 2:
        raise Refusal("a merge names at least two entries")
    expert, kept = _target(desk, delta)
    _ensure_mutable(kept)
    for id in delta.entries[1:]:
        expert, other = desk.entry(delta.domain, id)
        add_evidence(desk, expert, desk.entry(delta.domain, kept.id)[1], provenance(expert, other))
        remove(desk, *desk.entry(delta.domain, id))


def add_evidence(desk: Desk, expert: Expert, entry: Entry, sources: Sequence[str]) -> None:
    new = [source for source in dict.fromkeys(sources) if source not in entry.text]
    document = expert.document(entry.file)
    ends_in_code = entry.text.rstrip().endswith(("```", "~~~", "|"))
    if not new or _is_protected(expert, entry) or ends_in_code:
        return
    if own := fields_of(expert, entry):
        key = yaml_revisions.source_key(own)
        text = yaml_revisions.set_field(document.text, entry, key, _joined(own.get(key, ""), *new))
        desk.write(expert, document, text, [entry])
    elif entry.mutability == "mutable":
        _reword(desk, expert, entry, lambda old: _stamped(old, entry.date or desk.day, new))


def remove(desk: Desk, expert: Expert, entry: Entry) -> None:
    _ensure_mutable(entry)
    document = expert.document(entry.file)
    desk.write(expert, document, without(document, [entry]), [entry])


def without(document: Document, entries: Sequence[Entry], with_sections: bool = False) -> str:
    """The text less these entries. Where two blank lines would meet, one goes too."""
    if document.is_yaml:
        gone = yaml_revisions.removal(document.text, entries, with_sections)
    else:
        gone = {number for entry in entries for number in range(entry.line - 1, entry.end_line)}
    lines, cuts = [*lines_of(document.text), ""], []
    starts, stops = (sorted(n for n in gone if n + step not in gone) for step in (-1, 1))
    for start, last in zip(starts, stops, strict=True):
        is_spaced = start > 0 and not (lines[start - 1] + lines[last + 1]).strip()
        cuts.append(Splice(start - 1 if is_spaced else start, last + 1))
    if not document.is_yaml:
        cuts = [markdown_writer.cut(document.text, cut) for cut in cuts]
    return splice(document.text, *cuts)


def _target(desk: Desk, delta: Delta) -> tuple[Expert, Entry]:
    if not delta.entries:
        raise Refusal(f"to {delta.kind}, name the entry by its id")
    expert, entry = desk.entry(delta.domain, delta.entries[0])
    if _is_protected(expert, entry):
        raise Refusal(f"{entry.section} is protected: the curator never changes a word of it")
    return expert, entry


def fields_of(expert: Expert, entry: Entry) -> dict[str, str]:
    document = expert.document(entry.file)
    return yaml_revisions.fields(document.text, entry) if document.is_yaml else {}


def _is_protected(expert: Expert, entry: Entry) -> bool:
    section = expert.document(entry.file).section_at(entry.line)
    return section is not None and section.protected


def _ensure_mutable(entry: Entry) -> None:
    if entry.mutability != "mutable":
        raise Refusal(f"{entry.section} is {entry.mutability}: its entries are not removed")


def _reword(desk: Desk, expert: Expert, entry: Entry, change: Callable[[str], str]) -> None:
    document = expert.document(entry.file)
    if document.is_yaml:
        text = yaml_revisions.reword(document.text, entry, change)
    else:
        text = markdown_writer.reword(document.text, entry, change, expert.hides_stamps)
    desk.write(expert, document, text, [entry])


def _as_fields(text: str, entry: Entry, known: Iterable[str]) -> dict[str, str]:
    """The fields that `text` sets. Lines that the entry has already are ignored."""
    changed = [line for line in text.split("\n") if line not in entry.text.split("\n")]
    pairs = [line.partition(": ") for line in changed or text.split("\n")]
    values = {key.strip(): value.strip() for key, _, value in pairs}
    if values.keys() <= set(known) and all(values.values()):
        return values
    if len(changed) <= text.count("\n"):
        raise Refusal("only the entry's own fields can be set; give each as `key: value`")
    return {}


def _with_fields(
    text: str, entry: Entry, own: dict[str, str], values: dict[str, str], lesson: Lesson
) -> str:
    if not values:
        text = yaml_revisions.reword(text, entry, lambda old: lesson.text)
    if entry.mutability == "stable":  # it may gain no field, so the value carries the date
        stamp = bullets.stamp(lesson.day, [lesson.source])
        values = {key: value + stamp for key, value in values.items()}
    else:
        source, date = yaml_revisions.source_key(own), yaml_revisions.date_key(own)
        values = {source: _joined(own.get(source, ""), lesson.source), date: lesson.day, **values}
    for key, value in values.items():
        text = yaml_revisions.set_field(text, entry, key, value)
    return text


def _restated(old: str, entry: Entry, lesson: Lesson) -> str:
    """The new words, stamped with the old sources and the new. A one-word value takes no stamp."""
    is_field = entry.file.suffix != ".md" and entry.text != old
    if is_field and (key := re.match(r"[^\n:]+:\s", entry.text)):
        lesson = replace(lesson, text=lesson.text.removeprefix(key[0]).strip() or lesson.text)
        if " " not in old:
            return lesson.text
    sources = dict.fromkeys([*bullets.read_stamp(old)[1:], lesson.source])
    return lesson.with_reason + bullets.stamp(lesson.day, list(sources))


def _stamped(old: str, day: str, sources: Sequence[str]) -> str:
    day, *known = bullets.read_stamp(old) or [day]
    return bullets.without_stamp(old) + bullets.stamp(day, [*known, ", ".join(sources)])


def _joined(old: str, *new: str) -> str:
    return "; ".join(filter(None, [old, ", ".join(part for part in new if part not in old)]))


def provenance(expert: Expert, entry: Entry) -> list[str]:
    """Every date and source that an entry carries."""
    own = fields_of(expert, entry)
    named = [own.get(yaml_revisions.source_key(own), ""), *bullets.read_stamp(entry.text)]
    loose = [mark for mark in _PROVENANCE.findall(entry.text) if mark not in " ".join(named)]
    return [source for source in (*named, *loose) if source]


def plan_pick(project: Project, expert: Expert, kept: Entry) -> Change:
    """Settle a conflict: retire the rivals of this entry, and remove its marks."""
    rivals = expert.rivals.get(kept.id)
    if not rivals:
        raise Refusal("this entry is in no conflict")
    desk = new_desk(project)
    for rival in rivals:
        remove(desk, *desk.entry(expert.domain, rival.id))
        now = desk.current(expert)
        document = now.document(kept.file)
        marker = rf'; conflicts with {rival.id}|(\r\n?|\n)[ \t]*conflicts_with: "?{rival.id}"?'
        desk.write(now, document, re.sub(marker, "", document.text), now.entries)
    claim = shorten(kept.statement, 60)
    return desk.draft.change(f"Pick: {claim}", f"a person chose the opposite advice: {claim}")
