"""What a person typed in a session, wherever the host's versions have put it."""

import re
from dataclasses import dataclass, replace

from garden_tui.host.transcripts.handovers import Handover, Handovers
from garden_tui.host.transcripts.rows import Block, TranscriptRow

_LONGEST = 1000
"""A longer turn is a task, a plan or a pasted log."""
_WRAPPED = re.compile(r"(?s)\s*+<([a-z]++[-_][\w-]++)>.*?</\1>")  # by the host, or an editor
_FROM_THE_HOST = re.compile(
    r"[<{]|\[Request interrupted|\S+ hook (?:feedback|blocking error|success)|Caveat: "
    r"|This session is being continued|Implement the following plan|Base directory for this skill"
)
_AFTER_A_REFUSAL = re.compile(r"(?s)The user doesn't want to .{,300}?the user said:\n(.*)")
_ANSWER = re.compile(r'"="(.{,1000}?)"(?=, "|\.|$)')


@dataclass(frozen=True, slots=True)
class Remark:
    id: str
    """The same in a forked session's copy."""
    time: str
    words: str
    """Not masked. Empty if the turn was too long to be a remark."""
    answers: str
    """How Claude's latest words or call began. Empty at the start of a session."""
    follows: tuple[Handover, ...] = ()
    """The subagents' results to which these are the person's first words."""


class Listener:
    """Is shown the rows of one transcript, in order."""

    def __init__(self) -> None:
        self._heard: list[Remark] = []
        self._queued: dict[str, Remark] = {}
        self._last_action = ""
        self._offered: dict[str, str] = {}
        self._has_origins = False
        self._handovers = Handovers()

    @property
    def remarks(self) -> list[Remark]:
        """Older versions record words typed in mid-turn only as they join the queue."""
        return self._heard + ([] if self._has_origins else list(self._queued.values()))

    def hear(self, row: TranscriptRow) -> None:
        if row.is_sidechain:
            return
        self._handovers.see(row)
        if row.type == "assistant":
            for block in row.blocks:
                self._note(block)
        elif row.type == "user":
            self._turn(row, row.text, row.origin.kind if row.origin else "")
            for block in row.blocks:
                self._result(row, block)
        elif (typed := row.attachment).type == "queued_command":
            prompt = typed.prompt
            text = prompt if isinstance(prompt, str) else "\n".join(part.text for part in prompt)
            self._turn(row, text, typed.origin.kind if typed.origin else "")
        elif row.type == "queue-operation" and isinstance(row.content, str):
            if row.operation == "popAll":  # taken back
                self._queued.pop(row.content.strip(), None)
            elif row.operation == "enqueue" and self._last_action and _typed(row.content):
                self._queued[row.content.strip()] = self._remark(row, _typed(row.content))

    def _note(self, block: Block) -> None:
        call = block.argument("command") or f"{block.name} {block.argument('file_path')}".strip()
        self._last_action = (block.text or call or self._last_action)[:_LONGEST]
        if block.name == "AskUserQuestion":
            self._offered[block.id] = str(block.input)

    def _turn(self, row: TranscriptRow, text: str, origin: str) -> None:
        self._queued.pop(text.strip(), None)
        self._has_origins |= origin == "human"
        is_scripted = row.prompt_source == "sdk" or row.entrypoint == "sdk-cli"
        is_hosts = row.is_meta or row.is_compact_summary or row.row_source == "harness"
        is_unmarked = not (origin or self._has_origins or is_scripted or is_hosts)
        if (origin == "human" or is_unmarked) and (words := _typed(text)):
            is_reply = row.type == "user"  # what is typed in mid-turn may not have seen the result
            follows = self._handovers.take() if is_reply else ()
            self._heard.append(replace(self._remark(row, words), follows=follows))

    def _result(self, row: TranscriptRow, result: Block) -> None:
        if result.is_error:
            said = _AFTER_A_REFUSAL.match(result.output)
            if words := row.user_feedback or (said[1] if said else ""):
                self._heard.append(self._remark(row, words))
        elif offered := self._offered.pop(result.tool_use_id, ""):
            # An option that was merely picked is in Claude's words.
            own = (a for a in _ANSWER.findall(result.output) if a.split(", ")[0] not in offered)
            self._heard += [self._remark(row, words) for words in ["\n".join(own)] if words]

    def _remark(self, row: TranscriptRow, words: str) -> Remark:
        words = words if len(words) <= _LONGEST else ""
        return Remark(row.uuid or row.timestamp, row.timestamp, words, self._last_action)


def _typed(text: str) -> str:
    """The part of a turn that its person wrote."""
    if text.startswith("<command-"):
        return text.partition("<command-args>")[2].partition("</command-args>")[0].strip()
    while wrapped := _WRAPPED.match(text):
        text = text[wrapped.end() :]
    return "" if _FROM_THE_HOST.match(text := text.strip()) else text
