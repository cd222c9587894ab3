"""The queue pane: lessons and other proposals, one key each."""

import os
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from garden_tui.doctor import contradictions
from garden_tui.errors import Refusal
from garden_tui.project import Project
from garden_tui.queue import items
from garden_tui.queue.check import Check
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import HoldLine
from garden_tui.review import commit, decisions
from garden_tui.rules import suggestions as check_suggestions
from garden_tui.store import files
from garden_tui.store.change import Change
from garden_tui.store.queue import Status
from garden_tui.text.lines import encode
from garden_tui.text.wording import count
from garden_tui.tui.content import GAP, Page, Row, prose
from garden_tui.tui.dialogs.form import Field, Form
from garden_tui.tui.dialogs.picker import Choice, Picker
from garden_tui.tui.dialogs.sheet import Sheet
from garden_tui.tui.jobs import WRITES
from garden_tui.tui.panes.expertise.pane import ExpertisePane
from garden_tui.tui.panes.pane import Pane, Topic
from garden_tui.tui.panes.queue import pages, rows
from garden_tui.tui.panes.queue.order import Order
from garden_tui.tui.rules import form as check_form
from garden_tui.tui.rules import pages as rule_pages
from garden_tui.tui.session import Session

_ANSWERS: dict[str, Status] = {"decline": "declined", "never": "never"}
T = TypeVar("T")
_WHY = "\n\nWhy: "


