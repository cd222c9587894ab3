"""Finds the line that states a check, after people have reworded it or moved it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from garden_tui.experts.curator.additions import says
from garden_tui.experts.discovery import own_experts
from garden_tui.experts.formats.lesson import WHY
from garden_tui.project import Project
from garden_tui.queue.check import Check
from garden_tui.rules.agreed import Agreement, subject_of
from garden_tui.rules.stated import StatedRule, checks_in
from garden_tui.text import reversal
from garden_tui.text.lines import BOM, lines_of
from garden_tui.text.meaning import SAME_WITH_A_SIGN, names, similarity
from garden_tui.text.words import terms

Place = tuple[Path, int | None, str]
"""A file, a line's number if one was found, and its text."""

_SAME = 0.5
_SAME_BESIDES_ITS_SUBJECT = 0.1
_WAIVES = re.compile(
    r"\b(?:no longer|no need|optional)\b|(?:not|n['’]t) (?:need|requir|necess)", re.I
)


def locate(project: Project, agreement: Agreement, stated: Sequence[StatedRule]) -> Place:
    """The same words, or else a line that states the same check, or else the likest."""
    home, text = project.places.root / agreement.file, agreement.text
    subject, named = subject_of(agreement.check).strip("/*"), names(text)
    lines = sorted(_lines(project), key=lambda place: place[0] != home)
    entries = [entry for expert in own_experts(project) for entry in expert.entries]
    entries.sort(key=lambda entry: entry.file != home)

    def likeness(place: Place) -> float:
        said = place[2].partition(WHY)[0]
        if subject and subject in said:
            ours, theirs = (set(terms(one.replace(subject, ""))) for one in (said, text))
            return len(ours & theirs) / max(len(ours | theirs), 1) - _SAME_BESIDES_ITS_SUBJECT
        has_its_names = len(named) > 1 and named <= names(said)
        return similarity(said, text) - (SAME_WITH_A_SIGN if has_its_names else _SAME)

    def candidates() -> Iterator[Place]:
        yield from (place for place in lines if place[2] == text and place[0] == home)
        yield from ((r.file, r.line, r.text) for r in stated if r.check == agreement.check)
        yield from ((e.file, e.line, text) for e in entries if says(e, text))
        alike = sorted((p for p in lines if likeness(p) >= 0), key=likeness, reverse=True)
        yield from (place for place in alike if not says_otherwise(agreement, place[2]))

    return next(candidates(), (home, None, text))


def says_otherwise(agreement: Agreement, line: str) -> bool:
    """Whether this new wording asks for something else, or takes the rule back."""
    old, new = (text.partition(WHY)[0].lstrip("-*+ ") for text in (agreement.text, line))
    before, after = checks_in(old), checks_in(new)
    if before and after:
        return _gist(agreement.check) in {*map(_gist, before)} - {*map(_gist, after)}
    subject = subject_of(agreement.check).strip("/*")
    names_another = subject in old and subject not in new and names(new) - names(old)
    is_waived = _WAIVES.search(new) and not _WAIVES.search(old)
    return bool(names_another or is_waived or reversal.find(old, new))


def _gist(check: Check) -> object:
    """What a line says of a check, without what a person or the project may have added."""
    return type(check), subject_of(check).strip("./*"), getattr(check, "moment", "")


def _lines(project: Project) -> Iterator[Place]:
    for document in (d for expert in own_experts(project) for d in expert.documents):
        lines = enumerate(lines_of(document.text.removeprefix(BOM)), 1)
        yield from ((document.path, number, line.strip()) for number, line in lines)
