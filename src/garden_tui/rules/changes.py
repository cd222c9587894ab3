"""Puts checks into the team's record and takes them out, in step with the lines that state them."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import asdict, replace

from garden_tui.errors import Refusal
from garden_tui.experts.curator.desk import Desk
from garden_tui.experts.discovery import own_experts
from garden_tui.experts.model import Entry
from garden_tui.project import Project
from garden_tui.queue.check import Check, described
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import HoldLine, Repair
from garden_tui.rules import agreed, installation, pointers, rulebook
from garden_tui.rules.agreed import Agreement
from garden_tui.rules.rulebook import CheckableLine
from garden_tui.rules.stated import StatedRule, stated_rules
from garden_tui.rules.suggestions import title
from garden_tui.store import files
from garden_tui.store.change import Change, Draft
from garden_tui.text.lines import BOM, lines_of
from garden_tui.text.mending.mentions import columns
from garden_tui.text.secrets import mask
from garden_tui.text.wording import shorten

NO_HOOK = "No hook holds Claude to it yet: `garden-tui rules install` adds it"


def plan_set(
    project: Project, file: Path, line: int, check: Check, old: CheckableLine | None = None
) -> Change:
    """Give a line a check, in place of `old` if that is given."""
    if not any(
        file.resolve() == d.path.resolve() for e in own_experts(project) for d in e.documents
    ):
        raise Refusal(f"{project.places.relative(file)} is neither instructions nor an expert's")
    lines = lines_of((files.read(file) or "").removeprefix(BOM))
    if not (0 < line <= len(lines) and (text := lines[line - 1].strip())):
        raise Refusal(f"{project.places.relative(file)} has no text on line {line}")
    draft = Draft()
    if old and old.stored:
        draft.write(old.stored, None)
    _add(project, draft, rulebook.agreement_for(project, StatedRule(file, line, text, check)))
    words = f"Change a check: {described(check)}" if old and old.stored else title(check)
    return draft.change(shorten(words, 72))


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
    if pointers.locate(desk.project, agreement, stated_rules(desk.project))[1] is None:
        raise Refusal(f"{line.file} no longer says this; `rules suggest` looks again")
    _add(desk.project, desk.draft, agreement)


def follow(desk: Desk, delta: Delta) -> None:
    """After the curator: a lesson brings its check, and a check follows its line."""
    known = (e for e in desk.experts if e.domain.lower() == delta.domain.lower())
    entries = [entry for expert in known for id in delta.entries if (entry := expert.entry(id))]
    if entries and (delta.kind == "retire" or delta.check or delta.rules):
        for stored in rulebook.checks_of(desk.project, entries).values():
            for path in stored:
                desk.draft.write(path, None)
    if isinstance(delta.details, Repair) and agreed.read(desk.root)[0]:
        for rule in rulebook.checkable_lines(desk.project):
            _repair(desk, rule, delta.details)
    arrival = desk.arrivals.get(delta.id)
    homes = [*([arrival.file] if arrival else []), *(entry.file for entry in entries)]
    if delta.check and homes:
        name = desk.project.places.relative(homes[0])
        _add(desk.project, desk.draft, Agreement(delta.check, name, delta.text))


def _repair(desk: Desk, rule: CheckableLine, repair: Repair) -> None:
    """A check takes the new name that its line has taken."""
    if not rule.stored or desk.draft.read(rule.stored) is None:
        return
    now = rule.agreement
    for name in (n for n in repair.names if n.now and desk.root / n.file == rule.file):
        if columns(rule.text, name.words):
            now = _renamed(now, name.words, name.now)
    if now.check != rule.check:
        desk.draft.write(rule.stored, None)
        agreed.write(desk.draft, desk.root, now)
        desk.draft.notes.append(f"Its check follows: {described(now.check)}")


def _renamed(agreement: Agreement, old: str, new: str) -> Agreement:
    whole = re.compile(rf"(?:^/|(?<![\w./-]))({re.escape(old.rstrip('/'))})(?![\w-]|[.:]\w)")

    def swapped(text: str) -> str:
        return whole.sub(lambda found: found[0].replace(found[1], new.rstrip("/")), text)

    fields = {
        name: tuple(map(swapped, value)) if isinstance(value, tuple) else swapped(value)
        for name, value in asdict(agreement.check).items()
        if name in ("command", "instead", "generator", "paths", "also")
    }
    return replace(
        agreement, check=replace(agreement.check, **fields), text=swapped(agreement.text)
    )


def carry(desk: Desk, old: Sequence[Entry], heir: Entry | None) -> None:
    """The checks of these entries pass to the one that takes their place, or go with them."""
    known, root = agreed.read(desk.root)[0], desk.root
    for path in (p for paths in rulebook.checks_of(desk.project, old).values() for p in paths):
        desk.draft.write(path, None)
        if heir is None:
            desk.draft.notes.append(f"Its check goes too: {described(known[path].check)}")
            continue
        text = desk.draft.read(heir.file) or ""
        line = lines_of(text)[stating_line(text, heir, known[path].check) - 1].strip()
        if pointers.says_otherwise(known[path], line):
            desk.draft.notes.append(
                f"Its check no longer fits, and goes: {described(known[path].check)}"
            )
            continue
        now = replace(known[path], file=desk.project.places.relative(heir.file), text=mask(line))
        agreed.write(desk.draft, root, now)
        desk.draft.notes.append(f"It keeps its check: {described(now.check)}")


def stating_line(text: str, entry: Entry, check: Check) -> int:
    """The entry's line that names the command or path, or else its first that is not a fence."""
    lines, subject = lines_of(text.removeprefix(BOM)), agreed.subject_of(check).strip("/*")

    def unfitness(number: int) -> tuple[bool, bool]:
        line = lines[number - 1].strip()
        return not line or line.startswith(("```", "~~~")), subject not in line

    return min(range(entry.line, min(entry.end_line, len(lines)) + 1), key=unfitness)


def _add(project: Project, draft: Draft, agreement: Agreement) -> None:
    agreed.write(draft, project.places.root, replace(agreement, text=mask(agreement.text)))
    if not installation.is_installed(project):
        draft.notes.append(NO_HOOK)
