"""Choosing the entries that a split moves out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from textual.app import ComposeResult

from garden_tui.experts.model import Entry
from garden_tui.text.wording import count, one_line
from garden_tui.tui.content import Row, prose
from garden_tui.tui.dialogs.dialog import Dialog
from garden_tui.tui.widgets.reader import Reader
from garden_tui.tui.widgets.row_list import RowList

_MOVES = {"j": 1, "down": 1, "k": -1, "up": -1, "pagedown": 10, "pageup": -10}
_MOVES |= {"G": 10**5, "end": 10**5, "g": -(10**5), "home": -(10**5)}
_FOLDS = {"l": True, "right": True, "h": False, "left": False}


class SplitChooser(Dialog):
    def __init__(
        self,
        title: str,
        groups: Mapping[str, Sequence[Entry]],
        marked: Iterable[Entry],
        chosen: Callable[[list[Entry]], object],
    ) -> None:
        super().__init__()
        self._heading, self._groups, self._marked, self._chosen = title, groups, set(marked), chosen
        self._entries = [entry for group in groups.values() for entry in group]
        self._list, self._about = RowList(), Reader()
        self._list.is_active = True

    def compose(self) -> ComposeResult:
        keys = "Space mark · a all or none · h l fold · Enter next · Esc cancel"
        yield self.frame(self._heading, keys, self._list, self._about)

    def on_mount(self) -> None:
        self._show()

    def on_row_list_touched(self, message: RowList.Touched) -> None:
        message.stop()
        self.take("space") if message.is_second_click else self._show()

    def take(self, key: str) -> bool:
        tree = self._list.model
        if key in _MOVES:
            tree.go(tree.cursor + _MOVES[key])
        elif key in _FOLDS:
            tree.fold(_FOLDS[key])
        elif key in ("space", "v"):
            self._marked ^= set(self._here()) - self._marked or set(self._here())
        elif key == "a":
            self._marked = set() if self._marked else set(self._entries)
        elif key == "enter" and self._marked:
            self.conclude(partial(self._chosen, [e for e in self._entries if e in self._marked]))
            return True
        else:
            return super().take(key)
        self._show()
        return True

    def _here(self) -> Sequence[Entry]:
        row = self._list.model.row
        if row and isinstance(row.value, Entry):
            return [row.value]
        return self._groups[str(row.key)] if row else ()

    def _show(self) -> None:
        self._list.model.fill([self._group_row(*group) for group in self._groups.items()])
        self._list.refresh()
        lines = count(sum(e.end_line - e.line + 1 for e in self._marked), "line")
        tally = f"{len(self._marked)} of {len(self._entries)} entries move out, with {lines}."
        here = self._here()
        text = prose(here[0].text, "dim") if len(here) == 1 else []
        self._about.show([*prose(tally if self._marked else "Mark what moves out.", "bold"), *text])

    def _group_row(self, name: str, entries: Sequence[Entry]) -> Row:
        def children() -> list[Row]:
            return [
                Row(e.id, [self._box([e]), (one_line(e.statement), "")], (), e) for e in entries
            ]

        share = f"{len(self._marked.intersection(entries))} of {len(entries)}"
        left = [self._box(entries), (name, "bold")]
        return Row(name, left, [(share, "dim")], name, children, starts_open=True)

    def _box(self, entries: Sequence[Entry]) -> tuple[str, str]:
        if self._marked.isdisjoint(entries):
            return "[ ] ", "dim"
        return "[x] " if self._marked.issuperset(entries) else "[-] ", "accent"
