"""The keys that make an expert shorter: consolidate, and split."""

from collections.abc import Callable, Sequence
from functools import partial

from garden_tui.experts.model import Entry, Expert
from garden_tui.experts.teams import split, subjects
from garden_tui.groups import grouped
from garden_tui.learning import consolidation
from garden_tui.learning.consolidation import Consolidation
from garden_tui.queue.delta import Delta
from garden_tui.store.change import Change
from garden_tui.text.wording import count
from garden_tui.tui.content import GAP, Page, prose
from garden_tui.tui.dialogs.form import Field
from garden_tui.tui.dialogs.sheet import Sheet
from garden_tui.tui.dialogs.split import SplitChooser
from garden_tui.tui.panes.expertise.pane import ExpertisePane
from garden_tui.tui.panes.expertise.rows import Place
from garden_tui.tui.prompts import confirm, fill_in

Announce = Callable[[str, Sequence[Delta], Sequence[str]], None]


class Slimming:
    def __init__(self, expertise: ExpertisePane, announce: Announce) -> None:
        self._expertise, self._announce = expertise, announce
        self._session, self._project = expertise.session, expertise.project

    def consolidate(self) -> None:
        self._project.ensure_writable()
        work = partial(consolidation.consolidate, self._project, self._expert().domain)
        self._session.work("Looking for what can go", work, self._show)

    def split(self) -> None:
        self._project.ensure_writable()
        expert = self._expert()
        work = partial(split.suggested, expert)
        self._session.work("Looking for a second subject", work, partial(self._choose, expert))

    def _expert(self) -> Expert:
        return self._expertise.selected(Place, "an expert").expert

    def _show(self, found: Consolidation) -> None:
        self._announce("proposal", found.deltas, [found.summary(self._project), *found.notes])
        if request := found.request:
            work = partial(consolidation.with_principles, self._project, found)
            send = partial(self._session.work, f"Asking {request.model}", work, self._show)
            body = [*prose(request.summary, "warn"), GAP, *prose(request.text)]
            self._session.open(Sheet(Page("Ask the model for principles too?", body), "send", send))

    def _choose(self, expert: Expert, suggested: Sequence[Entry]) -> None:
        entries = subjects.movable(expert)
        groups = grouped(entries, lambda e: " › ".join(filter(None, (e.section, e.topic))))
        title = f"Split {expert.domain}: which entries move out?"
        self._session.open(SplitChooser(title, groups, suggested, partial(self._name, expert)))

    def _name(self, expert: Expert, leaving: Sequence[Entry]) -> None:
        def plan(name: str) -> Change:
            return split.plan_split(self._project, expert.domain, name, [e.id for e in leaving])

        title = f"A new expert for {count(len(leaving), 'entry', 'entries')}"
        fields = [Field("Name", value=split.free_name(expert, leaving, self._expertise.data or ()))]
        fill_in(self._session, title, fields, plan, partial(confirm, self._session))
