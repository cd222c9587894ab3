"""Finds a text on which a pattern's time grows faster than the text.

A trial is a start, a piece that is repeated, and an end, all drawn from the pattern itself.
The verdict is a ratio of CPU times at two sizes, so the machine's speed and load drop out.
"""

import random
import re
import signal
import time
from collections.abc import Iterator
from functools import cache
from re import _compiler, _parser
from typing import NamedTuple

SIZE, GROWTH = 1500, 16
MARGIN = 4
"""Linear time grows 16 times, and quadratic time 256 times. The line is drawn at 64."""
_PATIENCE = 0.02
"""Seconds of CPU after which a smaller text is tried instead. It decides no verdict."""
_CHARACTERS = "a A1\n_-./\t:,#*`'\"([{<>}])|=!é\\@"


class Trial(NamedTuple):
    start: str
    piece: str
    end: str

    def text(self, size: int) -> str:
        return self.start + self.piece * max(size // len(self.piece), 1) + self.end


def slow_trial(pattern: re.Pattern, method: str, rounds: int, seed: int = 0) -> Trial | None:
    """Each round draws a few trials for each of the pattern's repeats."""
    run, drawer = getattr(pattern, method), _Drawer(pattern, random.Random(seed))
    if isinstance(pattern.pattern, bytes):
        run = lambda text: getattr(pattern, method)(text.encode())  # noqa: E731
    costs = {}
    for trial in dict.fromkeys(trial for _ in range(rounds) for trial in drawer.trials()):
        costs[trial] = _seconds(run, trial.text(SIZE // 2), _PATIENCE)
        if costs[trial] >= _PATIENCE:
            break
    slowest = sorted(costs, key=costs.get, reverse=True)[: 1 + rounds // 2]
    return next((t for t in slowest if all(_outgrows(run, t) for _ in range(3))), None)


def _outgrows(run, trial: Trial) -> bool:
    size = SIZE
    while size > 1 and _seconds(run, trial.text(size), _PATIENCE / 10) >= _PATIENCE / 10:
        size //= 2
    small, large = trial.text(size), trial.text(max(size, len(trial.piece)) * GROWTH)
    allowed = MARGIN * GROWTH * _seconds(run, small, _PATIENCE)
    return _seconds(run, large, allowed) > allowed


def _seconds(run, text: str, limit: float) -> float:
    """The CPU time of one run, or infinity if it was stopped at the limit."""
    before = signal.signal(signal.SIGVTALRM, _stop)
    try:
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, limit + 0.01)
            start = time.thread_time()
            run(text)
            return time.thread_time() - start
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except TimeoutError:
        return float("inf")
    finally:
        signal.signal(signal.SIGVTALRM, before)


def _stop(*_) -> None:
    raise TimeoutError


class _Drawer:
    """Draws texts that a pattern, or a part of it, would match."""

    def __init__(self, pattern: re.Pattern, chance: random.Random) -> None:
        self.tree, self.chance = _parser.parse(pattern.pattern, pattern.flags), chance

    def trials(self) -> Iterator[Trial]:
        self.favourite = self.chance.choice(_CHARACTERS[:8])
        for start, body in self._repeats(self.tree, ""):
            piece, other = self.sample(body), self.chance.choice(_CHARACTERS)
            pieces = (piece, start + piece, start + other, piece + other, piece + self.sample(body))
            for repeated in filter(None, pieces):
                yield Trial(
                    start or self.chance.choice(("", "a")),
                    repeated,
                    self.chance.choice(("\0", "\0\n\0", "\n\0")),
                )
            if piece:
                yield Trial(start, piece, "")

    def sample(self, items) -> str:
        return "".join(self._one(op.name, value, (op, value)) for op, value in items)

    def _one(self, kind: str, value, item) -> str:
        if kind == "LITERAL":
            return chr(value)
        if kind in ("IN", "ANY", "NOT_LITERAL"):
            fitting = _fitting((item[0], tuple(value) if kind == "IN" else value))
            if self.favourite in fitting and self.chance.random() < 0.6:
                return self.favourite
            return self.chance.choice(fitting)
        if kind.endswith("_REPEAT"):
            times = min(value[0] + self.chance.randrange(2), value[1])
            return "".join(self.sample(value[2]) for _ in range(times))
        inner = _inner(kind, value)
        is_silent = kind == "ASSERT_NOT" or (kind == "ASSERT" and value[0] > 0)
        return self.sample(self.chance.choice(inner)) if inner and not is_silent else ""

    def _repeats(self, items, start: str) -> Iterator[tuple[str, object]]:
        """What each long repeat holds, with a text that leads up to it."""
        for op, value in items:
            if op.name.endswith("_REPEAT") and value[1] > SIZE:
                yield start, value[2]
            for inner in _inner(op.name, value):
                yield from self._repeats(inner, start)
            start += self.sample([(op, value)])


def _inner(kind: str, value) -> list:
    if kind == "BRANCH":
        return value[1]
    if kind == "ATOMIC_GROUP":
        return [value]
    return [value[-1]] if kind.endswith(("_REPEAT", "SUBPATTERN", "ASSERT", "ASSERT_NOT")) else []


@cache
def _fitting(item: tuple) -> str:
    """Some characters that a class matches: usual ones, and those that it names."""
    named = [v for op, v in item[1] if op.name != "CATEGORY" and v] if item[0].name == "IN" else []
    own = "".join(chr(v[0] if isinstance(v, tuple) else v) for v in named)
    matcher = _compiler.compile(_parser.SubPattern(_parser.State(), [item]))
    return "".join(dict.fromkeys(filter(matcher.match, _CHARACTERS + own))) or "a"
