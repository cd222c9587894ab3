"""Puts checks into the team's record and takes them out, in step with the lines that state them."""

from dataclasses import replace
from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.experts.curator.desk import Desk
from garden_tui.experts.model import Entry
from garden_tui.project import Project
from garden_tui.queue.check import Check, described
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import HoldLine
from garden_tui.rules import agreed, installation, rulebook
from garden_tui.rules.agreed import Agreement
from garden_tui.rules.rulebook import CheckableLine
from garden_tui.rules.stated import StatedRule
from garden_tui.rules.suggestions import title
from garden_tui.store import files
from garden_tui.store.change import Change, Draft
from garden_tui.text.lines import BOM, lines_of
from garden_tui.text.secrets import mask
from garden_tui.text.wording import shorten


def plan_set(
    project: Project, file: Path, line: int, check: Check, old: CheckableLine | None = None
) -> Change:
    """Give a line a check, in place of `old` if that is given."""
    lines = lines_of((files.read(file) or "").removeprefix(BOM))
    if not (0 < line <= len(lines) and (text := lines[line - 1].strip())):
        raise Refusal(f"{project.places.relative(file)} has no text on line {line}")
    draft = Draft()
    if old and old.stored:
        draft.write(old.stored, None)
    _add(project, draft, rulebook.agreement_for(project, StatedRule(file, line, text, check)))
    return draft.change(shorten(title(check), 72))


def plan_drop(rule: CheckableLine) -> Change:
    """The line stays as it is."""
    if rule.stored is None:
        raise Refusal(f"rule {rule.id} has no check")
    draft = Draft()
    draft.write(rule.stored, None)
    return draft.change(f"Drop the check: {shorten(described(rule.check), 60)}")


def plan_item(desk: Desk, delta: Delta, line: HoldLine) -> None:
    """A check for a line that is there already."""
    assert delta.check
    agreement = Agreement(delta.check, line.file, line.text, line.since)
    if desk.draft.read(agreed.path_for(desk.root, agreement)) is not None:
        raise Refusal("the team's record has this check already")
    if agreed.subject_of(delta.check) in line.text and not any(
        (rule.text, rule.file) == (line.text, desk.root / line.file) or rule.check == delta.check
        for rule in rulebook.checkable_lines(desk.project)
    ):
        raise Refusal(f"{line.file} no longer says this; `rules suggest` looks again")
    _add(desk.project, desk.draft, agreement)


def follow(desk: Desk, delta: Delta) -> None:
    """After the curator: a lesson brings its check, and a retired entry takes its own along."""
    known = (e for e in desk.experts if e.domain.lower() == delta.domain.lower())
    entries = [entry for expert in known for id in delta.entries if (entry := expert.entry(id))]
    if entries and (delta.kind == "retire" or delta.check):
        for stored in _checks_of(desk.project, entries):
            desk.draft.write(stored, None)
    arrival = desk.arrivals.get(delta.id)
    homes = [*([arrival.file] if arrival else []), *(entry.file for entry in entries)]
    if delta.check and homes:
        name = desk.project.places.relative(homes[0])
        _add(desk.project, desk.draft, Agreement(delta.check, name, delta.text))


def _checks_of(project: Project, entries: list[Entry]) -> list[Path]:
    if not agreed.read(project.places.root)[0]:
        return []
    return [
        rule.stored
        for rule in rulebook.checkable_lines(project)
        for entry in entries
        if rule.stored and rule.file == entry.file
        if entry.line <= (rule.line or 0) <= entry.end_line
    ]


def _add(project: Project, draft: Draft, agreement: Agreement) -> None:
    agreed.write(draft, project.places.root, replace(agreement, text=mask(agreement.text)))
    if not installation.is_installed(project):
        draft.notes.append("No hook holds Claude to it yet: `garden-tui rules install` adds it")
