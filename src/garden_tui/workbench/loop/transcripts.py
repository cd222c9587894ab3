"""What this project's Claude Code sessions show. A file is read again only when it changes."""

from __future__ import annotations

import os
from functools import partial
from typing import TYPE_CHECKING

from garden_tui.history.commits import Progress, silent
from garden_tui.store.files import FileCache
from garden_tui.transcripts.sessions import find_sessions
from garden_tui.transcripts.traces import Traces, read_traces
from garden_tui.transcripts.usage import Call, Usage, read_calls, tally

if TYPE_CHECKING:
    from garden_tui.learning.delta import Delta
    from garden_tui.workbench.bench import Workbench


def usage(bench: Workbench) -> dict[str, Usage]:
    """By the name that the host calls an agent (`Agent.name`). One never called is absent."""
    cache: FileCache[list[Call]] = bench.memory.setdefault("transcript calls", FileCache())
    paths = [path for session in find_sessions(bench.places) for path in session.files]
    return tally(call for path in paths for call in cache.get(path, partial(read_calls, path)))


def session_count(bench: Workbench) -> int:
    """How many sessions `usage` rests on. With few, "never called" means little."""
    return len(find_sessions(bench.places))


def deltas(bench: Workbench, progress: Progress = silent) -> list[Delta]:
    """For the reflector's `ready_made`: masked, best first, and not yet aimed at an expert.

    Their evidence is quotations, with no commit or path.
    """
    from garden_tui.learning.miners.transcripts import mine  # `usage` need not load the miners

    cache: FileCache[Traces] = bench.memory.setdefault("transcript traces", FileCache())
    sessions, traces = find_sessions(bench.places), []
    for number, session in enumerate(sessions, 1):
        progress(f"reading transcripts: {number:,} of {len(sessions):,}")
        for path in session.files:
            traces.append(cache.get(path, partial(read_traces, path, session, bench.places.home)))
    return mine(traces, lambda path: os.path.exists(bench.places.root / path))
