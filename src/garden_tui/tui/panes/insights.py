"""The insights pane: what the history says, and the reflector at work."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from garden_tui.errors import Refusal
from garden_tui.git.commits import Commit
from garden_tui.git.process import NoHistory
from garden_tui.learning import insights, runs
from garden_tui.learning.areas import Domain
from garden_tui.learning.reflector import Reflection
from garden_tui.tui.content import Page, Row
from garden_tui.tui.dialogs.picker import Picker, among
from garden_tui.tui.pages import history as pages
from garden_tui.tui.panes import figures
from garden_tui.tui.panes.pane import Pane
from garden_tui.tui.panes.reflector import Reflector
from garden_tui.tui.session import Session


@dataclass(frozen=True)
class Reading:
    head: str
    title: str
    rows: Sequence[Row]
    last_run: Reflection | None


class InsightsPane(Pane[Reading]):
    topics = frozenset({"history"})
    study_topics = frozenset({"history", "experts"})
    is_quick = False

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session, name)
        self._reflector = Reflector(session, self.redraw)
        self._domain: str | None = None
        self._missing: Sequence[Domain] = ()
        self._head = ""

    def load(self) -> Reading:
        try:
            found = insights.insights(self.project, self._domain, self._reading_progress)
        except NoHistory as error:
            raise Refusal(f"{error}. Commits will show here") from error
        last_run = None
        with suppress(Refusal):  # the queue says what is wrong with the database
            last_run = runs.last_reflection(self.project)
        title = " ".join(filter(None, (self._domain, figures.recent_activity(found.figures))))
        return Reading(self.project.history().head, title, figures.rows(found), last_run)

    def take(self, reading: tuple[int, Reading | Refusal]) -> None:
        if isinstance(data := reading[1], Reading):
            if data.last_run and not self._reflector.has_run:
                self._reflector.show(data.last_run)
            if self._head not in ("", data.head):
                self._reflector.start_quietly()
            self._head = data.head
        super().take(reading)

    def study(self) -> Sequence[Domain]:
        return runs.domains(self.project)

    def learn(self, result: Sequence[Domain]) -> None:
        self._missing = result

    def summary(self, data: Reading) -> str:
        return f"{self._reflector.position}  {data.title}".strip()

    def empty(self) -> str:
        return "No commits touch this domain."

    def rows(self, data: Reading) -> Sequence[Row]:
        return [self._reflector.row(), *data.rows, *figures.missing_experts(self._missing)]

    def describe(self, data: Reading, value: Any) -> Page:
        if isinstance(value, Commit):
            return pages.commit(value)
        if isinstance(value, figures.Figure):
            return pages.figure(value.title, value.about, value.commits, value.chart)
        if isinstance(value, Domain):
            return pages.missing_expert(value, self.key("insights.create"))
        return self._reflector.page()

    def step(self, by: int) -> None:
        self._reflector.step(by)
        self._come_forward()

    def reflect(self) -> None:
        self._reflector.start(self._domain)
        self._come_forward()

    def do_domain(self) -> None:
        experts = self.session.pane("expertise").data or ()
        names = [expert.domain for expert in experts if expert.kind != "instructions"]
        names += [domain.name for domain in self._missing]
        rows = [Row(n, [(n or "the whole repository", "")], (), n) for n in (None, *names)]
        self.session.app.open_dialog(Picker("Show the history of", among(rows), self._choose))

    def do_create(self) -> None:
        from garden_tui.tui.panes import shaping

        domain = self.selected(Domain, "a row under “Missing experts”")
        shaping.do_create(self, domain.name, " ".join(f"{path}**" for path in domain.paths))

    def _choose(self, domain: str | None) -> None:
        self._domain = domain
        self.start_reading()

    def _come_forward(self) -> None:
        self.tree.reveal(self._reflector)
        self.session.focus(self.name)
        self.redraw()

    def _reading_progress(self, message: str) -> None:
        def show() -> None:
            self.list.empty = f"{message.capitalize()}…"
            self.list.refresh()

        self.session.app.post(show)
