"""The top line of the screen: the repository, its branch, and the tokens sent at start."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from textual import events

from garden_tui.host.part import PartKind
from garden_tui.text.wording import compact
from garden_tui.tui.content import Span
from garden_tui.tui.widgets import cells
from garden_tui.tui.widgets.panel import Line, Panel

# Neighbours differ in texture as well as in colour, for terminals that have none.
_FILLS = (("█", "accent"), ("▒", "info"), ("▓", "warn"), ("▄", "text"), ("▀", "info"))
_REST = ("░", "dim")
_SHORTEST, _LONGEST = 8, 60  # cells of the bar


class Share(NamedTuple):
    kind: PartKind | None
    """None for the small kinds that are shown as one."""
    label: str
    tokens: int
    fill: Span


class Bill(Panel):
    def __init__(
        self, titles: Mapping[PartKind, str], clicked: Callable[[PartKind], object]
    ) -> None:
        super().__init__()
        self._titles, self._clicked = titles, clicked
        self._tokens: Mapping[PartKind, int] = {}
        self._unknown = 0
        self._repository = self._branch = ""
        self._kinds: list[PartKind | None] = []

    def show(self, tokens: Mapping[PartKind, int], unknown: int) -> None:
        """`unknown` counts the parts that load at start at a cost that is not known."""
        self._tokens, self._unknown = tokens, unknown
        self.refresh()

    def show_place(self, repository: str, branch: str) -> None:
        self._repository, self._branch = repository, branch
        self.refresh()

    def lines(self, width: int, height: int) -> Iterator[Line]:
        room = width * 2 // 5
        name = cells.fit([(self._repository, "name accent bold")], room // 2)
        branch = [(" on ", "dim"), (self._branch, "name info")] if self._branch else []
        place = cells.fit([(" ", ""), *name, *branch], room)
        pieces = [(None, [*place, (" ", "")]), *self._pieces(width - cells.width_of(place) - 2)]
        self._kinds = [kind for kind, spans in pieces for _ in range(cells.width_of(spans))]
        yield Line(cells.fit([span for _, spans in pieces for span in spans], width))

    def on_click(self, event: events.Click) -> None:
        if event.x < len(self._kinds) and (kind := self._kinds[event.x]):
            self._clicked(kind)

    def _pieces(self, width: int) -> list[tuple[PartKind | None, Sequence[Span]]]:
        """Names as many kinds as leave room for the bar."""
        total, is_wide = sum(self._tokens.values()), width >= 110
        figure = f" ~{compact(total)}{'+' * bool(self._unknown)}"
        lead = [(figure, "bold"), (" tokens at start " if width >= 80 else " at start ", "dim")]
        tail = [(f"  + {self._unknown} not known", "dim")] if self._unknown and is_wide else []
        if not (total or self._unknown):
            return [(None, [(" Nothing of yours is sent at start.", "dim")])]
        for named in range(len(_FILLS), 0, -1):
            shares = self._shares(named)
            legend = [(s.kind, _key(s)) for s in shares if s.kind or is_wide]
            room = width - cells.width_of([*lead, *tail, *(s for _, key in legend for s in key)])
            if room >= _SHORTEST:
                break
        else:
            shares, legend = self._shares(len(_FILLS)), []
            room = max(width - cells.width_of(lead), _SHORTEST)
        lengths = _lengths([share.tokens for share in shares], min(room, _LONGEST))
        bar = [
            (share.kind, [(share.fill[0] * length, share.fill[1])])
            for share, length in zip(shares, lengths, strict=True)
        ]
        return [(None, lead), *bar, *legend, (None, tail)]

    def _shares(self, named: int) -> list[Share]:
        ranked = sorted((k for k, n in self._tokens.items() if n), key=lambda k: -self._tokens[k])
        shares = [
            Share(kind, self._titles[kind].lower(), self._tokens[kind], fill)
            for kind, fill in zip(ranked[:named], _FILLS, strict=False)
        ]
        rest = sum(self._tokens[kind] for kind in ranked[named:])
        return [*shares, Share(None, "other", rest, _REST)] if rest else shares


def _key(share: Share) -> list[Span]:
    return [("  ", ""), share.fill, (f" {share.label} ", "dim"), (compact(share.tokens), "")]


def _lengths(tokens: Sequence[int], width: int) -> list[int]:
    """In proportion, but one cell at least. The longest makes up for the rounding."""
    lengths = [max(round(width * number / sum(tokens)), 1) for number in tokens]
    if lengths:
        lengths[lengths.index(max(lengths))] += width - sum(lengths)
    return lengths
