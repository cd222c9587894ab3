"""What the panes share: the project, the workers, the detail view and the footer."""

from __future__ import annotations

import importlib
import threading
from collections.abc import Callable, Iterable, Set
from functools import partial
from typing import TYPE_CHECKING, Any

from garden_tui.errors import Refusal
from garden_tui.progress import Cancelled
from garden_tui.text.wording import count
from garden_tui.tui import configured
from garden_tui.tui.actions import GlobalActions
from garden_tui.tui.content import Page, Paragraph
from garden_tui.tui.jobs import LONG_WORK, WRITES, Jobs
from garden_tui.tui.keys import PANES
from garden_tui.tui.watcher import Watcher

if TYPE_CHECKING:
    from garden_tui.project import Project
    from garden_tui.store.change import Change
    from garden_tui.tui.app import GardenApp
    from garden_tui.tui.panes.pane import Pane
    from garden_tui.tui.widgets import RowList

# Actions that open dialogs are functions in these modules, which are imported when first wanted.
_DIALOG_ACTIONS = {"": "tools", "garden": "panes.tending", "expertise": "panes.shaping"}
_PATIENCE = 2.0  # seconds
_WIDE = 104  # columns
_IMPORTING = threading.Lock()
_TYPING_HINTS = (("escape", "Esc", "clear"), ("enter", "Enter", "keep"))


