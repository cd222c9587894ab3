"""The guard: holds direct edits of the expertise, by people or models, to the curator's rules."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from garden_tui.errors import Refusal
from garden_tui.experts.discovery import READERS, assemble, own_experts
from garden_tui.experts.formats.verification import broken_sections
from garden_tui.experts.model import Document, Entry, ExpertKind, Section
from garden_tui.findings import Finding
from garden_tui.git.process import INDEX
from garden_tui.places import EXPERTISE_FILE, is_instructions
from garden_tui.project import Project
from garden_tui.review.commit import TRAILER
from garden_tui.store import files
from garden_tui.text import meaning
from garden_tui.text.lines import lines_of
from garden_tui.text.wording import count, shorten
from garden_tui.text.words import keywords

_HAS_TRAILER = re.compile(rf"^{TRAILER}:[ \t]*\S", re.M | re.I)

_Read = Callable[[Path], str | None]

_EXCUSABLE = ("protected-edit", "removed-entry")
_EDITED = 0.5  # an entry this similar, in the same section, is the old one edited
_MOVED = 0.8  # an entry with this share of the old one's keywords has taken it in
_LONG = 50  # an entry of this many words may not lose most of them

_Versions = tuple[Document, Document]
"""A file before and after. A missing file is an empty document."""


class _Tree(NamedTuple):
    paths: list[Path]
    read: _Read


def check_edits(
    project: Project, since: str = "HEAD", staged: bool = False, message: str = ""
) -> list[Finding]:
    """Compare the working tree, or the index, with `since`. `message` is the coming commit's."""
    git, root = project.git, project.places.root
    if project.places.git_dir is None:
        raise Refusal(f"{root} is not in a git repository")
    base = git.resolve(since)
    if base is None and since != "HEAD":  # before the first commit, everything is new
        raise Refusal(f"no commit is named {since}")
    before = _committed(project, base)
    after = _committed(project, INDEX) if staged else _on_disk(project)
    kinds = _kinds(before, root) | _kinds(after, root)
    if not staged:  # what a sparse checkout leaves out was not removed
        left_out = project.door.safeguards.absentees().sparse
        kinds = {path: kind for path, kind in kinds.items() if path not in left_out}
    findings = _check(kinds, before.read, after.read)
    excusing = [
        (_EXCUSABLE, _steps_with_a_trailer(project, base, after, message)),
        ((*_EXCUSABLE, "undated-entry"), _journalled_steps(project)),
    ]
    for codes, steps in excusing:
        if any(finding.code in codes for finding in findings):
            excused = {_key(f) for step in steps for f in _check(kinds, *step) if f.code in codes}
            findings = [finding for finding in findings if _key(finding) not in excused]
    # People rewrite their instructions freely, so there the rules only warn.
    return [
        replace(f, severity="warning") if kinds[f.file] == "instructions" else f
        for f in findings
        if kinds[f.file] != "instructions" or f.code != "undated-entry"
    ]


def _key(finding: Finding) -> tuple[str, Path, str]:
    return finding.code, finding.file, finding.subject


def _check(kinds: dict[Path, ExpertKind], before: _Read, after: _Read) -> list[Finding]:
    texts = ((path, before(path) or "", after(path) or "") for path in sorted(kinds))
    return _compare(
        [
            (READERS[kinds[path]](path, old), READERS[kinds[path]](path, new))
            for path, old, new in texts
            if old != new
        ]
    )


def _steps_with_a_trailer(
    project: Project, base: str | None, after: _Tree, message: str
) -> Iterator[tuple[_Read, _Read]]:
    """The before and after of each commit since `base` that has the trailer, or is about to."""
    head = project.git.resolve("HEAD")
    if _HAS_TRAILER.search(message):
        yield _committed(project, head).read, after.read
    if base and head:
        tips = filter(None, (head, project.git.resolve("MERGE_HEAD")))
        for row in project.git.stream("log", "-z", "--format=%H %P%n%B", f"^{base}", *tips, "--"):
            sha, *parents = row.partition("\n")[0].split()
            if parents and _HAS_TRAILER.search(row):
                yield _committed(project, parents[0]).read, _committed(project, sha).read


def _journalled_steps(project: Project) -> Iterator[tuple[_Read, _Read]]:
    for record in project.journal.records():
        if record.reason and record.state == "applied":
            steps = project.journal.steps(record.id)
            yield {s.path: s.before for s in steps}.get, {s.path: s.after for s in steps}.get


def _kinds(tree: _Tree, root: Path) -> dict[Path, ExpertKind]:
    """How to read each guarded file. An expert's agents and commands hold its workflows."""
    kinds: dict[Path, ExpertKind] = {}
    for expert in assemble(tree.paths, root, lambda path: tree.read(path) or ""):
        kinds |= dict.fromkeys(expert.team, "embedded")
        kinds |= {document.path: expert.kind for document in expert.documents}
    return kinds


def _committed(project: Project, commit: str | None) -> _Tree:
    """The files of a commit, or of the index."""
    listed = {} if commit is None else project.git.files(commit, regular_only=True)
    wanted = {name: blob for name, blob in listed.items() if _may_be_guarded(name)}
    blobs = project.git.blobs(list(wanted.values()), files.MAX_BYTES)
    texts = {project.places.root / name: blobs.get(blob) for name, blob in wanted.items()}
    return _Tree(list(texts), texts.get)


def _on_disk(project: Project) -> _Tree:
    paths = [path for expert in own_experts(project) for path in expert.files]
    return _Tree(paths, files.read_if_possible)


def _may_be_guarded(name: str) -> bool:
    in_claude = "/.claude/" in f"/{name}" and name.endswith((".md", f"/{EXPERTISE_FILE}"))
    return in_claude or (name.endswith(".md") and is_instructions(Path(name)))


def _compare(changed: Sequence[_Versions]) -> list[Finding]:
    """Entries may move between these files."""
    fresh = [entry for old, new in changed for entry in _missing_from(old, new)]
    gone = [entry for old, new in changed for entry in _missing_from(new, old)]
    findings = []
    for old, new in changed:
        findings += [*_invalid(old, new), *_protected(old, new, changed)]
        for entry in (e for e in _missing_from(new, old) if not _is_protected(old, e)):
            if not _is_kept(entry, new, fresh):
                findings.append(_removed(entry, new))
            elif (left := _words_left(entry, fresh)) is not None:
                findings.append(_gutted(entry, left))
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
        if is_neighbour and meaning.similarity(entry.statement, other.statement) >= _EDITED:
            return True
        if len(words & keywords(other.text)) >= _MOVED * len(words):
            return True
    return False


def _words_left(entry: Entry, fresh: Sequence[Entry]) -> int | None:
    """How many words a long entry is down to, if under half. Moved and split parts count."""
    size, own = len(entry.text.split()), keywords(entry.text)
    if size < _LONG:
        return None

    def is_heir(other: Entry) -> bool:
        theirs = keywords(other.text)
        if other.id == entry.id or len(own & theirs) >= _MOVED * min(len(own), len(theirs)):
            return True
        return meaning.similarity(entry.statement, other.statement) >= _EDITED

    left = sum(len(other.text.split()) for other in fresh if is_heir(other))
    return left if 0 < left * 2 < size else None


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


def _undated(entry: Entry) -> Finding:
    message = f"new entry with no date: “{shorten(entry.statement, 70)}”"
    return Finding("warning", "undated-entry", entry.file, entry.line, message, entry.id)
