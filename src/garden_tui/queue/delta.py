"""What waits in the queue. These fields are stored as JSON: add with a default, never rename."""

from dataclasses import dataclass
from typing import Any, Literal

import msgspec

from garden_tui.git.rules import Rule
from garden_tui.queue.check import Check
from garden_tui.queue.details import Details, Evidence, LinkedFiles
from garden_tui.store.item_body import item_id, masked_item

DeltaKind = Literal["add", "update", "merge", "retire", "repair", "agent"]
# Origins that code asks about. The others, such as the miners' names, are an open set.
FROM_DOCTOR = "doctor"
SUBMITTED = "proposal"


@dataclass(frozen=True)
class Delta:
    """A proposed change. With kind `agent` it is a suggestion, and changes the garden instead."""

    kind: DeltaKind
    origin: str
    """The miner or other source."""
    key: str
    """The semantic hash: equal keys say the same thing, however they are worded."""
    text: str
    why: str = ""
    domain: str = ""
    """The expert or instruction file that takes it. Accepting starts one that does not exist."""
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
    details: Details | None = None
    more: str = ""
    """A longer explanation, for whoever asks."""
    head: str = ""
    """The commit at which it was proposed, where its track record starts."""
    follows: str = ""
    """The id of the item that it depends on. It is on offer only while that one is accepted."""
    check: Check | None = None
    """Accepting puts it in the team's record, beside the line that states it."""
    scope: tuple[str, ...] = ()
    """Where its rule applies, as globs for a rule's `paths`. Empty if that is everywhere."""
    saves: int = 0
    """The lines that a consolidation takes off its expert."""

    @property
    def id(self) -> str:
        return item_id(self.key)

    @property
    def commits(self) -> list[str]:
        return list(dict.fromkeys(e.commit[:7] for e in self.evidence if e.commit))

    @property
    def rules(self) -> tuple[Rule, ...]:
        """What it predicts about later commits, if anything."""
        return self.details.rules if isinstance(self.details, LinkedFiles) else ()

    @property
    def merit(self) -> float:
        return self.confidence if self.rank is None else self.rank

    def stored(self) -> dict[str, Any]:
        """Every delta passes here on its way into the queue, and loses its secrets."""
        return masked_item(msgspec.to_builtins(self))

    def masked(self) -> "Delta":
        """As the queue would give it back."""
        return Delta.from_stored(self.stored())

    @classmethod
    def from_stored(cls, body: dict[str, Any]) -> "Delta":
        return msgspec.convert(body, cls)
