"""The JSON that commands print. Scripts depend on it: add fields, never rename or remove one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Iterable

    from garden_tui.errors import Finding
    from garden_tui.expertise.model import Entry, Expert
    from garden_tui.garden.agent import Agent
    from garden_tui.learning.delta import Delta, Evidence
    from garden_tui.workbench.bench import Workbench

Json = dict[str, Any]


def _fields(value: object, names: str) -> Json:
    return {name: getattr(value, name) for name in names.split()}


def agent(bench: Workbench, agent: Agent) -> Json:
    return {
        **_fields(agent, "name scope"),
        "path": bench.places.relative(agent.path),
        **_fields(agent, "description state reason offered priority tech_stack commands"),
        **_fields(agent, "source version tokens tools model plugin"),
    }


def expert(bench: Workbench, expert: Expert) -> Json:
    return {
        **_fields(expert, "domain kind"),
        "files": [bench.places.relative(path) for path in expert.files],
        **_fields(expert, "lines valid"),
        "budget": expert.budget(bench.config_or_defaults().budget),
        "entry_count": len(expert.entries),
        "problems": [finding(bench, problem) for problem in expert.problems],
    }


def entry(bench: Workbench, entry: Entry) -> Json:
    return {
        **_fields(entry, "id section topic text line end_line date mutability conflicts_with"),
        "file": bench.places.relative(entry.file),
    }


def finding(bench: Workbench, finding: Finding) -> Json:
    return {
        **_fields(finding, "severity code"),
        "file": bench.places.relative(finding.file),
        **_fields(finding, "line message subject"),
    }


def items(bench: Workbench, deltas: Iterable[Delta]) -> list[Json]:
    """Each with the diff that accepting it alone would make now."""
    from garden_tui.workbench.loop import reviewing

    experts, shaped = bench.experts(), []
    for delta in deltas:
        plan = reviewing.plan(bench, [delta], experts)
        shaped.append(
            {
                **_fields(delta, "id kind origin domain"),
                "files": [bench.places.relative(edit.path) for edit in plan.change.edits],
                **_fields(delta, "section text why confidence support"),
                "evidence": [_evidence(evidence) for evidence in delta.evidence],
                "counter_evidence": [_evidence(evidence) for evidence in delta.counter],
                "more": delta.details.get("more", ""),
                "notes": [*plan.change.notes, *(cause for _, cause in plan.refused)],
                "diff": bench.diff(plan.change),
            }
        )
    return shaped


def _evidence(evidence: Evidence) -> Json:
    return {k: v for k, v in _fields(evidence, "commit path note").items() if v is not None}
