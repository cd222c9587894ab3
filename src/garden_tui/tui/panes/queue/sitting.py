"""The keys that reach past one answer: part of an item, past refusals, and the closing commit."""

from dataclasses import replace
from functools import partial

from garden_tui.errors import Refusal
from garden_tui.review import decisions, parts, refusals, uncommitted
from garden_tui.store.change import Change, Edit
from garden_tui.text.wording import count
from garden_tui.tui import prompts
from garden_tui.tui.content import Page, prose
from garden_tui.tui.dialogs.picker import Picker
from garden_tui.tui.panes.queue import pages, rows
from garden_tui.tui.panes.queue.dialogs import CommitSheet, FileChooser
from garden_tui.tui.panes.queue.pane import QueuePane


class Sitting:
    def __init__(self, queue: QueuePane) -> None:
        self._queue, self._session, self._project = queue, queue.session, queue.project

    def accept_part(self) -> None:
        def choose(edits: dict[str, Edit]) -> None:
            if len(edits) < 2:
                key = self._queue.key("queue.accept")
                raise Refusal(f"this item changes {count(len(edits), 'file')}; {key} accepts it")
            self._session.open(FileChooser(edits, chosen))

        def chosen(files: set[str]) -> None:
            if not files:
                raise Refusal("no file was ticked, so nothing was accepted")
            self._session.write(partial(accept, files))

        def accept(files: set[str]) -> Change:
            plan = decisions.recorded(self._project, parts.plan(self._project, delta, files))
            decisions.accept(self._project, plan)
            return plan.change

        self._project.ensure_writable()
        delta = self._queue.item()
        self._queue.prepare(partial(parts.separable, self._project, delta), choose)

    def show_refusals(self) -> None:
        def choose(past: list[refusals.Past]) -> None:
            if not past:
                raise Refusal("nothing was refused, by you or in the team's record")
            choices = [rows.refusal(refusal) for refusal in past]
            self._session.open(Picker("Refused: choose one to take back", choices, self._take_back))

        self._queue.prepare(partial(refusals.past, self._project), choose)

    def commit(self) -> None:
        self._project.ensure_writable()
        self._queue.prepare(partial(uncommitted.plan, self._project), self._offer)

    def _take_back(self, refusal: refusals.Past) -> None:
        def done(_: Change) -> None:
            self._queue.tree.reveal(refusal.item.delta.id)
            self._queue.redraw()

        work = partial(refusals.take_back, self._project, refusal)
        if refusal.files:
            change = refusals.plan_take_back(self._project, refusal)
            prompts.confirm(self._session, change, done, work)
        else:
            self._session.write(work, done)

    def _offer(self, batch: uncommitted.Batch) -> None:
        def edit() -> None:
            try:
                message = self._queue.edited(batch.message, "COMMIT_EDITMSG") or batch.message
            except Refusal as refusal:
                self._session.complain(refusal)
                message = batch.message
            self._offer(replace(batch, message=message))

        def done(_: None) -> None:
            undo = self._queue.key("undo")
            note = f"{undo} would restore the last change's files, and leave the commit."
            files = count(len(batch.change.edits), "file")
            self._session.say(
                "\n".join([f"✓ Committed {files}. {note}", *batch.change.notes]), "good"
            )

        def commit() -> None:
            self._session.say("Committing…", "info")
            self._queue.prepare(partial(uncommitted.carry_out, self._project, batch), done)

        subject, _, body = batch.message.strip().partition("\n")
        message = [*prose(subject, "bold"), *prose(body)]
        page = Page(batch.change.title, pages.change(self._project, batch.change, message))
        self._session.open(CommitSheet(page, commit, edit))
