"""How often each agent was called, and when last."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from garden_tui.host.transcripts.rows import read_rows
from garden_tui.host.transcripts.sessions import find_sessions
from garden_tui.project import Project


@dataclass(frozen=True)
class Usage:
    calls: int
    last: str
    """An ISO time in UTC, such as `2026-03-01T09:30:00.000Z`."""


def by_agent(project: Project) -> dict[str, Usage]:
    """By `Agent.name`. An agent that was never called is absent."""
    times: dict[str, dict[str, str]] = defaultdict(dict)
    for path in (path for session in find_sessions(project.places) for path in session.files):
        for agent, call, time in project.cached(path, partial(_calls, path), "calls"):
            times[agent][call] = time  # by id, so that a forked session's copy counts once
    return {agent: Usage(len(seen), max(seen.values())) for agent, seen in sorted(times.items())}


def _calls(path: Path) -> list[tuple[str, str, str]]:
    """Each call's agent, id and time."""
    return [
        (agent, block.id, row.timestamp)
        for row in read_rows(path, holding=b'"subagent_type"')
        for block in row.blocks
        if block.name in ("Agent", "Task") and (agent := block.argument("subagent_type"))
    ]
