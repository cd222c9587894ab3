"""One transcript file as a stream of rows. The format is the host's, and may change."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

MAX_LINE_BYTES = 8 * 1024 * 1024
"""A longer line, such as one with a large picture, is passed over without being held whole."""


class Block(msgspec.Struct, frozen=True):
    """A part of a message: text, a tool call or a tool's result."""

    type: str
    text: str = ""
    id: str = ""
    name: str = ""
    input: dict[str, Any] = {}
    tool_use_id: str = ""
    is_error: bool = False
    content: Any = ""

    def argument(self, name: str) -> str:
        value = self.input.get(name)
        return value if isinstance(value, str) else ""

    @property
    def output(self) -> str:
        if isinstance(self.content, list):
            texts = (part.get("text") for part in self.content if isinstance(part, dict))
            return "\n".join(text for text in texts if isinstance(text, str))
        return self.content if isinstance(self.content, str) else ""


class _Turn(msgspec.Struct, frozen=True):
    content: str | list[Block] = ""


class _Origin(msgspec.Struct, frozen=True):
    kind: str = ""


class _Attachment(msgspec.Struct, frozen=True, rename="camel"):
    type: str = ""
    prompt: str | list[Block] = ""
    origin: _Origin | None = None
    path: str = ""
    added_names: list[str] = []
    added_blocks: list[str] = []


class _RequestShape(msgspec.Struct, frozen=True):
    tools: list[dict[str, Any]] = []


class TranscriptRow(msgspec.Struct, frozen=True, rename="camel"):
    type: str
    uuid: str = ""
    timestamp: str = ""
    cwd: str = ""
    message: _Turn = _Turn()
    origin: _Origin | None = None
    attachment: _Attachment = _Attachment()
    shape: _RequestShape = _RequestShape()
    user_feedback: str | None = None
    is_meta: bool = False
    is_sidechain: bool = False
    is_compact_summary: bool = False
    prompt_source: str | None = None
    row_source: str | None = None
    entrypoint: str | None = None
    operation: str = ""
    content: Any = None
    """What a `queue-operation` row holds."""
    data: msgspec.Raw = msgspec.Raw()

    @property
    def own_or_relayed(self) -> "TranscriptRow":
        """Older versions put a subagent's rows inside `progress` rows of the main transcript."""
        if self.type == "progress":
            with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
                return msgspec.json.decode(self.data, type=_Relay).message
        return self

    @property
    def blocks(self) -> list[Block]:
        content = self.message.content
        return [Block("text", content)] if isinstance(content, str) else content

    @property
    def text(self) -> str:
        return "\n".join(block.text for block in self.blocks if block.type == "text")


class _Relay(msgspec.Struct, frozen=True):
    message: TranscriptRow


_DECODER = msgspec.json.Decoder(TranscriptRow)


def rows_holding(path: Path, *marks: bytes) -> Iterator[TranscriptRow]:
    """Rows of any type. Only the lines with one of the marks are decoded.

    What cannot be read is passed over: the host may be writing or deleting the file right now.
    """
    return filter(None, rows_or_gaps(path, *marks))


def rows_or_gaps(path: Path, *marks: bytes) -> Iterator[TranscriptRow | None]:
    """With None for each such line that could not be decoded."""
    for line in _lines(path):
        if any(mark in line for mark in marks):
            try:
                yield _DECODER.decode(line.removeprefix(BOM_UTF8))
            except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
                yield None


def _lines(path: Path) -> Iterator[bytes]:
    with suppress(OSError), path.open("rb", buffering=1 << 18) as file:
        in_long_line = False
        while piece := file.readline(MAX_LINE_BYTES):
            is_cut = len(piece) == MAX_LINE_BYTES and not piece.endswith(b"\n")
            if not (in_long_line or is_cut):
                yield piece
            in_long_line = is_cut
