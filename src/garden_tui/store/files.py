"""Reading and replacing one file, byte for byte."""

import os
import stat
from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from garden_tui.errors import BadFile, in_file
from garden_tui.text import json_edit

MAX_BYTES = 4 * 1024 * 1024
MAX_FOLDERS = 5000
"""The most that one walk visits, since a symlink could lead it over the whole disk."""
T = TypeVar("T")


def decode(data: bytes) -> str:
    """Bytes that are not UTF-8 survive the round trip through `encode`."""
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def read(path: Path, limit: int = MAX_BYTES) -> str | None:
    """A file's exact text, or None if there is no such file. Raises `BadFile`."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise BadFile(path, "not a regular file")
        if status.st_size > limit:
            raise BadFile(path, f"{status.st_size:,} bytes, past the limit of {limit:,}")
        return decode(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise BadFile(path, error.strerror or str(error)) from error


def read_if_possible(path: Path, limit: int = MAX_BYTES) -> str:
    """Empty for a file that is missing or cannot be read. For callers that only look."""
    with suppress(BadFile):
        return read(path, limit) or ""
    return ""


def read_json(path: Path, default: Any = None) -> Any:
    """`default` stands in for a missing file and, unless it is None, for an empty one."""
    text = read(path)
    if text is None or (not text and default is not None):
        return default
    with in_file(path):
        return json_edit.load(text)


def replace(path: Path, text: str, mode: int | None, last_check: Callable[[], None]) -> None:
    """Write atomically. An existing file keeps its mode and owner, and a symlink stays one.

    `last_check` runs after the slow part, to catch an editor that saved in the meantime.
    """
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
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
