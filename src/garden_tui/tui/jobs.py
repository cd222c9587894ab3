"""Work that would make the screen wait, done in threads."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from garden_tui.errors import as_refusal

WRITES, LONG_WORK = "writes", "long work"
"""The lanes for what the user asked for."""
READING, STUDY = "reading", "study"
"""The lanes for what the panes show: their rows, and what is added to those later."""

T = TypeVar("T")
_Job = tuple[Callable[[], Any], Callable[[Any], object], Callable[[Exception], object]]


class Jobs:
    """Each lane does one job at a time, in order. All methods are for the screen's thread.

    The threads are daemons, unlike Textual's workers, so that quitting never waits for git.
    """

    def __init__(
        self, post: Callable[[Callable[[], None]], object], failed: Callable[[Exception], object]
    ) -> None:
        """`post` runs a function in the screen's thread."""
        self._post, self._failed = post, failed
        self._lanes: dict[str, dict[Hashable, _Job]] = {}

    def start(
        self,
        lane: str,
        work: Callable[[], T],
        done: Callable[[T], object],
        replaces: Hashable = None,
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        """A job takes the place of one that still waits under the same `replaces`."""
        is_idle = lane not in self._lanes
        self._lanes.setdefault(lane, {})[replaces or object()] = work, done, failed or self._failed
        if is_idle:
            self._next(lane)

    def after(self, lane: str, function: Callable[[], object]) -> None:
        """Call `function` once the lane has done what it holds now."""
        self.start(lane, lambda: None, lambda _: function())

    def is_busy(self, lane: str | None = None) -> bool:
        return lane in self._lanes if lane else bool(self._lanes)

    def _next(self, lane: str) -> None:
        waiting = self._lanes[lane]
        if not waiting:
            del self._lanes[lane]
            return
        job = waiting.pop(next(iter(waiting)))
        threading.Thread(target=self._run, args=(lane, *job), name=lane, daemon=True).start()

    def _run(
        self,
        lane: str,
        work: Callable[[], Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object],
    ) -> None:
        try:
            outcome, hear = work(), done
        except Exception as error:
            outcome, hear = as_refusal(error), failed

        def finish() -> None:
            self._next(lane)
            hear(outcome)

        self._post(finish)
