"""A real process in a pseudo-terminal, timed by what it draws."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
import time
from contextlib import suppress
from pathlib import Path

COLUMNS, ROWS = 160, 48


class Terminal:
    def __init__(self, command: list[str], folder: Path, environment: dict[str, str]) -> None:
        self._ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
        self.started = time.perf_counter()
        self._process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            start_new_session=True,
        )
        os.close(theirs)
        self.drawn = bytearray()

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        os.close(self._ours)

    def until(self, text: str, since: float, patience: float = 120) -> float:
        """Milliseconds from `since` until `text` is drawn."""
        start = len(self.drawn)
        while text.encode() not in self.drawn[start:]:
            if not select.select([self._ours], [], [], patience)[0]:
                raise TimeoutError(f"{text!r} was never drawn")
            self._read()
        return (time.perf_counter() - since) * 1000

    def press(self, key: str, expected: str = "") -> float:
        started = time.perf_counter()
        os.write(self._ours, key.encode())
        return self.until(expected, started)

    def pause(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            if select.select([self._ours], [], [], left)[0]:
                self._read()

    def wait(self) -> None:
        """Until it has ended, which it must do without an error."""
        with suppress(RuntimeError):
            self.pause(30)
        if status := self._process.wait(5):
            raise RuntimeError(f"it ended with status {status}")

    def settle(self) -> None:
        """Until its background work is over."""
        while self.cpu_share(0.5) > 0.1:
            pass

    def cpu_share(self, seconds: float) -> float:
        before = self._cpu_seconds()
        self.pause(seconds)
        return (self._cpu_seconds() - before) / seconds

    def megabytes(self) -> float:
        """Its resident memory, with that of the processes that it started."""
        pages = sum(int(fields[21]) for fields in _family(self._process.pid))
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20

    def helpers_ticks(self) -> int:
        """The CPU time of the processes that it started. It grows while they work."""
        return sum(map(_ticks, _family(self._process.pid)[1:]))

    def _read(self) -> None:
        try:
            self.drawn += os.read(self._ours, 1 << 16)
        except OSError as error:
            raise RuntimeError(
                f"it ended:\n{self.drawn[-3000:].decode(errors='replace')}"
            ) from error

    def _cpu_seconds(self) -> float:
        return sum(map(_ticks, _family(self._process.pid))) / os.sysconf("SC_CLK_TCK")


def _family(pid: int) -> list[list[str]]:
    """The fields of `stat` after the name, for a process and then for its descendants."""
    found = []
    with suppress(OSError):  # it has just ended
        found.append(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split())
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            with suppress(OSError):
                found += (f for child in children.read_text().split() for f in _family(int(child)))
    return found


def _ticks(fields: list[str]) -> int:
    return sum(map(int, fields[11:15]))
