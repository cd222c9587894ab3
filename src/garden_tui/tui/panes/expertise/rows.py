"""The rows of the expertise tree, and the findings and rules that each one holds."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from garden_tui.doctor.examination import FROM_READING
from garden_tui.experts import freshness
from garden_tui.experts.freshness import Freshness
from garden_tui.experts.model import Entry, Expert, Section
from garden_tui.findings import Code, Finding
from garden_tui.learning.track_record import TrackRecord
from garden_tui.rules.rulebook import CheckableLine
from garden_tui.text.wording import count, one_line
from garden_tui.tui.content import Mark, Row, Span
from garden_tui.tui.panes.expertise import pages
from garden_tui.tui.rules.ledger import Ledger
from garden_tui.tui.rules.rows import RuleGroup, RuleRows
from garden_tui.tui.session import Session

_MUTABILITY = {"mutable": "dim", "stable": "info", "immutable": "warn"}
_RIVAL = Mark("≠ conflict", "warn", "another entry says otherwise")
_COUNTED: dict[str, tuple[tuple[Code, ...], str, str]] = {
    "cut": (("cut-value", "cut-description"), "value", "cut short: YAML takes ` #` for a comment"),
    "conflict": (("conflict",), "place", "where entries disagree"),
    "stale": (
        ("stale-path", "stale-symbol", "stale-tool"),
        "mention",
        "of a file, name or tool that is gone",
    ),
}
"""The badges on a row: the findings that each one counts, and what those are in words."""


@dataclass(frozen=True)
class Place:
    """What a row stands for."""

    expert: Expert
    section: Section | None = None
    entry: Entry | None = None


class ExpertiseStudy(NamedTuple):
    findings: dict[Path, list[Finding]]
    records: dict[str, TrackRecord]
    freshness: dict[str, Freshness]


class ExpertRows:
    def __init__(self, session: Session, studied: ExpertiseStudy, ledger: Ledger) -> None:
        self.session, self.project = session, session.project
        self.studied, self.ledger = studied, ledger
        self._rule_rows = RuleRows(ledger, session.is_narrow)

    def of_experts(self, data: list[Expert]) -> list[Row]:
        paths = {document.path for expert in data for document in expert.documents}
        homeless = [rule for rule in self.ledger.rules if rule.file not in paths]
        gone = self._rule_rows.group(rules_key(None), "Checks whose file is gone", homeless)
        return [*map(self._expert_row, data), *gone]

    def found(self, place: Place) -> list[Finding]:
        """The expert's own problems, and the doctor's other findings from the last study."""
        paths = (document.path for document in place.expert.documents)
        later = (f for path in paths for f in self.studied.findings.get(path, ()))
        found = [*place.expert.problems, *(f for f in later if f.code not in FROM_READING)]
        if part := place.entry or place.section:
            inside = (f for f in found if f.line in range(part.line, part.end_line + 1))
            return [f for f in inside if f.file == part.file and f.code != "removed-entry"]
        return found

    def rules(self, place: Place) -> list[CheckableLine]:
        if part := place.entry or place.section:
            return self.ledger.within(part)
        return self.ledger.in_files([document.path for document in place.expert.documents])

    def _badges(self, place: Place) -> list[Mark]:
        codes = Counter(finding.code for finding in self.found(place))
        badges = [
            Mark(f"{number} {word}", "warn", f"{count(number, noun)} {rest}")
            for word, (of, noun, rest) in _COUNTED.items()
            if (number := sum(codes[code] for code in of))
        ]
        if codes["invalid-yaml"] or codes["unreadable"]:
            why = "cannot be read" if codes["unreadable"] else "is not valid YAML"
            badges.append(Mark("✗ invalid", "bad", f"the file {why}"))
        return badges

    def _behind(self, expert: Expert) -> list[Mark]:
        """The one furthest behind stands out, and is the only one that a narrow screen shows."""
        measured = self.studied.freshness.get(expert.domain)
        if not measured or not measured.commits:
            return []
        text = f"{measured.figure} behind"
        commits = "at least " * measured.is_at_least + count(measured.commits, "commit")
        meaning = f"{commits} changed its code since it was last edited"
        if expert.domain == freshness.furthest_behind(self.studied.freshness):
            return [Mark(f"▲ {text}", "warn", f"{meaning}, the most of any")]
        return [] if self.session.is_narrow else [Mark(text, "dim", meaning)]

    def _expert_row(self, expert: Expert) -> Row:
        place, size = Place(expert), self._size(expert)
        marks = [*self._badges(place), *self._behind(expert)]
        marks += self._rule_rows.in_sum(self.rules(place))
        return Row(
            key_of(place),
            [(expert.domain, "bold")],
            [*(mark.span for mark in marks), (f"{size.text:>7}", size.style)],
            place,
            partial(self._section_rows, expert),
            about=pages.overview(expert),
            marks=[*marks, size],
        )

    def _size(self, expert: Expert) -> Mark:
        lines, budget = expert.lines, expert.budget(self.project.config_or_defaults().budget)
        if lines > budget:
            meaning = f"{count(lines, 'line')}: {lines - budget:,} over its budget of {budget:,}"
            return Mark(f"{lines}>{budget}", "warn", meaning)
        return Mark(f"{lines}/{budget}", "dim", f"{count(lines, 'line')} of a budget of {budget:,}")

    def _section_rows(self, expert: Expert) -> list[Row]:
        rows = self._rule_rows.group(rules_key(expert), "Rules", self.rules(Place(expert)))
        for section in expert.sections:
            place, state = Place(expert, section), section.mutability
            left = [(expert.label(section), ""), (f" {len(section.entries)}", "dim")]
            marks = [*self._badges(place), *self._rule_rows.in_sum(self.rules(place))]
            if state != "mutable" or expert.kind != "instructions":  # there, nearly all are
                marks.append(Mark(state, _MUTABILITY[state], pages.treatment(section)))
            children = partial(self._entry_rows, expert, section)
            rows.append(Row(key_of(place), left, _spans(marks), place, children, marks=marks))
        return rows

    def _entry_rows(self, expert: Expert, section: Section) -> list[Row]:
        rows = []
        for entry in section.entries:
            place = Place(expert, section, entry)
            key, rules = key_of(place), self.rules(place)
            marks = [_score(record)] if (record := self.studied.records.get(entry.id)) else []
            marks += [_RIVAL] if entry.id in expert.rivals else self._badges(place)
            marks += self._rule_rows.beside(rules)
            children = partial(self._rule_rows.of_rules, key, rules) if rules else None
            left = [("· " if rules else "  · ", "dim"), (one_line(entry.statement[:300]), "")]
            right = [(entry.date, "dim")] if entry.date else []
            row = Row(key, left, right + _spans(marks), place, children, marks=marks)
            rows.append(replace(row, words=f"{entry.topic} {entry.text}", about=_beneath(entry)))
        return rows


def _beneath(entry: Entry) -> str:
    """Where a row shows only an entry's key, the words under that key."""
    key, _, rest = entry.text[:300].partition(":")
    return one_line(rest).lstrip("|>- ") if key.strip() == entry.statement else ""


def _spans(marks: list[Mark]) -> list[Span]:
    return [(f" {mark.text}", mark.style) for mark in marks]


def _score(record: TrackRecord) -> Mark:
    style = "warn" if record.is_failing else "info"
    if not record.trials:
        return Mark("untried", style, "never triggered: no commit has met it since it was accepted")
    text = f"held {record.held}/{len(record.trials)}"
    return Mark(text, style, f"in the commits since it was accepted: {record}")


def rules_key(expert: Expert | None) -> tuple[object, ...]:
    return expert and expert.path, RuleGroup


def key_of(place: Place) -> tuple[object, ...]:
    section = place.section
    namesakes = [s for s in place.expert.sections if section and s.name == section.name]
    which = next((n for n, s in enumerate(namesakes) if s is section), 0)
    return place.expert.path, section and section.name, which, place.entry and place.entry.id
