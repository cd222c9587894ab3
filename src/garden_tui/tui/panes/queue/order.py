"""The order of the queue during a sitting."""

from collections.abc import Sequence

from garden_tui.queue.delta import Delta


class Order:
    """An item keeps the place that it first had, even if it leaves and comes back."""

    def __init__(self) -> None:
        self._places: dict[str, tuple[int, ...]] = {}

    def of(self, deltas: Sequence[Delta]) -> list[Delta]:
        """New ones go last, except that one which follows from another comes right after it."""
        for delta in deltas:
            place = (*self._places.get(delta.follows, ()), len(self._places))
            self._places.setdefault(delta.id, place)
        return sorted(deltas, key=lambda delta: self._places[delta.id])
