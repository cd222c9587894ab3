"""What the hook keeps between calls: each checkout's book of checks, and each session's debts.

Both can be lost at no cost, so a file that is damaged, or of another version, counts as absent.
"""

import json
import os
import time
from binascii import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from garden_tui.rules.book import Book

CHECKS = ".claude/garden/checks"
_VERSION = 1
_KEPT_SECONDS = 30 * 24 * 3600


def root_of(path: str) -> str:
    """The checkout that holds this file or folder. Empty unless it has checks."""
    while not os.path.isdir(os.path.join(path, CHECKS)):
        if os.path.lexists(os.path.join(path, ".git")) or path == os.path.dirname(path):
            return ""
        path = os.path.dirname(path)
    return path


def book_for(root: str) -> "Book":
    """Compiled anew, in some tenths of a second, when a file that went into it has changed."""
    kept = load("book", root)
    if not kept or any(stamp(path) != known for path, known in kept["sources"].items()):
        from garden_tui.rules.book import compile_for_hook

        book, sources = compile_for_hook(root)
        save("book", root, kept := {"book": book, "sources": sources})
    found: Book = kept["book"]
    return found


def stamp(path: str) -> int:
    try:
        status = os.stat(path)
    except OSError:
        return 0
    return status.st_ctime_ns ^ status.st_mtime_ns << 1 ^ status.st_size


def load(kind: str, name: str) -> "dict[str, Any]":
    try:
        with open(_file(kind, name), "rb") as file:
            kept = json.load(file)
        return dict(kept["data"]) if (kept["version"], kept["name"]) == (_VERSION, name) else {}
    except (OSError, ValueError, LookupError, TypeError):
        return {}


def save(kind: str, name: str, data: "dict[str, Any]") -> None:
    path = _file(kind, name)
    if not os.path.exists(path):
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        _forget_old(os.path.dirname(path))
    with open(scratch := f"{path}.{os.getpid()}", "wb") as file:
        file.write(json.dumps({"version": _VERSION, "name": name, "data": data}).encode())
    os.replace(scratch, path)  # subagents' hooks run side by side


def _file(kind: str, name: str) -> str:
    base = os.environ.get("XDG_STATE_HOME", "")
    base = base if os.path.isabs(base) else os.path.expanduser("~/.local/state")
    return os.path.join(base, "garden-tui", "hook", f"{kind}-{crc32(os.fsencode(name)):08x}.json")


def _forget_old(folder: str) -> None:
    for entry in os.scandir(folder):
        if entry.name.endswith(".json") and entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
            os.remove(entry)
