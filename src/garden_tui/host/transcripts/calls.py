"""A session in one pass: its calls and how each ended, the ends of its turns, and its remarks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from garden_tui.host.transcripts.remarks import Listener, Remark
from garden_tui.host.transcripts.rows import Block, TranscriptRow, rows_or_gaps
from garden_tui.host.transcripts.sessions import HostSession, find_sessions
from garden_tui.progress import Progress, silent
from garden_tui.project import Project

_ARGUMENTS = ("command", "file_path", "notebook_path")
_SEARCHES = ("Grep", "Glob")
_LOOKING = ("Read", *_SEARCHES)
_EDITING = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_EXIT_CODE = re.compile(r"(Error: )?Exit code \d")
_LONGEST_CAUSE = 2000
_END, _MOST_LINES, _LONGEST_LINE = 4000, 40, 400
_TROUBLE = re.compile(
    r"no[t ]|n't|error|missing|unknown|unrecognized|unexpected|invalid|exclude|denied|required"
    r"|already activated|\d:\d++[: ]"
)
_NOT_THERE = re.compile(
    r"no such file|does not exist|not found|cannot find|can't open|could not find|couldn't find"
    r"|missing script|no rule to make|does not contain recipe|no task|how to build task",
    re.I,
)


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    """The same in a forked session's copy."""
    time: str
    cwd: str
    tool: str
    arguments: dict[str, str]
    outcome: Literal["done", "failed", "refused"] = "refused"
    """A command has `failed` if it ran. A call that was never answered counts as `refused`."""
    cause: str = ""
    """What a refusal said."""
    complaints: tuple[str, ...] = ()
    """The lines of its output that may tell of trouble, even if a pipe hid it. Not masked."""
    is_in_background: bool = False
    """Then `done` means only that it started."""

    @property
    def command(self) -> str:
        return self.arguments.get("command", "") if self.tool == "Bash" else ""

    @property
    def path(self) -> str:
        """What was to be read, searched or edited."""
        return next((value for name, value in self.arguments.items() if name != "command"), "")

    @property
    def is_edit(self) -> bool:
        return self.tool in _EDITING and self.outcome == "done"

    @property
    def absences(self) -> list[str]:
        """The complaints that a file or a command is not there."""
        return list(filter(_NOT_THERE.search, self.complaints))


@dataclass(frozen=True, slots=True)
class TurnEnd:
    id: str
    time: str


class Conversation(NamedTuple):
    session: HostSession
    events: list[ToolCall | Remark]
    """In the order in which they happened, its subagents' calls among its own."""

    @property
    def calls(self) -> Iterator[ToolCall]:
        return (event for event in self.events if isinstance(event, ToolCall))


class TranscriptReading(NamedTuple):
    calls: list[ToolCall]
    ends: list[TurnEnd]
    remarks: list[Remark]
    rows: int
    gaps: int
    """How many of those rows could not be decoded."""


def conversations(project: Project, progress: Progress = silent) -> list[Conversation]:
    """What a forked session copied is only in one of the two."""
    sessions, found, seen = find_sessions(project.places), [], set[str]()
    for number, session in enumerate(sessions, 1):
        progress(f"reading transcripts: {number:,} of {len(sessions):,}")
        readings = [reading_of(project, path) for path in session.files]
        every: list[ToolCall | Remark] = [call for r in readings for call in r.calls]
        new = {event.id: event for event in every + readings[0].remarks if event.id not in seen}
        seen.update(new)
        found.append(Conversation(session, sorted(new.values(), key=lambda event: event.time)))
    return found


def actions_of(project: Project, session: HostSession) -> list[ToolCall | TurnEnd]:
    """Its commands, edits and ends of turns in order, its subagents' calls among its own."""
    own, *others = (reading_of(project, path) for path in session.files)
    every: list[ToolCall | TurnEnd] = [*own.calls, *own.ends, *(c for r in others for c in r.calls)]
    actions = {a.id: a for a in every if isinstance(a, TurnEnd) or a.tool not in _LOOKING}
    return sorted(actions.values(), key=lambda action: action.time)


def reading_of(project: Project, path: Path) -> TranscriptReading:
    return project.cached(path, partial(_read, path), TranscriptReading)


def _read(path: Path) -> TranscriptReading:
    calls: dict[str, ToolCall] = {}
    ends: list[TurnEnd] = []
    listener, rows, gaps = Listener(), 0, 0
    for outer in rows_or_gaps(path, b'"assistant"', b'"user"', b'"queue'):
        rows += 1
        if outer is None:
            gaps += 1
            continue
        listener.hear(outer)
        row = outer.own_or_relayed
        for block in row.blocks:
            if block.type == "tool_use" and (call := _call(block, row, outer)):
                calls.setdefault(call.id, call)
            elif block.tool_use_id in calls:
                calls[block.tool_use_id] = _answered(calls[block.tool_use_id], block)
        if outer.type == "assistant":
            # The model's words end a turn, unless more of its work follows with no prompt between.
            ends[-1:] = [end for end in ends[-1:] if end.id]
            ends += [TurnEnd("", row.timestamp)] if row.text else []
        elif outer.type == "user" and ends and not ends[-1].id and row.text:
            last = ends.pop()
            is_cut_short = row.text.startswith(("[Request interrupted", "Stop hook feedback"))
            ends += [] if is_cut_short else [replace(last, id=row.uuid or last.time)]
    ends = [replace(end, id=end.id or end.time) for end in ends]
    return TranscriptReading(list(calls.values()), ends, listener.remarks, rows, gaps)


def _call(block: Block, row: TranscriptRow, outer: TranscriptRow) -> ToolCall | None:
    names = ("path",) if block.name in _SEARCHES else _ARGUMENTS
    if not (arguments := {name: value for name in names if (value := block.argument(name))}):
        return None
    time, cwd = row.timestamp or outer.timestamp, row.cwd or outer.cwd
    waits = bool(block.input.get("run_in_background"))
    return ToolCall(block.id, time, cwd, block.name, arguments, is_in_background=waits)


def _answered(call: ToolCall, result: Block) -> ToolCall:
    if not result.is_error:
        complaints = _complaints(result.output) if call.command else ()
        return replace(call, outcome="done", complaints=complaints)
    if _EXIT_CODE.match(output := result.output):
        return replace(call, outcome="failed", complaints=_complaints(output))
    # A failed edit quotes the text that it looked for, which may say anything.
    is_quoting = output.removeprefix("<tool_use_error>").startswith("String to replace")
    complaints = () if is_quoting else _complaints(output)
    return replace(call, cause=output[:_LONGEST_CAUSE], complaints=complaints)


def _complaints(output: str) -> tuple[str, ...]:
    """Whole lines from both ends, which is where programs say what went wrong."""
    if len(output) > 2 * _END:
        output = "\n".join((output[:_END].rpartition("\n")[0], output[-_END:].partition("\n")[2]))
    lines = (line for line in dict.fromkeys(output.splitlines()) if len(line) <= _LONGEST_LINE)
    found = [line for line in lines if _TROUBLE.search(line.lower())]
    del found[_MOST_LINES // 2 : -_MOST_LINES // 2]
    return tuple(found)
