"""What an entry says, piece by piece, and where else its file says the same."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from garden_tui.experts.formats.lesson import WHY
from garden_tui.experts.formats.yaml_additions import DATE_KEYS, SOURCE_KEYS
from garden_tui.experts.model import Entry
from garden_tui.text import bullets
from garden_tui.text.words import stem, tokens

_FIELD = re.compile(r"(?:- )?([a-z_]+):(?: |$)")
_WARNING = re.compile(r"pitfall|avoid|anti.?pattern|don.?t|never|wrong|bad|mistake", re.I)
_IDLE = frozenset(("also", "are", "as", "be", "is", "it", "new", "of", "that", "the", "use"))


@dataclass(frozen=True)
class EntryPassage:
    entry: Entry
    text: str
    heading: str = ""
    """The field that it stands under."""

    @property
    def forbids(self) -> bool:
        """In its own words, or by standing in a list of what not to do."""
        above = f"{self.entry.section} {self.entry.topic} {self.heading}"
        return "not" in self.gist or bool(_WARNING.search(above))

    @cached_property
    def gist(self) -> tuple[str, ...]:
        return gist(self.text)


def gist(text: str) -> tuple[str, ...]:
    """The stems in order. Numbers, negations and words such as "before" stay: they are facts."""
    parts = (part for token in tokens(text) for part in token.split("/"))
    return tuple(stem(part) if part.isalpha() else part for part in parts if part not in _IDLE)


def fields(entry: Entry) -> dict[str, str]:
    """Its own `key: value` fields, each with the lines under it. A sentence has none."""
    if entry.file.suffix == ".md" or "\n" not in entry.text:
        return {}
    lines = entry.text.split("\n")
    if lines[0] == f"{entry.statement}:":
        lines = [line[2:] for line in lines[1:]]
    found: dict[str, str] = {}
    for line in lines:
        key, colon, value = line.partition(":")
        if colon and key.isidentifier() and key not in found:
            found[key] = value.strip()
        elif found:
            found[next(reversed(found))] += f"\n{line.strip()}"
        else:
            return {}
    return found


def facts(entry: Entry) -> list[str]:
    """All that it says, its claim first. A merge carries dates and sources over by itself."""
    if not (own := fields(entry)):
        return bullets.without_stamp(entry.text).split(WHY)
    said = (value for key, value in own.items() if key not in (*DATE_KEYS, *SOURCE_KEYS))
    return list(dict.fromkeys([entry.statement, *said]))


class Passages:
    """The claim of each entry of a file, and each further line, found by their words."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._by_word: dict[str, list[EntryPassage]] = {}
        for passage in (passage for entry in entries for passage in _passages(entry)):
            for word in set(passage.gist):
                self._by_word.setdefault(word, []).append(passage)

    def holding(self, words: Iterable[str]) -> list[EntryPassage]:
        """Those that have every one of these words."""
        wanted = set(words)
        rarest = min((self._by_word.get(word, []) for word in sorted(wanted)), key=len, default=[])
        return [passage for passage in rarest if wanted <= set(passage.gist)]


def _passages(entry: Entry) -> Iterator[EntryPassage]:
    yield EntryPassage(entry, facts(entry)[0])
    heading = ""
    for line in (line.strip() for line in entry.text.split("\n")[1:]):
        if field := _FIELD.match(line):
            heading, line = field[1], line[field.end() :]
        if heading not in (*DATE_KEYS, *SOURCE_KEYS):
            yield EntryPassage(entry, re.sub(r"^(?:-|\d+\.) ", "", line), heading)
