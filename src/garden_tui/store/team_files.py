"""The team's record: small, versioned JSON files under `.claude/garden/`, one for each thing."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from garden_tui.errors import BadFile, BadText, in_file
from garden_tui.findings import Finding
from garden_tui.store import files
from garden_tui.store.change import Draft
from garden_tui.text import json_edit
from garden_tui.text.lines import BOM, encode, line_end

FOLDER = ".claude/garden"
VERSION = 1
MAX_BYTES = 64 * 1024
T = TypeVar("T", bound=msgspec.Struct)


def folder(root: Path, kind: str) -> Path:
    return root / FOLDER / kind


def path_for(root: Path, kind: str, name: str, value: msgspec.Struct) -> Path:
    """Named after its content too, so that two people's records never conflict in a merge."""
    digest = hashlib.sha256(repr(value).encode(errors="replace")).hexdigest()
    return folder(root, kind) / f"{name}-{digest[:6]}.json"


def read_all(root: Path, kind: str, type: type[T]) -> tuple[dict[Path, T], list[BadFile]]:
    """The records of one kind, by file name, and the files that could not be read."""
    records, faults = {}, []
    for path in sorted(folder(root, kind).glob("*.json")):
        try:
            if (text := files.read(path, MAX_BYTES)) is None:
                raise BadFile(path, "a link that leads nowhere")
            records[path] = parse(path, text, type)
        except BadFile as fault:
            faults.append(fault)
    return records, faults


def parse(path: Path, text: str, type: type[T]) -> T:
    """One record from its text, such as a commit holds. Raises `BadFile`."""
    with in_file(path):
        data = json_edit.load(text)
    _ensure_not_newer(path, data)
    if not isinstance(data, dict) or data.pop("version", None) != VERSION:
        raise BadFile(path, f'not a record: it lacks "version": {VERSION}')
    try:
        record = msgspec.convert(data, type)
        msgspec.json.encode(record)  # refuses half characters, which no screen can show
    except msgspec.ValidationError as error:
        raise BadFile(path, f"not a valid record: {error}") from error
    except UnicodeError as error:
        raise BadFile(path, "not UTF-8 text") from error
    return record


def write(draft: Draft, path: Path, value: msgspec.Struct) -> None:
    """A damaged file is replaced. One from a newer release is not."""
    old = draft.read(path) or ""
    with suppress(BadText):
        _ensure_not_newer(path, json_edit.load(old))
    data = {"version": VERSION, **msgspec.to_builtins(value)}
    text = json.dumps(data, indent=2, ensure_ascii=False) + "\n"
    text = (BOM if old.startswith(BOM) else "") + text.replace("\n", line_end(old))
    if (size := len(encode(text))) > MAX_BYTES:
        raise BadFile(path, f"not written: {size:,} bytes, past the limit of {MAX_BYTES:,}")
    draft.write(path, text)


def findings(faults: Iterable[BadFile]) -> list[Finding]:
    return [
        Finding("warning", "bad-record", fault.path, fault.line, f"ignored: {fault.cause}")
        for fault in faults
    ]


def _ensure_not_newer(path: Path, data: Any) -> None:
    version = data.get("version") if isinstance(data, dict) else None
    if isinstance(version, int) and version > VERSION:
        raise BadFile(path, f"written by a newer garden-tui (format {version}); upgrade to use it")
