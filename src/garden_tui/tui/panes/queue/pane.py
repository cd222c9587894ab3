"""The queue pane: deltas and suggestions, one key each."""

import os
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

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
from garden_tui.tui.content import Page, Row
from garden_tui.tui.dialogs.form import Field, Form
from garden_tui.tui.dialogs.picker import Choice, Picker
from garden_tui.tui.panes.expertise.pane import ExpertisePane
from garden_tui.tui.panes.pane import Pane, Topic
from garden_tui.tui.panes.queue import pages, rows
from garden_tui.tui.rules import form as check_form
from garden_tui.tui.rules import pages as rule_pages
from garden_tui.tui.session import Session

_ANSWERS: dict[str, Status] = {"decline": "declined", "never": "never"}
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

    def load(self) -> list[Delta]:
        return items.pending(self.project)

    def summary(self, data: list[Delta]) -> str:
        return str(len(data) or "")

    def empty(self) -> str:
        reflect, suggest = self.key("reflect"), self.key("suggest")
        return f"Nothing to review: {reflect} proposes lessons, {suggest} agents and checks."

    def rows(self, data: list[Delta]) -> Sequence[Row]:
        return [rows.item(self._revised.get(d.id, d), self.session.is_narrow) for d in data]

    def describe(self, data: list[Delta]) -> Page:
        delta, check = self._item(), []
        in_full, more = delta.id == self._in_full, self.key("queue.more")
        if delta.check:
            record = self._expertise.ledger.replayed(delta, self.show_cursor)
            edit = self.key("queue.check")
            check = rule_pages.replay(delta.check, record, edit, "" if in_full else more)
        return pages.item(self.project, delta, in_full, more, check)

    def go_to(self, delta: Delta) -> None:
        self.reload_now()
        self.tree.reveal(delta.id)
        self.focus()

    def announce(self, noun: str, queued: Sequence[Delta], notes: Sequence[str] = ()) -> None:
        if queued:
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

    def accept(self) -> None:
        self._accept(self._item(), decisions.accept)

    def commit(self) -> None:
        note = f"Committed. {self.key('undo')} would restore the files, and leave the commit."
        self._accept(self._item(), commit.accept_and_commit, note)

    def refuse(self, status: Status) -> None:
        self._refuse(self._item(), status)

    def more(self) -> None:
        self._in_full = "" if self._in_full == self._item().id else self._item().id
        self.show_cursor()

    def explain(self) -> None:
        def decide(reason: str, answer: str) -> None:
            if answer in _ANSWERS:
                self._refuse(delta, _ANSWERS[answer], reason)
            else:
                self._accept(delta, partial(decisions.accept, reason=reason))

        def submit(form: Form, reason: str, answer: str) -> None:
            form.conclude(partial(decide, reason, answer))

        delta = self._item()
        answer = Field("Decision", value="decline", choices=(*_ANSWERS, "accept"))
        fields = [Field("Reason", "such as: obvious, wrong, too narrow"), answer]
        self.session.open(Form("Decide, and say why", fields, submit))

    def retarget(self) -> None:
        def chosen(domain: str) -> None:
            self._revised[delta.id] = decisions.retargeted(delta, domain)
            self.redraw()

        delta = self._item()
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

        delta = self._item()
        try:
            decisions.with_check(delta, delta.check)
        except Refusal as refusal:
            raise Refusal("only a lesson can have a check, and this item is none") from refusal
        is_a_lessons = delta.check and not isinstance(delta.details, HoldLine)
        dropped = partial(written, None) if is_a_lessons else None
        check_form.ask(self.session, delta.check, written, dropped)

    def edit(self) -> None:
        """Reword the item in the editor. Saving accepts it, and quitting does not."""
        delta = self._item()
        decisions.reworded(delta, delta.text, delta.why)  # refuses now if it cannot be reworded
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "delta.md")
            path.write_bytes(encode(delta.text + (_WHY + delta.why if delta.why else "") + "\n"))
            os.utime(path, (0, 0))  # to tell whether the editor saved
            self.session.edit(path)
            if not path.exists() or not path.stat().st_mtime:
                raise Refusal("the text was not saved, so nothing was accepted")
            edited = (files.read(path) or "").lstrip("\ufeff").replace("\r\n", "\n")
        text, _, why = edited.partition(_WHY)
        if not text.strip():
            raise Refusal("the text was left empty, so nothing was accepted")
        self._revised[delta.id] = decisions.reworded(delta, text.strip(), why.strip())
        self.redraw()
        self._accept(self._revised[delta.id], decisions.accept)

    def _item(self) -> Delta:
        if self.tree.row is None:
            raise Refusal(f"there is nothing to decide; {self.key('reflect')} fills the queue")
        return self.selected(Delta, "an item")

    def _accept(
        self, delta: Delta, apply: Callable[[Project, decisions.Plan], None], *notes: str
    ) -> None:
        def work() -> Change:
            plan = decisions.plan(self.project, [delta]).insist()
            plan = contradictions.with_corrections(self.project, plan)
            plan = decisions.recorded(self.project, plan)
            apply(self.project, plan)
            return replace(plan.change, notes=(*plan.change.notes, *notes))

        # A lesson is of use without the hook, so its note in the footer is enough.
        is_only_a_check = isinstance(delta.details, HoldLine)
        self.session.write(work, self._expertise.hook.offer if is_only_a_check else None)

    def _refuse(self, delta: Delta, status: Status, reason: str = "") -> None:
        self.session.write(partial(decisions.refuse, self.project, delta, status, reason))
