"""The curator's rules, held against two versions of the expertise."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from garden_tui.experts.discovery import READERS, assemble
from garden_tui.experts.formats.verification import broken_sections
from garden_tui.experts.model import Document, Entry, ExpertKind, Section
from garden_tui.findings import Finding
from garden_tui.text import bullets, meaning, reversal
from garden_tui.text.lines import lines_of
from garden_tui.text.wording import count, shorten
from garden_tui.text.words import keywords

Read = Callable[[Path], str | None]

EDITED = 0.5  # an entry this similar, in the same section, is the old one edited
_MOVED = 0.8  # an entry with this share of the old one's keywords has taken it in
_LONG = 50  # an entry of this many words may not lose most of them
_SUBSTANTIAL, _FEW = 6, 2  # an entry with so many keywords may not be left with so few of them
_FIELD = re.compile(r"^[ -]*\w+:(?= |$)", re.M)
_PROVENANCE = re.compile(r"^ *(?:evidence|source|status|timestamp|date|discovered|added): .*", re.M)

_Versions = tuple[Document, Document]
"""A file before and after. A missing file is an empty document."""


def guarded(paths: Iterable[Path], root: Path, read: Read) -> dict[Path, ExpertKind]:
    """How to read each guarded file. An expert's agents and commands hold its workflows."""
    kinds: dict[Path, ExpertKind] = {}
    for expert in assemble(paths, root, lambda path: read(path) or ""):
        kinds |= dict.fromkeys(expert.team, "embedded")
        kinds |= {document.path: expert.kind for document in expert.documents}
    return kinds


def compare(kinds: Mapping[Path, ExpertKind], before: Read, after: Read) -> list[Finding]:
    """People rewrite their instructions freely, so there the rules only warn."""
    texts = ((path, before(path) or "", after(path) or "") for path in sorted(kinds))
    changed = [
        (READERS[kinds[path]](path, old), READERS[kinds[path]](path, new))
        for path, old, new in texts
        if old != new
    ]
    return [
        replace(f, severity="warning") if kinds[f.file] == "instructions" else f
        for f in _compare(changed)
        if kinds[f.file] != "instructions" or f.code != "undated-entry"
    ]


def _compare(changed: Sequence[_Versions]) -> list[Finding]:
    """Entries may move between these files."""
    fresh = [entry for old, new in changed for entry in _missing_from(old, new)]
    gone = [entry for old, new in changed for entry in _missing_from(new, old)]
    findings = []
    for old, new in changed:
        findings += [*_invalid(old, new), *_protected(old, new, changed)]
        for entry in (e for e in _missing_from(new, old) if not _is_protected(old, e)):
            if turned := next(_reversals(entry, fresh), None):
                findings.append(turned)
            elif not _is_kept(entry, new, fresh):
                findings.append(_removed(entry, new))
            elif (left := _words_left(entry, fresh)) is not None:
                findings.append(_gutted(entry, left))
            elif _is_hollow(entry, fresh):
                findings.append(_hollowed(entry))
        findings += [
            _undated(entry)
            for entry in _missing_from(old, new)
            if entry.mutability == "mutable" and not entry.date and not _is_kept(entry, old, gone)
        ]
    return findings


def _missing_from(one: Document, other: Document) -> list[Entry]:
    """The entries of `other` that `one` lacks, word for word."""
    known = {entry.text for entry in one.entries}
    return [entry for entry in other.entries if entry.text not in known]


def _is_kept(entry: Entry, document: Document, candidates: Sequence[Entry]) -> bool:
    """Whether it was only edited in its section, or its words moved into another entry."""
    if any(other.id == entry.id for other in document.entries):
        return True
    words = keywords(entry.text)
    if not words:
        return True
    for other in candidates:
        is_neighbour = (other.file, other.section) == (entry.file, entry.section)
        if is_neighbour and _is_edited(entry, other):
            return True
        if len(words & keywords(other.text)) >= _MOVED * len(words):
            return True
    return False


def _is_edited(entry: Entry, other: Entry) -> bool:
    names = meaning.names(entry.statement)
    has_sign = names and names == meaning.names(other.statement)
    enough = meaning.SAME_WITH_A_SIGN if has_sign else EDITED
    return meaning.similarity(entry.statement, other.statement) >= enough


def _words_left(entry: Entry, fresh: Sequence[Entry]) -> int | None:
    """How many words a long entry is down to, if under half. Moved and split parts count."""
    size, own = len(entry.text.split()), keywords(entry.text)
    if size < _LONG:
        return None

    def is_heir(other: Entry) -> bool:
        theirs = keywords(other.text)
        if other.id == entry.id or len(own & theirs) >= _MOVED * min(len(own), len(theirs)):
            return True
        return meaning.similarity(entry.statement, other.statement) >= EDITED

    left = sum(len(other.text.split()) for other in fresh if is_heir(other))
    return left if 0 < left * 2 < size else None


