"""One way to shorten an expert, before it is tried and counted."""

from dataclasses import dataclass

from garden_tui.experts.model import Entry
from garden_tui.queue.details import Evidence, Repair
from garden_tui.text.wording import shorten


@dataclass(frozen=True)
class Cut:
    label: str
    """What kind of entry goes, such as "resolved issue"."""
    why: str
    confidence: float
    going: tuple[Entry, ...]
    kept: Entry | None = None
    """The entry that still says it, and so has to stay."""
    merges: bool = False
    """Whether `kept` takes over the dates and sources of those that go."""
    evidence: tuple[Evidence, ...] = ()
    repair: Repair | None = None
    """For a stable entry, which only the doctor's repair may take away."""


def named(entry: Entry) -> str:
    return f"“{shorten(entry.statement, 80)}”"


def cited(entry: Entry, words: str = "") -> Evidence:
    place = "line" if words in ("", entry.statement) else "in the entry at line"
    return Evidence(f"{place} {entry.line}: {shorten(words or entry.statement, 160)}")
