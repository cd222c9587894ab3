"""A change: file edits that are applied together or not at all."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from garden_tui.errors import BadFile
from garden_tui.store import files
from garden_tui.text import diffs
from garden_tui.text.lines import encode


@dataclass(frozen=True)
class Edit:
    path: Path
    before: str | None
    """The text that the edit was planned on; None if the file did not exist."""
    after: str | None
    """None deletes the file."""
    mode: int | None = None
    """Permissions, for a file that the edit creates."""


@dataclass(frozen=True)
class Change:
    title: str
    edits: tuple[Edit, ...] = ()
    notes: tuple[str, ...] = ()
    """What else the user should know about the result."""
    reason: str = ""
    """Why knowledge was removed or revised. `guard` accepts it in place of a commit trailer."""
    is_undo: bool = False

    def diff(self, name: Callable[[Path], str]) -> str:
        return "".join(diffs.unified(e.before, e.after, name(e.path)) for e in self.edits)


class Draft:
    """The files as they would be. Planning reads and writes here, and never touches the disk."""

    def __init__(self) -> None:
        self._before: dict[Path, str | None] = {}
        self._after: dict[Path, str | None] = {}
        self._modes: dict[Path, int | None] = {}
        self._first_names: dict[str, Path] = {}
        self.notes: list[str] = []

    def read(self, path: Path) -> str | None:
        return self._text(self._name(path))

    def write(self, path: Path, text: str | None, mode: int | None = None) -> None:
        path = path if text is None else self._name(path)  # deleting a link spares its target
        if text != self._text(path) and text is not None:
            _ensure_faithful(path, self._before[path] or "", text)
            self._first_names[os.path.realpath(path)] = path
        self._after[path], self._modes[path] = text, mode

    def _name(self, path: Path) -> Path:
        """A file and the links to it are one file, under the name by which it was first edited."""
        first = self._first_names and self._first_names.get(os.path.realpath(path))
        return first if first and self._after[first] is not None else path

    def _text(self, path: Path) -> str | None:
        if path not in self._before:
            self._before[path] = self._after[path] = files.read(path)
        return self._after[path]

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Whatever is written inside is dropped again if the block raises."""
        texts, notes = dict(self._after), list(self.notes)
        try:
            yield
        except Exception:
            self._after, self.notes = {**self._before, **texts}, notes
            raise

    def written(self) -> Iterator[Path]:
        return (path for path, text in self._after.items() if text != self._before[path])

    def change(self, title: str, reason: str = "") -> Change:
        edits = (Edit(p, self._before[p], self._after[p], self._modes[p]) for p in self.written())
        return Change(title, tuple(edits), tuple(dict.fromkeys(self.notes)), reason)


def _ensure_faithful(path: Path, before: str, after: str) -> None:
    if foreign := re.search("[\x00\udc80-\udcff]", before):
        line = before.count("\n", 0, foreign.start()) + 1
        raise BadFile(path, "not UTF-8 text, so it is left alone. Save it as UTF-8", line)
    is_agent = path.suffix == ".md" and not {"agents", "commands"}.isdisjoint(path.parts)
    is_loaded = is_agent and len(encode(before)) <= files.MAX_AGENT_BYTES
    limit = files.MAX_AGENT_BYTES if is_loaded else files.MAX_BYTES
    if (size := len(encode(after))) > limit:
        raise BadFile(path, f"left alone: it would be {size:,} bytes, past the limit of {limit:,}")
