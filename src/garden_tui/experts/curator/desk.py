"""The curator's workplace: the experts as a draft has left them, and checked writes to it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from garden_tui.errors import BadFile, Refusal
from garden_tui.experts.curator.arrival import Arrival
from garden_tui.experts.discovery import READERS, find_experts
from garden_tui.experts.formats.lesson import Lesson
from garden_tui.experts.formats.verification import verify
from garden_tui.experts.model import Document, Entry, Expert, ExpertKind
from garden_tui.project import Project
from garden_tui.queue.delta import Delta
from garden_tui.store.change import Draft
from garden_tui.text.wording import one_line, printable, shorten

_MOST_COMMITS = 5


@dataclass(frozen=True)
class Desk:
    draft: Draft
    project: Project
    experts: Sequence[Expert]
    day: str
    arrivals: dict[str, Arrival] = field(default_factory=dict)
    """By its delta's id, when each lesson that was added reaches Claude."""
    by_hand: bool = False
    """A person is at work, whom a stable section does not hold back. A protected one does."""

    @property
    def root(self) -> Path:
        return self.project.places.root

    def current(self, expert: Expert) -> Expert:
        """The expert with whatever the draft has done to it so far."""
        documents = []
        for known in expert.documents:
            text = self.draft.read(known.path) or ""
            is_same = text == known.text
            documents.append(known if is_same else _read(expert.kind, known.path, text))
        return replace(expert, documents=tuple(documents))

    def find(self, domain: str) -> Expert | None:
        named = [e for e in self.experts if e.domain == domain]
        named = named or [e for e in self.experts if e.domain.lower() == domain.lower()]
        return self.current(named[0]) if named else None

    def entry(self, domain: str, id: str) -> tuple[Expert, Entry]:
        expert = self.find(domain)
        if expert is None:
            raise Refusal(f"no expert is named {domain}")
        entry = expert.entry(id)
        if entry is None:
            raise Refusal(f"{domain} has no entry {id}; `experts show {domain}` lists the ids")
        return expert, entry

    def write(
        self,
        expert: Expert,
        before: Document,
        text: str,
        changed: Collection[Entry] = (),
        added: int = 0,
    ) -> list[Entry]:
        """Put `text` in the draft, if `verify` accepts it. Returns the new and changed entries."""
        if expert.read_only:
            raise BadFile(before.path, f"left alone, since {expert.read_only}")
        for problem in before.problems:
            if problem.blocks_writing:
                raise BadFile(before.path, problem.message, problem.line)
        fresh = verify(before, _read(expert.kind, before.path, text), changed, added)
        self.draft.write(before.path, text)
        return fresh

    def lesson(self, delta: Delta) -> Lesson:
        text, why = printable(delta.text).strip(), printable(delta.why).strip()
        if not text:
            raise Refusal("the delta has no text")
        return Lesson(text, self.day, _source(delta), why)


@lru_cache(maxsize=16)  # what one edit wrote and checked, the next one reads
def _read(kind: ExpertKind, path: Path, text: str) -> Document:
    return READERS[kind](path, text)


def _source(delta: Delta) -> str:
    if commits := delta.commits[:_MOST_COMMITS]:
        return f"commit{'s' * (len(commits) > 1)} {', '.join(commits)}"
    paths = [one_line(e.path) for e in delta.evidence if e.path]
    notes = [shorten(e.note, 120) for e in delta.evidence if e.note.strip()]
    return next(iter(paths + notes), f"from {delta.origin}")


def new_desk(project: Project, experts: Sequence[Expert] | None = None) -> Desk:
    experts = find_experts(project) if experts is None else experts
    return Desk(Draft(), project, experts, project.today().isoformat())
