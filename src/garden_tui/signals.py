"""The signals that ask the program to end: SIGTERM, and SIGHUP when its terminal closes."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_ENDING = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def handled(handler: Callable[[int], object]) -> Iterator[None]:
    """For the main thread. A signal that is ignored, as under `nohup`, stays ignored."""
    usual = {
        number: signal.signal(number, lambda received, _: handler(received))
        for number in _ENDING
        if signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield
    finally:
        for number, before in usual.items():
            signal.signal(number, before)


@contextmanager
def postponed() -> Iterator[None]:
    """A signal takes effect only after the block, so that a write is not cut short."""
    received: list[int] = []
    try:
        with handled(received.append):
            yield
    finally:
        if received:
            signal.raise_signal(received[0])
