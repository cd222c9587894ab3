"""Spans to terminal cells. All text passes through here, where it loses any control character."""

import re
from collections.abc import Iterator

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.segment import Segment
from textual.strip import Strip

from garden_tui.text.wording import printable
from garden_tui.tui.content import Paragraph, Span, Spans
from garden_tui.tui.themes import Look

_WORD = re.compile(r"\s+|[^\s/]*/|\S+")


def width_of(spans: Spans) -> int:
    return sum(cell_len(text) for text, _ in spans)


def clean(spans: Spans) -> list[Span]:
    return [
        (printable(text).replace("\n", " ").replace("\t", "  "), style) for text, style in spans
    ]


def fit(spans: Spans, width: int) -> list[Span]:
    """Cut with an ellipsis where it is too long."""
    spans = clean([(text[: width * 4 + 4], style) for text, style in spans])
    if width_of(spans) <= width:
        return spans
    kept: list[Span] = []
    for text, style in spans if width > 0 else ():
        if (room := width - 1 - width_of(kept)) < cell_len(text):
            return [*kept, (set_cell_size(text, room) + "…", style)]
        kept.append((text, style))
    return kept


def spread(left: Spans, right: Spans, width: int) -> list[Span]:
    """One at each edge. The right one gives way once the left is down to three fifths."""
    room = max(width - width_of(fit(left, width)) - 2, width * 2 // 5)
    right = clean(right)
    while len(right) > 1 and width_of(right) > room:
        right = right[1:]
    right = fit(right, room)
    left = fit(left, width - width_of(right) - bool(right))
    return [*left, (" " * (width - width_of(left) - width_of(right)), ""), *right]


def wrap(paragraph: Paragraph, width: int) -> Iterator[list[Span]]:
    """Breaks at spaces and after slashes, and inside a word only if it is longer than a line."""
    hang = min(paragraph.hang, width // 2)
    line: list[Span] = []
    used = 0
    for text, style in clean(paragraph.spans):
        for word in (w for found in _WORD.finditer(text) for w in _pieces(found[0], width - hang)):
            size = cell_len(word)
            if used + size > width:
                if word.isspace():
                    used = width
                    continue
                yield line
                line, used = [(" " * hang, "")], hang
            line.append((word, style))
            used += size
    yield line


def strip(spans: Spans, width: int, look: Look, ground: str = "background") -> Strip:
    segments = [Segment(text, look.style(style, ground)) for text, style in spans]
    return Strip(segments).simplify().adjust_cell_length(width, look.style("", ground))


def _pieces(word: str, width: int) -> list[str]:
    return [word] if cell_len(word) <= width else chop_cells(word, max(width, 2))
