"""A tree of rows with a cursor, open nodes and a filter, all of which outlast a reload."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from garden_tui.tui.content import Row


class TreeLine(NamedTuple):
    row: Row
    depth: int
    is_open: bool


def has_words(row: Row, query: str) -> bool:
    text = " ".join([*(text for text, _ in (*row.left, *row.right)), row.words]).casefold()
    return all(word in text for word in query.casefold().split())


class Tree:
    def __init__(self) -> None:
        self.lines: list[TreeLine] = []
        self.cursor = 0
        self.query = ""
        self.matches: Callable[[Row, str], bool] = has_words
        self._shut: set[Hashable] = set()
        """Rows that were closed although the filter matches inside them."""
        self._roots: Sequence[Row] = ()
        self._opened: dict[Hashable, bool] = {}

    @property
    def row(self) -> Row | None:
        return self.lines[self.cursor].row if self.lines else None

    def fill(self, roots: Sequence[Row]) -> None:
        self._roots = roots
        self._lay_out()

    def filter(self, query: str) -> None:
        """The cursor goes to the first match, and stays on its row when the filter is cleared."""
        if not query:
            self._opened |= dict.fromkeys((line.row.key for line in self._ancestors()), True)
        self.query, self._shut = query, set()
        self._lay_out()
        if query:
            self.go(next((n for n, line in enumerate(self.lines) if not line.is_open), 0))

    def go(self, index: int) -> None:
        self.cursor = max(0, min(index, len(self.lines) - 1))

    def reveal(self, *keys: Hashable) -> None:
        """Go to the last of these rows, through the others."""
        self._opened |= dict.fromkeys(keys[:-1], True)
        self.query = ""
        self._lay_out()
        self._go_to(keys[-1])

    def fold(self, wanted: bool | None = None) -> None:
        """Open or close the row, or for None toggle it. Closing what is closed goes up."""
        if not self.lines:
            return
        row, _, is_open = self.lines[self.cursor]
        if wanted is False and not is_open:
            self._go_to(next((line.row.key for line in self._ancestors()), row.key))
        elif row.children:
            self._opened[row.key] = opens = not is_open if wanted is None else wanted
            self._shut = self._shut - {row.key} if opens else self._shut | {row.key}
            self._lay_out()

    def _ancestors(self) -> Iterator[TreeLine]:
        depth = self.lines[self.cursor].depth if self.lines else 0
        for line in reversed(self.lines[: self.cursor]):
            if line.depth < depth:
                depth = line.depth
                yield line

    def _lay_out(self) -> None:
        row = self.row
        self.lines = list(self._flatten(self._roots, 0, self.query))
        self._go_to(row.key if row else None)

    def _go_to(self, key: Hashable) -> None:
        """If the row is gone, the one that took its place gets the cursor."""
        self.go(next((n for n, line in enumerate(self.lines) if line.row.key == key), self.cursor))

    def _flatten(self, rows: Sequence[Row], depth: int, query: str) -> Iterator[TreeLine]:
        for row in rows:
            if query and not self.matches(row, query):
                if below := list(
                    self._flatten(row.children() if row.children else (), depth + 1, query)
                ):
                    is_open = row.key not in self._shut
                    yield from (TreeLine(row, depth, is_open), *(below if is_open else ()))
                continue
            is_open = row.children is not None and self._opened.get(row.key, row.starts_open)
            yield TreeLine(row, depth, is_open)
            if is_open and row.children:
                yield from self._flatten(row.children(), depth + 1, "")
