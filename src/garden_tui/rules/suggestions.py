"""Proposes a check for each line that a program can test, with what its replay shows."""

from contextlib import suppress

from garden_tui.errors import Refusal
from garden_tui.experts.discovery import own_experts
from garden_tui.project import Project
from garden_tui.queue import items
from garden_tui.queue.check import Check, described
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Evidence, HoldLine
from garden_tui.rules import agreed
from garden_tui.rules.hook.memory import CHECKS
from garden_tui.rules.record import Trial
from garden_tui.rules.rulebook import CheckableLine, rules

ORIGIN = "rules"
_MOST_BREACHES = 5
_RANK_IF_BROKEN, _RANK_IF_NOT = 0.8, 0.1


def suggest(project: Project) -> list[Delta]:
    """Most broken first. A check that someone has deleted counts as declined."""
    found = project.apart(rules)
    unchecked = sorted((r for r in found if not r.stored), key=lambda r: -r.record.broken)
    deleted = _deleted(project) if unchecked else ""
    deltas = [proposal(project, rule) for rule in unchecked if rule.id not in deleted]
    old = [delta.id for delta in items.pending(project) if delta.origin == ORIGIN]
    return items.offer(project, deltas, withdraw=old, even_if_accepted=True)


def proposal(project: Project, rule: CheckableLine) -> Delta:
    record, name = rule.record, rule.agreement.file
    holders = (e for e in own_experts(project) for d in e.documents if d.path == rule.file)
    expert = next(holders, None)
    section = expert and expert.document(rule.file).section_at(rule.line or 0)
    share = record.broken / len(record.trials) if record.broken else 0
    return Delta(
        "update",
        ORIGIN,
        f"{ORIGIN}:{agreed.id_of(rule.agreement)}",
        title(rule.check),
        record.verdict,
        domain=expert.domain if expert else name,
        section=section.name if section else "",
        confidence=0.9,
        rank=_RANK_IF_BROKEN + share / 10 if record.broken else _RANK_IF_NOT,
        evidence=(
            Evidence(f"line {rule.line}: {rule.text}", path=name),
            *map(_cited, record.breaches[:_MOST_BREACHES]),
        ),
        support=str(record),
        details=HoldLine(name, rule.text, rule.agreement.since),
        check=rule.check,
    )


def title(check: Check) -> str:
    return f"Add a check: {described(check)}"


def _cited(breach: Trial) -> Evidence:
    if breach.commit:
        return Evidence(breach.action, commit=breach.commit)
    return Evidence(f"{breach.place}: {breach.action}")


def _deleted(project: Project) -> str:
    """The names of the checks' files that this branch once had, which hold their ids."""
    with suppress(Refusal):
        return project.git.run("log", "--name-only", "--format=", project.git.head(), "--", CHECKS)
    return ""
