"""All that the reflector knows of a model."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from garden_tui.learning.candidate import Candidate, Revision


class Advice(NamedTuple):
    revisions: list[Revision]
    ignored: list[tuple[str, str]]
    """The words of each decision that failed a check, and why."""


Adviser = Callable[[Sequence[Candidate], Sequence[Candidate]], Advice | None]
"""Gets the finished proposals and the leads, best first. Gives None if it has no answer."""
