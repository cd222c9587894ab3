"""Entries about code that is gone. One that merely mentions it is left to the doctor's repair."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from garden_tui.doctor.consolidation.cut import Cut
from garden_tui.doctor.stale import mendable, repairs
from garden_tui.doctor.stale.checkout import UNCOMMITTED
from garden_tui.doctor.stale.claim import FalseClaim
from garden_tui.experts.model import Document, Entry
from garden_tui.queue.details import Evidence, Repair
from garden_tui.text import bullets
from garden_tui.text.mending import subjects
from garden_tui.text.mending.mentions import Mention


def find(document: Document, claims: Sequence[FalseClaim], name: str) -> Iterator[Cut]:
    """`name` is the file, as the repository calls it."""
    claims = [claim for claim in claims if claim.file == document.path]
    for claim in (claim for claim in claims if not (claim.now or claim.lives_on)):
        entry, commit = document.entry_at(claim.line), claim.commit
        is_removed = commit and commit.sha != UNCOMMITTED and claim.code != "stale-line"
        if commit and is_removed and entry and _is_about(entry, claim.subject):
            evidence = (Evidence(commit.subject, commit.sha),)
            cut = Cut("about what is gone", claim.truth, 0.9, (entry,), evidence=evidence)
            if entry.mutability != "mutable":
                page = mendable.page(document.path, [claim])
                names = repairs.false_names(name, page.lines, page.spots([claim]))
                cut = replace(cut, repair=Repair(tuple(names)))
            yield cut


def _is_about(entry: Entry, name: str) -> bool:
    statement = bullets.without_stamp(entry.statement)
    if (start := statement.find(name)) < 0:
        return False
    mention = Mention(0, start, start + len(name), "").whole(statement)
    return subjects.is_only_about(subjects.marked(statement, mention))
