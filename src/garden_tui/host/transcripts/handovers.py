"""Which subagents have handed their work back since the person last spoke."""

import re
from dataclasses import dataclass, replace

from garden_tui.host.transcripts.rows import TranscriptRow

_PASSIVE = ("Read", "Grep", "Glob", "TodoWrite", "TaskUpdate", "TaskOutput")
_LAUNCHED = re.compile(r"Async agent launched.{,100}\nagentId: (\w+)")
_COMPLETED = re.compile(r"(?s)<task-id>(\w+)</task-id>.{,500}?<status>completed<")


@dataclass(frozen=True, slots=True)
class Handover:
    agent: str
    task: str
    is_latest_work: bool = True
    """Claude has since done no more than read, and pass the result on."""


class Handovers:
    """Is shown the rows of one transcript, in order."""

    def __init__(self) -> None:
        self._running: dict[str, Handover] = {}
        self._done: list[Handover] = []

    def take(self) -> tuple[Handover, ...]:
        done, self._done = tuple(self._done), []
        return done

    def see(self, row: TranscriptRow) -> None:
        for block in row.blocks:
            if block.name in ("Agent", "Task"):
                agent = block.argument("subagent_type")
                self._running[block.id] = Handover(agent, block.argument("description"))
            elif block.type == "tool_use" and block.name not in _PASSIVE:
                self._done = [replace(done, is_latest_work=False) for done in self._done]
            elif (call := self._running.pop(block.tool_use_id, None)) and not block.is_error:
                if launched := _LAUNCHED.match(block.output):
                    self._running[launched[1]] = call
                else:
                    self._done.append(call)
            elif row.type == "user" and self._running and "<task-id>" in block.text:
                ids = _COMPLETED.findall(block.text)
                self._done += [self._running.pop(id) for id in ids if id in self._running]
