"""Consolidating one expert on request: the doctor's proposals, and then a model's principles."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from garden_tui.doctor.consolidation import proposals
from garden_tui.doctor.stale import scan
from garden_tui.doctor.stale.claim import FalseClaim
from garden_tui.errors import Refusal
from garden_tui.experts.discovery import find_expert
from garden_tui.experts.model import Entry, Expert
from garden_tui.host.instructions import placement
from garden_tui.learning import runs
from garden_tui.learning.model.facts import Facts
from garden_tui.learning.model.principles import Inquiry
from garden_tui.llm.model import Preview, choose
from garden_tui.project import Project
from garden_tui.queue import items
from garden_tui.queue.delta import Delta


@dataclass(frozen=True)
class Consolidation:
    expert: Expert
    deltas: Sequence[Delta]
    """Those that are now in the queue."""
    notes: Sequence[str] = ()
    inquiry: Inquiry | None = None
    """What a model could be asked next."""

    @property
    def request(self) -> Preview | None:
        return self.inquiry.model.preview(self.inquiry.question) if self.inquiry else None

    def summary(self, project: Project) -> str:
        return proposals.summary(self.expert, project.config_or_defaults().budget, self.deltas)


def consolidate(project: Project, domain: str, model: str | None = None) -> Consolidation:
    """Queues what needs no model, whatever the expert's size. Sends nothing."""
    expert, chosen = find_expert(project, domain), choose(project, model)
    if expert.read_only:
        raise Refusal(f"{expert.domain} is left alone, since {expert.read_only}")
    claims = proposals.false_claims(partial(project.apart, scan.false_claims))
    found = proposals.of_expert(project, expert, claims)
    queued = items.offer(project, found, proposals.outdated(project, [expert]), True)
    if chosen is None:
        return Consolidation(expert, queued)
    if placement.is_ignored(project, expert.path) or expert in runs.material(project).private:
        return Consolidation(expert, queued, [f"{expert.domain} is private: no model sees it"])
    inquiry = Inquiry.about(chosen, expert, _cases(project, expert, claims, queued))
    if len(inquiry.cases) < 2:
        cause = "`model_tokens` is too low" if inquiry.left_out else "too few entries can change"
        return Consolidation(expert, queued, [f"{chosen.label} was not asked: {cause}"])
    return Consolidation(expert, queued, inquiry=inquiry)


def with_principles(project: Project, before: Consolidation) -> Consolidation:
    """Sends the request, and queues the principles that pass. A model's failure is only a note."""
    if (inquiry := before.inquiry) is None:
        return before
    try:
        deltas, notes = inquiry.ask(project, Facts(project.git, runs.material(project)))
    except Refusal as failure:
        deltas, notes = [], [str(failure)]
    queued = items.offer(project, deltas, even_if_accepted=True)
    return Consolidation(before.expert, [*before.deltas, *queued], [*notes, inquiry.model.used])


def _cases(
    project: Project, expert: Expert, claims: Sequence[FalseClaim], queued: Sequence[Delta]
) -> list[Entry]:
    """Of the file that takes new entries. A principle would hide a false claim from the doctor."""
    document, taken = expert.documents[0], {id for delta in queued for id in delta.entries}
    stale = {document.entry_at(claim.line) for claim in claims if claim.file == document.path}
    spared = stale | proposals.held(project, expert)
    free = (e for e in document.entries if e.mutability == "mutable" and e.id not in taken)
    return [entry for entry in free if entry not in spared]
