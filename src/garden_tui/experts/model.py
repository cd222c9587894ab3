"""An expert, its sections and its entries, whatever the format of their files."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from garden_tui.findings import Finding
from garden_tui.text.lines import lines_of

ExpertKind = Literal["yaml", "embedded", "instructions"]
Mutability = Literal["mutable", "stable", "immutable"]

_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])(?!\d)")
_CONFLICT = re.compile(r"conflicts[ _]with:? \"?([0-9a-f]{8})\b")


@dataclass(frozen=True)
class Entry:
    file: Path
    section: str
    topic: str
    """The group inside the section, if it has groups."""
    statement: str
    """What the entry says or is called, without its other fields."""
    text: str
    """All of it, as its author typed it. A stamp that is kept in a comment stands at its end."""
    line: int
    end_line: int
    mutability: Mutability
    id: str = ""
    parents: tuple[str, ...] = ()
    """The headings above its section's own, outermost first."""

    @property
    def place(self) -> tuple[str, ...]:
        return *self.parents, self.section, self.topic

    @cached_property
    def date(self) -> str | None:
        return max(_DATE.findall(self.text), default=None)

    @property
    def conflicts_with(self) -> list[str]:
        return _CONFLICT.findall(self.text) if "conflicts" in self.text else []


@dataclass(frozen=True)
class Section:
    file: Path
    name: str
    line: int
    end_line: int
    mutability: Mutability
    protected: bool
    """A workflow or safety protocol, of which the curator never changes a word."""
    entries: tuple[Entry, ...]
    parents: tuple[str, ...] = ()


@dataclass(frozen=True)
class Document:
    """One file of an expert."""

    path: Path
    text: str = ""
    sections: tuple[Section, ...] = field(default=(), hash=False)
    problems: tuple[Finding, ...] = field(default=(), hash=False)

    @cached_property
    def entries(self) -> tuple[Entry, ...]:
        return tuple(entry for section in self.sections for entry in section.entries)

    @property
    def is_yaml(self) -> bool:
        return self.path.suffix != ".md"

    @property
    def valid(self) -> bool:
        return not any(problem.severity == "error" for problem in self.problems)

    def section_at(self, line: int) -> Section | None:
        """The innermost, where safety protocols stand inside another section."""
        return next((s for s in reversed(self.sections) if s.line <= line <= s.end_line), None)

    def entry_at(self, line: int) -> Entry | None:
        return next((e for e in self.entries if e.line <= line <= e.end_line), None)


@dataclass(frozen=True)
class Expert:
    domain: str
    kind: ExpertKind
    documents: tuple[Document, ...]
    """The files that hold its knowledge. New entries go to the first."""
    team: tuple[Path, ...] = ()
    """The agents or commands that work from that knowledge."""
    read_only: str = ""
    """Why it is only shown and searched, and neither checked nor changed."""

    @property
    def path(self) -> Path:
        return self.documents[0].path

    @property
    def hides_stamps(self) -> bool:
        """The host drops the comments of instructions, but sends those of commands."""
        return self.kind == "instructions"

    @property
    def files(self) -> list[Path]:
        return list(dict.fromkeys([*(document.path for document in self.documents), *self.team]))

    @cached_property
    def sections(self) -> tuple[Section, ...]:
        return tuple(section for document in self.documents for section in document.sections)

    @cached_property
    def entries(self) -> tuple[Entry, ...]:
        return tuple(entry for document in self.documents for entry in document.entries)

    @property
    def problems(self) -> list[Finding]:
        return [problem for document in self.documents for problem in document.problems]

    @property
    def valid(self) -> bool:
        return all(document.valid for document in self.documents)

    @cached_property
    def lines(self) -> int:
        """Its size: whole files, but in an embedded expert only the expertise."""
        if self.kind == "embedded":
            return sum(s.end_line - s.line + 1 for s in self.sections if s.mutability != "stable")
        return sum(len(lines_of(document.text)) for document in self.documents)

    @cached_property
    def rivals(self) -> dict[str, list[Entry]]:
        """By entry id, the entries that are marked as giving the opposite advice."""
        by_id = {entry.id: entry for entry in self.entries}
        found: dict[str, list[Entry]] = {}
        for entry in self.entries:
            for rival in (by_id[id] for id in entry.conflicts_with if id in by_id):
                found.setdefault(entry.id, []).append(rival)
                found.setdefault(rival.id, []).append(entry)
        return found

    def budget(self, yaml_lines: int) -> int:
        return {"yaml": yaml_lines, "embedded": 100, "instructions": 200}[self.kind]

    def entry(self, id: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.id == id), None)

    def label(self, section: Section) -> str:
        """Its name, after that of the heading above it if another section has the same."""
        is_shared = self._section_names[section.name] > 1
        return "/".join([*(section.parents[-1:] if is_shared else ()), section.name])

    @cached_property
    def _section_names(self) -> Counter[str]:
        return Counter(section.name for section in self.sections)

    def document(self, path: Path) -> Document:
        return next(document for document in self.documents if document.path == path)


def with_ids(sections: Iterable[Section]) -> tuple[Section, ...]:
    """Give each entry an id, from its file's name, its section, its topic and its statement."""
    seen: Counter[str] = Counter()

    def identified(entry: Entry) -> Entry:
        name = "\n".join((entry.file.name, entry.section, entry.topic, *entry.statement.split()))
        seen[name] += 1
        digest = hashlib.sha256(f"{name}\n{seen[name]}".encode(errors="replace"))
        return replace(entry, id=digest.hexdigest()[:8])

    return tuple(replace(s, entries=tuple(map(identified, s.entries))) for s in sections)
