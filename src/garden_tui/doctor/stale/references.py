"""Finds stale references, as a finding for each line and a delta for each cause."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from garden_tui.doctor.stale import symbols
from garden_tui.doctor.stale.checkout import Checkout
from garden_tui.doctor.stale.fate import Fate
from garden_tui.doctor.stale.sources import sources
from garden_tui.experts.discovery import own_experts
from garden_tui.experts.model import Expert
from garden_tui.experts.pointers import all_citations
from garden_tui.findings import Finding
from garden_tui.git.commits import History
from garden_tui.groups import grouped
from garden_tui.host.agents import grants
from garden_tui.host.agents.agent import Agent
from garden_tui.host.agents.roster import load_roster
from garden_tui.places import Places
from garden_tui.project import Project
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Correction, Evidence
from garden_tui.text.wording import count


@dataclass(frozen=True)
class Stale:
    """One place that cites something moved or gone."""

    name: str
    fate: Fate
    file: Path
    line: int
    domain: str = ""
    """Empty for an agent's grant."""
    section: str = ""
    is_protected: bool = False


def stale_places(project: Project) -> list[Stale]:
    """Raises `NoHistory`."""
    history, experts = project.history(), own_experts(project)
    agents = [agent for agent in load_roster(project).agents if agent.scope == "project"]
    fates = _symbol_fates(project, history)
    return list(_places(project.places, experts, agents, fates))


def findings(stale: Iterable[Stale]) -> Iterator[Finding]:
    for (file, line), same_line in groupby(stale, lambda s: (s.file, s.line)):
        spots = list({spot.name: spot for spot in same_line}.values())
        message = "; ".join(spot.fate.describe(spot.name) for spot in spots)
        subject = ", ".join(spot.name.lstrip("/") for spot in spots)
        yield Finding("warning", spots[0].fate.code, file, line, message, subject)


def deltas(project: Project) -> list[Delta]:
    root, stale = project.places.root, stale_places(project)
    mendable = (s for s in stale if not s.is_protected and s.file.is_relative_to(root))
    return [_delta(spots, root) for spots in grouped(mendable, lambda s: _key(s.fate)).values()]


def _places(
    places: Places, experts: Iterable[Expert], agents: Iterable[Agent], fates: Mapping[str, Fate]
) -> Iterator[Stale]:
    for expert in experts:
        for document in expert.documents:
            for cited in all_citations(document, places):
                fate = fates.get(cited.name)
                if fate and cited.is_current and (fate.new_name or not cited.is_denied):
                    section = document.section_at(cited.line)
                    where = (
                        document.path,
                        cited.line,
                        expert.domain,
                        section.name if section else "",
                    )
                    # Without its last glob, a rule would load in every session.
                    stays = cited.use == "glob" and not fate.new_name
                    stays = stays or bool(section and section.protected)
                    yield Stale(cited.name, fate, *where, stays)
    for agent in agents:
        for tool in agent.tools:
            if tool in fates:
                yield Stale(tool, fates[tool], agent.path, grants.line_of(agent.text, tool))


def _key(fate: Fate) -> str:
    return f"upkeep {fate.commit.sha} {fate.cause}"


def _delta(spots: Sequence[Stale], root: Path) -> Delta:
    first, fate = spots[0], spots[0].fate
    files = list(dict.fromkeys(spot.file for spot in spots))
    lines = count(len({(spot.file, spot.line) for spot in spots}), "line")
    granting = sorted({s.file.relative_to(root).as_posix() for s in spots if not s.domain})
    return Delta(
        kind="update" if all(spot.fate.new_name for spot in spots) else "retire",
        origin="upkeep",
        key=_key(fate),
        text=_wording(spots),
        why=f"That has been so since {fate.commit.short}, and the old name leads a model nowhere",
        domain=first.domain,
        section=first.section,
        confidence=0.95 if fate.code != "stale-symbol" else 0.85,
        evidence=(Evidence(fate.commit.subject, fate.commit.sha),),
        support=f"cited on {lines} in {count(len(files), 'file')}",
        details=Correction({s.name: s.fate.new_name for s in spots}, tuple(granting)),
    )


def _wording(spots: Sequence[Stale]) -> str:
    fate = spots[0].fate
    subjects = list(dict.fromkeys(spot.fate.subject for spot in spots))
    if fate.code == "stale-tool":
        changes = {s.name.split("__")[-1]: s.fate.new_name.split("__")[-1] for s in spots}
        dropped = ", ".join(sorted(old for old, new in changes.items() if not new))
        deeds = [f"renamed {old} to {new}" for old, new in sorted(changes.items()) if new]
        deeds += [f"dropped {dropped}"] if dropped else []
        return f"The project's MCP server {' and '.join(deeds)}: stop granting what is gone"
    if len(subjects) > 1:
        return f"{fate.cause} {'moved: follow it' if fate.new_name else 'is gone: stop citing it'}"
    if fate.new_name:
        return f"{spots[0].name.lstrip('/')} is now {fate.new_name.lstrip('/')}"
    return f"{fate.subject} is gone: stop citing it"


def _symbol_fates(project: Project, history: History) -> dict[str, Fate]:
    checkout = Checkout(project, history)
    return {
        c.subject: Fate(
            "stale-tool" if c.code == "stale-tool" else "stale-symbol",
            c.commit,
            c.subject,
            c.cause,
            "",
            c.now,
        )
        for c in symbols.check(sources(project, checkout), checkout)
        if c.commit and c.now != c.subject
    }
