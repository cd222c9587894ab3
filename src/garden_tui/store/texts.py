"""The journal's copies of files. Each is cut into runs of lines, and each run is stored once."""

import hashlib
import sqlite3
import zlib
from collections.abc import Iterator

_USUAL_LINES = 16


def store(db: sqlite3.Connection, data: bytes | None) -> str | None:
    """Returns what `load` takes: the numbers of its runs. None stands for no file."""
    if data is None:
        return None
    numbers = []
    for run in _runs(data):
        digest = hashlib.sha256(run).digest()
        known = db.execute("SELECT id FROM runs WHERE digest = ?", (digest,)).fetchone()
        insert = "INSERT INTO runs VALUES (NULL, ?, ?)"
        numbers.append(known[0] if known else db.execute(insert, (digest, run)).lastrowid)
    return " ".join(map(str, numbers))


def load(db: sqlite3.Connection, numbers: str | None) -> bytes | None:
    if numbers is None:
        return None
    query = "SELECT data FROM runs WHERE id = ?"
    return b"".join(db.execute(query, (int(n),)).fetchone()[0] for n in numbers.split())


def _runs(data: bytes) -> Iterator[bytes]:
    """A line's own text says whether a run ends there, so an edit moves no later cut."""
    run: list[bytes] = []
    for line in data.splitlines(keepends=True):
        run.append(line)
        is_cut = len(line) > 2 and zlib.crc32(line) % _USUAL_LINES == 0
        if is_cut or len(run) >= 8 * _USUAL_LINES:
            yield b"".join(run)
            run = []
    if run:
        yield b"".join(run)
