"""The doctor: every check in one list, and the repairs that go with them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from garden_tui.doctor import dismissals, guard, health, merges, recency, trips
from garden_tui.doctor.consolidation import proposals
from garden_tui.doctor.stale import repairs, scan
from garden_tui.doctor.stale.claim import FalseClaim
from garden_tui.errors import BadFile, Refusal
from garden_tui.experts import revised
from garden_tui.experts.discovery import own_experts, unread_folders
from garden_tui.experts.teams import split
from garden_tui.findings import Finding
from garden_tui.git import checkout
from garden_tui.git.process import NoHistory
from garden_tui.groups import grouped
from garden_tui.host import faults
from garden_tui.host.agents import faults as agent_faults
from garden_tui.host.agents.agent import Agent
from garden_tui.host.agents.roster import load_roster
from garden_tui.host.garden import load_garden
from garden_tui.host.instructions.survey import listed_once
from garden_tui.host.part import Part
from garden_tui.places import MAX_FOLDERS, Places
from garden_tui.progress import Progress
from garden_tui.project import Project
from garden_tui.queue import items, records
from garden_tui.queue.delta import FROM_DOCTOR, Delta
from garden_tui.review import decisions
from garden_tui.rules import rulebook
from garden_tui.store import files, team_files
from garden_tui.store.item_body import item_id

FROM_READING = ("invalid-yaml", "cut-value", "duplicate-key", "unreadable")
"""The codes that an expert's own `problems` already hold."""
_SEVERITIES = ("error", "warning", "note")


def examine(
    project: Project, since: str | None = None, claims: scan.Scan | None = None
) -> list[Finding]:
    """One finding for each file and line: what agents tripped over, then the most severe.

    With `since`, only what the changes since that revision brought about. The guard's findings
    are then left to `guard`, which can read the commit message that excuses them.
    `claims` stands in for the scan, for a caller that wants to keep its result.
    """
    baseline = recency.baseline(project, since) if since is not None else None
    project = baseline.project if baseline else project
    with listed_once(project):
        found = _all_findings(project, claims or partial(scan.false_claims, project), since is None)
    found = _standing(project, _without_symptoms(found))
    found = baseline.brought_about(found) if baseline else found
    return _one_per_line(trips.counted(project, found))


def examine_keeping_claims(
    project: Project, progress: Progress
) -> tuple[list[Finding], list[FalseClaim] | None]:
    """With the scan's result, which repairs need and which is slow. None if it was refused."""

    @cache
    def claims() -> list[FalseClaim]:
        progress("checking claims")
        return scan.false_claims(project)

    found = examine(project, claims=claims)
    with suppress(Refusal):  # a finding says why
        return found, claims()
    return found, None


def _all_findings(project: Project, claims: scan.Scan, guarded: bool) -> list[Finding]:
    experts, budget = own_experts(project), project.config_or_defaults().budget
    found = [
        *agent_faults.findings(load_roster(project)),
        *faults.findings(load_garden(project).parts),
        *health.check(experts, budget, _skills(project)),
        *merges.findings(project, experts),
        *split.several_domains(experts, budget),
        *_limits_reached(project.places),
        *interrupted_writes(project),
        *_bad_records(project.places.root),
        *rulebook.findings(project),
        *(Finding("error", "bad-config", f.path, f.line, f.cause) for f in project.config_faults()),
    ]
    try:
        found += map(scan.finding, claims())
        if guarded:
            unmerged = {f.file for f in found if f.code == "merge-conflict"}
            edits = guard.check_edits(project)
            found += [f for f in edits if f.code != "invalid-yaml" and f.file not in unmerged]
        found += health.idle_improvements(project, experts)
    except NoHistory:
        pass
    except Refusal as refusal:
        file = refusal.path if isinstance(refusal, BadFile) else project.places.root
        found.append(
            Finding("warning", "not-checked", file, None, f"history not checked: {refusal}")
        )
    return found


def _standing(project: Project, findings: Iterable[Finding]) -> list[Finding]:
    dismissed = dismissals.dismissed_ids(project)
    return [f for f in dismissals.identified(project, findings) if f.id not in dismissed]


def interrupted_writes(project: Project) -> list[Finding]:
    records = []
    with suppress(Refusal):  # the queue says what is wrong with the database
        records = project.door.interrupted()
    return [
        Finding(
            "error",
            "interrupted-write",
            next(iter(record.files), project.places.root),
            None,
            f"“{record.title}” was interrupted, and may be half written. `garden-tui undo "
            f"{record.id}` takes it back; with --forget, the files stay as they are",
            str(record.id),
        )
        for record in records
    ]


def examine_garden(project: Project) -> list[Finding]:
    found = list(agent_faults.findings(load_roster(project)))
    with suppress(Refusal):
        agents = {agent.path.resolve() for agent in load_roster(project).agents}
        found += (scan.finding(c) for c in scan.false_claims(project) if c.file in agents)
    return _standing(project, found)


