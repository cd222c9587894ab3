"""The record of one run of the reflector. It is stored as JSON: add fields with a default."""

from dataclasses import dataclass

from garden_tui.learning.delta import Delta


@dataclass(frozen=True)
class Note:
    text: str
    why: str


@dataclass(frozen=True)
class Iteration:
    number: int
    insights: int
    """How many were left when it ended."""
    added: tuple[Note, ...] = ()
    changed: tuple[Note, ...] = ()
    dropped: tuple[Note, ...] = ()

    @property
    def is_still(self) -> bool:
        return not (self.added or self.changed or self.dropped)


@dataclass(frozen=True)
class Reflection:
    converged: bool
    iterations: tuple[Iteration, ...]
    deltas: tuple[Delta, ...]
    """Best first."""
    notes: tuple[str, ...] = ()
    """What else the user should know, such as why the model fell silent."""
