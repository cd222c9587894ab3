"""The Textual app: the layout, and the way from a key to its action."""

import asyncio
import os
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path

from textual import events
from textual.app import App, ComposeResult
from textual.widget import Widget

from garden_tui.errors import Refusal
from garden_tui.project import Project
from garden_tui.text.wording import one_line
from garden_tui.tui import configured, editor, keys
from garden_tui.tui.dialogs.dialog import Dialog
from garden_tui.tui.jobs import WRITES
from garden_tui.tui.keys import PANES
from garden_tui.tui.session import Session
from garden_tui.tui.themes import Look
from garden_tui.tui.widgets import Footer, Reader, RowList


class GardenApp(App[None], inherit_bindings=False):
    CSS_PATH = "style.tcss"
    TITLE = "garden-tui"
    VERTICAL_BREAKPOINTS = [(n, f"rows-{n}") for n in (0, 16, 24, 32, 40, 52)]  # noqa: RUF012
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, project: Project) -> None:
        super().__init__(ansi_color=bool(os.environ.get("NO_COLOR")))
        self.lists = {name: RowList(name) for name in PANES}
        self.footer = Footer()
        setup = configured.read(project)
        self.session = Session(project, self, setup)
        self.reader = Reader("detail", f"{self.session.keys.label('detail_down')} more ↓")
        self.wear(setup.look)
        self._keys: deque[events.Key] = deque()
        self._opening: Awaitable[object] | None = None

    def compose(self) -> ComposeResult:
        yield Widget(Widget(*self.lists.values(), id="panes"), self.reader, id="body")
        yield self.footer

    def on_mount(self) -> None:
        self._ui_loop = asyncio.get_running_loop()
        self.session.open()
        self.call_after_refresh(self.session.open_the_rest)

    def on_unmount(self) -> None:
        self.session.close()

    def post(self, function: Callable[[], object]) -> None:
        """From any thread: run `function` in the screen's own, unless the screen has closed."""
        with suppress(RuntimeError):
            self._ui_loop.call_soon_threadsafe(self.call_next, self._hear, function)

    def wear(self, look: Look) -> None:
        self.look = look
        self.register_theme(look.theme())
        self.theme = look.name
        if self.is_running:
            self.refresh_css(animate=False)

    def open_dialog(self, dialog: Dialog) -> None:
        if dialog.must_be_read:
            self._keys.clear()
        self._opening = self.push_screen(dialog)

    def edit(self, path: Path, line: int | None = None) -> None:
        self.session.project.ensure_writable()
        command = editor.command(path, line or 1)
        with nullcontext() if self.is_headless else self.suspend():
            fault = editor.run(command)
        if fault:
            raise Refusal(fault)

    async def on_event(self, event: events.Event) -> None:
        """Keys are taken here, in order, so that typing ahead works as typing slowly does."""
        if isinstance(event, events.Paste) and self.session.rows.is_typing:
            self._keys += (events.Key(c, c) for c in one_line(event.text)[:200])
        elif isinstance(event, events.Key) and not event.is_forwarded:
            self._keys.append(event)
        else:
            return await super().on_event(event)
        return await self._take_keys()

    def on_resize(self) -> None:
        if self.is_running:
            self.call_after_refresh(self.session.fit_width)

    def on_row_list_touched(self, message: RowList.Touched) -> None:
        if message.is_second_click:
            message.rows.model.fold()
        self.session.focus(str(message.rows.id))

    def on_footer_clicked(self, message: Footer.Clicked) -> None:
        if self.session.rows.is_typing:
            self.session.actions.type_filter(message.action)
        else:
            self.guarded(lambda: self.session.perform(message.action))

    def guarded(self, function: Callable[[], object]) -> None:
        try:
            function()
        except Refusal as refusal:
            self.session.complain(refusal)

    async def _hear(self, function: Callable[[], object]) -> None:
        self.guarded(function)
        await self._take_keys()

    async def _take_keys(self) -> None:
        while self._keys:
            if self._opening:
                opening, self._opening = self._opening, None
                await opening
            event = self._keys[0]
            key, screen = keys.pressed(event.key, event.character), self.screen
            if self._must_wait(key) and not self.session.is_stalled:
                return
            self._keys.popleft()
            if self._must_wait(key):
                continue  # by the time that it could act, the user may mean something else
            if not isinstance(screen, Dialog) or key == "ctrl+c":
                self.guarded(partial(self.session.press, key))
            elif not screen.take(key):
                await super().on_event(event)

    def _must_wait(self, key: str) -> bool:
        """Keys that act wait for a write, so that they act on its result."""
        session = self.session
        if not session.jobs.is_busy(WRITES) or key == "ctrl+c":
            return False
        if isinstance(self.screen, Dialog):
            return key != "escape"
        if len(self._keys) > 1 and not session.is_stalled:  # a burst keeps its order
            return True
        action = session.keys.find(session.active, key)
        return not session.rows.is_typing and action is not None and not action.is_instant
