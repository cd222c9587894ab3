"""How often each agent was called, and when last."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from garden_tui.host.transcripts.rows import read_rows
from garden_tui.host.transcripts.sessions import find_sessions

if TYPE_CHECKING:
    from garden_tui.project import Project


@dataclass(frozen=True)
class Usage:
    calls: int
    last: str
    """An ISO time in UTC, such as `2026-03-01T09:30:00.000Z`."""


class Call(NamedTuple):
    id: str
    agent: str
    time: str


def read_calls(path: Path) -> list[Call]:
    return [
        Call(block.id, agent, row.timestamp)
        for row in read_rows(path, holding=b'"subagent_type"')
        for block in row.blocks
        if block.name in ("Agent", "Task") and (agent := block.argument("subagent_type"))
    ]


def tally(calls: Iterable[Call]) -> dict[str, Usage]:
    """By the name that the host calls the agent. A forked session's copy of a call counts once."""
    times: dict[str, dict[str, str]] = defaultdict(dict)
    for call in calls:
        times[call.agent][call.id] = call.time
    return {agent: Usage(len(seen), max(seen.values())) for agent, seen in sorted(times.items())}


def by_agent(project: Project) -> dict[str, Usage]:
    """By the name that the host calls an agent (`Agent.name`). One never called is absent."""
    paths = [path for session in find_sessions(project.places) for path in session.files]
    return tally(
        call for path in paths for call in project.cached(path, partial(read_calls, path), "calls")
    )


def session_count(project: Project) -> int:
    """How many sessions `usage` rests on. With few, "never called" means little."""
    return len(find_sessions(project.places))
