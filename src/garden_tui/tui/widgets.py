"""The two things that the screen is made of: a list of rows, and a page of text.

Both draw only the lines in view, so their cost does not grow with what they hold.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Protocol, cast

from textual import events
from textual.content import Content
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from garden_tui.tui import drawing
from garden_tui.tui.content import Paragraph, Span, prose
from garden_tui.tui.themes import Look
from garden_tui.tui.tree import Tree

_WHEEL_LINES = 3


class _HasLook(Protocol):
    look: Look


class _Framed(Widget):
    ALLOW_SELECT = False
    ground = "background"

    @property
    def look(self) -> Look:
        return cast(_HasLook, self.app).look

    def label(self, title: str | None = None, subtitle: str | None = None) -> None:
        """As `Content`, which Textual does not read as markup."""
        if title is not None:
            self.border_title = Content(drawing.clean([(title, "")])[0][0])
        if subtitle is not None:
            self.border_subtitle = Content(drawing.clean([(subtitle, "")])[0][0])

    def strip(self, spans: Sequence[Span], ground: str = "") -> Strip:
        return drawing.strip(spans, self.size.width, self.look, ground or self.ground)


class RowList(_Framed):
    class Touched(Message):
        """The mouse moved the cursor."""

        def __init__(self, rows: "RowList", is_second_click: bool = False) -> None:
            super().__init__()
            self.rows, self.is_second_click = rows, is_second_click

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.tree_of_rows = Tree()
        self.empty = "Loading…"
        self.is_typing = False
        self._top = 0

    def redraw(self) -> None:
        tree = self.tree_of_rows
        place = (
            f"{tree.cursor + 1} of {len(tree.lines)}"
            if self.has_class("active") and tree.lines
            else ""
        )
        query = f"/{tree.query}{'▏' * self.is_typing}" if tree.query or self.is_typing else ""
        self.label(subtitle="  ".join(filter(None, (query, place))))
        self.refresh()

    def render_line(self, y: int) -> Strip:
        tree, (width, height) = self.tree_of_rows, self.size
        if not tree.lines:
            text = "Nothing matches. Esc clears the filter." if tree.query else self.empty
            wrapped = drawing.wrap(prose(text, "dim")[0], max(width - 2, 1))
            return self.strip([(" ", ""), *next(islice(wrapped, y, None), [])])
        margin = min(2, (height - 1) // 2)
        self._top = min(max(self._top, tree.cursor + margin - height + 1), tree.cursor - margin)
        self._top = max(0, min(self._top, len(tree.lines) - height))
        if self._top + y >= len(tree.lines):
            return self.strip(())
        row, depth, is_open = tree.lines[self._top + y]
        is_selected = self._top + y == tree.cursor and self.has_class("active")
        branch = ("▾ " if is_open else "▸ ") if row.children else ""
        lead = [("▌" if is_selected else " ", "accent"), (" " * depth + branch, "dim")]
        spans = drawing.spread([*lead, *row.left], row.right, width - 1)
        return self.strip(spans, "selection" if is_selected else "")

    def on_click(self, event: events.Click) -> None:
        tree, spot = self.tree_of_rows, event.get_content_offset(self)
        index = self._top + spot.y if spot else len(tree.lines)
        is_again = index == tree.cursor and self.has_class("active")
        if index < len(tree.lines):
            tree.go(index)
        self.post_message(self.Touched(self, is_again))

    def on_mouse_scroll_down(self) -> None:
        self._wheel(1)

    def on_mouse_scroll_up(self) -> None:
        self._wheel(-1)

    def _wheel(self, step: int) -> None:
        self.tree_of_rows.go(self.tree_of_rows.cursor + step)
        self.post_message(self.Touched(self))


class Reader(_Framed):
    def __init__(self, id: str | None = None, more: str = "↓ more") -> None:
        super().__init__(id=id)
        self._more = more
        self._paragraphs: Sequence[Paragraph] = ()
        self._lines: list[list[Span]] = []
        self._rest: Iterator[list[Span]] = iter(())
        self._top = 0

    def show(self, paragraphs: Sequence[Paragraph], keep_place: bool = False) -> None:
        width = max(self.size.width, 8)
        self._paragraphs, self._lines = paragraphs, []
        self._rest = (line for paragraph in paragraphs for line in drawing.wrap(paragraph, width))
        self._top = self._top if keep_place else 0
        self.scroll_lines(0)

    def scroll_lines(self, by: int) -> None:
        height = self.size.height
        self._lines += islice(self._rest, max(self._top + by + height + 1 - len(self._lines), 0))
        self._top = max(0, min(self._top + by, len(self._lines) - height))
        self.label(subtitle=self._more if len(self._lines) > self._top + height else "")
        self.refresh()

    def render_line(self, y: int) -> Strip:
        index = self._top + y
        return self.strip(self._lines[index] if index < len(self._lines) else ())

    def on_resize(self) -> None:
        self.show(self._paragraphs, keep_place=True)

    def on_mouse_scroll_down(self) -> None:
        self.scroll_lines(_WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_lines(-_WHEEL_LINES)


class Footer(_Framed):
    """Hints for the keys, or a message until the next key. A long one grows over the panes."""

    ground = "surface"
    _MOST_LINES = 6

    class Clicked(Message):
        def __init__(self, action: str) -> None:
            super().__init__()
            self.action = action

    def __init__(self) -> None:
        super().__init__()
        self.message: Span = ("", "")
        self._hints: Sequence[tuple[str, str, str]] = ()
        self._lines: list[list[Span]] = []
        self._actions: list[str] = []

    def hint(self, hints: Sequence[tuple[str, str, str]]) -> None:
        """Each is an action, its key and a word. The last two stay, however narrow the screen."""
        self._hints = hints
        self.on_resize()

    def say(self, text: str, style: str = "") -> None:
        if (text, style) != self.message:
            self.message = text, style
            self.on_resize()

    def on_resize(self) -> None:
        width, (text, style) = max(self.size.width - 2, 8), self.message
        hints = [] if text else list(self._hints)
        while len(hints) > 2 and sum(len(key + word) + 3 for _, key, word in hints) - 2 > width:
            del hints[-3]
        self._actions = [id for id, key, word in hints for _ in range(len(key + word) + 3)]
        spans = [
            span for _, key, word in hints for span in ((key, "accent bold"), (f" {word}  ", "dim"))
        ]
        wrapped = (line for part in prose(text, style) for line in drawing.wrap(part, width))
        self._lines = list(islice(wrapped, self._MOST_LINES)) if text else [spans]
        self.styles.height = len(self._lines)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        return self.strip([(" ", ""), *(self._lines[y] if y < len(self._lines) else ())])

    def on_click(self, event: events.Click) -> None:
        if 0 < event.x <= len(self._actions):
            self.post_message(self.Clicked(self._actions[event.x - 1]))
        else:
            self.say("")
