"""Hints for the keys, or a message until the next key. A long message grows over the panes."""

from collections.abc import Iterator, Sequence
from itertools import islice

from textual import events
from textual.message import Message

from garden_tui.tui.content import Span, prose
from garden_tui.tui.widgets import cells
from garden_tui.tui.widgets.panel import Line, Panel


class Footer(Panel):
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
        wrapped = (line for part in prose(*self.message) for line in cells.wrap(part, width))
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
