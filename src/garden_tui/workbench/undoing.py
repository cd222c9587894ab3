"""Taking a change back."""

from garden_tui.store.change import Change
from garden_tui.workbench.bench import Workbench


def plan(bench: Workbench, number: int | None = None) -> Change:
    return bench.door.plan_undo(number)


def undo(bench: Workbench, number: int | None = None) -> Change:
    bench.ensure_writable()
    return bench.door.undo(number)
