"""Work that would make the screen wait, done in threads."""

import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeVar

from garden_tui.errors import as_refusal

WRITES, LONG_WORK = "writes", "long work"
"""The lanes for what the user asked for."""
READING, STUDY = "reading", "study"
"""The lanes for what the panes show: their rows, and what is added to those later."""
REPLAY = "replay"
"""The lane for the rules' records, which may take seconds."""

T = TypeVar("T")
Post = Callable[[Callable[[], object]], None]
"""From any thread: runs a function in the screen's thread."""
_Job = Callable[[], Callable[[], object]]
"""Runs in a worker, and returns what is left to do in the screen's thread."""


class Jobs:
    """Each lane does one job at a time, in order. Methods are for the screen's thread.

    The threads are daemons, unlike Textual's workers, so that quitting never waits for git.
    """

    def __init__(self, post: Post, failed: Callable[[Exception], object]) -> None:
        self._post, self._failed = post, failed
        self._lanes: dict[str, dict[Hashable, _Job]] = {}
        self._threads: dict[str, threading.Thread] = {}

    def start(
        self,
        lane: str,
        work: Callable[[], T],
        done: Callable[[T], object],
        replaces: Hashable = None,
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        """A job takes the place of one that still waits under the same `replaces`."""

        def job() -> Callable[[], object]:
            try:
                return partial(done, work())
            except Exception as error:
                return partial(failed or self._failed, as_refusal(error))

        is_idle = lane not in self._lanes
        self._lanes.setdefault(lane, {})[replaces or object()] = job
        if is_idle:
            self._next(lane)

    def after(self, lane: str, function: Callable[[], object]) -> None:
        """Call `function` once the lane has done what it holds now."""
        self.start(lane, lambda: None, lambda _: function())

    def is_busy(self, lane: str | None = None) -> bool:
        return lane in self._lanes if lane else bool(self._lanes)

    def join(self, lane: str) -> None:
        """From any thread: wait for the job that is running."""
        if (thread := self._threads.get(lane)) and thread.is_alive():
            thread.join()

    def _next(self, lane: str) -> None:
        waiting = self._lanes[lane]
        if not waiting:
            del self._lanes[lane]
            return
        job = waiting.pop(next(iter(waiting)))
        self._threads[lane] = thread = threading.Thread(
            target=lambda: self._post(partial(self._finish, lane, job())), name=lane, daemon=True
        )
        thread.start()

    def _finish(self, lane: str, report: Callable[[], object]) -> None:
        self._next(lane)
        report()
