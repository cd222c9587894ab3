"""A list of rows that open like a tree. Its cursor, open rows and filter survive a reload."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from textual import events
from textual.message import Message

from garden_tui.tui.content import Row, Span, Spans
from garden_tui.tui.widgets import cells
from garden_tui.tui.widgets.panel import Line, Panel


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
        """Put the cursor on the last of these rows, opening the others, which are its parents."""
        self._opened |= dict.fromkeys(keys[:-1], True)
        self.query = ""
        self._lay_out()
        self._go_to(keys[-1])

    def fold(self, wanted: bool | None = None) -> None:
        """Open, close or (for None) toggle the row. On a closed row, go to the parent."""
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


class Tabs:
    """One line of titles. If they do not all fit, it scrolls to keep the chosen one in view."""

    def __init__(self, titles: Spans = (), chosen: int = 0) -> None:
        self.titles, self.chosen = titles, chosen
        self.at: list[int] = []
        """The tab that a click on each cell leads to."""

    def spans(self, width: int) -> list[Span]:
        first, last = 0, len(self.titles) - 1
        while first < last and cells.width_of([s for _, s in self._window(first, last)]) > width:
            if self.chosen - first >= last - self.chosen:
                first += 1
            else:
                last -= 1
        window = self._window(first, last)
        self.at = [index for index, (text, _) in window for _ in text]
        return [span for _, span in window]

    def _window(self, first: int, last: int) -> list[tuple[int, Span]]:
        window = [(first - 1, ("‹", "accent"))] if first else []
        for index, (title, style) in enumerate(self.titles[first : last + 1], first):
            span = (f" [{title}]", "accent bold") if index == self.chosen else (f" {title}", style)
            window.append((index, span))
        return [*window, (last + 1, (" ›", "accent"))] if last + 1 < len(self.titles) else window


class RowList(Panel):
    class TabClicked(Message):
        def __init__(self, index: int) -> None:
            super().__init__()
            self.index = index

    class Touched(Message):
        """The mouse moved the cursor."""

        def __init__(self, rows: "RowList", is_second_click: bool = False) -> None:
            super().__init__()
            self.rows, self.is_second_click = rows, is_second_click

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self.model, self.tabs = Tree(), Tabs()
        self.empty, self.note = "Loading…", ""
        self.is_typing = False
        self._top = 0

    @property
    def shows_tabs(self) -> bool:
        """A pane that is folded down keeps its few lines for rows."""
        return bool(self.tabs.titles) and self.room.height > (1 if self.is_active else 2)

    def footnote(self) -> str:
        tree = self.model
        place = f"{tree.cursor + 1} of {len(tree.lines)}" if self.is_active and tree.lines else ""
        query = f"/{tree.query}{'▏' * self.is_typing}" if tree.query or self.is_typing else ""
        return "  ".join(filter(None, (query or self.note, place)))

    def lines(self, width: int, height: int) -> Iterator[Line]:
        tree, height = self.model, height - self.shows_tabs
        if self.shows_tabs:
            yield Line(self.tabs.spans(width), "surface")
        if not tree.lines:
            text = "Nothing matches. Esc clears it." if tree.query else self.empty
            for spans in cells.within(text, "dim", max(width - 2, 1), height):
                yield Line([(" ", ""), *spans])
        margin = min(2, (height - 1) // 2)
        self._top = min(max(self._top, tree.cursor + margin - height + 1), tree.cursor - margin)
        self._top = max(0, min(self._top, len(tree.lines) - height))
        for index, (row, depth, is_open) in enumerate(
            tree.lines[self._top : self._top + height], self._top
        ):
            is_selected = index == tree.cursor and self.is_active
            branch = ("▾ " if is_open else "▸ ") if row.children else ""
            lead = ("▌" if is_selected else " ", "accent"), (" " * depth + branch, "dim")
            spread = cells.spread((*lead, *row.left), tuple(row.right), width - 1, row.about)
            yield Line(spread, "selection" if is_selected else "background")

    def on_click(self, event: events.Click) -> None:
        tree, y = self.model, event.y - self.is_framed - self.shows_tabs
        if self.shows_tabs and y == -1 and 0 < event.x <= len(self.tabs.at):
            self.post_message(self.TabClicked(self.tabs.at[event.x - 1]))
            return
        index = self._top + y if 0 <= y < self.room.height - self.shows_tabs else len(tree.lines)
        is_again = index == tree.cursor and self.is_active
        if index < len(tree.lines):
            tree.go(index)
        self.post_message(self.Touched(self, is_again))

    def on_mouse_scroll_down(self) -> None:
        self._wheel(1)

    def on_mouse_scroll_up(self) -> None:
        self._wheel(-1)

    def _wheel(self, step: int) -> None:
        self.model.go(self.model.cursor + step)
        self.post_message(self.Touched(self))
