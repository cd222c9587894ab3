"""Fits text into terminal cells. All text passes through here and loses its control characters."""

import re
from collections.abc import Iterator
from functools import lru_cache

from rich.cells import cell_len, chop_cells, set_cell_size

from garden_tui.text.wording import printable
from garden_tui.tui.content import Paragraph, Span, Spans

_ROOMY, _SHORTEST_ABOUT = 64, 16  # cells
_WORD = re.compile(r"\s+|\S{1,24}(?!\S)|[^\s/]*/|\S+")
# Terminals disagree on the width of joined and restyled emoji, so the joiners are removed.
_FLATTENED = str.maketrans({"\n": " ", "\t": "  ", "\u200d": "", "\ufe0f": ""})


def width_of(spans: Spans) -> int:
    return sum(cell_len(text) for text, _ in spans)


def fit(spans: Spans, width: int) -> list[Span]:
    """Cut with an ellipsis where it is too long."""
    spans = _clean([(text[: width * 4 + 4], style) for text, style in spans])
    if width_of(spans) <= width:
        return spans
    kept: list[Span] = []
    for text, style in spans if width > 0 else ():
        if (room := width - 1 - width_of(kept)) < cell_len(text):
            tail = text[len(text) - room * 3 // 5 :] if "name" in style and text.isascii() else ""
            return [*kept, (f"{set_cell_size(text, room - len(tail))}…{tail}", style)]
        kept.append((text, style))
    return kept


@lru_cache(maxsize=512)
def spread(left: tuple[Span, ...], right: tuple[Span, ...], width: int, about: str = "") -> Spans:
    """Align left and right. To keep 3/5 of the width for `left`, `right` drops its first spans."""
    room = max(width - width_of(fit(left, width)) - 2, width * 2 // 5)
    while len(right) > 1 and width_of(right) > room:
        right = right[1:]
    end = fit(right, room)
    start = fit(left, width - width_of(end) - bool(end))
    column = max(width_of(start) + 2, width // 3)
    room = width - column - width_of(end) - 2
    if about and width >= _ROOMY and room >= _SHORTEST_ABOUT:
        start += [(" " * (column - width_of(start)), ""), *fit([(about, "dim")], room)]
    return *start, (" " * (width - width_of(start) - width_of(end)), ""), *end


def wrap(paragraph: Paragraph, width: int) -> Iterator[list[Span]]:
    """Breaks at spaces and in long paths, and inside a word only if it is longer than a line."""
    spans, hang = _clean(paragraph.spans), min(paragraph.hang, width // 2)
    if width_of(spans) <= width:
        yield spans
        return
    line: list[Span] = []
    used = 0
    for text, style in spans:
        for word in (w for found in _WORD.finditer(text) for w in _pieces(found[0], width - hang)):
            size = cell_len(word)
            if used + size > width:
                if word.isspace():
                    used = width
                    continue
                yield line
                line, used = [(" " * hang, "")], hang
            joins = bool(line) and line[-1][1] == style
            line.append((line.pop()[0] + word if joins else word, style))
            used += size
    yield line


def within(text: str, style: str, width: int, height: int) -> list[list[Span]]:
    """As many whole sentences as fit. If even the first is too long, it is cut."""
    sentences = re.split(r"(?<=\.) ", text)
    for kept in range(len(sentences), 0, -1):
        lines = list(wrap(Paragraph([(" ".join(sentences[:kept]), style)]), width))
        if len(lines) <= height:
            return lines
    return [*lines[: height - 1], fit([*lines[height - 1], ("…", style)], width)]


def _clean(spans: Spans) -> list[Span]:
    return [(printable(text).translate(_FLATTENED), style) for text, style in spans]


def _pieces(word: str, width: int) -> list[str]:
    return [word] if cell_len(word) <= width else chop_cells(word, max(width, 2))
