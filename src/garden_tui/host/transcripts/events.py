"""A session's corrections, refusals and retried commands, with secrets masked."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from garden_tui.host.transcripts.rows import Block, TranscriptRow, read_rows
from garden_tui.host.transcripts.sessions import HostSession
from garden_tui.text.secrets import mask

_MAX_CHARACTERS = 1000
"""A longer turn or command is a task, a pasted log or a script."""
_TRIES = 6
"""How many commands after a failure may still be attempts at the same thing."""
_EDITING_TOOLS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_EXIT_CODE = re.compile(r"Exit code \d+\s*")


@dataclass(frozen=True)
class Moment:
    time: str
    session: str
    row: str
    """The row's id, which is the same in a forked session's copy."""


@dataclass(frozen=True)
class Remark:
    """A person's answer to something that the model said or did."""

    at: Moment
    words: str
    """Empty for a refusal with Esc."""
    answers: str
    is_refusal: bool = False
    command: str = ""
    """The command that was refused, if it was one."""


@dataclass(frozen=True)
class Retry:
    """A command that failed, and one that soon after did not, with no edit or person between.

    `error` and `output` are not masked, which would be slow. Mask any line that you quote.
    """

    at: Moment
    failed: str
    error: str
    is_at_root: bool
    """Whether the shell was in the project's root folder when it failed."""
    worked: str
    output: str


@dataclass
class Events:
    remarks: list[Remark] = field(default_factory=list)
    retries: list[Retry] = field(default_factory=list)
    successes: list[tuple[str, str]] = field(default_factory=list)
    """The time and text of each command that succeeded."""


def read_events(path: Path, session: HostSession, home: Path) -> Events:
    reader = _EventReader(session, home)
    for row in read_rows(path):
        reader.read(row)
    return reader.events


class _EventReader:
    def __init__(self, session: HostSession, home: Path) -> None:
        self.events = Events()
        self._session = session
        self._folders = [
            (re.compile(rf"{re.escape(str(folder))}(?![\w-]|\.\w)"), name)
            for folder, name in ((session.root, "."), (home, "~"))
            if folder != folder.parent
        ]
        self._calls: dict[str, Block] = {}
        self._last_action = ""
        self._failures: list[tuple[int, Moment, str, str, bool]] = []
        self._commands = 0

    def read(self, row: TranscriptRow) -> None:
        at = Moment(row.timestamp, self._session.id, row.uuid)
        if row.by_person:
            self._failures.clear()
            if self._last_action and 0 < len(row.text) <= _MAX_CHARACTERS:
                words, answers = self._clean(row.text), self._opening(self._last_action)
                self.events.remarks.append(Remark(at, words, answers))
            return
        for block in row.blocks:
            if block.type == "tool_use":
                self._calls[block.id], self._last_action = block, _action(block)
            elif block.type == "text" and row.type == "assistant":
                self._last_action = block.text
            elif call := self._calls.pop(block.tool_use_id, None):
                self._result(call, block, row, at)

    def _result(self, call: Block, result: Block, row: TranscriptRow, at: Moment) -> None:
        command = call.argument("command") if call.name == "Bash" else ""
        command = self._clean(command) if len(command) <= _MAX_CHARACTERS else ""
        if row.user_feedback or row.tool_denial_by_person:
            words = row.user_feedback or ""
            if len(words) <= _MAX_CHARACTERS:
                action = self._opening(_action(call))
                self.events.remarks.append(Remark(at, self._clean(words), action, True, command))
        elif call.name in _EDITING_TOOLS:
            self._failures.clear()
        elif command and not call.input.get("run_in_background"):  # that one has not ended yet
            self._command(command, result, at, Path(row.cwd) == self._session.root)

    def _command(self, command: str, result: Block, at: Moment, is_at_root: bool) -> None:
        self._commands += 1
        self._failures = [f for f in self._failures if self._commands - f[0] <= _TRIES]
        if not result.is_error:
            self.events.successes.append((at.time, command))
            output = self._ends(result.output) if self._failures else ""
            self.events.retries += [Retry(*f[1:], command, output) for f in self._failures]
        elif status := _EXIT_CODE.match(result.output):
            error = self._ends(result.output[status.end() :])
            self._failures.append((self._commands, at, command, error, is_at_root))

    def _opening(self, text: str) -> str:
        """Cut again after masking, to lose any secret that the first cut split."""
        return self._clean(text[:_MAX_CHARACTERS])[: _MAX_CHARACTERS // 5]

    def _ends(self, output: str) -> str:
        """Whole lines from both ends, which is where programs say what went wrong."""
        if len(output) > _MAX_CHARACTERS:
            start, end = output[: _MAX_CHARACTERS // 2], output[-_MAX_CHARACTERS // 2 :]
            output = "\n".join((start.rpartition("\n")[0], end.partition("\n")[2]))
        return self._portable(output)

    def _clean(self, text: str) -> str:
        return mask(self._portable(text))

    def _portable(self, text: str) -> str:
        """Without this machine's paths, which mean nothing to a teammate."""
        for pattern, name in self._folders:
            text = pattern.sub(name, text)
        return text


def _action(call: Block) -> str:
    return call.argument("command") or f"{call.name} {call.argument('file_path')}".strip()
