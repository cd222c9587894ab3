"""The things that the screen is made of: a list of rows, a page of text, and the footer.

They draw only the lines in view, so their cost does not grow with what they hold.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from textual import events
from textual.message import Message

from garden_tui.tui import drawing
from garden_tui.tui.content import Paragraph, Span, prose
from garden_tui.tui.panel import Line, Panel
from garden_tui.tui.tree import Tree

_WHEEL_LINES = 3


class RowList(Panel):
    class Touched(Message):
        """The mouse moved the cursor."""

        def __init__(self, rows: "RowList", is_second_click: bool = False) -> None:
            super().__init__()
            self.rows, self.is_second_click = rows, is_second_click

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self.model = Tree()
        self.empty, self.note = "Loading…", ""
        self.is_typing = False
        self._top = 0

    def footnote(self) -> str:
        tree = self.model
        place = f"{tree.cursor + 1} of {len(tree.lines)}" if self.is_active and tree.lines else ""
        query = f"/{tree.query}{'▏' * self.is_typing}" if tree.query or self.is_typing else ""
        return "  ".join(filter(None, (query or self.note, place)))

    def lines(self, width: int, height: int) -> Iterator[Line]:
        tree = self.model
        if not tree.lines:
            text = "Nothing matches. Esc clears it." if tree.query else self.empty
            for spans in drawing.within(text, "dim", max(width - 2, 1), height):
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
            spread = drawing.spread((*lead, *row.left), tuple(row.right), width - 1)
            yield Line(spread, "selection" if is_selected else "background")

    def on_click(self, event: events.Click) -> None:
        tree, y = self.model, event.y - self.is_framed
        index = self._top + y if 0 <= y < self.room.height else len(tree.lines)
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


class Reader(Panel):
    """Wraps its paragraphs only as far as they are read."""

    def __init__(self, id: str | None = None, more: str = "") -> None:
        super().__init__(id)
        self._more = more
        self._paragraphs: Sequence[Paragraph] = ()
        self._wrapped: list[list[Span]] = []
        self._rest: Iterator[list[Span]] = iter(())
        self._top = self._width = 0

    def show(self, paragraphs: Sequence[Paragraph], keep_place: bool = False) -> None:
        self._paragraphs, self._width = paragraphs, 0
        self.scroll_lines(0 if keep_place else -self._top)

    def scroll_lines(self, by: int) -> None:
        self._top = max(self._top + by, 0)
        self.refresh()

    def footnote(self) -> str:
        return self._more if len(self._wrapped) > self._top + self.room.height else ""

    def lines(self, width: int, height: int) -> Iterator[Line]:
        margin = " " * self.is_framed
        if self._width != width:
            room = max(width - 2 * len(margin), 8)
            self._width, self._wrapped = width, []
            self._rest = (line for p in self._paragraphs for line in drawing.wrap(p, room))
        self._wrapped += islice(self._rest, max(self._top + height + 1 - len(self._wrapped), 0))
        self._top = max(0, min(self._top, len(self._wrapped) - height))
        for spans in self._wrapped[self._top : self._top + height]:
            yield Line([(margin, ""), *spans])

    def on_mouse_scroll_down(self) -> None:
        self.scroll_lines(_WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_lines(-_WHEEL_LINES)


class Footer(Panel):
    """Hints for the keys, or a message until the next key. A long one grows over the panes."""

    _MOST_LINES = 6

    class Clicked(Message):
        def __init__(self, action: str) -> None:
            super().__init__()
            self.action = action

    def __init__(self) -> None:
        super().__init__()
        self.message: Span = ("", "")
        self._hints: Sequence[tuple[str, str, str]] = ()
        self._wrapped: list[list[Span]] = []
        self._actions: list[str] = []

    def hint(self, hints: Sequence[tuple[str, str, str]]) -> None:
        """Each is an action, its key and a word. The last two stay, however narrow the screen."""
        self._hints = hints
        self.refresh()

    def say(self, text: str, style: str = "") -> None:
        if (text, style) != self.message:
            self.message = text, style
            self.on_resize()

    def on_resize(self) -> None:
        width = max(self.app.size.width - 2, 8)
        wrapped = (line for part in prose(*self.message) for line in drawing.wrap(part, width))
        self._wrapped = list(islice(wrapped, self._MOST_LINES))
        self.styles.height = len(self._wrapped)
        self.refresh()

    def lines(self, width: int, height: int) -> Iterator[Line]:
        hints = [] if self.message[0] else list(self._hints)
        while len(hints) > 2 and sum(len(key + word) + 3 for _, key, word in hints) > width:
            del hints[-3]
        self._actions = [id for id, key, word in hints for _ in range(len(key + word) + 3)]
        spans = [s for _, key, word in hints for s in ((key, "accent bold"), (f" {word}  ", "dim"))]
        for line in [spans] if hints else self._wrapped:
            yield Line([(" ", ""), *line], "surface")

    def on_click(self, event: events.Click) -> None:
        if 0 < event.x <= len(self._actions):
            self.post_message(self.Clicked(self._actions[event.x - 1]))
        else:
            self.say("")
