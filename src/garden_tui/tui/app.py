"""The Textual app: the layout, and the way from a key to its action."""

import asyncio
import os
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from pathlib import Path

from textual import events
from textual.app import App, ComposeResult
from textual.widget import Widget

from garden_tui.errors import Refusal
from garden_tui.tui import configured, editor, keys
from garden_tui.tui.dialogs.dialog import Dialog
from garden_tui.tui.jobs import WRITES
from garden_tui.tui.keys import PANES
from garden_tui.tui.session import Session
from garden_tui.tui.themes import Look
from garden_tui.tui.widgets import Footer, Reader, RowList
from garden_tui.workbench.bench import Workbench


class GardenApp(App[None], inherit_bindings=False):
    CSS_PATH = "style.tcss"
    TITLE = "garden-tui"
    VERTICAL_BREAKPOINTS = [(n, f"rows-{n}") for n in (0, 24, 32, 40, 52)]  # noqa: RUF012
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, bench: Workbench) -> None:
        super().__init__(ansi_color=bool(os.environ.get("NO_COLOR")))
        self.lists = {name: RowList(name) for name in PANES}
        self.footer = Footer()
        setup = configured.read(bench)
        self.session = Session(bench, self, setup)
        self.reader = Reader("detail", f"{self.session.keys.label('detail_down')} more ↓")
        self.wear(setup.look)
        self._held_keys: deque[str] = deque()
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
            self._ui_loop.call_soon_threadsafe(self.call_next, self.guarded, function)

    def wear(self, look: Look) -> None:
        self.look = look
        self.register_theme(look.theme())
        self.theme = look.name
        if self.is_running:
            self.refresh_css(animate=False)

    def open_dialog(self, dialog: Dialog) -> None:
        self._held_keys.clear()  # they were not meant for the dialog
        self._opening = self.push_screen(dialog)

    def edit(self, path: Path, line: int | None = None) -> None:
        self.session.bench.ensure_writable()
        command = editor.command(path, line or 1)
        with nullcontext() if self.is_headless else self.suspend():
            fault = editor.run(command)
        if fault:
            raise Refusal(fault)

    async def on_event(self, event: events.Event) -> None:
        """Keys are taken here, in order, so that typing ahead works as typing slowly does."""
        if not isinstance(event, events.Key) or event.is_forwarded:
            return await super().on_event(event)
        if self._opening:
            opening, self._opening = self._opening, None
            await opening
        key, screen = keys.pressed(event.key, event.character), self.screen
        if not isinstance(screen, Dialog) or key == "ctrl+c":
            self.guarded(lambda: self._press(key))
        elif not screen.take(key):
            await super().on_event(event)
        return None

    def on_row_list_touched(self, message: RowList.Touched) -> None:
        if message.is_second_click:
            message.rows.model.fold()
        self.session.focus(str(message.rows.id))

    def on_footer_clicked(self, message: Footer.Clicked) -> None:
        self.guarded(lambda: self.session.perform(message.action))

    def _press(self, key: str) -> None:
        session = self.session
        if session.rows.is_typing and key != "ctrl+c" and session.actions.type_filter(key):
            return
        action = session.keys.find(session.active, key)
        must_wait = self._held_keys or (
            session.jobs.is_busy(WRITES) and action and not action.is_instant
        )
        if must_wait and not (action and action.id == "quit" and not self._held_keys):
            self._held_keys.append(key)
            return
        self.footer.say("")
        if action:
            session.perform(action.id)
        elif len(key) == 1:
            self.footer.say(session.keys.why_not(key), "dim")

    def guarded(self, function: Callable[[], object]) -> None:
        """Run it, show a refusal, and then take up the keys that waited for a write."""
        try:
            function()
        except Refusal as refusal:
            self.session.complain(refusal)
        if self._held_keys and not self.session.jobs.is_busy(WRITES):
            held, self._held_keys = self._held_keys, deque()
            while held and not isinstance(self.screen, Dialog):
                self.guarded(lambda: self._press(held.popleft()))
