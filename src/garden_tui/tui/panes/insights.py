"""The insights pane: what the history says, and the reflector at work."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from garden_tui.errors import Refusal
from garden_tui.history.commits import Commit
from garden_tui.history.git import NoHistory
from garden_tui.learning.domains import Domain
from garden_tui.learning.reflection import Iteration, Reflection
from garden_tui.text.wording import count
from garden_tui.tui.content import GAP, Page, Row, bullet, heading, prose
from garden_tui.tui.dialogs.sheet import Sheet
from garden_tui.tui.jobs import LONG_WORK
from garden_tui.tui.pages import history as pages
from garden_tui.tui.panes import figures
from garden_tui.tui.panes.pane import Pane
from garden_tui.tui.session import Session
from garden_tui.workbench import insights, reflecting
from garden_tui.workbench.models import Preview

_REFLECTOR = "reflector"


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
        self._domain: str | None = None
        self._missing: Sequence[Domain] = ()
        self._run: Reflection | None = None
        self._state, self._shown, self._head = "", 0, ""
        self._has_consent = False

    def load(self) -> Reading:
        try:
            found = insights.insights(self.bench, self._domain, self._reading_progress)
        except NoHistory as error:
            raise Refusal(f"{error}. Commits will show here") from error
        last_run = None
        with suppress(Refusal):  # the queue says what is wrong with the database
            last_run = reflecting.last_reflection(self.bench)
        title = " ".join(filter(None, (self._domain, figures.recent_activity(found.figures))))
        return Reading(self.bench.history().head, title, figures.rows(found), last_run)

    def take(self, reading: tuple[int, Reading | Refusal]) -> None:
        if isinstance(data := reading[1], Reading):
            if self._run is None and data.last_run:
                self._show_run(data.last_run)
            if self._head not in ("", data.head):
                self._reflect_quietly()
            self._head = data.head
        super().take(reading)

    def study(self) -> Sequence[Domain]:
        return reflecting.domains(self.bench)

    def learn(self, result: Sequence[Domain]) -> None:
        self._missing = result

    def summary(self, data: Reading) -> str:
        steps = len(self._run.iterations) if self._run else 0
        return f"‹ {self._shown + 1} of {steps} ›  {data.title}" if steps else data.title

    def empty(self) -> str:
        return "No commits touch this domain."

    def rows(self, data: Reading) -> Sequence[Row]:
        trail = " → ".join(
            str(step.insights) for step in (self._run.iterations if self._run else ())
        )
        state = f"{trail} {self._state}".strip() or f"{self.key('reflect')} runs it"
        rows = [
            Row(_REFLECTOR, [("↻ Reflector ", "bold"), (f" {state}", "accent")], (), _REFLECTOR),
            *data.rows,
        ]
        missing = [
            Row(("missing", d.name), [(f"  {d.name}", "")], [(d.why, "dim")], d)
            for d in self._missing
        ]
        if missing:
            about = figures.Figure(
                "Missing experts",
                "Busy areas that no expert covers.",
                chart=[bullet("·", f"{d.name}: {d.why}") for d in self._missing],
            )
            rows.append(
                Row(
                    "missing",
                    [(about.title, "")],
                    [(str(len(missing)), "dim")],
                    about,
                    missing.copy,
                )
            )
        return rows

    def describe(self, data: Reading, value: Any) -> Page:
        if isinstance(value, Commit):
            return pages.commit(value)
        if isinstance(value, figures.Figure):
            return pages.figure(value.title, value.about, value.commits, value.chart)
        if isinstance(value, Domain):
            body = prose(
                f"{', '.join(value.paths)}: {value.why}. {self.key('insights.create')} creates one."
            )
            body += [
                *heading("Busiest"),
                *(bullet("·", path) for path in value.busiest),
                *heading("Latest"),
            ]
            return Page(
                f"Missing expert · {value.name}",
                body + [pages.commit_line(e.commit or "", "", e.note) for e in value.evidence],
            )
        if self._run and self._run.iterations:
            keys = f"{self.key('earlier')} and {self.key('later')}"
            return pages.iteration(
                self._run.iterations, self._shown, self._state, self._run.notes, keys
            )
        about = (
            "It mines the history for lessons, checks and refines them until nothing changes, "
            "and queues the best."
        )
        return Page(
            "Reflector",
            [
                *prose(about),
                GAP,
                *prose(f"{self.key('reflect')} runs it. No file is changed.", "dim"),
            ],
        )

    def step(self, by: int) -> None:
        if not (self._run and self._run.iterations):
            raise Refusal(f"no iterations yet; {self.key('reflect')} runs the reflector")
        self._shown = max(0, min(self._shown + by, len(self._run.iterations) - 1))
        self._come_forward()

    def reflect(self) -> None:
        """With a model chosen, the first run waits for a yes to what would be sent."""
        if self._has_consent or not self.bench.config_or_defaults().model:
            return self._start()
        work = partial(reflecting.preview, self.bench, self._domain, progress=self.session.progress)
        return self.session.work("Preparing the request", work, self._ask_consent)

    def do_domain(self) -> None:
        from garden_tui.tui.dialogs.picker import Picker, among

        experts = self.session.pane("expertise").data or ()
        names = [e.domain for e in experts if e.kind != "instructions"] + [
            d.name for d in self._missing
        ]
        rows = [
            Row(name, [(name or "the whole repository", "")], (), name) for name in (None, *names)
        ]
        self.session.app.open_dialog(Picker("Show the history of", among(rows), self._choose))

    def do_create(self) -> None:
        from garden_tui.tui.panes import shaping

        domain = self.selected(Domain, "a row under “Missing experts”")
        shaping.do_create(self, domain.name, " ".join(f"{path}**" for path in domain.paths))

    def _choose(self, domain: str | None) -> None:
        self._domain = domain
        self.changed(self.topics)

    def _ask_consent(self, preview: Preview | None) -> None:
        def agreed() -> None:
            self._has_consent = True
            self._start()

        if preview is None:
            return self._start()
        page = Page(
            "Send this to the model?", [*prose(preview.summary, "warn"), GAP, *prose(preview.text)]
        )
        return self.session.app.open_dialog(Sheet(page, "send", agreed))

    def _start(self) -> None:
        def heard(iteration: Iteration) -> None:
            self.session.app.post(partial(self._iterated, iteration))

        def run() -> Reflection:
            try:
                return reflecting.reflect(
                    self.bench, self._domain, progress=self.session.progress, on_iteration=heard
                )
            finally:
                self.session.app.post(self._stopped)

        self.session.work("Reflecting", run, self._finished)
        self._run, self._state = Reflection(False, (), ()), "working…"
        self._come_forward()

    def _iterated(self, iteration: Iteration) -> None:
        earlier = self._run.iterations[: iteration.number - 1] if self._run else ()
        self._run, self._shown = Reflection(False, (*earlier, iteration), ()), len(earlier)
        self.redraw()

    def _stopped(self) -> None:
        self._state = "stopped"
        self.redraw()

    def _finished(self, run: Reflection) -> None:
        self._show_run(run)
        self.redraw()
        self.session.changed({"queue"})
        found = f"{count(len(run.deltas), 'delta')} to review: press {self.key('pane_4')}"
        outcome = found if run.deltas else "nothing new to learn"
        self.session.say(
            "\n".join([f"✓ {count(len(run.iterations), 'iteration')}, {outcome}.", *run.notes]),
            "good",
        )

    def _show_run(self, run: Reflection) -> None:
        self._run, self._shown = run, 0
        self._state = "converged" if run.converged else "stopped at the limit"

    def _reflect_quietly(self) -> None:
        """After a new commit. No model takes part, since nobody asked."""

        def done(run: Reflection) -> None:
            if not self.session.jobs.is_busy(LONG_WORK):
                self._show_run(run)
                self.redraw()
            self.session.changed({"queue"})

        work = partial(reflecting.reflect, self.bench, model=reflecting.NO_MODEL)
        self.session.jobs.start("study", work, done, "reflection")

    def _come_forward(self) -> None:
        self.tree.reveal(_REFLECTOR)
        self.session.focus(self.name)
        self.redraw()

    def _reading_progress(self, message: str) -> None:
        def show() -> None:
            self.list.empty = f"{message.capitalize()}…"
            self.list.refresh()

        self.session.app.post(show)
