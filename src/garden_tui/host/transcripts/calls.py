"""The commands and edits of a session, with how each one ended, and the ends of its turns."""

import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from garden_tui.host.transcripts.rows import Block, TranscriptRow, rows_holding
from garden_tui.host.transcripts.sessions import HostSession
from garden_tui.project import Project

_ARGUMENTS = ("command", "file_path", "notebook_path")
_EXIT_CODE = re.compile(r"(Error: )?Exit code \d")
_LONGEST_CAUSE = 2000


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


@dataclass(frozen=True, slots=True)
class TurnEnd:
    id: str
    time: str


def actions_of(project: Project, session: HostSession) -> list[ToolCall | TurnEnd]:
    """In the order in which they happened, its subagents' calls among its own."""
    own, *others = (project.cached(f, partial(_read, f), ToolCall) for f in session.files)
    calls = [action for actions in others for action in actions if isinstance(action, ToolCall)]
    return sorted({action.id: action for action in (*own, *calls)}.values(), key=lambda a: a.time)


def _read(path: Path) -> list[ToolCall | TurnEnd]:
    calls: dict[str, ToolCall] = {}
    ends: list[TurnEnd] = []
    for outer in rows_holding(path, b'"assistant"', b'"user"'):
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
    return [*calls.values(), *(replace(end, id=end.id or end.time) for end in ends)]


def _call(block: Block, row: TranscriptRow, outer: TranscriptRow) -> ToolCall | None:
    arguments = {name: value for name in _ARGUMENTS if (value := block.argument(name))}
    if not arguments or block.name == "Read":
        return None
    time, cwd = row.timestamp or outer.timestamp, row.cwd or outer.cwd
    return ToolCall(block.id, time, cwd, block.name, arguments)


def _answered(call: ToolCall, result: Block) -> ToolCall:
    if not result.is_error:
        return replace(call, outcome="done")
    if _EXIT_CODE.match(output := result.output):
        return replace(call, outcome="failed")
    return replace(call, cause=output[:_LONGEST_CAUSE])
