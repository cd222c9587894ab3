"""What the four panes have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import count
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from garden_tui.errors import Refusal
from garden_tui.tui.content import Page, Row, prose
from garden_tui.tui.jobs import READING, STUDY
from garden_tui.tui.keys import PANES

if TYPE_CHECKING:
    from garden_tui.tui.session import Session

Data = TypeVar("Data")
Value = TypeVar("Value")


class Pane(ABC, Generic[Data]):
    """`load` and `study` run in workers. Everything else runs in the screen's thread."""

    topics: ClassVar[frozenset[str]]
    """What it reloads for; see `workbench.watching`."""
    study_topics: ClassVar[frozenset[str]] = frozenset()
    is_quick: ClassVar[bool] = True
    """Quick enough to be read again with every write."""

    def __init__(self, session: Session, name: str) -> None:
        self.session, self.project, self.name = session, session.project, name
        self.list = session.app.lists[name]
        self.tree = self.list.model
        self.data: Data | None = None
        self.fault = ""
        self._readings, self._latest = count(), -1

    @abstractmethod
    def load(self) -> Data: ...

    @abstractmethod
    def rows(self, data: Data) -> Sequence[Row]: ...

    @abstractmethod
    def summary(self, data: Data) -> str: ...

    @abstractmethod
    def empty(self) -> str:
        """What would fill the pane, and which key does that."""

    @abstractmethod
    def describe(self, data: Data, value: Any) -> Page: ...

    def study(self) -> Any:
        """Slower reading, which adds to rows that already show. `learn` gets the result."""
        return None

    def learn(self, result: Any) -> None:
        raise NotImplementedError

    def do_edit(self) -> None:
        raise Refusal("there is nothing to edit in this pane")

    def back(self) -> None:
        self.redraw()

    def start_reading(self) -> None:
        lane = READING if self.is_quick else self.name
        self.session.jobs.start(lane, self.read, self.take, self.name)

    def start_studying(self) -> None:
        """Rows come first: a study that ran beside their reading would halve its speed."""
        jobs = self.session.jobs
        jobs.after(READING, lambda: jobs.start(STUDY, self._study, self._learn, self.name))

    def reload(self) -> None:
        self.start_reading()
        self.start_studying()

    def reload_now(self) -> None:
        self.take(self.read())

    def read(self) -> tuple[int, Data | Refusal]:
        """Numbered, since a write's reading may overtake a watcher's."""
        number = next(self._readings)
        try:
            return number, self.load()
        except Refusal as refusal:
            return number, refusal

    def take(self, reading: tuple[int, Data | Refusal]) -> None:
        number, data = reading
        if number > self._latest:
            self._latest = number
            self.fault = self.session.shortened(data) if isinstance(data, Refusal) else ""
            self.data = None if isinstance(data, Refusal) else data
            self.redraw()

    def redraw(self) -> None:
        title = f"{PANES.index(self.name) + 1} {self.name.title()}"
        self.list.empty = self._why_empty()
        self.tree.fill(() if self.data is None else self.rows(self.data))
        summary = "" if self.data is None else self.summary(self.data)
        self.list.heading = f"{title}  {summary}".rstrip()
        self.list.refresh()
        if self.session.active == self.name:
            self.session.show_detail()

    def page(self, row: Row | None) -> Page:
        if row is None or self.data is None:
            why = "Nothing matches the filter." if self.tree.query else self._why_empty()
            return Page(self.name.title(), prose(why, "dim"))
        return self.describe(self.data, row.value)

    def selected(self, kind: type[Value], what: str) -> Value:
        """The value under the cursor. If it is no `kind`, the key says why it cannot act."""
        row = self.tree.row
        if row is None or not isinstance(row.value, kind):
            raise Refusal(f"this key acts on {what}, and there is none under the cursor")
        return row.value

    def key(self, action: str) -> str:
        return self.session.keys.label(action)

    def _why_empty(self) -> str:
        if self.fault:
            return self.fault[0].upper() + self.fault[1:] + "."
        return "Loading…" if self.data is None else self.empty()

    def _study(self) -> Any:
        try:
            return self.study()
        except Refusal:  # the pane that needs the history or the queue says what is wrong
            return None

    def _learn(self, result: Any) -> None:
        if result is not None:
            self.learn(result)
            self.redraw()
