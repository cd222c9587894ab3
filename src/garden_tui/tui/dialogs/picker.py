"""A list that narrows as you type."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.widgets import Input

from garden_tui.tui.content import Row, prose
from garden_tui.tui.dialogs.dialog import Dialog, type_into
from garden_tui.tui.tree import has_words
from garden_tui.tui.widgets import Reader, RowList

Search = Callable[[str, Callable[[Sequence[Row]], None]], object]
"""Takes what was typed, and hands over the rows whenever it has them."""

_MOVES = {"down": 1, "ctrl+n": 1, "tab": 1, "up": -1, "ctrl+p": -1, "pagedown": 10, "pageup": -10}


def among(rows: Sequence[Row]) -> Search:
    return lambda query, show: show([row for row in rows if has_words(row, query)])


class Picker(Dialog):
    """A row's `words` show under the list. `preview` hears each value, and None on cancel."""

    def __init__(
        self,
        title: str,
        search: Search,
        chosen: Callable[[Any], object],
        preview: Callable[[Any], object] | None = None,
    ) -> None:
        super().__init__(classes="clear" if preview else "")
        self._heading, self._search, self._chosen, self._preview = title, search, chosen, preview
        self._input = Input(placeholder="Type to search", compact=True, select_on_focus=False)
        self._list, self._about = RowList(), Reader()
        self._list.is_active = True
        self._searched, self._is_searching, self._is_decided = "", False, False

    def compose(self) -> ComposeResult:
        keys = "↑ ↓ move · Enter choose · Esc close"
        yield self.frame(self._heading, keys, self._input, self._list, self._about)

    def on_mount(self) -> None:
        self.set_focus(self._input)
        self._search("", partial(self._show, ""))

    def on_input_changed(self) -> None:
        if self._input.value != self._searched:
            self._searched, self._is_searching = self._input.value, True
            self._search(self._searched, partial(self._show, self._searched))

    def _choose(self) -> None:
        """Enter may come before the rows do."""
        self._is_decided = self._is_searching
        if not self._is_searching and (row := self._list.model.row):
            self.conclude(lambda: self._chosen(row.value))

    def on_row_list_touched(self, message: RowList.Touched) -> None:
        message.stop()
        self._choose() if message.is_second_click else self._moved()

    def take(self, key: str) -> bool:
        if key in _MOVES:
            self._list.model.go(self._list.model.cursor + _MOVES[key])
            self._moved()
        elif key == "enter":
            self._choose()
        elif type_into(self._input, key):
            self.on_input_changed()
        else:
            if key == "escape" and self._preview:
                self._preview(None)
            return super().take(key)
        return True

    def _show(self, query: str, rows: Sequence[Row]) -> None:
        self._is_searching = query != self._searched
        self._list.empty = "Nothing matches." if query else ""
        self._list.model.fill(rows)
        self._list.model.go(0)
        self._about.display = any(row.words for row in rows)
        self._moved()
        if self._is_decided:
            self._choose()

    def _moved(self) -> None:
        row = self._list.model.row
        self._about.show(prose(row.words if row else "", "dim"))
        self._list.refresh()
        if row and self._preview:
            self._preview(row.value)