def _is_hollow(entry: Entry, fresh: Sequence[Entry]) -> bool:
    """It has its name still, but next to nothing stands under it, and its words went nowhere."""
    heir = next((other for other in fresh if other.id == entry.id), None)
    own, left = _substance(entry), _substance(heir or entry)
    if len(own) < _SUBSTANTIAL or len(left) > max(_FEW, len(own) / 4) or len(left & own) >= _FEW:
        return False
    return all(len(own & keywords(other.text)) < EDITED * len(own) for other in fresh)


def _substance(entry: Entry) -> set[str]:
    """The keywords that are not in its name, the names of its fields, or its dates and sources."""
    values = _FIELD.sub("", _PROVENANCE.sub("", _unstamped(entry)))
    return keywords(values) - keywords(entry.statement)


def _reversals(entry: Entry, fresh: Sequence[Entry]) -> Iterator[Finding]:
    for other in (e for e in fresh if (e.file, e.section) == (entry.file, entry.section)):
        is_heir = other.id == entry.id or meaning.similarity(entry.text, other.text) >= EDITED
        is_heir = is_heir or _is_edited(entry, other)
        if is_heir and (turn := reversal.find(_unstamped(entry), _unstamped(other))):
            before, after = (shorten(clause, 70) for clause in turn)
            message = f"reversed with no reason given: “{before}” is now “{after}”"
            yield Finding("error", "reversed-entry", other.file, other.line, message, entry.id)


def _unstamped(entry: Entry) -> str:
    return bullets.without_stamp(entry.text)


def _is_protected(document: Document, entry: Entry) -> bool:
    section = document.section_at(entry.line)
    return section is not None and section.protected


def _invalid(old: Document, new: Document) -> Iterator[Finding]:
    known = {problem.subject for problem in old.problems if problem.code == "duplicate-key"}
    for problem in new.problems:
        if problem.code == "duplicate-key" and problem.subject not in known:
            yield replace(problem, severity="error", code="invalid-yaml")
    if old.valid:
        yield from (problem for problem in new.problems if problem.severity == "error")
        return
    newly_broken = broken_sections(new) - broken_sections(old)
    for section in (s for s in new.sections if s.name in newly_broken):
        message = f"invalid YAML in `{section.name}`, which was sound"
        yield Finding("error", "invalid-yaml", new.path, section.line, message, section.name)


def _protected(old: Document, new: Document, changed: Sequence[_Versions]) -> Iterator[Finding]:
    now = Counter(_words(after, s) for _, after in changed for s in after.sections if s.protected)
    before = Counter(_words(old, s) for s in old.sections if s.protected)
    unchanged = Counter(_words(new, s) for s in new.sections if s.protected)
    for section in (s for s in old.sections if s.protected):
        words = _words(old, section)
        line = next((s.line for s in new.sections if s.name == section.name), None)
        is_moved = line is None and now[words] > 0
        if unchanged[words] < before[words] and not is_moved:
            message = f"`{section.name}` is protected, and was {'edited' if line else 'removed'}"
            yield Finding("error", "protected-edit", new.path, line, message, section.name)


def _words(document: Document, section: Section) -> tuple[str, ...]:
    """A section's words, without the quotes, escapes and indentation that a repair may change."""
    text = " ".join(lines_of(document.text)[section.line - 1 : section.end_line])
    words = text.translate(str.maketrans("", "", "\"'\\") if document.is_yaml else {}).split()
    return tuple(word for word in words if word not in ("-", "|"))


def _removed(entry: Entry, new: Document) -> Finding:
    size = count(entry.end_line - entry.line + 1, "line")
    claim = shorten(entry.statement, 70)
    message = f"removed from {entry.section} with no reason given: “{claim}” ({size})"
    return Finding("error", "removed-entry", new.path, entry.line, message, entry.id)


def _gutted(entry: Entry, left: int) -> Finding:
    size, claim = len(entry.text.split()), shorten(entry.statement, 70)
    message = f"cut from {size} words to {left} with no reason given: “{claim}”"
    return Finding("error", "removed-entry", entry.file, entry.line, message, entry.id)


def _hollowed(entry: Entry) -> Finding:
    message = f"little but its name is left, with no reason given: “{shorten(entry.statement, 70)}”"
    return Finding("error", "removed-entry", entry.file, entry.line, message, entry.id)


def _undated(entry: Entry) -> Finding:
    message = f"new entry with no date: “{shorten(entry.statement, 70)}”"
    return Finding("warning", "undated-entry", entry.file, entry.line, message, entry.id)
