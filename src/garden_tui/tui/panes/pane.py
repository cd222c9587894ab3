"""What the panes have in common: reading their data, a cursor and a filter."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence, Set
from dataclasses import replace
from enum import Enum
from functools import partial
from itertools import count
from typing import ClassVar, Generic, TypeVar

from garden_tui.errors import Crash, Refusal
from garden_tui.tui.content import Page, Row, legend, prose
from garden_tui.tui.jobs import READING, STUDY
from garden_tui.tui.keymap import Action, PaneName, title
from garden_tui.tui.session import Session

Data = TypeVar("Data")
Study = TypeVar("Study")
Value = TypeVar("Value")
Topic = Enum("Topic", ["GARDEN", "EXPERTS", "HISTORY", "QUEUE", "CONFIG"])
"""The kinds of change on disk that the watcher reports."""


class Pane(ABC, Generic[Data, Study]):
    """`load` and `study` run in workers. Everything else runs in the screen's thread."""

    name: ClassVar[PaneName]
    topics: ClassVar[Set[Topic]]
    """The changes that make it load again; `study_topics` make it study again."""
    study_topics: ClassVar[Set[Topic]] = frozenset()
    is_quick: ClassVar[bool] = True
    """Quick enough to be loaded again after every write."""
    waiting: ClassVar[str] = "Loading…"
    filter_hints: Sequence[tuple[str, str, str]] = ()

    def __init__(self, session: Session, studied: Study) -> None:
        self.session, self.project, self.studied = session, session.project, studied
        self.list = session.lists[self.name]
        self.tree = self.list.model
        self.data: Data | None = None
        self._fault, self._readings, self._latest = "", count(), -1
        if self.is_quick:
            session.read_after_write.append(self._read)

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
    def describe(self, data: Data) -> Page:
        """The page for the row under the cursor."""

    def study(self) -> Study:
        """Slower reading, which adds to rows that already show. It is kept as `studied`."""
        return self.studied

    @property
    def value(self) -> object:
        """What the row under the cursor stands for."""
        return self.tree.row.value if self.tree.row else None

    def selected(self, kind: type[Value], what: str) -> Value:
        """The value under the cursor. Refuses if that is not a `kind`."""
        if not isinstance(value := self.value, kind):
            raise Refusal(f"this key acts on {what}, and there is none under the cursor")
        return value

    def key(self, action: str) -> str:
        return self.session.keys.label(action)

    def edit(self) -> None:
        raise Refusal("there is nothing to edit in this pane")

    def focus(self) -> None:
        self.session.active, self.session.cover = self.name, None
        for name, rows in self.session.lists.items():
            rows.is_active = rows is self.list
            rows.set_class(rows.is_active, "active")
            rows.set_class(self.name == "doctor" != name, "covered")
            rows.is_typing &= rows.is_active
            rows.refresh()
        self.show_hints()
        self.show_cursor()

    def move(self, lines: int) -> None:
        self.tree.go(self.tree.cursor + lines)
        self.show_cursor()

    def move_pages(self, pages: int) -> None:
        self.move(pages * self.list.room.height)

    def fold(self, wanted: bool | None = None) -> None:
        self.tree.fold(wanted)
        self.show_cursor()

    def type_filter(self, key: str) -> bool:
        """False for a key, such as an arrow, that keeps its usual meaning while typing."""
        query = self.tree.query
        edits = {"space": f"{query} ", "backspace": query[:-1], "escape": "", "ctrl+u": ""}
        if len(key) == 1 or key in edits:
            self.tree.filter(edits.get(key, query + key))
        elif key != "enter":
            return False
        self.list.is_typing = key not in ("enter", "escape")
        self.show_hints()
        self.show_cursor()
        return True

    def clear(self) -> None:
        self.tree.filter("")
        self.redraw()

    def start_reading(self) -> None:
        lane = READING if self.is_quick else self.name
        self.session.jobs.start(lane, self._read, lambda update: update(), self.name)

    def start_studying(self) -> None:
        """Waits until the rows are read, since running beside that would halve its speed."""

        def study() -> Study:
            try:
                return self.study()
            except Crash:
                raise
            except Refusal:  # the insights or the queue pane says what is wrong
                return self.studied

        def done(studied: Study) -> None:
            self.studied = studied
            self.redraw()

        jobs = self.session.jobs
        jobs.after(READING, lambda: jobs.start(STUDY, study, done, self.name))

    def reload(self) -> None:
        self.start_reading()
        self.start_studying()

    def reload_now(self) -> None:
        self._read()()

    def take(self, number: int, data: Data | Refusal) -> None:
        """Readings are numbered, since one after a write may overtake the watcher's."""
        if number > self._latest:
            self._latest = number
            self._fault = self.session.shortened(data) if isinstance(data, Refusal) else ""
            self.data = None if isinstance(data, Refusal) else data
            self.redraw()

    def redraw(self) -> None:
        self.list.empty = self._why_empty()
        self.tree.fill(() if self.data is None else self.rows(self.data))
        summary = "" if self.data is None else self.summary(self.data)
        self.list.heading = f"{title(self.name)}  {summary}".rstrip()
        self.show_cursor()

    def show_cursor(self) -> None:
        """Repaint the list and, in the active pane, show the page of the row under the cursor."""
        self.list.refresh()
        if cover := self.session.cover:
            cover()
        if cover or self.session.active != self.name:
            return
        if (row := self.tree.row) and self.data is not None:
            page = self.describe(self.data)
            page = replace(page, body=[*legend(row.marks), *page.body])
        else:
            why = "Nothing matches the filter." if self.tree.query else self._why_empty()
            page = Page(self.name.title(), prose(why, "dim"))
        self.session.show(page, (self.name, row and row.key, page.title))

    def hinted(self) -> list[Action]:
        return self.session.keys.hints(self.name)

    def show_hints(self) -> None:
        hints = [(a.id, a.labels[0], a.hint) for a in self.hinted()]
        typing = [*self.filter_hints, ("escape", "Esc", "clear"), ("enter", "Enter", "keep")]
        self.session.footer.hint(typing if self.list.is_typing else hints)

    def _read(self) -> Callable[[], None]:
        """Load in any thread. The function that it returns shows the result."""
        number = next(self._readings)
        try:
            return partial(self.take, number, self.load())
        except Refusal as refusal:
            return partial(self.take, number, refusal)

    def _why_empty(self) -> str:
        if self._fault:
            return self._fault[0].upper() + self._fault[1:] + "."
        return self.waiting if self.data is None else self.empty()
