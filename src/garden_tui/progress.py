"""How long work reports on itself, and how it is stopped."""

from collections.abc import Callable

Progress = Callable[[str], None]
"""Is called with a status line during long work, or with "" if there is no news.

It may raise `Cancelled` to stop the work.
"""


def silent(message: str) -> None:
    """Ignores progress."""


class Cancelled(Exception):
    """Raised by a progress callback to stop long work."""
