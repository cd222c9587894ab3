"""Choosing an item's files, and reading a commit before it is made."""

from collections.abc import Callable, Mapping
from functools import partial

from textual.app import ComposeResult

from garden_tui.store.change import Edit
from garden_tui.text import diffs
from garden_tui.tui.content import Page, Row, diff
from garden_tui.tui.dialogs.dialog import Dialog
from garden_tui.tui.dialogs.sheet import Sheet
from garden_tui.tui.panes.queue import pages
from garden_tui.tui.widgets.reader import Reader
from garden_tui.tui.widgets.row_list import RowList

_MOVES = {"j": 1, "down": 1, "k": -1, "up": -1}
_SCROLLS = {"J": 5, "ctrl+d": 5, "K": -5, "ctrl+u": -5}
_MOST_ROWS = "45%"  # of the dialog, so that the diff shows too


class FileChooser(Dialog):
    """Above, the files to tick; below, the diff of the one under the cursor."""

    must_be_read = True

    def __init__(self, edits: Mapping[str, Edit], chosen: Callable[[set[str]], object]) -> None:
        super().__init__()
        self._edits, self._chosen = edits, chosen
        self._ticked: set[str] = set()
        self._list, self._reader = RowList(), Reader()
        self._list.is_active = True
        self._list.styles.height, self._list.styles.max_height = len(edits), _MOST_ROWS

    def compose(self) -> ComposeResult:
        keys = "Space tick · a all · y accept those · J K scroll · Esc close"
        title = f"Accept it in which of {len(self._edits)} files?"
        yield self.frame(title, keys, self._list, self._reader)

    def on_mount(self) -> None:
        self._show()

    def on_row_list_touched(self, message: RowList.Touched) -> None:
        message.stop()
        self.take("space") if message.is_second_click else self._show()

    def take(self, key: str) -> bool:
        tree = self._list.model
        if key in _SCROLLS:
            self._reader.scroll_lines(_SCROLLS[key])
        elif key in ("y", "enter"):
            self.conclude(partial(self._chosen, self._ticked))
        elif key in ("escape", "n", "q"):
            self.close()
        else:
            if key in ("space", "v"):
                self._ticked ^= {self._file}
            elif key == "a":
                self._ticked = set() if self._ticked == set(self._edits) else set(self._edits)
            tree.go(tree.cursor + _MOVES.get(key, key in ("space", "v")))
            self._show()
        return True

    @property
    def _file(self) -> str:
        return list(self._edits)[self._list.model.cursor]

    def _show(self) -> None:
        self._list.model.fill([self._row(name, edit) for name, edit in self._edits.items()])
        self._list.refresh()
        edit = self._edits[self._file]
        self._reader.show(diff(diffs.unified(edit.before, edit.after, self._file)))

    def _row(self, name: str, edit: Edit) -> Row:
        box = ("[✓] ", "accent bold") if name in self._ticked else ("[ ] ", "dim")
        return Row(name, [box, (name, "name")], pages.line_counts(edit))


class CommitSheet(Sheet):
    def __init__(self, page: Page, yes: Callable[[], object], edit: Callable[[], object]) -> None:
        super().__init__(page, "commit · e edit the message", yes)
        self._edit = edit

    def take(self, key: str) -> bool:
        if key != "e":
            return super().take(key)
        self.conclude(self._edit)
        return True
