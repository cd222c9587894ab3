"""The calls that failed because a file or a command was not there."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from garden_tui.host.transcripts.rows import Block, rows_holding
from garden_tui.host.transcripts.sessions import HostSession, find_sessions
from garden_tui.project import Project

_FAILED = b'"is_error":true', b'"is_error": true'
_NOT_THERE = re.compile(
    r"no such file|does not exist|not found|cannot find|can't open|could not find|couldn't find"
    r"|missing script|no rule to make|does not contain recipe|no task|how to build task",
    re.I,
)
_FILE_TOOLS = ("Read", "Edit", "MultiEdit")
_LONGEST_OUTPUT = 10_000


@dataclass(frozen=True)
class MissedCall:
    id: str
    """The same in a forked session's copy."""
    time: str
    path: str
    """The file that was to be read or edited, in full."""
    command: str
    complaints: tuple[str, ...]
    """The lines of its output that say that something is missing."""


def missed_calls(project: Project) -> list[tuple[HostSession, MissedCall]]:
    found: dict[str, tuple[HostSession, MissedCall]] = {}
    for session in find_sessions(project.places):
        for path in session.files:
            for call in project.cached(path, partial(_read, path), "misses"):
                found.setdefault(call.id, (session, call))
    return list(found.values())


def _read(path: Path) -> list[MissedCall]:
    """Failures are rare, so they are found first, and only their calls are decoded."""
    failures = {
        result.tool_use_id: (row.timestamp, complaints)
        for row in rows_holding(path, *_FAILED)
        for result in row.own_or_relayed.blocks
        if result.is_error and result.tool_use_id and (complaints := _complaints(result))
    }
    rows = rows_holding(path, *(id.encode(errors="replace") for id in failures)) if failures else ()
    missed = []
    for call in (block for row in rows for block in row.own_or_relayed.blocks):
        if call.id in failures and call.name in (*_FILE_TOOLS, "Bash"):
            time, complaints = failures[call.id]
            file, command = call.argument("file_path"), call.argument("command")
            missed.append(MissedCall(call.id, time, file, command, complaints))
    return missed


def _complaints(result: Block) -> tuple[str, ...]:
    # A failed edit quotes the text that it looked for, which may say anything.
    output = result.output[:_LONGEST_OUTPUT]
    if output.removeprefix("<tool_use_error>").startswith("String to replace"):
        return ()
    return tuple(filter(_NOT_THERE.search, output.splitlines()))
