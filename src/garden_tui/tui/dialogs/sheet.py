"""A page to read, which may ask for a yes."""

from collections.abc import Callable

from textual.app import ComposeResult

from garden_tui.tui.content import Page
from garden_tui.tui.dialogs.dialog import Dialog
from garden_tui.tui.widgets.reader import Reader

_SCROLLS = {"j": 1, "down": 1, "k": -1, "up": -1, "J": 10, "K": -10, "space": 15}
_SCROLLS |= {"pagedown": 15, "pageup": -15, "ctrl+d": 10, "ctrl+u": -10}
_SCROLLS |= {"G": 10**5, "end": 10**5, "g": -(10**5), "home": -(10**5)}


class Sheet(Dialog):
    must_be_read = True

    def __init__(self, page: Page, verb: str = "", yes: Callable[[], object] | None = None) -> None:
        super().__init__()
        self._page, self._verb, self._yes, self._reader = page, verb, yes, Reader()

    def compose(self) -> ComposeResult:
        answer = f"y {self._verb} · " if self._yes else ""
        yield self.frame(self._page.title, f"{answer}j k scroll · Esc close", self._reader)

    def on_mount(self) -> None:
        self._reader.show(self._page.body)

    def take(self, key: str) -> bool:
        if key in _SCROLLS:
            self._reader.scroll_lines(_SCROLLS[key])
        elif key in ("y", "enter") and self._yes:
            self.conclude(self._yes)
        elif key in ("escape", "enter", "n", "q", "?", "f1"):
            self.close()
        return True
