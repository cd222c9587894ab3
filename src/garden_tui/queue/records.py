"""Decisions as the team's record holds them. It takes nothing that came from a private session."""

import datetime
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from garden_tui.queue.delta import Delta, DeltaKind
from garden_tui.queue.details import Convention, Evidence, LinkedFiles, Migration
from garden_tui.store import team_files
from garden_tui.store.item_body import hashed, item_id

REFUSALS, LESSONS, SETTINGS = "refusals", "lessons", "settings"
_FROM_SESSIONS = "transcripts"
_Testable = LinkedFiles | Convention | Migration


class Sharing(Struct, frozen=True):
    refusals: bool


class _Decided(Struct, frozen=True, kw_only=True, omit_defaults=True):
    text: str = ""
    kind: DeltaKind
    origin: str
    date: datetime.date
    key: str
    """Hashed, since a key may hold words of a session."""
    confidence: float = 0.0
    paths: tuple[str, ...] = ()
    commits: tuple[str, ...] = ()
    details: _Testable | None = None

    @property
    def id(self) -> str:
        return item_id(self.key)

    def _delta(self, *others: Evidence, head: str = "") -> Delta:
        evidence = (*(Evidence(commit=commit) for commit in self.commits), *others)
        return Delta(
            self.kind,
            self.origin,
            self.key,
            self.text,
            confidence=self.confidence,
            evidence=evidence,
            paths=self.paths,
            details=self.details,
            head=head,
        )


class Refused(_Decided, frozen=True, kw_only=True):
    answer: Literal["declined", "never"]
    reason: str = ""
    evidence: tuple[str, ...] = ()
    """Where no commit is cited: a hash of each note, to tell new evidence from old."""

    @classmethod
    def of(cls, delta: Delta, date: datetime.date, is_final: bool, reason: str = "") -> "Refused":
        fields = _public(delta, date)
        if delta.origin == _FROM_SESSIONS or delta.kind == "agent":  # one person's doings
            fields |= {"text": "", "paths": ()}
        marks = () if delta.commits else tuple(sorted(set(map(mark, delta.evidence))))
        answer: Literal["declined", "never"] = "never" if is_final else "declined"
        return cls(**fields, answer=answer, reason=reason, evidence=marks)

    def delta(self) -> Delta:
        return self._delta(*map(Evidence, self.evidence))


class Accepted(_Decided, frozen=True, kw_only=True):
    """A lesson. Its words are those that went into the file, so they are no secret."""

    file: str = ""
    """Where it was written. It may have moved since."""
    head: str = ""
    unlike: tuple[str, ...] = ()
    """The ids of older entries that resemble it, and are not to be taken for it."""
    retired: bool = False
    """A later item took its entry away."""

    @classmethod
    def of(cls, delta: Delta, date: datetime.date, file: str = "") -> "Accepted":
        return cls(**_public(delta, date), head=delta.head, file=file)

    def delta(self) -> Delta:
        return self._delta(head=self.head)


def is_lesson(delta: Delta) -> bool:
    """Whether it puts an entry into a file, which can then be looked for."""
    return delta.kind == "add" or (delta.kind == "update" and bool(delta.rules))


def mark(evidence: Evidence) -> str:
    """What stands for a piece of evidence in the record. The mark of a mark is itself."""
    return hashed(evidence.note + (evidence.path or "") + (evidence.quote or ""))[:23]


def refusals(root: Path) -> dict[Path, Refused]:
    return team_files.read_all(root, REFUSALS, Refused)[0]


def lessons(root: Path) -> dict[Path, Accepted]:
    return team_files.read_all(root, LESSONS, Accepted)[0]


def sharing_file(root: Path) -> Path:
    return team_files.folder(root, SETTINGS) / "sharing.json"


def is_shared(root: Path) -> bool:
    sharing = team_files.read_all(root, SETTINGS, Sharing)[0].get(sharing_file(root))
    return bool(sharing and sharing.refusals)


def _public(delta: Delta, date: datetime.date) -> dict[str, Any]:
    delta = delta.masked()
    return {
        "text": delta.text,
        "kind": delta.kind,
        "origin": delta.origin,
        "date": date,
        "key": hashed(delta.key),
        "confidence": delta.confidence,
        "paths": delta.paths,
        "commits": tuple(dict.fromkeys(e.commit for e in delta.evidence if e.commit)),
        "details": delta.details if isinstance(delta.details, _Testable) else None,
    }
