"""A new entry's text, reason, date and source, in no format yet."""

from collections.abc import Iterable
from dataclasses import dataclass

from garden_tui.text import bullets
from garden_tui.text.words import terms

WHY = " Why: "
FALLBACK_TOPIC = "learned"


@dataclass(frozen=True)
class Lesson:
    text: str
    day: str
    """Empty for an entry that had no date before it moved."""
    source: str
    why: str = ""
    conflicts_with: str = ""
    """The id of an entry that gives the opposite advice."""

    @property
    def marks(self) -> list[str]:
        return [self.source, f"conflicts with {self.conflicts_with}" if self.conflicts_with else ""]

    @property
    def with_reason(self) -> str:
        if not self.why:
            return self.text
        stop = "." if self.text[-1].isalnum() or self.text[-1] == "`" else ""
        return f"{self.text}{stop}{WHY}{self.why}"

    @property
    def stamp(self) -> str:
        return bullets.stamp(self.day, self.marks) if self.day else ""

    @property
    def sentence(self) -> str:
        """All of it as one piece of text."""
        return self.with_reason + self.stamp

    def best_topic(self, topics: Iterable[str], asked: str = "") -> str | None:
        """The group that was asked for; else one whose whole name the text uses; else `learned`."""
        by_words = {frozenset(terms(topic)): topic for topic in topics}
        if asked:
            return by_words.get(frozenset(terms(asked)))
        fitting = [words for words in by_words if words and words <= set(terms(self.text))]
        return by_words.get(max(fitting, key=len, default=frozenset(terms(FALLBACK_TOPIC))))
