"""The second process, which does the screen's slow reading so that keys do not wait for it.

Python runs one thread at a time, so a thread is not enough. Use it through `Project.apart`.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any, cast

from garden_tui.errors import Crash, Refusal, as_refusal
from garden_tui.places import Places
from garden_tui.progress import Cancelled, silent
from garden_tui.project import Project

_COMMAND = (sys.executable, "-P", "-m", "garden_tui.worker")  # -P: no import from this folder
_HEARTBEAT = 0.1  # seconds between chances to cancel
_RETURNED, _RAISED, _STOPPED = "<returned>", "<raised>", "<stopped>"
"""How a call ends. Any other reply is the name of a callback."""


class Worker:
    """For any thread. The process starts with the first call, and stays, with its caches."""

    def __init__(self, places: Places, readonly: bool) -> None:
        self._project = places, readonly
        self._process: _Process | None = None
        self._is_closed, self._lock = False, threading.Lock()

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process and not self._process.ending else None

    def call(
        self, function: Callable[..., Any], arguments: tuple[Any, ...], named: Mapping[str, Any]
    ) -> Any:
        """A cancelled call stops the process. Other calls under way begin again in a new one."""
        callbacks = {name: value for name, value in named.items() if callable(value)}
        values = {name: value for name, value in named.items() if name not in callbacks}
        while True:
            process = self._running()
            replies = process.ask((function, arguments, values, list(callbacks)))
            try:
                ending, value = _follow(replies, callbacks)
            except Cancelled:
                process.stop()
                raise
            if ending == _RETURNED:
                return value
            if ending == _RAISED:
                raise value

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            if self._process:
                self._process.stop()

    def _running(self) -> "_Process":
        with self._lock:
            if self._is_closed:
                raise Cancelled
            if self._process is None or self._process.ending:
                self._process = _Process(self._project)
            return self._process


def _follow(
    replies: SimpleQueue[tuple[str, Any]], callbacks: Mapping[str, Callable[[Any], object]]
) -> tuple[str, Any]:
    while True:
        try:
            name, value = replies.get(timeout=_HEARTBEAT)
        except Empty:
            callbacks.get("progress", silent)("")
            continue
        if name not in callbacks:
            return name, value
        callbacks[name](value)


class _Process:
    """The screen's end of the pipes."""

    def __init__(self, project: tuple[Places, bool]) -> None:
        ours = subprocess.PIPE
        try:  # in a session of its own it has no terminal, and can be stopped with all that it runs
            self._child = subprocess.Popen(
                _COMMAND, stdin=ours, stdout=ours, stderr=subprocess.DEVNULL, start_new_session=True
            )
        except OSError as error:
            raise Crash(f"the background process did not start: {error}") from error
        self.pid = self._child.pid
        self._stdin, self._stdout = cast(list[IO[bytes]], [self._child.stdin, self._child.stdout])
        self.ending: tuple[str, Any] | None = None
        """Once it has ended: the reply to every call."""
        self._calls: dict[int, SimpleQueue[tuple[str, Any]]] = {}
        self._numbers, self._requests = count(), _Sender(self._stdin)
        self._requests.send(project)
        threading.Thread(target=self._listen, name="worker", daemon=True).start()

    def ask(self, request: object) -> SimpleQueue[tuple[str, Any]]:
        replies = self._calls[number := next(self._numbers)] = SimpleQueue()
        self._requests.send((number, request))
        if self.ending:
            replies.put(self.ending)
        return replies

    def stop(self) -> None:
        if not self.ending:
            self.ending = _STOPPED, None
            _kill(self.pid)

    def _listen(self) -> None:
        with suppress(Exception):  # the pipe ends, perhaps in the middle of a reply
            while True:
                number, name, value = pickle.load(self._stdout)
                is_last = name in (_RETURNED, _RAISED)
                (self._calls.pop(number) if is_last else self._calls[number]).put((name, value))
        _kill(self.pid)
        status = self._child.wait()
        cause = f"signal {-status}" if status < 0 else f"status {status}"
        crash = Crash(f"the background process ended with {cause}. Trying again starts a new one")
        self.ending = self.ending or (_RAISED, crash)
        for replies in list(self._calls.values()):
            replies.put(self.ending)
        with suppress(OSError), self._stdout, self._stdin:
            pass


class _Sender:
    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe, self._lock = pipe, threading.Lock()

    def send(self, message: object) -> None:
        data = pickle.dumps(message)
        with self._lock, suppress(OSError, ValueError):  # whoever reads notices a closed pipe
            self._pipe.write(data)
            self._pipe.flush()


def _kill(pid: int) -> None:
    """With its git processes and its model, where the system has process groups."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:
            os.killpg(pid, signal.SIGKILL)


def _serve() -> None:
    """The worker's end. The requests end when the screen does, however that comes about."""
    requests, replies = os.fdopen(os.dup(0), "rb"), _Sender(os.fdopen(os.dup(1), "wb"))
    for stream in (0, 1):  # so that nothing else reads or writes the pipes
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    if sys.platform != "win32":
        os.nice(5)
    gc.set_threshold(100_000)  # most of what it makes it keeps
    try:
        project = Project(*pickle.load(requests))
        while True:
            number, request = pickle.load(requests)  # which imports, so imports do not race
            threading.Thread(target=_answer, args=(project, replies, number, *request)).start()
    except (EOFError, pickle.UnpicklingError):
        _kill(os.getpid())
    finally:
        os._exit(1)


def _answer(
    project: Project,
    replies: _Sender,
    number: int,
    function: Callable[..., object],
    arguments: tuple[object, ...],
    values: dict[str, object],
    callbacks: list[str],
) -> None:
    def reply(name: str, value: object) -> None:
        replies.send((number, name, value))

    try:
        named = values | {name: partial(reply, name) for name in callbacks}
        reply(_RETURNED, function(project, *arguments, **named))
    except BaseException as error:
        refusal = as_refusal(error) if isinstance(error, Exception) else error
        reply(_RAISED, refusal if isinstance(refusal, Refusal) else _crash(error))


def _crash(error: BaseException) -> Crash:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{Path(frame.filename).name}:{frame.lineno}"
    return Crash(f"a bug stopped the background work: {error!r} at {place}. Please report it")


if __name__ == "__main__":
    _serve()
