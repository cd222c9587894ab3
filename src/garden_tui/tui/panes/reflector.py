"""The reflector on the screen: starting it, and its iterations as they come."""

from collections.abc import Callable
from functools import partial

from garden_tui.errors import Refusal
from garden_tui.learning import runs
from garden_tui.learning.reflector import Iteration, Reflection
from garden_tui.llm.model import Preview
from garden_tui.text.wording import count
from garden_tui.tui.content import GAP, Page, Row, prose
from garden_tui.tui.dialogs.sheet import Sheet
from garden_tui.tui.jobs import LONG_WORK, STUDY
from garden_tui.tui.pages import history as pages
from garden_tui.tui.session import Session

_ABOUT = (
    "It mines the history for lessons, checks and refines them until nothing changes, "
    "and queues the best."
)


class Reflector:
    def __init__(self, session: Session, redraw: Callable[[], None]) -> None:
        self._session, self._project, self._redraw = session, session.project, redraw
        self._run = Reflection(False, (), ())
        self._state, self._shown, self._has_consent = "", 0, False

    @property
    def has_run(self) -> bool:
        return bool(self._state)

    @property
    def position(self) -> str:
        steps = len(self._run.iterations)
        return f"‹ {self._shown + 1} of {steps} ›" if steps else ""

    def row(self) -> Row:
        trail = " → ".join(str(step.insights) for step in self._run.iterations)
        state = f"{trail} {self._state}".strip() or f"{self._key('reflect')} runs it"
        return Row(self, [("↻ Reflector ", "bold"), (f" {state}", "accent")], (), self)

    def page(self) -> Page:
        if run := self._run.iterations:
            keys = f"{self._key('earlier')} and {self._key('later')}"
            return pages.iteration(run, self._shown, self._state, self._run.notes, keys)
        hint = f"{self._key('reflect')} runs it. No file is changed."
        return Page("Reflector", [*prose(_ABOUT), GAP, *prose(hint, "dim")])

    def step(self, by: int) -> None:
        if not self._run.iterations:
            raise Refusal(f"no iterations yet; {self._key('reflect')} runs the reflector")
        self._shown = max(0, min(self._shown + by, len(self._run.iterations) - 1))

    def show(self, run: Reflection) -> None:
        self._run, self._shown = run, 0
        self._set_state("converged" if run.converged else "stopped at the limit")

    def start(self, domain: str | None) -> None:
        """With a model chosen, the first run waits for a yes to what would be sent."""
        if self._has_consent or not self._project.config_or_defaults().model:
            return self._go(domain)
        work = partial(runs.preview, self._project, domain, progress=self._session.progress)
        return self._session.work("Preparing the request", work, partial(self._ask, domain))

    def start_quietly(self) -> None:
        """After a new commit. No model takes part, since nobody asked."""

        def done(run: Reflection) -> None:
            if not self._session.jobs.is_busy(LONG_WORK):
                self.show(run)
            self._session.changed({"queue"})

        work = partial(runs.reflect, self._project, model=runs.NO_MODEL)
        self._session.jobs.start(STUDY, work, done, "reflection")

    def _ask(self, domain: str | None, preview: Preview | None) -> None:
        def agreed() -> None:
            self._has_consent = True
            self._go(domain)

        if preview is None:
            return self._go(domain)
        body = [*prose(preview.summary, "warn"), GAP, *prose(preview.text)]
        sheet = Sheet(Page("Send this to the model?", body), "send", agreed)
        return self._session.app.open_dialog(sheet)

    def _go(self, domain: str | None) -> None:
        session = self._session

        def heard(iteration: Iteration) -> None:
            session.app.post(partial(self._iterated, iteration))

        def run() -> Reflection:
            try:
                return runs.reflect(
                    self._project, domain, progress=session.progress, on_iteration=heard
                )
            finally:
                session.app.post(partial(self._set_state, "stopped"))

        session.work("Reflecting", run, self._finished)
        self._run = Reflection(False, (), ())
        self._set_state("working…")

    def _iterated(self, iteration: Iteration) -> None:
        earlier = self._run.iterations[: iteration.number - 1]
        self._run, self._shown = Reflection(False, (*earlier, iteration), ()), len(earlier)
        self._redraw()

    def _finished(self, run: Reflection) -> None:
        self.show(run)
        self._session.changed({"queue"})
        found = f"{count(len(run.deltas), 'delta')} to review: press {self._key('pane_4')}"
        found = found if run.deltas else "nothing new to learn"
        outcome = f"✓ {count(len(run.iterations), 'iteration')}, {found}."
        self._session.say("\n".join([outcome, *run.notes]), "good")

    def _set_state(self, state: str) -> None:
        self._state = state
        self._redraw()

    def _key(self, action: str) -> str:
        return self._session.keys.label(action)
