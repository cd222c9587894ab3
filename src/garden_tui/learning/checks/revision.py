"""What an edit did to the expertise: the rules that `guard` holds people and models to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from garden_tui.errors import Finding
from garden_tui.expertise import meaning
from garden_tui.expertise.model import Document, Entry, Section
from garden_tui.expertise.verification import broken_sections
from garden_tui.text.lines import lines_of
from garden_tui.text.wording import count, shorten

EXCUSABLE = ("protected-edit", "removed-entry")
_STILL_THE_SAME = 0.5
_MOVED = 0.8

Versions = tuple[Document, Document]
"""A file before and after. A missing file is an empty document."""


def check(files: Sequence[Versions]) -> list[Finding]:
    """Entries may move between these files."""
    fresh = [entry for old, new in files for entry in _missing_from(old, new)]
    gone = [entry for old, new in files for entry in _missing_from(new, old)]
    findings = []
    for old, new in files:
        findings += [*_invalid(old, new), *_protected(old, new, files)]
        findings += [
            _removed(entry, new)
            for entry in _missing_from(new, old)
            if not _is_kept(entry, new, fresh) and not _is_protected(old, entry)
        ]
        findings += [
            _undated(entry)
            for entry in _missing_from(old, new)
            if entry.mutability == "mutable" and not entry.date and not _is_kept(entry, old, gone)
        ]
    return findings


def softened(finding: Finding) -> Finding:
    return replace(finding, severity="warning")


def _missing_from(one: Document, other: Document) -> list[Entry]:
    """The entries of `other` that `one` lacks, word for word."""
    known = {entry.text for entry in one.entries}
    return [entry for entry in other.entries if entry.text not in known]


def _is_kept(entry: Entry, document: Document, candidates: Sequence[Entry]) -> bool:
    """Whether it lives on: edited where it stood, or with its words inside another entry."""
    if any(other.id == entry.id for other in document.entries):
        return True
    words = meaning.keywords(entry.text)
    if not words:
        return True
    for other in candidates:
        is_neighbour = (other.file, other.section) == (entry.file, entry.section)
        if is_neighbour and meaning.similarity(entry.statement, other.statement) >= _STILL_THE_SAME:
            return True
        if len(words & meaning.keywords(other.text)) >= _MOVED * len(words):
            return True
    return False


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


def _protected(old: Document, new: Document, files: Sequence[Versions]) -> Iterator[Finding]:
    now = Counter(_words(after, s) for _, after in files for s in after.sections if s.protected)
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
    """Without what a repair may mend: quotes, their escapes, and indentation."""
    text = " ".join(lines_of(document.text)[section.line - 1 : section.end_line])
    words = text.translate(str.maketrans("", "", "\"'\\") if document.is_yaml else {}).split()
    return tuple(word for word in words if word not in ("-", "|"))


def _removed(entry: Entry, new: Document) -> Finding:
    size = count(entry.end_line - entry.line + 1, "line")
    claim = shorten(entry.statement, 70)
    message = f"removed from {entry.section} with no reason given: “{claim}” ({size})"
    return Finding("error", "removed-entry", new.path, entry.line, message, entry.id)


def _undated(entry: Entry) -> Finding:
    message = f"new entry with no date: “{shorten(entry.statement, 70)}”"
    return Finding("warning", "undated-entry", entry.file, entry.line, message, entry.id)
