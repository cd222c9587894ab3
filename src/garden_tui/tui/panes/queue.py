"""The queue pane: deltas and suggestions, one key each."""

import os
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.queue import items
from garden_tui.queue.delta import Delta
from garden_tui.review import commit, decisions
from garden_tui.store import files
from garden_tui.store.change import Change
from garden_tui.store.queue import Status
from garden_tui.tui.content import Page, Row
from garden_tui.tui.pages import deltas as pages
from garden_tui.tui.panes.pane import Pane
from garden_tui.tui.session import Session

_KINDS = {
    "add": ("+", "good"),
    "update": ("~", "info"),
    "merge": ("=", "info"),
    "retire": ("-", "bad"),
    "repair": ("*", "warn"),
    "agent": ("●", "accent"),
}
_ANSWERS: dict[str, Status] = {"decline": "declined", "never": "never"}
_WHY = "\n\nWhy: "


class QueuePane(Pane[list[Delta]]):
    topics = frozenset({"queue", "experts", "garden"})

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session, name)
        self._in_full = ""
        """The id of the item that shows in full."""
        self._revised: dict[str, Delta] = {}
        """Items with another target or wording, until they are accepted."""

    def load(self) -> list[Delta]:
        return items.pending(self.project)

    def restored(self, before: Sequence[Delta]) -> None:
        """After an undo, the cursor goes to the item that is back."""
        known = {delta.id for delta in before}
        if back := next((d for d in self.data or () if d.id not in known), None):
            self.tree.reveal(back.id)
            self.redraw()

    def summary(self, data: list[Delta]) -> str:
        return str(len(data) or "")

    def empty(self) -> str:
        reflect, suggest = self.key("reflect"), self.key("suggest")
        return f"Nothing to review: {reflect} proposes lessons, {suggest} suggests agents."

    def rows(self, data: list[Delta]) -> Sequence[Row]:
        rows, is_narrow = [], self.session.is_narrow
        for delta in (self._revised.get(delta.id, delta) for delta in data):
            glyph, style = _KINDS[delta.kind]
            gist = delta.text.replace("`", "")
            gist = gist.replace("When you ", "…", 1) if is_narrow else gist
            left = [(f"{glyph} {delta.kind:<6} ", style), (gist, "")]
            right = [] if is_narrow else [(delta.domain, "dim")]
            words = f"{delta.domain} {delta.text} {delta.origin} {delta.why}"
            rows.append(Row(delta.id, left, right, delta, words=words))
        return rows

    def describe(self, data: list[Delta], value: Delta) -> Page:
        return pages.delta(self.project, value, value.id == self._in_full, self.key("queue.more"))

    def go_to(self, id: str) -> None:
        self.reload_now()
        self.tree.reveal(id)
        self.session.focus(self.name)

    def do_accept(self) -> None:
        self._accept(self._item(), decisions.accept)

    def do_commit(self) -> None:
        note = f"Committed. {self.key('undo')} would restore the files, and leave the commit."
        self._accept(self._item(), commit.accept_and_commit, note)

    def do_decline(self) -> None:
        self._refuse(self._item(), "declined")

    def do_never(self) -> None:
        self._refuse(self._item(), "never")

    def do_more(self) -> None:
        if self.tree.row is None:
            return self.session.perform("help")
        self._in_full = "" if self._in_full == self._item().id else self._item().id
        return self.session.show_detail()

    def do_explain(self) -> None:
        from garden_tui.tui.dialogs.form import Field, Form

        def submit(form: Form, reason: str, answer: str) -> None:
            if answer in _ANSWERS:
                form.conclude(partial(self._refuse, delta, _ANSWERS[answer], reason))
            else:
                form.conclude(
                    partial(self._accept, delta, partial(decisions.accept, reason=reason))
                )

        delta = self._item()
        answer = Field("Decision", value="decline", choices=(*_ANSWERS, "accept"))
        fields = [Field("Reason", "such as: obvious, wrong, too narrow"), answer]
        self.session.app.open_dialog(Form("Decide, and say why", fields, submit))

    def do_target(self) -> None:
        from garden_tui.tui.dialogs.picker import Picker, among

        def chosen(domain: str) -> None:
            self._revised[delta.id] = decisions.retargeted(delta, domain)
            self.redraw()

        delta = self._item()
        decisions.retargeted(delta, delta.domain)
        kinds: dict[str, str] = {
            e.domain: e.kind for e in self.session.pane("expertise").data or ()
        }
        proposed = next(d.domain for d in self.data or () if d.id == delta.id)
        kinds |= {name: "new" for name in (proposed, "CLAUDE.md") if name not in kinds}
        rows = [Row(name, [(name, "")], [(kind, "dim")], name) for name, kind in kinds.items()]
        self.session.app.open_dialog(Picker("Add it to", among(rows), chosen))

    def do_edit(self) -> None:
        """Only saving accepts."""
        delta = self._item()
        decisions.reworded(delta, delta.text, delta.why)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "delta.md")
            path.write_bytes(
                files.encode(delta.text + (_WHY + delta.why if delta.why else "") + "\n")
            )
            os.utime(path, (0, 0))
            self.session.app.edit(path)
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

    def _accept(self, delta: Delta, apply: Callable[..., None], *notes: str) -> None:
        def work() -> Change:
            plan = decisions.plan(self.project, [delta]).insist()
            apply(self.project, plan)
            return replace(plan.change, notes=(*plan.change.notes, *notes))

        self.session.write(work)

    def _refuse(self, delta: Delta, status: Status, reason: str = "") -> None:
        self.session.write(partial(decisions.refuse, self.project, delta, status, reason))
