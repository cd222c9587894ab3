"""The actions that work in every pane."""

from __future__ import annotations

from typing import TYPE_CHECKING

from garden_tui.tui.jobs import LONG_WORK, WRITES
from garden_tui.tui.keys import PANES

if TYPE_CHECKING:
    from garden_tui.tui.session import Session

_ZOOMS = ("", "zoom-detail", "zoom-pane")
_FAR = 10**9


class GlobalActions:
    def __init__(self, session: Session) -> None:
        self._session, self._zoom = session, 0

    def do_pane_1(self) -> None:
        self._session.focus(PANES[0])

    def do_pane_2(self) -> None:
        self._session.focus(PANES[1])

    def do_pane_3(self) -> None:
        self._session.focus(PANES[2])

    def do_pane_4(self) -> None:
        self._session.focus(PANES[3])

    def do_next_pane(self, step: int = 1) -> None:
        self._session.focus(PANES[(PANES.index(self._session.active) + step) % len(PANES)])

    def do_previous_pane(self) -> None:
        self.do_next_pane(-1)

    def do_down(self, step: int = 1) -> None:
        tree = self._session.rows.model
        tree.go(tree.cursor + step)
        self._moved()

    def do_up(self) -> None:
        self.do_down(-1)

    def do_page_down(self) -> None:
        self.do_down(self._session.rows.room.height)

    def do_page_up(self) -> None:
        self.do_down(-self._session.rows.room.height)

    def do_first(self) -> None:
        self.do_down(-_FAR)

    def do_last(self) -> None:
        self.do_down(_FAR)

    def do_fold(self, wanted: bool | None = None) -> None:
        self._session.rows.model.fold(wanted)
        self._moved()

    def do_open(self) -> None:
        self.do_fold(True)

    def do_close(self) -> None:
        self.do_fold(False)

    def do_detail_down(self, direction: int = 1) -> None:
        reader = self._session.app.reader
        reader.scroll_lines(direction * max(reader.room.height // 2, 1))

    def do_detail_up(self) -> None:
        self.do_detail_down(-1)

    def do_zoom(self) -> None:
        self._zoom = (self._zoom + 1) % len(_ZOOMS)
        self._session.app.screen_stack[0].query_one("#body").set_classes(_ZOOMS[self._zoom])

    def do_filter(self) -> None:
        if _ZOOMS[self._zoom] == "zoom-detail":  # where the filter would not show
            self.do_zoom()
        self._session.rows.is_typing = True
        self._session.show_hints()
        self._moved()

    def type_filter(self, key: str) -> bool:
        """False for a key, such as an arrow, that keeps its usual meaning while typing."""
        rows = self._session.rows
        query = rows.model.query
        edits = {"space": f"{query} ", "backspace": query[:-1], "escape": "", "ctrl+u": ""}
        if len(key) == 1 or key in edits:
            rows.model.filter(edits.get(key, query + key))
        elif key != "enter":
            return False
        rows.is_typing = key not in ("enter", "escape")
        self._session.show_hints()
        self._moved()
        return True

    def do_back(self) -> None:
        session = self._session
        if session.jobs.is_busy(LONG_WORK):
            session.is_cancelled = True
            session.say("Cancelling…", "warn")
        elif self._zoom:
            self._zoom = -1
            self.do_zoom()
        else:
            session.rows.model.filter("")
            session.pane(session.active).back()

    def do_edit(self) -> None:
        self._session.pane(self._session.active).do_edit()

    def do_undo(self) -> None:

        queue = self._session.pane("queue")
        before = queue.data or ()
        undo = self._session.project.undo
        self._session.write(undo, lambda _: queue.restored(before))

    def do_reflect(self) -> None:
        self._session.pane("insights").reflect()

    def do_earlier(self) -> None:
        self._session.pane("insights").step(-1)

    def do_later(self) -> None:
        self._session.pane("insights").step(1)

    def do_quit(self) -> None:
        """After any write that is under way."""
        self._session.jobs.start(WRITES, lambda: None, lambda _: self._session.app.exit())

    def _moved(self) -> None:
        self._session.rows.refresh()
        self._session.show_detail()
