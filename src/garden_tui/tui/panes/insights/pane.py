"""The insights pane: what the history says, and the reflector at work."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from garden_tui.errors import Refusal
from garden_tui.git.commits import Commit
from garden_tui.git.process import NoHistory
from garden_tui.learning import insights, runs
from garden_tui.learning.areas import Domain
from garden_tui.learning.reflector import Iteration, Note, Reflection
from garden_tui.tui.content import Page, Row
from garden_tui.tui.dialogs.picker import Choice, Picker
from garden_tui.tui.panes.expertise.pane import ExpertisePane
from garden_tui.tui.panes.insights import figures
from garden_tui.tui.panes.insights.reflector import Reflector
from garden_tui.tui.panes.pane import Pane, Topic
from garden_tui.tui.panes.queue.pane import QueuePane
from garden_tui.tui.session import Session


@dataclass(frozen=True)
class Reading:
    head: str
    title: str
    rows: Sequence[Row]
    last_run: Reflection | None


class InsightsPane(Pane[Reading, Sequence[Domain]]):
    name = "insights"
    topics = frozenset({Topic.HISTORY})
    study_topics = frozenset({Topic.HISTORY, Topic.EXPERTS})
    is_quick = False

    def __init__(self, session: Session, expertise: ExpertisePane, queue: QueuePane) -> None:
        super().__init__(session, ())
        self.reflector = Reflector(session, self.redraw, queue.start_reading)
        self._expertise, self._queue, self._head = expertise, queue, ""
        self._domain: str | None = None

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

    def take(self, number: int, data: Reading | Refusal) -> None:
        if isinstance(data, Reading):
            if data.last_run and not self.reflector.has_run:
                self.reflector.show(data.last_run)
            if self._head not in ("", data.head):
                self.reflector.start_quietly()
            self._head = data.head
        super().take(number, data)

    def study(self) -> Sequence[Domain]:
        """The busy areas that no expert covers."""
        return self.project.apart(runs.domains)

    def summary(self, data: Reading) -> str:
        return f"{self.reflector.position}  {data.title}".strip()

    def empty(self) -> str:
        return "No commits touch this domain."

    def rows(self, data: Reading) -> Sequence[Row]:
        return [self.reflector.row(), *data.rows, *figures.missing_experts(self.studied)]

    def describe(self, data: Reading) -> Page:
        if isinstance(value := self.value, Commit):
            return figures.commit_page(value)
        if isinstance(value, figures.Figure):
            return value.page()
        if isinstance(value, Domain):
            return figures.missing_expert_page(value, self.key("insights.create"))
        if isinstance(value, Note):
            return self.reflector.note_page(value)
        return self.reflector.page(value if isinstance(value, Iteration) else None)

    def rescue(self) -> None:
        note = self.value
        if not (isinstance(note, Note) and note.id):
            raise Refusal("this key acts on a dropped candidate: a `-` row in the iterations")
        work = partial(runs.rescue, self.project, note.id, self.session.progress)
        self.session.work("Rescuing", work, lambda delta: self._queue.announce("lesson", [delta]))

    def step(self, by: int) -> None:
        self.reflector.step(by)
        self._show_reflector()

    def reflect(self) -> None:
        self.reflector.start(self._domain)
        self._show_reflector()

    def choose_domain(self) -> None:
        experts = self._expertise.data or ()
        names = [expert.domain for expert in experts if expert.kind != "instructions"]
        names += [domain.name for domain in self.studied]
        choices = [Choice(n, [(n or "the whole repository", "")]) for n in (None, *names)]
        self.session.open(Picker("Show the history of", choices, self._choose))

    def create_expert(self) -> None:
        domain = self.selected(Domain, "a row under “Missing experts”")
        self._expertise.create(domain.name, " ".join(f"{path}**" for path in domain.paths))

    def _choose(self, domain: str | None) -> None:
        self._domain = domain
        self.start_reading()

    def _show_reflector(self) -> None:
        self.tree.reveal(self.reflector)
        self.focus()
        self.redraw()

    def _reading_progress(self, message: str) -> None:
        def show() -> None:
            self.list.empty = f"{message.capitalize()}…"
            self.list.refresh()

        self.session.post(show)
