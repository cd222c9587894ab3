"""Findings as a list of work: one case for each cause, and the repairs that would close it."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from garden_tui.doctor import health, merges
from garden_tui.doctor.consolidation import proposals
from garden_tui.doctor.stale import repairs, scan
from garden_tui.experts.discovery import own_experts
from garden_tui.findings import Finding, Severity
from garden_tui.groups import grouped
from garden_tui.host import faults
from garden_tui.host.agents import faults as agent_faults
from garden_tui.host.agents.roster import load_roster
from garden_tui.host.garden import load_garden
from garden_tui.project import Project
from garden_tui.queue.delta import Delta


@dataclass(frozen=True)
class Case:
    """The findings of one cause or, among those without a cause, of one code. Worst first."""

    key: Hashable
    findings: tuple[Finding, ...]

    @property
    def worst(self) -> Finding:
        return self.findings[0]

    @property
    def sessions(self) -> int:
        """The most for any one finding, since a session may have tripped over several."""
        return max(finding.sessions for finding in self.findings)


def cases(findings: Iterable[Finding]) -> list[Case]:
    """The gravest first, then the most tripped over, then the largest."""
    parts = (part for finding in findings for part in finding.parts)
    ranked = sorted(parts, key=lambda f: (_gravity(f), -f.sessions, f.file, f.line or 0))
    groups = grouped(ranked, lambda f: ("cause", f.cause) if f.cause else ("code", f.code))
    found = (Case(key, tuple(same)) for key, same in groups.items())
    return sorted(found, key=lambda c: (_gravity(c.worst), -c.sessions, -len(c.findings)))


def fixes(project: Project, findings: Sequence[Finding], claims: scan.Scan) -> list[Delta]:
    """What would mend these findings, and all others of the same cause. Nothing is queued.

    `claims` scans the project, and is called only for findings that need it.
    """
    if causes := {finding.cause for finding in findings if finding.cause}:
        return repairs.of_causes(project, claims(), causes)
    wanted = {(f.file, f.code) for f in findings}
    deltas: list[Delta] = []
    for agent in load_roster(project).agents:
        if (fault := agent_faults.finding(agent)) and (fault.file, fault.code) in wanted:
            deltas += filter(None, [agent_faults.fix(project, agent)])
    subjects = {(f.file, f.code, f.subject) for f in findings}
    for part in load_garden(project).parts:
        chosen = tuple(f for f in part.faults if (f.file, f.code, f.subject) in subjects)
        deltas += faults.fixes(project, [replace(part, faults=chosen)])
    large = []
    for expert in own_experts(project):
        is_faulty = any((problem.file, problem.code) in wanted for problem in expert.problems)
        is_named = is_faulty or any((d.path, "merge-conflict") in wanted for d in expert.documents)
        if is_named and (conflicts := list(merges.repairs(project, expert))):
            deltas += conflicts
        elif is_faulty:
            deltas += health.repair(expert, project.places.relative(expert.path))
        if (expert.path, "over-budget") in wanted:
            large.append(expert)
    return deltas + proposals.over_budget(project, large, claims)


def _gravity(finding: Finding) -> int:
    return get_args(Severity).index(finding.severity)
