"""A page of text that scrolls."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from garden_tui.tui.content import Highlighted, Paragraph, Span, prose
from garden_tui.tui.widgets import cells
from garden_tui.tui.widgets.panel import Line, Panel

_WHEEL_LINES = 3
_REST = 0.1  # seconds; longer than between the repeats of a key that is held


class Reader(Panel):
    """Wraps its paragraphs only as far as the user has scrolled."""

    def __init__(self, id: str | None = None, more: str = "") -> None:
        super().__init__(id)
        self._more = more
        self._paragraphs: Sequence[Paragraph] = ()
        self._wrapped: list[list[Span]] = []
        self._rest: Iterator[list[Span]] = iter(())
        self._top = self._width = 0
        self._highlight: Callable[[Highlighted], Iterable[Paragraph]] | None = None
        self.colouring: asyncio.TimerHandle | None = None
        """Set while the page shows without its colours."""

    def highlight_with(self, highlight: Callable[[Highlighted], Iterable[Paragraph]]) -> None:
        self._highlight = highlight
        self.show(self._paragraphs, keep_place=True)

    def show(self, paragraphs: Sequence[Paragraph], keep_place: bool = False) -> None:
        """A new page is coloured once the cursor rests, since that takes as long as drawing it."""
        self._paragraphs, self._width = paragraphs, 0
        if not keep_place:
            if self.colouring:
                self.colouring.cancel()
            has_source = any(isinstance(paragraph, Highlighted) for paragraph in paragraphs)
            later = asyncio.get_running_loop().call_later
            self.colouring = later(_REST, self._colour) if has_source else None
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
            self._rest = (line for p in self._unfolded() for line in cells.wrap(p, room))
        self._wrapped += islice(self._rest, max(self._top + height + 1 - len(self._wrapped), 0))
        self._top = max(0, min(self._top, len(self._wrapped) - height))
        for spans in self._wrapped[self._top : self._top + height]:
            yield Line([(margin, ""), *spans])

    def _unfolded(self) -> Iterator[Paragraph]:
        for paragraph in self._paragraphs:
            if not isinstance(paragraph, Highlighted):
                yield paragraph
            elif self._highlight and not self.colouring:
                yield from self._highlight(paragraph)
            else:
                yield from prose(paragraph.text)

    def _colour(self) -> None:
        self.colouring = None
        self.show(self._paragraphs, keep_place=True)

    def on_mouse_scroll_down(self) -> None:
        self.scroll_lines(_WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_lines(-_WHEEL_LINES)
