"""Entries that give opposite advice, until a person picks one."""

from garden_tui.errors import Refusal
from garden_tui.expertise.model import Entry, Expert
from garden_tui.learning.curator import revising
from garden_tui.store.change import Change
from garden_tui.text.wording import shorten
from garden_tui.workbench.bench import Workbench
from garden_tui.workbench.loop.reviewing import new_desk


def plan_pick(bench: Workbench, expert: Expert, kept: Entry) -> Change:
    """Keep this side, and retire the other."""
    rivals = expert.rivals.get(kept.id)
    if not rivals:
        raise Refusal("this entry is in no conflict")
    desk = new_desk(bench)
    for rival in rivals:
        revising.remove(desk, *desk.entry(expert.domain, rival.id))
        revising.clear_conflict(desk, *desk.entry(expert.domain, kept.id), rival.id)
    claim = shorten(kept.statement, 60)
    return desk.draft.change(f"Pick: {claim}", f"a person chose the opposite advice: {claim}")
