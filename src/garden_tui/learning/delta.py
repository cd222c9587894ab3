"""What waits in the queue. These fields are stored as JSON: add with a default, never rename."""

import hashlib
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec

Kind = Literal["add", "update", "merge", "retire", "repair", "agent"]


@dataclass(frozen=True)
class Evidence:
    note: str = ""
    commit: str | None = None
    path: str | None = None


@dataclass(frozen=True)
class Delta:
    """A proposed change. With kind `agent` it is a suggestion, and changes the garden instead."""

    kind: Kind
    origin: str
    """The miner or other source."""
    key: str
    """The semantic hash: equal keys say the same thing, however they are worded."""
    text: str
    why: str = ""
    domain: str = ""
    """The expert that takes it. If there is none of that name, accepting plants one."""
    section: str = ""
    confidence: float = 0.5
    evidence: tuple[Evidence, ...] = ()
    counter: tuple[Evidence, ...] = ()
    support: str = ""
    """The evidence in a few words, such as "held in 9 of 10 commits"."""
    paths: tuple[str, ...] = ()
    """The repository's files and folders that it concerns."""
    entries: tuple[str, ...] = ()
    """The ids of the entries that an update, retirement or merge acts on."""
    rank: float | None = None
    """Its place in the queue, highest first. The confidence, if not given."""
    details: dict[str, Any] = field(default_factory=dict)
    """JSON values that only its origin understands."""

    @property
    def id(self) -> str:
        return hashlib.sha256(self.key.encode(errors="replace")).hexdigest()[:8]

    @property
    def commits(self) -> list[str]:
        return list(dict.fromkeys(e.commit[:7] for e in self.evidence if e.commit))

    def stored(self) -> dict[str, Any]:
        return dict(msgspec.to_builtins(self))

    @classmethod
    def from_stored(cls, body: dict[str, Any]) -> "Delta":
        return msgspec.convert(body, cls)
