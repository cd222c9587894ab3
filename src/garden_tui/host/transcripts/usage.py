"""How often each part of the garden was used, and when last."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from garden_tui.host.garden import load_garden
from garden_tui.host.part import Part, PartKind
from garden_tui.host.transcripts import records
from garden_tui.project import Project


@dataclass(frozen=True)
class Usage:
    calls: int
    last: str
    """An ISO time in UTC, such as `2026-03-01T09:30:00.000Z`. Empty if there was no call."""


Key = tuple[PartKind, str]
Used = Mapping[Key, Usage]
_UNUSED = Usage(0, "")


def by_agent(project: Project) -> dict[str, Usage]:
    """By `Agent.name`. An agent that was never called is absent."""
    uses = sorted(records.uses(project).items())
    return {name: _usage(times) for (kind, name), times in uses if kind == "agent"}


def by_part(project: Project, parts: Iterable[Part] | None = None) -> dict[Key, Usage]:
    """By kind and name, for these parts or the whole garden. A part never used is absent.

    A plugin's calls are those of its parts, so they must be among the ones given.
    """
    if not (uses := records.uses(project)):
        return {}
    parts = list(load_garden(project).parts if parts is None else parts)
    names = {(part.kind, part.name) for part in parts}
    times: dict[Key, dict[str, str]] = defaultdict(dict)
    for part in parts:
        if part.kind == "server":
            called = [
                n for kind, n in uses if kind == "server" and records.is_tool_of(part.name, n)
            ]
        elif part.kind == "instructions":
            called = [str(part.path)]
        else:
            called = [part.name] if (part.kind, part.alias) in names else [part.name, part.alias]
        for name in called:
            times[part.kind, part.name] |= uses.get((part.kind, name), {})
        if part.plugin:
            times["plugin", part.plugin] |= times[part.kind, part.name]
    return {key: _usage(seen) for key, seen in times.items() if seen}


def of(part: Part, used: Used) -> Usage | None:
    """None for a part that is not called, such as a hook or a file that loads at start."""
    waits = part.kind == "instructions" and part.loads == "on-demand"
    if waits or part.kind in ("agent", "skill", "server", "plugin"):
        return used.get((part.kind, part.name), _UNUSED)
    return None


def by_cost_per_use(parts: Iterable[Part], used: Used) -> list[Part]:
    """What earns its place least comes first: unused parts by their tokens at start, then the
    used ones by those tokens for each call, then what costs nothing or has no calls to count."""

    def rank(part: Part) -> tuple[bool, float]:
        use, cost = of(part, used), part.tokens_at_start
        return (not use.calls, cost / (use.calls or 1)) if use and cost else (False, 0)

    return sorted(parts, key=rank, reverse=True)


ORDERS: dict[str, Callable[[Iterable[Part], Used], list[Part]]] = {
    "cost": lambda parts, _: sorted(parts, key=lambda p: -p.tokens_at_start),
    "cost-per-use": by_cost_per_use,
    "calls": lambda parts, used: sorted(parts, key=lambda p: -(of(p, used) or _UNUSED).calls),
    "last": lambda parts, used: sorted(
        parts, key=lambda p: (of(p, used) or _UNUSED).last, reverse=True
    ),
}


def _usage(times: Mapping[str, str]) -> Usage:
    return Usage(len(times), max(times.values()))
