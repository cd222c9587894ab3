"""The rows of the expertise tree, and the findings and rules that each one holds."""

from collections import Counter
from dataclasses import dataclass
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
from garden_tui.text.wording import one_line
from garden_tui.tui.content import Row, Span
from garden_tui.tui.rules.ledger import Ledger
from garden_tui.tui.rules.rows import RuleGroup, RuleRows
from garden_tui.tui.session import Session

_MUTABILITY = {"mutable": "dim", "stable": "info", "immutable": "warn"}
_COUNTED: dict[str, tuple[Code, ...]] = {
    "cut": ("cut-value", "cut-description"),
    "conflict": ("conflict",),
    "stale": ("stale-path", "stale-symbol", "stale-tool"),
}
"""The badges on a row, and the findings that each one counts."""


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

    def _badges(self, place: Place) -> list[Span]:
        codes = Counter(finding.code for finding in self.found(place))
        counts = {word: sum(codes[code] for code in of) for word, of in _COUNTED.items()}
        badges = [(f"{number} {word} ", "warn") for word, number in counts.items() if number]
        return badges + [("✗ invalid ", "bad")] * bool(codes["invalid-yaml"] + codes["unreadable"])

    def _behind(self, expert: Expert) -> list[Span]:
        """The one furthest behind stands out, and is the only one that a narrow screen shows."""
        measured = self.studied.freshness.get(expert.domain)
        if not measured or not measured.commits:
            return []
        if expert.domain == freshness.furthest_behind(self.studied.freshness):
            return [(f"▲ {measured.figure} behind ", "warn")]
        return [] if self.session.is_narrow else [(f"{measured.figure} behind ", "dim")]

    def _expert_row(self, expert: Expert) -> Row:
        budget, place = expert.budget(self.project.config_or_defaults().budget), Place(expert)
        size = f"{expert.lines}{'>' if expert.lines > budget else '/'}{budget}"
        right = [*self._badges(place), *self._behind(expert)]
        right += self._rule_rows.in_sum(self.rules(place))
        right.append((f"{size:>7}", "warn" if expert.lines > budget else "dim"))
        children = partial(self._section_rows, expert)
        return Row(key_of(place), [(expert.domain, "bold")], right, place, children)

    def _section_rows(self, expert: Expert) -> list[Row]:
        rows = self._rule_rows.group(rules_key(expert), "Rules", self.rules(Place(expert)))
        for section in expert.sections:
            place = Place(expert, section)
            left = [(section.name, ""), (f" {len(section.entries)}", "dim")]
            right = [*self._badges(place), *self._rule_rows.in_sum(self.rules(place))]
            right.append((section.mutability, _MUTABILITY[section.mutability]))
            rows.append(
                Row(key_of(place), left, right, place, partial(self._entry_rows, expert, section))
            )
        return rows

    def _entry_rows(self, expert: Expert, section: Section) -> list[Row]:
        rows = []
        for entry in section.entries:
            place = Place(expert, section, entry)
            right = [(entry.date, "dim")] if entry.date else []
            if record := self.studied.records.get(entry.id):
                score = f"held {record.held}/{len(record.trials)}" if record.trials else "untried"
                right.append((f" {score}", "warn" if record.is_failing else "info"))
            badges = [("≠ conflict", "warn")] if entry.id in expert.rivals else self._badges(place)
            key, rules = key_of(place), self.rules(place)
            badges += self._rule_rows.beside(rules)
            children = partial(self._rule_rows.of_rules, key, rules) if rules else None
            left = [("· " if rules else "  · ", "dim"), (one_line(entry.statement[:300]), "")]
            right += [(f" {text.strip()}", style) for text, style in badges]
            rows.append(Row(key, left, right, place, children, words=f"{entry.topic} {entry.text}"))
        return rows


def rules_key(expert: Expert | None) -> tuple[object, ...]:
    return expert and expert.path, RuleGroup


def key_of(place: Place) -> tuple[object, ...]:
    section = place.section
    namesakes = [s for s in place.expert.sections if section and s.name == section.name]
    which = next((n for n, s in enumerate(namesakes) if s is section), 0)
    return place.expert.path, section and section.name, which, place.entry and place.entry.id
