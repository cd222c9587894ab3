"""“Start here”: the three things most worth doing. It covers the detail view, and takes no key."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice, zip_longest
from typing import TypeVar

from garden_tui.doctor import cases
from garden_tui.doctor.examination import examine
from garden_tui.errors import Refusal
from garden_tui.findings import Finding
from garden_tui.git.process import NoHistory
from garden_tui.library.suggestions import selection
from garden_tui.queue.delta import Delta
from garden_tui.rules import suggestions
from garden_tui.text.wording import count, shorten
from garden_tui.tui.content import GAP, Page, Paragraph, prose
from garden_tui.tui.jobs import READING, REPLAY
from garden_tui.tui.panes.doctor.pane import DoctorPane
from garden_tui.tui.panes.expertise.pane import ExpertisePane
from garden_tui.tui.panes.insights.pane import InsightsPane
from garden_tui.tui.panes.queue.pane import QueuePane

T = TypeVar("T")
_WELCOMED = "welcomed"
_LANE = "welcome"
_MOST = 3
_KEEP_IT_SHOWING = ("detail_down", "detail_up", "zoom", "help", "palette", "theme", "welcome")


@dataclass(frozen=True)
class Tip:
    action: str
    """Whose key leads there."""
    title: str
    text: str
    go: Callable[[], object]


class Welcome:
    """Rules and lessons are read from their panes, and so fill in as those do."""

    def __init__(
        self, expertise: ExpertisePane, insights: InsightsPane, queue: QueuePane, doctor: DoctorPane
    ) -> None:
        self._expertise, self._insights, self._queue = expertise, insights, queue
        self._doctor, self._session, self._project = doctor, queue.session, queue.project
        self._found: list[Finding] = []
        self._savings: list[Delta] = []
        self._shown: list[Tip] = []
        self._awaited: list[str] = []
        self._faults: list[str] = []
        self._is_owed = False
        """The person was at work, and so has not seen it."""

    def greet(self) -> None:
        """On the first launch in a project."""

        def is_first() -> bool:
            try:
                return not self._project.database.fact(_WELCOMED)
            except Refusal:  # the queue says what is wrong with the database
                return False

        def begin(is_first: bool) -> None:
            if is_first:
                self._is_owed = self._session.has_begun
                self._look()
                if not self._is_owed:
                    self._cover()

        self._session.jobs.start(_LANE, is_first, begin)

    def open(self) -> None:
        self._is_owed = False
        if not self._awaited:
            self._look()
        self._cover()

    def lead(self, action: str) -> bool:
        """While it shows, a key that it names goes to the very row. False for any other action."""
        if action in _KEEP_IT_SHOWING:
            return False
        self._session.cover = None
        if tip := next((tip for tip in self._shown if tip.action == action), None):
            tip.go()
        return tip is not None

    def _look(self) -> None:
        project, reflector = self._project, self._insights.reflector
        self._found, self._savings, self._faults = [], [], []
        self._await("claims", partial(project.apart, examine), self._found.extend)
        self._await("costs", partial(project.apart, selection.savings), self._savings.extend)
        self._await("rules", partial(suggestions.suggest, project), lambda _: None)
        self._await("history", reflector.run_quietly, reflector.show_quietly)

    def _await(self, name: str, work: Callable[[], T], take: Callable[[T], object]) -> None:
        def done(result: T) -> None:
            take(result)
            self._queue.start_reading()
            jobs.after(READING, partial(jobs.after, REPLAY, partial(self._arrived, name)))

        def failed(error: Exception) -> None:
            if not isinstance(error, Refusal):
                raise error
            cause = self._session.shortened(error)
            verdict = "No lessons yet" if isinstance(error, NoHistory) else f"{name} not read"
            self._faults.append(f"{verdict.capitalize()}: {cause}.")
            self._arrived(name)

        jobs = self._session.jobs
        self._awaited.append(name)
        jobs.start(_LANE, work, done, failed=failed)

    def _arrived(self, name: str) -> None:
        session = self._session
        self._awaited.remove(name)
        if session.cover:
            session.cover()
        if self._awaited:
            return
        remember = partial(self._project.database.remember, _WELCOMED, True)
        session.jobs.start(_LANE, remember, lambda _: None)
        is_typing = session.lists[session.active].is_typing
        if self._is_owed and self._tips() and not (session.footer.message[0] or is_typing):
            session.say(f"{session.keys.label('welcome')} shows what is most worth doing.", "info")

    def _cover(self) -> None:
        self._session.cover = self._show
        self._show()

    def _show(self) -> None:
        label, self._shown = self._session.keys.label, self._tips()
        if self._awaited:
            body = prose(f"Reading {', '.join(self._awaited)}…", "info")
        elif self._shown:
            body = prose("Most worth doing in this project:", "bold")
        else:
            body = prose("Nothing was found to do.", "bold" if self._faults else "good bold")
            body += prose("It looks for faults, broken rules, lessons and unused parts.")
        for tip in self._shown:
            key, text = label(tip.action), tip.text.replace("`", "")
            text = shorten(text, 96 if self._session.is_narrow else 220)
            body += [
                GAP,
                Paragraph([(f"{key}  ", "accent bold"), (tip.title, "bold")], 3),
                Paragraph([(f"   {text}", "")], 3),
            ]
        body += (line for fault in self._faults for line in (GAP, *prose(fault, "warn")))
        note = f"{label('back')} closes this page, and {label('welcome')} brings it back."
        body += [GAP, *prose(note, "dim")]
        self._session.show(Page("Start here", body), self)

    def _tips(self) -> list[Tip]:
        """The best of each kind, and then the second best."""
        kinds = self._findings(), self._rules(), self._lessons(), self._costs()
        places = zip_longest(*(islice(kind, _MOST) for kind in kinds))
        return [tip for place in places for tip in place if tip][:_MOST]

    def _findings(self) -> Iterator[Tip]:
        def go(case: cases.Case) -> None:
            self._doctor.open()
            self._doctor.tree.reveal(case.key)
            self._doctor.show_cursor()

        for case in (case for case in cases.cases(self._found) if case.worst.severity != "note"):
            worst, others = case.worst, len(case.findings) - 1
            more = f" (and {count(others, 'more place')})" if others else ""
            title = "Correct what is no longer true" if worst.cause else "Mend a fault"
            place = worst.place(self._project.places.short)
            place = "/".join(place.split("/")[-2:]) if self._session.is_narrow else place + more
            yield Tip("doctor", title, f"{place}: {worst.message}", partial(go, case))

    def _rules(self) -> Iterator[Tip]:
        ledger = self._expertise.ledger
        unchecked = (rule for rule in ledger.rules if not rule.stored)
        for rule in sorted(unchecked, key=lambda rule: -ledger.breaches([rule])):
            if broken := ledger.breaches([rule]):
                text = f"Broken {count(broken, 'time')}: {rule.text.removeprefix('- ')}"
                go = partial(self._expertise.go_to_rules, rule)
                yield Tip("rules", "Hold Claude to a rule", text, go)

    def _lessons(self) -> Iterator[Tip]:
        lessons = (delta for delta in self._queue.data or () if delta.kind == "add")
        for delta in sorted(lessons, key=lambda delta: -delta.merit):
            yield Tip("pane_4", "Review a lesson", delta.text, partial(self._queue.go_to, delta))

    def _costs(self) -> Iterator[Tip]:
        for delta in self._savings:
            yield Tip("suggest", "Send Claude less", delta.text, self._queue.suggest)
