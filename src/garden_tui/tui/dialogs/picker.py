"""A list that narrows as you type."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from textual.app import ComposeResult
from textual.widgets import Input

from garden_tui.tui.content import Row, Spans, prose
from garden_tui.tui.dialogs.dialog import Dialog, type_into
from garden_tui.tui.widgets.reader import Reader
from garden_tui.tui.widgets.row_list import RowList, has_words

T = TypeVar("T")
_MOVES = {"down": 1, "ctrl+n": 1, "tab": 1, "up": -1, "ctrl+p": -1, "pagedown": 10, "pageup": -10}


class Choice(NamedTuple, Generic[T]):
    value: T
    left: Spans
    right: Spans = ()
    about: str = ""
    """Shown under the list."""

    @property
    def row(self) -> Row:
        return Row(id(self), self.left, self.right, words=self.about)


class Picker(Dialog, Generic[T]):
    """`choices` is a list, or a search that gets the typed text and a function to show results.

    `preview` gets each value that the cursor comes to, and None on cancel.
    """

    def __init__(
        self,
        title: str,
        choices: Sequence[Choice[T]] | Callable[[str, Callable[[list[Choice[T]]], None]], None],
        chosen: Callable[[T], object],
        preview: Callable[[T | None], object] | None = None,
    ) -> None:
        super().__init__(classes="clear" if preview else "")
        self._heading, self._source, self._chosen, self._preview = title, choices, chosen, preview
        self._input = Input(placeholder="Type to search", compact=True, select_on_focus=False)
        self._list, self._about = RowList(), Reader()
        self._list.is_active = True
        self._shown: list[Choice[T]] = []
        self._searched, self._is_searching, self._is_decided = "", False, False

    def compose(self) -> ComposeResult:
        keys = "↑ ↓ move · Enter choose · Esc close"
        yield self.frame(self._heading, keys, self._input, self._list, self._about)

    def on_mount(self) -> None:
        self.set_focus(self._input)
        self._search("")

    def on_input_changed(self) -> None:
        if self._input.value != self._searched:
            self._searched, self._is_searching = self._input.value, True
            self._search(self._searched)

    def _search(self, query: str) -> None:
        if callable(self._source):
            self._source(query, partial(self._show, query))
        else:
            self._show(query, [choice for choice in self._source if has_words(choice.row, query)])

    def _choose(self) -> None:
        """If a search is still running, choose when its results come."""
        self._is_decided = self._is_searching
        if not self._is_searching and self._shown:
            self.conclude(partial(self._chosen, self._shown[self._list.model.cursor].value))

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

    def _show(self, query: str, choices: list[Choice[T]]) -> None:
        self._shown, self._is_searching = choices, query != self._searched
        self._list.empty = "Nothing matches." if query else ""
        self._list.model.fill([choice.row for choice in choices])
        self._list.model.go(0)
        self._about.display = any(choice.about for choice in choices)
        self._moved()
        if self._is_decided:
            self._choose()

    def _moved(self) -> None:
        row = self._list.model.row
        self._about.show(prose(row.words if row else "", "dim"))
        self._list.refresh()
        if row and self._preview:
            self._preview(self._shown[self._list.model.cursor].value)
