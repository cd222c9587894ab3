"""The Textual app: the layout, and the queue of keys that were typed."""

import asyncio
import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.widget import Widget

from garden_tui.project import Project
from garden_tui.text.wording import one_line
from garden_tui.tui.dialogs.dialog import Dialog
from garden_tui.tui.jobs import WRITES
from garden_tui.tui.keymap import pressed
from garden_tui.tui.keys import ACTIONS, BINDINGS
from garden_tui.tui.session import Session
from garden_tui.tui.themes import ThemedApp
from garden_tui.tui.widgets.footer import Footer
from garden_tui.tui.widgets.row_list import RowList
from garden_tui.tui.workbench import Workbench


class GardenApp(ThemedApp, inherit_bindings=False):
    CSS_PATH = "style.tcss"
    TITLE = "garden-tui"
    VERTICAL_BREAKPOINTS = [(n, f"rows-{n}") for n in (0, 16, 24, 32, 40, 48)]  # noqa: RUF012
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, project: Project, has_worker: bool = False, greets: bool = False) -> None:
        super().__init__(ansi_color=bool(os.environ.get("NO_COLOR")))
        self.session = Session(project, self, self._post, ACTIONS)
        self.workbench = Workbench(self.session, BINDINGS, has_worker, greets)
        self._ui_loop: asyncio.AbstractEventLoop | None = None
        self.ending_signal = 0

    def compose(self) -> ComposeResult:
        panes = Widget(*self.session.lists.values(), id="panes")
        yield Widget(panes, self.session.reader, id="body")
        yield self.session.footer

    def on_mount(self) -> None:
        self._ui_loop = asyncio.get_running_loop()
        self.workbench.open()
        self.call_after_refresh(self.workbench.open_the_rest)
        if self.ending_signal:
            self.workbench.quit()

    def end(self, signal: int) -> None:
        """From a signal handler: quit, once the write under way is done."""
        self.ending_signal = signal
        self._post(self.workbench.quit)

    def on_unmount(self) -> None:
        self.workbench.close()

    async def on_event(self, event: events.Event) -> None:
        """Keys are taken here, in order, so that typing ahead works as typing slowly does."""
        self.session.has_begun |= isinstance(event, events.Key | events.MouseDown)
        if isinstance(event, events.Paste) and self.workbench.active.list.is_typing:
            self.session.typed_ahead += (events.Key(c, c) for c in one_line(event.text)[:200])
        elif isinstance(event, events.Key) and not event.is_forwarded:
            self.session.typed_ahead.append(event)
        else:
            return await super().on_event(event)
        return await self._take_keys()

    def on_resize(self) -> None:
        if self.is_running:
            self.call_after_refresh(self.workbench.fit_width)

    def on_row_list_touched(self, message: RowList.Touched) -> None:
        if message.is_second_click:
            message.rows.model.fold()
        name = next(name for name, rows in self.session.lists.items() if rows is message.rows)
        self.workbench.pane(name).focus()

    def on_row_list_tab_clicked(self, message: RowList.TabClicked) -> None:
        self.workbench.garden.turn(message.index - self.workbench.garden.list.tabs.chosen)

    def on_footer_clicked(self, message: Footer.Clicked) -> None:
        if self.workbench.active.list.is_typing:
            self.workbench.active.type_filter(message.action)
        else:
            self.session.guarded(partial(self.workbench.perform, message.action))

    def _post(self, function: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # the screen has closed
            if self._ui_loop:
                self._ui_loop.call_soon_threadsafe(self.call_next, self._run_posted, function)

    async def _run_posted(self, function: Callable[[], object]) -> None:
        if self.is_running:  # a job may report while the screen is being taken down
            self.session.guarded(function)
            await self._take_keys()

    async def _take_keys(self) -> None:
        session = self.session
        while session.typed_ahead:
            if opening := session.opening:
                session.opening = None
                await opening
            event = session.typed_ahead[0]
            key, screen = pressed(event.key, event.character), self.screen
            if self._must_wait(key) and not session.is_stalled:
                return
            session.typed_ahead.popleft()
            if self._must_wait(key):
                continue  # dropped: after so long a write, the user may no longer mean it
            if not isinstance(screen, Dialog) or key == "ctrl+c":
                session.guarded(partial(self.workbench.press, key))
            elif not screen.take(key):
                await super().on_event(event)

    def _must_wait(self, key: str) -> bool:
        """Keys that act wait for a write, so that they act on its result."""
        session = self.session
        if not session.jobs.is_busy(WRITES) or key == "ctrl+c":
            return False
        if isinstance(self.screen, Dialog):
            return key != "escape"
        if len(session.typed_ahead) > 1 and not session.is_stalled:  # a burst keeps its order
            return True
        action = session.keys.find(session.active, key)
        return not (action is None or action.is_instant or self.workbench.active.list.is_typing)
