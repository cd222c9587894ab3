"""The JSON that commands print. Scripts depend on it: add fields, never rename or remove one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Sequence

    from garden_tui.doctor.contradictions import Contradiction
    from garden_tui.experts.curator.arrival import Arrival
    from garden_tui.experts.freshness import Freshness
    from garden_tui.experts.model import Entry, Expert
    from garden_tui.findings import Finding
    from garden_tui.host.agents.agent import Agent
    from garden_tui.host.part import Part
    from garden_tui.project import Project
    from garden_tui.queue.check import Check
    from garden_tui.queue.delta import Delta
    from garden_tui.queue.details import Evidence
    from garden_tui.rules.record import RuleRecord, Trial
    from garden_tui.rules.rulebook import CheckableLine

Json = dict[str, Any]


def _fields(value: object, names: str) -> Json:
    return {name: getattr(value, name) for name in names.split()}


def agent(project: Project, agent: Agent) -> Json:
    return {
        **_fields(agent, "name scope"),
        "path": project.places.relative(agent.path),
        **_fields(agent, "description state reason offered priority tech_stack commands"),
        **_fields(agent, "source version tokens tools model plugin extends"),
    }


def part(project: Project, part: Part) -> Json:
    return {
        **_fields(part, "kind name scope"),
        "path": project.places.relative(part.path),
        **_fields(part, "loads reason state characters tokens plugin"),
    }


def expert(project: Project, expert: Expert) -> Json:
    return {
        **_fields(expert, "domain kind"),
        "files": [project.places.relative(path) for path in expert.files],
        **_fields(expert, "lines valid"),
        "budget": expert.budget(project.config_or_defaults().budget),
        "entry_count": len(expert.entries),
        "problems": [finding(project, problem) for problem in expert.problems],
    }


def freshness(measured: Freshness | None, is_furthest: bool) -> Json | None:
    if measured is None:
        return None
    return {
        **_fields(measured, "commits files"),
        "commit": measured.touched and measured.touched.sha,
        "date": measured.touched and measured.touched.day.isoformat(),
        "uncommitted": measured.is_uncommitted,
        "at_least": measured.is_at_least,
        "furthest_behind": is_furthest,
    }


def entry(project: Project, entry: Entry) -> Json:
    return {
        **_fields(entry, "id section topic text line end_line date mutability conflicts_with"),
        "file": project.places.relative(entry.file),
    }


def finding(project: Project, finding: Finding) -> Json:
    return {
        **_fields(finding, "severity code"),
        "file": project.places.relative(finding.file),
        **_fields(finding, "line message subject id cause commit sessions"),
        "parts": [
            _fields(part, "id severity code message subject cause commit") for part in finding.parts
        ],
    }


def items(project: Project, deltas: Sequence[Delta]) -> list[Json]:
    """Each with the diff that accepting it alone would make now."""
    from garden_tui.experts.discovery import find_experts
    from garden_tui.review import decisions
    from garden_tui.rules.rulebook import records_of

    experts, records, shaped = find_experts(project), records_of(project, deltas), []
    for delta in deltas:
        plan = decisions.plan(project, [delta], experts)
        shaped.append(
            {
                **_fields(delta, "id kind origin domain"),
                "files": [project.places.relative(edit.path) for edit in plan.change.edits],
                **_fields(delta, "section text why confidence support"),
                "evidence": [_evidence(evidence) for evidence in delta.evidence],
                "counter_evidence": [_evidence(evidence) for evidence in delta.counter],
                "more": delta.more,
                "lines_saved": delta.saves,
                "paths": list(delta.scope),
                "check": check(delta.check),
                "record": record(records[delta.id]) if delta.check else None,
                "arrival": arrival(project, plan.arrivals.get(delta.id)),
                "notes": [*plan.change.notes, *(cause for _, cause in plan.refused)],
                "diff": project.diff(plan.change),
            }
        )
    return shaped


def lead(delta: Delta) -> Json:
    evidence = [_evidence(evidence) for evidence in delta.evidence]
    return {**_fields(delta, "id origin text why support paths"), "evidence": evidence}


def check(found: Check | None) -> Json | None:
    """With the fields that are at their defaults, which the stored form leaves out."""
    from msgspec.structs import asdict

    from garden_tui.queue.check import kind_of

    return {"kind": kind_of(found), **asdict(found)} if found else None


def record(found: RuleRecord) -> Json:
    counts = "kept broken stopped"
    shaped = {**_fields(found, counts), "checked_since": found.checked_since or None}
    return {
        **shaped,
        "before": _fields(found.before, counts),
        "after": _fields(found.after, counts),
    }


def rule(project: Project, found: CheckableLine) -> Json:
    return {
        **_fields(found, "id text"),
        "file": project.places.relative(found.file),
        "line": found.line,
        "check": check(found.check if found.stored else None),
        "suggested": check(None if found.stored else found.check),
        "record": record(found.record),
    }


def breach(trial: Trial) -> Json:
    return _fields(trial, "time action file session commit lead_up")


def arrival(project: Project, found: Arrival | None) -> Json | None:
    if found is None:
        return None
    file = project.places.relative(found.file)
    return {"file": file, **_fields(found, "loads when tokens"), "summary": str(found)}


def contradiction(project: Project, found: Contradiction) -> Json:
    return {"file": project.places.relative(found.file), **_fields(found, "line text corrected")}


def _evidence(evidence: Evidence) -> Json:
    return {k: v for k, v in _fields(evidence, "commit path note quote").items() if v is not None}