class QueuePane(Pane[list[Delta], None]):
    name = "queue"
    topics = frozenset({Topic.QUEUE, Topic.EXPERTS, Topic.GARDEN})

    def __init__(self, session: Session, expertise: ExpertisePane) -> None:
        super().__init__(session, None)
        self._expertise = expertise
        self._in_full = ""
        """The id of the item that shows in full."""
        self._revised: dict[str, Delta] = {}
        """Items with another target, wording or check, until they are accepted."""
        self._marked: set[str] = set()
        self._order: Order | None = None
        """Fixed once the person comes here. Until then, the best item is first."""
        self._places: dict[str, str] = {}
        """By id, where a lesson lands, once its page has been planned."""

    def load(self) -> list[Delta]:
        return items.pending(self.project)

    def summary(self, data: list[Delta]) -> str:
        return f"{len(data)} · {len(self._marked)} marked" if self._marked else str(len(data) or "")

    def take(self, number: int, data: list[Delta] | Refusal) -> None:
        was_at_top = self._order is None and self.tree.cursor == 0
        super().take(number, data)
        if was_at_top:
            self.tree.go(0)

    def redraw(self) -> None:
        waiting = {delta.id for delta in self.data or ()}
        self._marked &= waiting
        self._revised = {id: delta for id, delta in self._revised.items() if id in waiting}
        super().redraw()

    def focus(self) -> None:
        if self._order is None:
            self._order = Order()
            self._order.of(self.data or ())
        super().focus()

    def clear(self) -> None:
        self._marked.clear()
        super().clear()

    def empty(self) -> str:
        reflect, suggest = self.key("reflect"), self.key("suggest")
        return f"Nothing to review: {reflect} proposes lessons, {suggest} agents and checks."

    def rows(self, data: list[Delta]) -> Sequence[Row]:
        return [
            rows.item(self._revised.get(d.id, d), self.session.is_narrow, d.id in self._marked)
            for d in (self._order.of(data) if self._order else data)
        ]

    def describe(self, data: list[Delta]) -> Page:
        def landed(place: str) -> None:
            if self._places.get(delta.id, "") != place:
                self._places[delta.id] = place
                self.session.post(self.show_cursor)

        delta, check = self.item(), []
        in_full, more = delta.id == self._in_full, self.key("queue.more")
        if delta.check:
            record = self._expertise.ledger.replayed(delta, self.show_cursor)
            edit = self.key("queue.check")
            check = rule_pages.replay(delta.check, record, edit, "" if in_full else more)
        page = pages.item(self.project, delta, in_full, more, check, landed)
        if delta.id in self._revised:
            note = f"Your change is kept only if {self.key('queue.accept')} accepts it here."
            page = replace(page, body=[*prose(note, "warn"), GAP, *page.body])
        return replace(page, title=pages.title(delta, self._places.get(delta.id, "")))

    def go_to(self, delta: Delta) -> None:
        self.reload_now()
        self.tree.reveal(delta.id)
        self.focus()

    def announce(self, noun: str, queued: Sequence[Delta], notes: Sequence[str] = ()) -> None:
        """Whoever is reviewing keeps their place, so that their next key meets the same item."""
        if self.session.active == self.name and self.tree.row:
            self.reload_now()
        elif queued:
            self.go_to(queued[0])
        outcome = f"✓ Queued {count(len(queued), noun)}." if queued else f"No {noun} to queue."
        self.session.say("\n".join([outcome, *notes]), "good")

    def suggest(self) -> None:
        """Uses no model, which would be sent text that the user has not seen."""
        from garden_tui.library.suggestions import selection

        def work() -> tuple[list[Delta], Sequence[str]]:
            found = selection.suggest(self.project, "none")
            queued = [*found.deltas, *check_suggestions.suggest(self.project)]
            return sorted(queued, key=lambda delta: -delta.merit), found.notes

        self.session.work(
            "Looking for suggestions", work, lambda found: self.announce("suggestion", *found)
        )

    def undo(self) -> None:
        """Undo the last change, from any pane. If an item comes back, the cursor goes to it."""

        def done(_: Change) -> None:
            if back := next((d for d in self.data or () if d.id not in known), None):
                self.tree.reveal(back.id)
                self.redraw()

        known = {delta.id for delta in self.data or ()}
        self.session.undo(done)

    def mark(self) -> None:
        self._marked ^= {self.item().id}
        self.tree.go(self.tree.cursor + 1)
        self.redraw()

    def mark_all(self) -> None:
        shown = {str(line.row.key) for line in self.tree.lines}
        self._marked = self._marked - shown if shown <= self._marked else self._marked | shown
        self.redraw()

    def accept(self) -> None:
        self._accept(self._chosen(), decisions.accept)

    def commit(self) -> None:
        note = f"Committed. {self.key('undo')} would restore the files, and leave the commit."
        self._accept(self._chosen(), commit.accept_and_commit, note)

    def refuse(self, status: Status) -> None:
        self._refuse(self._chosen(), status)

    def more(self) -> None:
        self._in_full = "" if self._in_full == self.item().id else self.item().id
        self.show_cursor()

    def explain(self) -> None:
        def decide(reason: str, answer: str) -> None:
            if answer in _ANSWERS:
                self._refuse(deltas, _ANSWERS[answer], reason)
            else:
                self._accept(deltas, partial(decisions.accept, reason=reason))

        def submit(form: Form, reason: str, answer: str) -> None:
            form.conclude(partial(decide, reason, answer))

        deltas = self._chosen()
        answer = Field("Decision", value="decline", choices=(*_ANSWERS, "accept"))
        fields = [Field("Reason", "such as: obvious, wrong, too narrow"), answer]
        self.session.open(
            Form(f"Decide on {count(len(deltas), 'item')}, and say why", fields, submit)
        )

    def retarget(self) -> None:
        def chosen(domain: str) -> None:
            self._revised[delta.id] = decisions.retargeted(delta, domain)
            self._places.pop(delta.id, None)
            self.redraw()

        delta = self.item()
        proposed = next(d for d in self.data or () if d.id == delta.id)
        choices = [
            Choice(t.name, [(t.name, "" if t.fits else "dim")], [(t.about, "dim")])
            for t in decisions.targets(self.project, proposed, self._expertise.data)
        ]
        self.session.open(Picker("Add it to", choices, chosen))

    def write_check(self) -> None:
        def written(check: Check | None) -> None:
            self._revised[delta.id] = decisions.with_check(delta, check)
            self.redraw()
            self.session.say(f"Changed. {self.key('queue.accept')} accepts the item as it is now.")

        delta = self.item()
        try:
            decisions.with_check(delta, delta.check)
        except Refusal as refusal:
            raise Refusal("only a lesson can have a check, and this item is none") from refusal
        is_a_lessons = delta.check and not isinstance(delta.details, HoldLine)
        dropped = partial(written, None) if is_a_lessons else None
        check_form.ask(self.session, delta.check, written, dropped)

    def edit(self) -> None:
        """Reword the item in the editor. Saving accepts it, and quitting does not."""
        delta = self.item()
        decisions.reworded(delta, delta.text, delta.why)  # refuses now if it cannot be reworded
        edited = self.edited(
            delta.text + (_WHY + delta.why if delta.why else "") + "\n", "lesson.md"
        )
        if edited is None:
            raise Refusal("the text was not saved, so nothing was accepted")
        text, _, why = edited.partition(_WHY)
        if not text.strip():
            raise Refusal("the text was left empty, so nothing was accepted")
        self._revised[delta.id] = decisions.reworded(delta, text.strip(), why.strip())
        self.redraw()
        self._accept([self._revised[delta.id]], decisions.accept)

    def edited(self, text: str, name: str) -> str | None:
        """The text as the person's editor saved it. None if it did not save."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, name)
            path.write_bytes(encode(text))
            os.utime(path, (0, 0))  # to tell whether the editor saved
            self.session.edit(path)
            if not path.exists() or not path.stat().st_mtime:
                return None
            return (files.read(path) or "").lstrip("\ufeff").replace("\r\n", "\n")

    def prepare(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        """Keys that act wait for it, as they do for a write."""
        session = self.session
        session.jobs.start(WRITES, work, lambda result: session.guarded(partial(then, result)))

    def item(self) -> Delta:
        if self.tree.row is None:
            raise Refusal(f"there is nothing to decide; {self.key('reflect')} fills the queue")
        return self.selected(Delta, "an item")

    def _chosen(self) -> list[Delta]:
        """The marked items, or else the one under the cursor."""
        shown = (line.row.value for line in self.tree.lines if line.row.key in self._marked)
        marked = [delta for delta in shown if isinstance(delta, Delta)]
        if len(marked) < len(self._marked):
            raise Refusal(
                f"some marked rows are hidden; {self.key('back')} clears filter and marks"
            )
        return marked or [self.item()]

    def _accept(
        self, deltas: list[Delta], apply: Callable[[Project, decisions.Plan], None], *notes: str
    ) -> None:
        """Anything but the item whose page shows is previewed first."""

        def planned() -> decisions.Plan:
            plan = decisions.plan(self.project, deltas)
            plan = plan if plan.deltas else plan.insist()
            return decisions.recorded(
                self.project, contradictions.with_corrections(self.project, plan)
            )

        def work(plan: decisions.Plan) -> Change:
            apply(self.project, plan)
            left = (f"Stays in the queue: {cause}" for _, cause in plan.refused)
            return replace(plan.change, notes=(*left, *plan.change.notes, *notes))

        def preview(plan: decisions.Plan) -> None:
            yes = partial(self.session.write, partial(work, plan), then)
            self.session.open(Sheet(pages.several(self.project, plan), "accept", yes))

        # A lesson is of use without the hook, so its note in the footer is enough.
        has_a_bare_check = any(isinstance(delta.details, HoldLine) for delta in deltas)
        then = self._expertise.hook.offer if has_a_bare_check else None
        if deltas == [self.value]:
            self.session.write(lambda: work(planned()), then)
        else:
            self.project.ensure_writable()
            self.prepare(planned, preview)

    def _refuse(self, deltas: list[Delta], status: Status, reason: str = "") -> None:
        self.session.write(partial(decisions.refuse, self.project, deltas, status, reason))