class Session:
    def __init__(self, project: Project, app: GardenApp, setup: configured.Setup) -> None:
        self.project, self.app, self.keys, self._setup = project, app, setup.keys, setup
        self.jobs = Jobs(app.post, self.complain)
        self.actions = GlobalActions(self)
        self.active = PANES[0]
        self.is_cancelled = self.is_stalled = self.is_narrow = False
        self.watcher = Watcher(
            project,
            lambda topics: app.post(partial(self.changed, topics)),
            lambda message: app.post(partial(self._do_without_watcher, message)),
        )
        self._panes: dict[str, Pane[Any]] = {}
        self._shown: object = None
        self._page: Page | None = None

    @property
    def rows(self) -> RowList:
        return self.app.lists[self.active]

    def open(self) -> None:
        """The first frame already has the agents."""
        self.fit_width()
        for number, name in enumerate(PANES, 1):
            self.app.lists[name].heading = f"{number} {name.title()}"
        self.pane(self.active).reload_now()
        self.focus(self.active)
        if self._setup.fault or self.project.readonly:
            fault = self.shortened(self._setup.fault)
            self.say(fault or "Read-only: nothing will be changed.", "warn")

    def open_the_rest(self) -> None:
        """One thread imports it all, while keys that act wait: racing imports can half fail."""

        def load_code() -> None:
            for name in PANES:
                _pane_class(name)
            self.project.git  # noqa: B018

        def start(_: None) -> None:
            for name in PANES:
                self.pane(name)
            self.watcher.start()

        self.jobs.start(WRITES, load_code, start)

    def close(self) -> None:
        self.is_cancelled = True
        self.watcher.stop()

    def pane(self, name: str) -> Any:
        if name not in self._panes:
            self._panes[name] = _pane_class(name)(self, name)
        return self._panes[name]

    def press(self, key: str) -> None:
        if self.rows.is_typing and self.actions.type_filter(key):
            return
        if not self.is_stalled:
            self.say("")
        if action := self.keys.find(self.active, key):
            self.perform(action.id)
        elif len(key) == 1:
            self.say(self.keys.why_not(key), "dim")

    def fit_width(self) -> None:
        if (is_narrow := self.app.size.width < _WIDE) != self.is_narrow:
            self.is_narrow = is_narrow
            for pane in self._panes.values():
                pane.redraw()

    def perform(self, action: str) -> None:
        pane, _, name = action.rpartition(".")
        if pane not in ("", self.active):
            self.focus(pane)
        owner = self.pane(pane) if pane else self.actions
        if method := getattr(owner, f"do_{name}", None):
            method()
        else:
            module = importlib.import_module(f"garden_tui.tui.{_DIALOG_ACTIONS[pane]}")
            getattr(module, f"do_{name}")(owner if pane else self)

    def focus(self, name: str) -> None:
        self.active = name
        for other, rows in self.app.lists.items():
            rows.is_active = other == name
            rows.set_class(rows.is_active, "active")
            rows.is_typing &= other == name
            rows.refresh()
        self.show_hints()
        self.show_detail()

    def show_hints(self) -> None:
        hints = [(a.id, a.labels[0], a.hint) for a in self.keys.hints(self.active)]
        extra = (
            [("none", "tech:NAME command:NAME", "or any words")] if self.active == "garden" else []
        )
        self.app.footer.hint([*extra, *_TYPING_HINTS] if self.rows.is_typing else hints)

    def show_detail(self) -> None:
        row, reader = self.rows.model.row, self.app.reader
        page = self.pane(self.active).page(row)
        shown = self.active, row and row.key, page.title
        is_same, waits = shown == self._shown, page.slow and page == self._page
        self._shown, self._page = shown, page
        reader.heading = page.title
        if not (is_same and waits):  # else the old rest stays until the new one is there
            reader.show(page.body, keep_place=is_same)
        if slow := page.slow:
            self.jobs.start("detail", slow, partial(self._complete, page), "page")

    def changed(self, topics: Set[str]) -> None:
        if "config" in topics:
            self._reconfigure()
        for pane in self._panes.values():
            if topics & pane.topics:
                pane.start_reading()
        for pane in self._panes.values():  # once every reading is queued
            if topics & pane.study_topics:
                pane.start_studying()

    def say(self, text: str, style: str = "") -> None:
        self.app.footer.say(text, style)

    def complain(self, error: Exception) -> None:
        """A refusal is the user's to read. Anything else is our bug, and must not be hidden."""
        if isinstance(error, Cancelled):
            self.say("Cancelled.", "warn")
        elif isinstance(error, Refusal):
            self.say(f"✗ {self.shortened(error)}", "bad")
        else:
            raise error

    def shortened(self, error: object) -> str:
        places = self.project.places
        return str(error).replace(f"{places.root}/", "").replace(f"{places.home}/", "~/")

    def write(
        self, work: Callable[[], Change], then: Callable[[Change], object] | None = None
    ) -> None:
        """Run a use case that writes. Keys that act wait until the panes show its result."""
        self.project.ensure_writable()
        panes = [pane for pane in self._panes.values() if pane.is_quick]

        def write_and_read() -> tuple[Change, list[Any]]:
            return work(), [pane.read() for pane in panes]

        def done(outcome: tuple[Change, list[Any]]) -> None:
            change, readings = outcome
            ended()
            for pane, reading in zip(panes, readings, strict=True):
                pane.take(reading)
            self._announce(change)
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

        timer = self.app.set_timer(_PATIENCE, lambda: self.app.post(stalled))
        self.jobs.start(WRITES, write_and_read, done, failed=ended)

    def apply(
        self, plan: Callable[[], Change], then: Callable[[Change], object] | None = None
    ) -> None:
        def work() -> Change:
            self.project.apply(change := plan())
            return change

        self.write(work, then)

    def work(self, what: str, work: Callable[[], Any], done: Callable[[Any], object]) -> None:
        """Something long that the user asked for. It reports through `progress`."""
        if self.jobs.is_busy(LONG_WORK):
            raise Refusal(f"still at work; {self.keys.label('back')} cancels")

        def finish(result: Any) -> None:
            self.say("")
            self.complain(Cancelled()) if self.is_cancelled else done(result)

        self.is_cancelled = False
        self.say(f"{what}…", "info")
        self.jobs.start(LONG_WORK, work, finish)

    def progress(self, message: str) -> None:
        """For workers."""
        if self.is_cancelled:
            raise Cancelled
        self.app.post(partial(self.say, f"{message}…  {self.keys.label('back')} cancels", "info"))

    def _do_without_watcher(self, message: str) -> None:
        self.say(message, "warn")
        for pane in self._panes.values():
            pane.reload()

    def _announce(self, change: Change) -> None:
        files = f" ({count(len(change.edits), 'file')})" if change.edits else ""
        undo = "" if change.is_undo else f"  {self.keys.label('undo')} undoes it"
        self.say("\n".join([f"✓ {change.title}{files}.{undo}", *change.notes]), "good")

    def _complete(self, page: Page, rest: Iterable[Paragraph]) -> None:
        if page is self._page:
            self.app.reader.show([*page.body, *rest], keep_place=True)

    def _reconfigure(self) -> None:
        if (setup := configured.read(self.project)) != self._setup:
            if setup.fault or self._setup.fault:
                self.say(self.shortened(setup.fault), "warn")
            self._setup, self.keys = setup, setup.keys
            self.app.wear(setup.look)
            self.show_hints()


def _pane_class(name: str) -> Any:
    """Imported when first needed: all but the garden's wait until after the first frame."""
    with _IMPORTING:
        module = importlib.import_module(f"garden_tui.tui.panes.{name}")
    return getattr(module, f"{name.title()}Pane")