def queue_fix(project: Project, agent: Agent) -> Delta:
    """Queue the fix for one agent's fault, or else for a false claim in its file."""
    fixes = [fix] if (fix := agent_faults.fix(project, agent)) else []
    with suppress(NoHistory):
        fixes = fixes or repairs.deltas(project, agent.path.resolve())
    if not fixes:
        raise Refusal(f"no fix to offer: {agent.reason or 'nothing is wrong with it'}")
    items.reopen(project, fixes[0])
    return fixes[0]


def queue_part_fix(project: Project, part: Part) -> Delta:
    """Queue the fixes for one part's faults, and return the first."""
    if part.kind == "agent":
        agents = load_roster(project).agents
        if agent := next((a for a in agents if (a.path, a.name) == (part.path, part.name)), None):
            return queue_fix(project, agent)
    if not (fixes := list(faults.fixes(project, [part]))):
        cause = part.faults[0].message if part.faults else "nothing is wrong with it"
        raise Refusal(f"no fix to offer: {part.reason if part.state == 'broken' else cause}")
    for fix in fixes:
        items.reopen(project, fix)
    return fixes[0]


def queue_repairs(project: Project) -> list[Delta]:
    """Queue what would mend the findings, one item for each cause. Returns what is now pending."""
    workable = project.apart(_workable_repairs)
    outdated = [d.id for d in items.pending(project) if d.origin in (FROM_DOCTOR, repairs.ORIGIN)]
    outdated += proposals.outdated(project, own_experts(project))
    return items.offer(project, workable, withdraw=outdated, even_if_accepted=True)


def _workable_repairs(project: Project) -> list[Delta]:
    experts, claims = own_experts(project), cache(partial(scan.false_claims, project))
    deltas = [
        fix for agent in load_roster(project).agents if (fix := agent_faults.fix(project, agent))
    ]
    deltas += faults.fixes(project, load_garden(project).parts)
    for expert in experts:
        deltas += health.repair(expert, project.places.relative(expert.path))
        deltas += merges.repairs(project, expert)
    workable = [delta for delta in deltas if decisions.plan(project, [delta], experts).change.edits]
    with suppress(NoHistory):
        workable += repairs.deltas(project, claims=claims())
    cuts = [cut for cut in proposals.over_budget(project, experts, claims) if not cut.details]
    if cuts:  # less those whose entry a repair takes away
        mends = [d for d in workable if d.origin == repairs.ORIGIN and d.domain]
        refused = decisions.plan(project, [*mends, *cuts], experts).refused
        workable += (cut for cut in cuts if cut not in [delta for delta, _ in refused])
    return workable


def _limits_reached(places: Places) -> list[Finding]:
    cause = f"not read, nor are the folders after it: past the limit of {MAX_FOLDERS:,} folders"
    unread = (*unread_folders(places), checkout.unread_folder(places.root))
    return [Finding("warning", "limit-reached", path, None, cause) for path in unread if path]


def _bad_records(root: Path) -> Iterator[Finding]:
    for kind, type in (
        (records.SETTINGS, records.Sharing),
        (records.REFUSALS, records.Refused),
        (records.LESSONS, records.Accepted),
        (revised.KIND, revised.Revised),
    ):
        yield from team_files.findings(team_files.read_all(root, kind, type)[1])


def _skills(project: Project) -> dict[Path, str]:
    paths = sorted(project.places.root.glob(".claude/skills/*/SKILL.md"))
    return {path: files.read_if_possible(path) for path in paths}


def _without_symptoms(findings: list[Finding]) -> list[Finding]:
    """Where history shows what became of a path, an import or glob that misses it is no news."""
    stale = {(f.file, f.line) for f in findings if f.code == "stale-path"}
    symptoms = ("dead-link", "unmatched-paths")
    return [f for f in findings if f.code not in symptoms or (f.file, f.line) not in stale]


def _one_per_line(findings: Iterable[Finding]) -> list[Finding]:
    lines = grouped(sorted(findings, key=_rank), lambda f: (f.file, f.line or f.code))
    return [_merged(same) for same in lines.values()]


def _rank(finding: Finding) -> tuple[int, int, Path, int]:
    return -finding.sessions, _SEVERITIES.index(finding.severity), finding.file, finding.line or 0


def _merged(findings: list[Finding]) -> Finding:
    parts = tuple({(f.id, f.message): f for f in findings}.values())
    if len(parts) == 1:
        return parts[0]
    return replace(
        parts[0],
        id=item_id(" ".join(sorted(part.id for part in parts))),
        message="; ".join(dict.fromkeys(part.message for part in parts)),
        subject=", ".join(
            dict.fromkeys(p.subject for p in parts if p.subject and p.code == parts[0].code)
        ),
        severity=min((part.severity for part in parts), key=_SEVERITIES.index),
        merged=parts,
    )
