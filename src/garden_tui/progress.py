"""How long work reports on itself, and how it is stopped."""

from collections.abc import Callable

Progress = Callable[[str], None]
"""Hears how long work is going. It may raise `Cancelled` to stop the work."""


def silent(message: str) -> None:
    """Progress that nobody is watching."""


class Cancelled(Exception):
    """Raised by a progress callback to stop long work."""
