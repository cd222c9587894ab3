"""Suggests the library agents that suit the stack, or the files that keep changing."""

from collections.abc import Iterator
from contextlib import suppress

from garden_tui.errors import Refusal
from garden_tui.library import stack
from garden_tui.library.sources import LibraryAgent
from garden_tui.library.suggestions.situation import Situation, is_reviewer, suggestion
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import AddAgent, Evidence
from garden_tui.text.globs import matching
from garden_tui.text.wording import count, shorten, slug

_LATEST = 30
_LEAST_CHANGES = 2


def from_libraries(situation: Situation) -> Iterator[Delta]:
    owned = {agent.short_name for agent in situation.owned}
    for agent in situation.catalogue:
        if agent.name not in owned and (case := _case_for(agent, situation)):
            why, confidence, evidence = case
            owned.add(agent.name)
            yield suggestion(
                "library",
                agent.name,
                f"Add {agent.name}: {shorten(agent.description.partition('. ')[0], 140)}",
                why,
                confidence,
                evidence,
                AddAgent(agent.name, agent.library),
                more=f"{agent.description}\n\nIt comes from the library {agent.library}, and goes "
                f"into your own garden, for all projects. Its listing adds about "
                f"{agent.tokens} tokens to each request. "
                f"It may use: {', '.join(agent.tools) or 'all tools'}.",
            )


def _case_for(
    agent: LibraryAgent, situation: Situation
) -> tuple[str, float, list[Evidence]] | None:
    found = situation.stack.matches(agent.tech_stack)
    if (agent.tech_stack and not found) or _has_a_rival(agent, situation):
        return None
    latest = situation.work[:_LATEST]
    watched = _watched(agent, {path for work in latest for path in work.paths})
    work = [work.evidence for work in latest if watched.intersection(work.paths)]
    reviews = is_reviewer(agent.agent)
    if found:
        best = max(found, key=lambda result: stack.is_framework(result.tech))
        merits = (reviews, stack.is_framework(best.tech), "/" not in best.file)
        breadth = min(len(agent.tech_stack), 5) / 200  # a specialist goes before a generalist
        standing = min(max(agent.agent.priority, 0), 100) / 2000
        confidence = 0.6 + 0.1 * sum(merits) + standing - breadth
        why = f"{best.file} shows that this project uses {best.tech}"
        return why, confidence, [Evidence(f"uses {best.tech}", path=best.file), *work]
    is_under_way = bool(work) and work[0] is situation.work[0].evidence
    if len(work) >= _LEAST_CHANGES or (is_under_way and reviews):
        why = f"{count(len(work), 'recent change')} touched the kind of file that it looks after"
        return why, (0.7 if reviews else 0.4) + min(len(work), 10) / 100, work
    return None


def _has_a_rival(agent: LibraryAgent, situation: Situation) -> bool:
    """A reviewer for the same technology that did not come from a library."""
    known = {other.name for other in situation.catalogue}
    return is_reviewer(agent.agent) and any(
        set(agent.tech_stack) & {*own.tech_stack, *slug(own.short_name).split("-")}
        for own in situation.owned
        if own.short_name not in known and is_reviewer(own)
    )


def _watched(agent: LibraryAgent, paths: set[str]) -> set[str]:
    with suppress(Refusal):  # one agent's faulty glob must not stop all suggestions
        return set(matching(agent.watches, paths)) if agent.watches else set()
    return set()
