"""Finds a lesson's entry again, after people have reworded it or moved it."""

from collections.abc import Sequence
from functools import lru_cache

from garden_tui.experts.curator.additions import says
from garden_tui.experts.formats.lesson import WHY
from garden_tui.experts.model import Entry
from garden_tui.queue.records import Accepted
from garden_tui.text import meaning, reversal

_SAME = 0.5


def verbatim(text: str, entries: Sequence[Entry]) -> list[Entry]:
    words = meaning.semantic_hash(text)
    return [e for e in entries if words in meaning.semantic_hash(e.text) and says(e, text)]


def resembling(lesson: Accepted, entries: Sequence[Entry]) -> list[Entry]:
    """The entries that could be the lesson in other words, the likeliest first."""
    names, day = meaning.names(lesson.text), lesson.date.isoformat()
    found = []
    for entry in (entry for entry in entries if entry.id not in lesson.unlike):
        score = meaning.similarity(_claim(entry.statement), lesson.text)
        has_sign = entry.date == day or (len(names) > 1 and all(n in entry.text for n in names))
        if score >= (meaning.SAME_WITH_A_SIGN if has_sign else _SAME) or (
            entry.date == day and _cites(entry, lesson)
        ):
            found.append((score, entry))
    best_first = (entry for _, entry in sorted(found, key=lambda pair: -pair[0]))
    return [entry for entry in best_first if not reversal.find(lesson.text, entry.statement)]


def follow(lessons: Sequence[Accepted], entries: Sequence[Entry]) -> dict[Accepted, Entry]:
    """The entry of each lesson that still has one. Words that match exactly have first claim."""
    found = {}
    for lesson in lessons:
        if same := verbatim(lesson.text, entries):
            found[lesson] = max(same, key=lambda e: e.file.as_posix().endswith(lesson.file))
    for lesson in (lesson for lesson in lessons if lesson not in found):
        taken = {entry for other, entry in found.items() if other.id != lesson.id}
        if free := [entry for entry in resembling(lesson, entries) if entry not in taken]:
            found[lesson] = free[0]
    return found


@lru_cache(maxsize=20_000)
def _claim(statement: str) -> str:
    return statement.partition(WHY)[0]


def _cites(entry: Entry, lesson: Accepted) -> bool:
    return bool(lesson.commits) and lesson.commits[0][:7] in entry.text
