"""Suggesting changes to the garden, and planning the ones that are accepted."""

from garden_tui.learning.delta import Delta
from garden_tui.store.change import Draft
from garden_tui.workbench import library
from garden_tui.workbench.bench import Workbench


def plan_item(bench: Workbench, draft: Draft, delta: Delta) -> None:
    library.place(bench, draft, delta.details["name"], delta.details["text"], "user")
