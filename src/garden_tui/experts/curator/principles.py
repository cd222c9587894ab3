"""Putting one principle in place of several cases."""

from dataclasses import replace

from garden_tui.experts.curator import additions, revisions
from garden_tui.experts.curator.desk import Desk
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Evidence


def generalise(desk: Desk, delta: Delta) -> None:
    """The principle takes over every date and source of the cases."""
    cases = [desk.entry(delta.domain, id) for id in delta.entries]
    sources = [source for case in cases for source in revisions.provenance(*case)]
    for _, entry in sorted(cases, key=lambda case: -case[1].line):  # equal entries are numbered
        revisions.remove(desk, *desk.entry(delta.domain, entry.id))
    origin = Evidence(f"in place of {len(cases)} entries")
    additions.add(desk, replace(delta, why="", evidence=(origin,)))
    if expert := desk.find(delta.domain):
        for entry in [e for e in expert.entries if additions.says(e, delta.text)][:1]:
            revisions.add_evidence(desk, expert, entry, sources)
