"""The doctor: every check in one list, and the repairs that go with them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from garden_tui.errors import BadFile, Finding, Refusal
from garden_tui.expertise.discovery import READERS
from garden_tui.expertise.model import Expert
from garden_tui.garden.agent import Agent
from garden_tui.history.git import NoHistory
from garden_tui.learning.checks import health, idle
from garden_tui.learning.delta import Delta
from garden_tui.learning.upkeep import stale
from garden_tui.store import files
from garden_tui.workbench.agents import agent_fixes
from garden_tui.workbench.bench import Workbench
from garden_tui.workbench.checks import guarding, upkeep
from garden_tui.workbench.experts import splitting
from garden_tui.workbench.loop import queueing, reviewing

FROM_READING = ("invalid-yaml", "cut-value", "duplicate-key", "unreadable")
"""The codes that an expert's own `problems` already hold."""
_SEVERITIES = ("error", "warning", "note")


def examine(bench: Workbench) -> list[Finding]:
    """One finding for each file and line, gravest first."""
    experts, budget = bench.experts(), bench.config_or_defaults().budget
    found = [
        *agent_fixes.findings(bench.roster()),
        *health.check(experts, budget, _skills(bench)),
        *splitting.several_domains(experts),
        *(Finding("error", "bad-config", f.path, f.line, f.cause) for f in bench.config_faults()),
    ]
    try:
        found += stale.findings(upkeep.stale_places(bench))
        found += [f for f in guarding.guard(bench) if f.code != "invalid-yaml"]
        found += _idle_improvements(bench, experts)
    except NoHistory:
        pass
    except Refusal as refusal:
        file = refusal.path if isinstance(refusal, BadFile) else bench.places.root
        found.append(
            Finding("warning", "not-checked", file, None, f"history not checked: {refusal}")
        )
    return _one_per_line(found)


def examine_garden(bench: Workbench) -> list[Finding]:
    found = list(agent_fixes.findings(bench.roster()))
    with suppress(Refusal):
        found += stale.findings(spot for spot in upkeep.stale_places(bench) if not spot.domain)
    return found


def by_file(findings: Iterable[Finding]) -> dict[Path, list[Finding]]:
    grouped: dict[Path, list[Finding]] = {}
    for finding in findings:
        grouped.setdefault(finding.file, []).append(finding)
    return grouped


def queue_fix(bench: Workbench, agent: Agent) -> Delta:
    """Queue the fix for one agent's fault, or else for the stale tools that it grants."""
    fixes = [fix] if (fix := agent_fixes.fix(bench, agent)) else []
    with suppress(NoHistory):
        name = bench.places.relative(agent.path)
        fixes = fixes or [d for d in upkeep.deltas(bench) if name in d.details["grants"]]
    if not fixes:
        raise Refusal(f"no fix to offer: {agent.reason or 'nothing is wrong with it'}")
    queueing.reopen(bench, fixes[0])
    return fixes[0]


def queue_repairs(bench: Workbench) -> list[Delta]:
    """Queue what would mend the findings, one item for each cause. Returns what is now pending."""
    experts, budget = bench.experts(), bench.config_or_defaults().budget
    deltas = [fix for agent in bench.roster().agents if (fix := agent_fixes.fix(bench, agent))]
    for expert in experts:
        deltas += health.repair(expert, bench.places.relative(expert.path))
        deltas += health.merges(expert, budget)
    with suppress(NoHistory):
        deltas += upkeep.deltas(bench)
    workable = [delta for delta in deltas if reviewing.plan(bench, [delta], experts).change.edits]
    outdated = [delta.id for delta in queueing.pending(bench) if delta.origin == "doctor"]
    return queueing.offer(bench, workable, withdraw=outdated, even_if_accepted=True)


def _skills(bench: Workbench) -> dict[Path, str]:
    texts = {}
    for path in sorted(bench.places.root.glob(".claude/skills/*/SKILL.md")):
        with suppress(BadFile):
            texts[path] = files.read(path) or ""
    return texts


def _idle_improvements(bench: Workbench, experts: Sequence[Expert]) -> Iterator[Finding]:
    history = bench.history()
    for expert in (expert for expert in experts if expert.kind != "instructions"):
        name = bench.places.relative(expert.path)
        if commit := idle.suspect(history, name):
            texts = (bench.git.read(sha, name) or "" for sha in (commit.parents[0], commit.sha))
            before, after = (READERS[expert.kind](expert.path, text) for text in texts)
            yield from idle.check(history, commit, before, after)


def _one_per_line(findings: Iterable[Finding]) -> list[Finding]:
    ranked = sorted(findings, key=lambda f: (_SEVERITIES.index(f.severity), f.file, f.line or 0))
    merged: dict[object, Finding] = {}
    for finding in ranked:
        first = merged.setdefault((finding.file, finding.line or finding.code), finding)
        if finding.message not in first.message:
            merged[finding.file, finding.line or finding.code] = replace(
                first, message=f"{first.message}; {finding.message}"
            )
    return list(merged.values())
