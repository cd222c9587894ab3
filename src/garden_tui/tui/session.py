"""What the panes share: the project, the workers, the detail view, the footer and dialogs."""

from collections import deque
from collections.abc import Awaitable, Callable, Collection, Hashable, Iterable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from textual.events import Key

from garden_tui.errors import Refusal, Vanished, as_refusal
from garden_tui.progress import Cancelled
from garden_tui.project import Project
from garden_tui.store.change import Change
from garden_tui.text.wording import count
from garden_tui.tui import configuration, editor
from garden_tui.tui.content import Page, Paragraph, prose
from garden_tui.tui.dialogs.dialog import Dialog
from garden_tui.tui.dialogs.sheet import Sheet
from garden_tui.tui.jobs import LONG_WORK, WRITES, Jobs, Post
from garden_tui.tui.keymap import ALL_PANES, Action
from garden_tui.tui.themes import ThemedApp
from garden_tui.tui.widgets.footer import Footer
from garden_tui.tui.widgets.reader import Reader
from garden_tui.tui.widgets.row_list import RowList

T = TypeVar("T")
Then = Callable[[Change], object]
_PATIENCE = 2.0  # seconds until a write counts as stalled


class Session:
    def __init__(
        self, project: Project, app: ThemedApp, post: Post, actions: Collection[Action]
    ) -> None:
        self.project, self.app, self.post, self._actions = project, app, post, actions
        self.setup = configuration.read(project, actions)
        self.keys, self.jobs = self.setup.keys, Jobs(post, self.complain)
        self.lists, self.active = {name: RowList(name) for name in ALL_PANES}, ALL_PANES[0]
        self.reader = Reader("detail", f"{self.keys.label('detail_down')} more ↓")
        self.footer = Footer()
        self.is_cancelled = self.is_stalled = self.is_narrow = False
        self.has_begun = False
        """Whether a key or the mouse has been pressed."""
        self.cover: Callable[[], None] | None = None
        """Fills the detail view in place of the active pane, until the person acts."""
        self.typed_ahead: deque[Key] = deque()
        self.opening: Awaitable[object] | None = None
        """A dialog that is still being mounted. The next key waits for it."""
        self.read_after_write: list[Callable[[], Callable[[], None]]] = []
        self.rewordings: dict[str, Callable[[], str]] = {}
        """For a note that names a command: the same with the key that does it here."""
        self._unjournalled: list[tuple[int, str, Callable[[], object]]] = []
        """For each act of `note`: the change that it came after, its title, and its opposite."""
        self._shown: Hashable = None
        self._page: Page | None = None
        app.set_look(self.setup.look)

    def reconfigure(self) -> None:
        if (setup := configuration.read(self.project, self._actions)) != self.setup:
            if setup.fault or self.setup.fault:
                self.say(self.shortened(setup.fault), "warn")
            self.setup, self.keys = setup, setup.keys
            self.app.set_look(setup.look)

    def show(self, page: Page, subject: Hashable) -> None:
        """Fill the detail view. It keeps its scroll position while `subject` stays the same."""

        def complete(rest: Iterable[Paragraph]) -> None:
            if page is self._page:
                self.reader.show([*page.body, *rest], keep_place=True)

        is_same, waits = subject == self._shown, page.slow and page == self._page
        self._shown, self._page = subject, page
        self.reader.heading = page.title
        if not (is_same and waits):  # otherwise the slow part would vanish and come back
            self.reader.show(page.body, keep_place=is_same)
        if page.slow:
            self.jobs.start("detail", page.slow, complete, "page")

    def open(self, dialog: Dialog) -> None:
        if dialog.must_be_read:
            self.typed_ahead.clear()
        dialog.guarded = self.guarded
        self.opening = self.app.push_screen(dialog)

    def edit(self, path: Path, line: int | None = None) -> None:
        self.project.ensure_writable()
        command = editor.command(path, line or 1)
        with nullcontext() if self.app.is_headless else self.app.suspend():
            fault = editor.run(command)
        if fault:
            raise Refusal(fault)

    def guarded(self, function: Callable[[], object]) -> None:
        try:
            function()
        except (Refusal, OSError) as error:
            self.complain(as_refusal(error))

    def say(self, text: str, style: str = "") -> None:
        self.footer.say(text, style)

    def complain(self, error: Exception) -> None:
        """Show a refusal. Any other exception is a bug, and is raised again."""
        if isinstance(error, Cancelled):
            self.say("Cancelled.", "warn")
        elif isinstance(error, Vanished):
            self._offer_to_forget(error)
        elif isinstance(error, Refusal):
            self.say(f"✗ {self.shortened(error)}", "bad")
        else:
            raise error

    def shortened(self, error: object) -> str:
        places = self.project.places
        return str(error).replace(f"{places.root}/", "").replace(f"{places.home}/", "~/")

    def reworded(self, change: Change) -> Change:
        notes = (self.rewordings[n]() if n in self.rewordings else n for n in change.notes)
        return replace(change, notes=tuple(notes))

    def write(self, work: Callable[[], Change], then: Then | None = None) -> None:
        """Run a use case that writes. Keys that act wait until the panes show its result."""
        self.project.ensure_writable()
        readers = list(self.read_after_write)

        def done(outcome: tuple[Change, list[Callable[[], None]]]) -> None:
            change, updates = outcome
            ended()
            for update in updates:
                update()
            self._announce(self.reworded(change))
            if then:
                then(change)

        def stalled() -> None:
            self.is_stalled = self.jobs.is_busy(WRITES)
            if self.is_stalled:
                self.say("Still writing. Keys that act are ignored until it is done.", "warn")

        def ended(error: Exception | None = None) -> None:
            timer.stop()
            self.is_stalled = False
            if error:
                self.complain(error)

        timer = self.app.set_timer(_PATIENCE, lambda: self.post(stalled))
        self.jobs.start(WRITES, lambda: (work(), [read() for read in readers]), done, failed=ended)

    def apply(self, plan: Callable[[], Change], then: Then | None = None) -> None:
        def work() -> Change:
            self.project.apply(change := plan())
            return change

        self.write(work, then)

    def note(
        self, title: str, act: Callable[[], object], opposite: Callable[[], object], then: Then
    ) -> None:
        """An act that the journal does not hold. `undo` takes it back in its turn all the same."""

        def work() -> Change:
            act()
            self._unjournalled.append((self._last_change(), title, opposite))
            return Change(title)

        self.write(work, then)

    def undo(self, then: Then) -> None:
        def work() -> Change:
            if not self._unjournalled or self._unjournalled[-1][0] < self._last_change():
                return self.project.undo()
            _, title, opposite = self._unjournalled[-1]
            opposite()
            self._unjournalled.pop()
            return Change(f"Undo: {title}", is_undo=True)

        self.write(work, then)

    def work(self, what: str, work: Callable[[], T], done: Callable[[T], object]) -> None:
        """Start long work that the user asked for. It can report through `progress`."""
        if self.jobs.is_busy(LONG_WORK):
            raise Refusal(f"other work is still running; {self.keys.label('back')} cancels")

        def finish(result: T) -> None:
            self.say("")
            self.complain(Cancelled()) if self.is_cancelled else done(result)

        self.is_cancelled = False
        self.say(f"{what}…", "info")
        self.jobs.start(LONG_WORK, work, finish)

    def progress(self, message: str) -> None:
        """Called by workers. It stops one that the user has cancelled."""
        if self.is_cancelled:
            raise Cancelled
        if message:
            self.post(partial(self.say, f"{message}…  {self.keys.label('back')} cancels", "info"))

    def _offer_to_forget(self, change: Vanished) -> None:
        """Or it would stand in the way of every earlier change."""
        body = prose(f"{change.cause}. Forgetting it changes no file, and reopens its items.")
        forget = partial(self.write, partial(self.project.undo, change.number, forget=True))
        self.open(Sheet(Page("Forget this change?", body), "forget", forget))

    def _last_change(self) -> int:
        records = self.project.journal.records()
        return next((r.id for r in records if r.state == "applied" and not r.worktree), 0)

    def _announce(self, change: Change) -> None:
        files = f" ({count(len(change.edits), 'file')})" if change.edits else ""
        undo = "" if change.is_undo else f"  {self.keys.label('undo')} undoes it"
        self.say("\n".join([f"✓ {change.title}{files}.{undo}", *change.notes]), "good")
