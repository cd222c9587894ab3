"""The base of our widgets, which draws its own frame.

Textual's own borders cost three times as much as our lines, and a key repaints two panels.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice, repeat
from typing import NamedTuple, cast

from rich.segment import Segment
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from garden_tui.tui.content import Span, Spans
from garden_tui.tui.themes import Look, ThemedApp
from garden_tui.tui.widgets import cells

_QUIET, _ACTIVE = "╭╮╰╯─│", "┏┓┗┛━┃"


class Line(NamedTuple):
    spans: Spans = ()
    ground: str = "background"


class Panel(Widget):
    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        """The main screen's panels have an id and a frame. In a dialog they have neither."""
        super().__init__(id=id)
        self.is_framed, self.is_active, self.heading = id is not None, False, ""

    @property
    def room(self) -> Size:
        width, height = self.size
        return Size(max(width - 2 * self.is_framed, 0), max(height - 2 * self.is_framed, 0))

    def lines(self, width: int, height: int) -> Iterator[Line]:
        raise NotImplementedError

    def footnote(self) -> str:
        return ""

    def render_lines(self, crop: Region) -> list[Strip]:
        look, (width, height) = cast(ThemedApp, self.app).look, self.room
        glyphs, style = (_ACTIVE, "accent") if self.is_active else (_QUIET, "border")
        side = (glyphs[5], style) if self.is_framed else ("", "")
        lines = islice(chain(self.lines(width, height), repeat(Line())), height)
        strips = [_strip(look, tuple(spans), ground, width, side) for spans, ground in lines]
        if self.is_framed:
            title, note = ("accent bold", "accent") if self.is_active else ("", "dim")
            rule = glyphs[4], style
            top = (glyphs[0], style), *_edge((self.heading, title), rule, width), (glyphs[1], style)
            bottom = (
                (glyphs[3], style),
                *_edge((self.footnote(), note), rule, width),
                (glyphs[2], style),
            )
            first, last = (
                _strip(look, edge, "background", width + 2) for edge in (top, bottom[::-1])
            )
            strips = [first, *strips, last]
        return [strip.crop(crop.x, crop.right) for strip in strips[crop.y : crop.bottom]]


def _edge(label: Span, rule: Span, width: int) -> list[Span]:
    text = "".join(text for text, _ in cells.fit([label], width - 3))
    spans = [rule, (f" {text} ", label[1])] if text else []
    return [*spans, (rule[0] * (width - cells.width_of(spans)), rule[1])]


@lru_cache(maxsize=512)
def _strip(look: Look, spans: Spans, ground: str, width: int, side: Span = ("", "")) -> Strip:
    segments = [Segment(text, look.style(style, ground)) for text, style in spans if text]
    segments = Segment.adjust_line_length(segments, width, look.style("", ground))
    frame = [Segment(side[0], look.style(side[1]))] if side[0] else []
    return Strip([*frame, *segments, *frame], width + 2 * len(frame))
