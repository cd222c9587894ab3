"""Stale references as findings, one for each line, and as deltas, one for each cause."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from garden_tui.errors import Finding
from garden_tui.expertise.citations import citations
from garden_tui.expertise.model import Expert
from garden_tui.garden import grants
from garden_tui.garden.agent import Agent
from garden_tui.learning.delta import Delta, Evidence
from garden_tui.learning.upkeep.fate import Fate
from garden_tui.learning.upkeep.symbols import search_word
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


def places(
    experts: Iterable[Expert], agents: Iterable[Agent], fates: Mapping[str, Fate]
) -> Iterator[Stale]:
    for expert in experts:
        for document in expert.documents:
            for cited in citations(document):
                fate = fates.get(cited.name)
                if fate and cited.is_current and (fate.new_name or not cited.is_denied):
                    section = document.section_at(cited.line)
                    assert section is not None
                    where = document.path, cited.line, expert.domain, section.name
                    yield Stale(cited.name, fate, *where, section.protected)
    for agent in agents:
        for tool in agent.tools:
            if tool in fates:
                yield Stale(tool, fates[tool], agent.path, grants.line_of(agent.text, tool))


def findings(stale: Iterable[Stale]) -> Iterator[Finding]:
    for (file, line), same_line in groupby(stale, lambda s: (s.file, s.line)):
        spots = list({spot.name: spot for spot in same_line}.values())
        message = "; ".join(spot.fate.describe(spot.name) for spot in spots)
        subject = ", ".join(spot.name for spot in spots)
        yield Finding("warning", f"stale-{spots[0].fate.kind}", file, line, message, subject)


def deltas(stale: Iterable[Stale], root: Path) -> list[Delta]:
    by_cause: dict[str, list[Stale]] = {}
    for spot in stale:
        if not spot.is_protected and spot.file.is_relative_to(root):
            by_cause.setdefault(_key(spot.fate), []).append(spot)
    return [_delta(spots, root) for spots in by_cause.values()]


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
        confidence=0.95 if fate.kind != "symbol" else 0.85,
        evidence=(Evidence(fate.commit.subject, fate.commit.sha),),
        support=f"cited on {lines} in {count(len(files), 'file')}",
        details={"cited": {s.name: s.fate.new_name for s in spots}, "grants": granting},
    )


def _wording(spots: Sequence[Stale]) -> str:
    fate = spots[0].fate
    subjects = list(dict.fromkeys(spot.fate.subject for spot in spots))
    if fate.kind == "tool":
        changes = {search_word(s.name): search_word(s.fate.new_name) for s in spots}
        dropped = ", ".join(sorted(old for old, new in changes.items() if not new))
        deeds = [f"renamed {old} to {new}" for old, new in sorted(changes.items()) if new]
        deeds += [f"dropped {dropped}"] if dropped else []
        return f"The project's MCP server {' and '.join(deeds)}: stop granting what is gone"
    if len(subjects) > 1:
        return f"{fate.cause} {'moved: follow it' if fate.new_name else 'is gone: stop citing it'}"
    if fate.new_name:
        return f"{spots[0].name} is now {fate.new_name}"
    return f"{fate.subject} is gone: stop citing it"
