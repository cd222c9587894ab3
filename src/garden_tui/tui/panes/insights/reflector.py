"""The reflector on the screen: starting it, and its iterations as they come."""

from collections.abc import Callable, Sequence
from functools import partial

from garden_tui.errors import Refusal
from garden_tui.learning import runs
from garden_tui.learning.reflector import Iteration, Note, Reflection
from garden_tui.llm.model import Preview
from garden_tui.text.wording import count
from garden_tui.tui.content import GAP, Page, Paragraph, Row, bullet, fact, heading, prose
from garden_tui.tui.dialogs.sheet import Sheet
from garden_tui.tui.jobs import LONG_WORK, STUDY
from garden_tui.tui.panes.queue.rows import gist
from garden_tui.tui.session import Session

_MOST_NOTES = 200
_MARKS = {"added": ("+ ", "good"), "changed": ("~ ", "info"), "dropped": ("- ", "bad")}
_ABOUT = (
    "It mines the history for candidate lessons, checks and refines them until nothing changes, "
    "and queues the best."
)


class Reflector:
    def __init__(
        self, session: Session, redraw: Callable[[], None], reload_queue: Callable[[], None]
    ) -> None:
        self._session, self._project = session, session.project
        self._redraw, self._reload_queue = redraw, reload_queue
        self._run, self._shown, self._status = Reflection(False, (), ()), 0, ""
        self.has_run = self._has_consent = False

    @property
    def position(self) -> str:
        steps = len(self._run.iterations)
        return f"‹ {self._shown + 1} of {steps} ›" if steps else ""

    def row(self) -> Row:
        trail = " → ".join(str(step.insights) for step in self._run.iterations)
        state = f"{trail} {self._status}".strip() or f"{self._key('reflect')} runs it"
        steps = self._run.iterations
        children = (lambda: [_iteration_row(step) for step in steps]) if steps else None
        return Row(self, [("↻ Reflector ", "bold"), (f" {state}", "accent")], (), self, children)

    def note_page(self, note: Note) -> Page:
        body = [*prose(note.text, "bold"), GAP, *prose(note.why)]
        hint = prose(f"{self._key('insights.rescue')} rescues it into the queue.", "dim")
        return Page("Dropped", [*body, GAP, *hint]) if note.id else Page("Candidate", body)

    def page(self, shown: Iteration | None = None) -> Page:
        if not (steps := self._run.iterations):
            hint = f"{self._key('reflect')} runs it. No file is changed."
            return Page("Reflector", [*prose(_ABOUT), GAP, *prose(hint, "dim")])
        shown, trail = shown or steps[self._shown], [("Candidates  ", "dim")]
        for step in steps:
            left = str(step.insights)
            trail += [(f"[{left}]", "accent bold") if step is shown else (left, ""), (" → ", "dim")]
        counts = map(len, (shown.added, shown.changed, shown.dropped))
        keys = f"{self._key('earlier')} and {self._key('later')}"
        search = f"{self._key('filter')} searches them all, and a dropped one can be rescued."
        body = [
            Paragraph([*trail[:-1], (f"  {self._status}", "dim")], 10),
            *fact("This one", "added {}, changed {}, dropped {}".format(*counts)),
            *prose(f"{keys} step through the iterations. {search}", "dim"),
            *(bullet("!", note, "warn") for note in self._run.notes),
            *([GAP, *prose("Nothing changed, so the run stopped here.")] if shown.is_still else ()),
            *_notes("added", shown.added),
            *_notes("changed", shown.changed),
            *_notes("dropped", shown.dropped),
        ]
        return Page(f"Iteration {shown.number} of {len(steps)}", body)

    def step(self, by: int) -> None:
        if not self._run.iterations:
            raise Refusal(f"no iterations yet; {self._key('reflect')} runs the reflector")
        self._shown = max(0, min(self._shown + by, len(self._run.iterations) - 1))

    def show(self, run: Reflection) -> None:
        self._run, self._shown = run, 0
        self._set_status("converged" if run.converged else "stopped at the limit")

    def start(self, domain: str | None) -> None:
        """If a model is configured, the first run shows what would be sent, and asks."""
        if self._has_consent or not self._project.config_or_defaults().model:
            return self._go(domain)
        work = partial(self._project.apart, runs.preview, domain, progress=self._session.progress)
        return self._session.work("Preparing the request", work, partial(self._ask, domain))

    def start_quietly(self) -> None:
        """Run after a new commit."""

        def done(run: Reflection) -> None:
            self.show_quietly(run)
            self._reload_queue()

        self._session.jobs.start(STUDY, self.run_quietly, done, "reflection")

    def run_quietly(self) -> Reflection:
        """In any thread. It uses no model, since the user did not ask for the run."""
        return runs.reflect(self._project, model=runs.NO_MODEL)

    def show_quietly(self, run: Reflection) -> None:
        if not self._session.jobs.is_busy(LONG_WORK):
            self.show(run)

    def _ask(self, domain: str | None, preview: Preview | None) -> None:
        def agreed() -> None:
            self._has_consent = True
            self._go(domain)

        if preview is None:
            return self._go(domain)
        body = [*prose(preview.summary, "warn"), GAP, *prose(preview.text)]
        sheet = Sheet(Page("Send this to the model?", body), "send", agreed)
        return self._session.open(sheet)

    def _go(self, domain: str | None) -> None:
        session = self._session

        def iterated(iteration: Iteration) -> None:
            session.post(partial(self._iterated, iteration))

        def run() -> Reflection:
            try:
                return runs.reflect(
                    self._project, domain, progress=session.progress, on_iteration=iterated
                )
            finally:
                session.post(stopped)

        def stopped() -> None:
            """The last whole run is still the one whose candidates can be rescued."""
            self.show(last) if last.converged else self._set_status("stopped")

        last = self._run
        session.work("Reflecting", run, self._finished)
        self._run = Reflection(False, (), ())
        self._set_status("working…")

    def _iterated(self, iteration: Iteration) -> None:
        earlier = self._run.iterations[: iteration.number - 1]
        self._run, self._shown = Reflection(False, (*earlier, iteration), ()), len(earlier)
        self._redraw()

    def _finished(self, run: Reflection) -> None:
        self.show(run)
        self._reload_queue()
        found = f"{count(len(run.deltas), 'proposal')} to review: press {self._key('pane_4')}"
        found = found if run.deltas else "nothing new to learn"
        outcome = f"✓ {count(len(run.iterations), 'iteration')}, {found}."
        self._session.say("\n".join([outcome, *run.notes]), "good")

    def _set_status(self, status: str) -> None:
        self._status, self.has_run = status, True
        self._redraw()

    def _key(self, action: str) -> str:
        return self._session.keys.label(action)


def _iteration_row(step: Iteration) -> Row:
    def children() -> list[Row]:
        return [
            Row(
                (step.number, n),
                [_MARKS[fate], *gist(note.text)],
                (),
                note,
                words=f"{fate} {note.text} {note.why}",
            )
            for n, (fate, note) in enumerate(step.notes)
        ]

    counts = f"+{len(step.added)} ~{len(step.changed)} -{len(step.dropped)}"
    title = [(f"Iteration {step.number}", "")]
    return Row(
        (Iteration, step.number),
        title,
        [(counts, "dim")],
        step,
        None if step.is_still else children,
    )


def _notes(fate: str, notes: Sequence[Note]) -> list[Paragraph]:
    shown = f", the first {_MOST_NOTES} shown" if len(notes) > _MOST_NOTES else ""
    lines = heading(fate.title(), f"{len(notes):,}{shown}") if notes else []
    for note in notes[:_MOST_NOTES]:
        lines += [
            Paragraph([_MARKS[fate], (note.text, "")], 2),
            bullet(" ", note.why, "dim"),
        ]
    return lines
