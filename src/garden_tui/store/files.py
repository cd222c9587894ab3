"""Reading and replacing one file, byte for byte."""

import os
import stat
from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from garden_tui.errors import BadFile, in_file
from garden_tui.text import json_edit
from garden_tui.text.lines import decode, encode

MAX_BYTES = 4 * 1024 * 1024
MAX_AGENT_BYTES = 1024 * 1024
"""The host loads no larger agent or command."""
T = TypeVar("T")


def read(path: Path, limit: int = MAX_BYTES) -> str | None:
    """A file's exact text, or None if there is no such file. Raises `BadFile`."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise BadFile(path, "not a regular file")
        if status.st_size > limit:
            raise BadFile(path, f"{status.st_size:,} bytes, past the limit of {limit:,}")
        with open(path, "rb", buffering=0) as file:
            return decode(file.read())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise BadFile(path, error.strerror or str(error)) from error


def read_if_possible(path: Path, limit: int = MAX_BYTES) -> str:
    """Empty for a file that is missing or cannot be read. For callers that only look."""
    with suppress(BadFile):
        return read(path, limit) or ""
    return ""


def start_of(path: Path, size: int = 4096) -> bytes:
    """Empty if it cannot be read. It does not wait for a pipe."""
    try:
        descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0))
        try:
            return os.read(descriptor, size)
        finally:
            os.close(descriptor)
    except OSError:
        return b""


def read_json(path: Path, default: Any = None) -> Any:
    """`default` stands in for a missing file and, unless it is None, for an empty one."""
    text = read(path)
    if text is None or (not text and default is not None):
        return default
    with in_file(path):
        return json_edit.load(text)


def replace(path: Path, text: str, mode: int | None, last_check: Callable[[], None]) -> None:
    """Write atomically. An existing file keeps its mode and owner, and its links stay links.

    `last_check` runs after the slow part, to catch an editor that saved in the meantime.
    """
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    if target.exists() and target.stat().st_nlink > 1:
        last_check()
        return _overwrite(target, encode(text))
    scratch = scratch_for(path)
    scratch.unlink(missing_ok=True)
    try:
        with scratch.open("xb") as file:
            if target.exists():
                _inherit(scratch, target.stat())
            elif mode is not None:
                scratch.chmod(mode)
            file.write(encode(text))
            file.flush()
            os.fsync(file.fileno())
        last_check()
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
    return None


def _overwrite(path: Path, data: bytes) -> None:
    """In place, since a new file would part it from its other names."""
    with path.open("r+b") as file:
        old = file.read()
        try:
            _fill(file.fileno(), data)
        except OSError:
            _fill(file.fileno(), old)
            raise


def _fill(descriptor: int, data: bytes) -> None:
    with open(descriptor, "wb", closefd=False) as file:
        file.seek(0)
        file.write(data)
        file.truncate()
    os.fsync(descriptor)


def scratch_for(path: Path) -> Path:
    """A fixed name, so that what a killed write left behind can be found."""
    target = Path(os.path.realpath(path))
    return target.with_name(f".{target.name}.garden-tmp")


def _inherit(scratch: Path, old: os.stat_result) -> None:
    if hasattr(os, "chown"):
        with suppress(PermissionError):
            os.chown(scratch, old.st_uid, old.st_gid)
    scratch.chmod(stat.S_IMODE(old.st_mode))


class FileCache:
    """Keeps what was made from each file until the file changes."""

    def __init__(self) -> None:
        self._made: dict[Hashable, tuple[tuple[int, ...], Any]] = {}

    def get(self, path: Path, make: Callable[[], T], variant: Hashable = None) -> T:
        try:
            status = os.stat(path)
        except OSError:
            return make()
        stamp = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
        known = self._made.get((path, variant))
        if known is None or known[0] != stamp:
            known = self._made[path, variant] = stamp, make()
        return cast(T, known[1])
