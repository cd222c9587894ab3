"""The project's rules: each line that has a check or could have one, with its record."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.experts.model import Entry
from garden_tui.findings import Finding
from garden_tui.project import Project
from garden_tui.queue.check import Check, described
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import HoldLine
from garden_tui.rules import agreed, dates, pointers
from garden_tui.rules.agreed import Agreement
from garden_tui.rules.record import RuleRecord
from garden_tui.rules.replay import replay
from garden_tui.rules.stated import StatedRule, stated_rules
from garden_tui.store import team_files
from garden_tui.text.wording import did_you_mean


@dataclass(frozen=True)
class CheckableLine:
    id: str
    file: Path
    line: int | None
    """None for a check that no line states any more."""
    text: str
    agreement: Agreement
    """Its check, or the one that it could have."""
    stored: Path | None = None
    """The check's file in the team's record, once it is accepted."""
    record: RuleRecord = RuleRecord()  # noqa: RUF009

    @property
    def check(self) -> Check:
        return self.agreement.check


def rules(project: Project) -> list[CheckableLine]:
    """By file and line, each with its record. This reads all of the project's transcripts."""
    found = checkable_lines(project)
    trials = replay(project, {rule.id: rule.agreement for rule in found})
    accepted = dates.of_checks(project, [rule.stored for rule in found if rule.stored])
    return [replace(r, record=RuleRecord(trials[r.id], accepted.get(r.stored, ""))) for r in found]


def checkable_lines(project: Project) -> list[CheckableLine]:
    """Without their records. A line that has a check is offered no other of the same kind."""
    stated, found = stated_rules(project), {}
    for path, agreement in agreed.read(project.places.root)[0].items():
        file, line, text = pointers.locate(project, agreement, stated)
        id = agreed.id_of(agreement)
        found[id] = CheckableLine(id, file, line, text, agreement, path)
    subjects = {(r.file, r.line, agreed.subject_of(r.check)) for r in found.values()}
    lines = [(rule.file, rule.line) for rule in stated]
    for rule in stated:
        is_alone = lines.count((rule.file, rule.line)) == 1
        is_held = (rule.file, rule.line, agreed.subject_of(rule.check)) in subjects
        if not (is_held or (is_alone and any(s[:2] == (rule.file, rule.line) for s in subjects))):
            agreement = agreement_for(project, rule)
            id = agreed.id_of(agreement)
            found.setdefault(id, CheckableLine(id, rule.file, rule.line, rule.text, agreement))
    return sorted(found.values(), key=lambda rule: (rule.file, rule.line or 0))


def find(found: Sequence[CheckableLine], id: str) -> CheckableLine:
    """By its id, or by the start of it."""
    named = [rule for rule in found if id and rule.id.startswith(id)]
    if len(named) != 1:
        hint = did_you_mean(id, (rule.id for rule in found)) or "; `rules list` gives the ids"
        raise Refusal(f"{'several rules start with' if named else 'no rule has the id'} {id}{hint}")
    return named[0]


def checks_of(project: Project, entries: Sequence[Entry]) -> dict[str, list[Path]]:
    """By the id of each entry that has checks, their files."""
    found: dict[str, list[Path]] = {}
    for rule in checkable_lines(project) if agreed.read(project.places.root)[0] else ():
        for entry in (entry for entry in entries if entry.file == rule.file):
            if rule.stored and entry.line <= (rule.line or 0) <= entry.end_line:
                found.setdefault(entry.id, []).append(rule.stored)
    return found


def records_of(project: Project, deltas: Sequence[Delta]) -> dict[str, RuleRecord]:
    """By the id of each proposal that carries a check: what that check would have met."""
    agreements = {}
    for delta in deltas:
        line = delta.details if isinstance(delta.details, HoldLine) else HoldLine("", "")
        if delta.check:
            agreements[delta.id] = Agreement(delta.check, line.file, line.text, line.since)
    return {id: RuleRecord(trials) for id, trials in replay(project, agreements).items()}


def agreement_for(project: Project, rule: StatedRule) -> Agreement:
    name = project.places.relative(rule.file)
    return Agreement(rule.check, name, rule.text, dates.of_rule(project, rule))


def findings(project: Project) -> list[Finding]:
    """The checks that cannot be read, and those that no line states."""
    agreements, faults = agreed.read(project.places.root)
    message = "the hook holds Claude to a rule that no line states: {}. `rules drop {}` ends that"
    return team_files.findings(faults) + [
        Finding(
            "warning",
            "unstated-check",
            r.stored,
            None,
            message.format(described(r.check), r.id),
            r.id,
        )
        for r in (checkable_lines(project) if agreements else ())
        if r.stored and r.line is None
    ]
