"""What the transcripts hold about the garden's parts, read in one pass over each."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from garden_tui.host.part import PartKind
from garden_tui.host.transcripts.rows import TranscriptRow, rows_holding
from garden_tui.host.transcripts.sessions import find_sessions
from garden_tui.project import Project

_MARKS = (b'"subagent_type"', b'"Skill"', b"<command-name>", b'"mcp_', b'"nested_memory"')
_TYPED = re.compile(r"(?:<command-message>.*</command-message>\s*)?<command-name>/(.+?)<")


class PartUse(NamedTuple):
    kind: PartKind
    name: str
    """As it was called: for a server the tool's name, and for a file its whole path."""
    id: str
    """The same in a forked session's copy."""
    time: str


@dataclass
class TranscriptRecord:
    time: str = ""
    uses: list[PartUse] = field(default_factory=list)
    tools: dict[str, str] = field(default_factory=dict)
    """What was sent for each tool of a server: its name, or its whole schema."""
    instructions: dict[str, str] = field(default_factory=dict)
    """By the server's name."""


def uses(project: Project) -> dict[tuple[PartKind, str], dict[str, str]]:
    """For each name that was called, the time of each call by its id."""
    times: dict[tuple[PartKind, str], dict[str, str]] = defaultdict(dict)
    for session in find_sessions(project.places):
        for path in session.files:
            for kind, name, id, time in _record(project, path).uses:
                if kind == "instructions" and Path(name).is_relative_to(session.root):
                    name = str(project.places.root / Path(name).relative_to(session.root))
                times[kind, name][id] = time
    return dict(times)


def sent_for_servers(project: Project, names: list[str]) -> dict[str, str]:
    """Each server's tools and instructions, from the latest session that showed it, if any did."""
    sessions = find_sessions(project.places) if names else []
    sent = {}
    for record in sorted((_record(project, s.files[0]) for s in sessions), key=lambda r: r.time):
        for name in names:
            texts = [text for tool, text in record.tools.items() if is_tool_of(name, tool)]
            if text := "\n".join(filter(None, (*texts, record.instructions.get(name)))):
                sent[name] = text
    return sent


def sessions_with_server(project: Project, name: str) -> int:
    """How many sessions were sent this server's tools."""
    shown = (_record(project, s.files[0]).tools for s in find_sessions(project.places))
    return sum(any(is_tool_of(name, tool) for tool in tools) for tools in shown)


def is_tool_of(server: str, tool: str) -> bool:
    return tool.startswith(f"mcp__{re.sub('[^A-Za-z0-9_-]', '_', server)}__")


def _record(project: Project, path: Path) -> TranscriptRecord:
    return project.cached(path, partial(_read, path), "record")


def _read(path: Path) -> TranscriptRecord:
    record = TranscriptRecord()
    for row in rows_holding(path, *_MARKS):
        record.time = max(record.time, row.timestamp)
        record.uses += _uses_in(row)
        added = row.attachment
        if added.type == "deferred_tools_delta":
            record.tools |= {name: name for name in added.added_names}
        elif added.type == "mcp_instructions_delta":
            record.instructions |= zip(added.added_names, added.added_blocks, strict=False)
        for tool in row.shape.tools:
            name = str(tool.get("name"))
            if name.startswith("mcp__") and not tool.get("defer_loading"):
                record.tools[name] = json.dumps(tool, ensure_ascii=False, separators=(",", ":"))
    return record


def _uses_in(row: TranscriptRow) -> Iterator[PartUse]:
    if row.attachment.type == "nested_memory":
        yield PartUse("instructions", row.attachment.path, row.uuid, row.timestamp)
    elif row.type == "user" and (typed := _TYPED.match(row.text)):
        yield PartUse("skill", typed[1], row.uuid, row.timestamp)
    elif row.type == "assistant":
        for call in row.blocks:
            if call.name in ("Agent", "Task") and (agent := call.argument("subagent_type")):
                yield PartUse("agent", agent, call.id, row.timestamp)
            elif call.name == "Skill" and (skill := call.argument("skill")):
                yield PartUse("skill", skill.removeprefix("/"), call.id, row.timestamp)
            elif call.name.startswith("mcp__"):
                yield PartUse("server", call.name, call.id, row.timestamp)
