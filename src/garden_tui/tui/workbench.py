"""The panes together, and the actions that belong to none of them.

The first frame needs only the garden pane, so the rest is imported later.
"""

from __future__ import annotations

import gc
import threading
from collections.abc import Callable, Iterable, Mapping, Set
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING

from garden_tui.errors import Refusal
from garden_tui.tui.content import Highlighted, Paragraph
from garden_tui.tui.jobs import LONG_WORK, READING, STUDY, WRITES
from garden_tui.tui.keymap import PANES, Action, PaneName, title
from garden_tui.tui.panes.garden.pane import GardenPane
from garden_tui.tui.panes.pane import Topic
from garden_tui.tui.session import Session

if TYPE_CHECKING:
    from garden_tui.tui.menus import Menus
    from garden_tui.tui.panes.doctor.pane import DoctorPane
    from garden_tui.tui.panes.expertise.checks import CheckKeys
    from garden_tui.tui.panes.expertise.entries import EntryKeys
    from garden_tui.tui.panes.expertise.pane import ExpertisePane
    from garden_tui.tui.panes.expertise.slimming import Slimming
    from garden_tui.tui.panes.garden.forms import AgentForms
    from garden_tui.tui.panes.insights.pane import InsightsPane
    from garden_tui.tui.panes.queue.pane import QueuePane
    from garden_tui.tui.panes.queue.sitting import Sitting
    from garden_tui.tui.reports import Reports
    from garden_tui.tui.watcher import Watcher
    from garden_tui.tui.welcome import Welcome

    AnyPane = GardenPane | ExpertisePane | InsightsPane | QueuePane | DoctorPane

Bindings = Mapping[Action, Callable[["Workbench"], object]]
_ZOOMS = ("", "zoom-detail", "zoom-pane")  # classes in style.tcss
_WIDE = 104  # columns
_IMPORTING = threading.Lock()


class Workbench:
    def __init__(
        self, session: Session, bindings: Bindings, has_worker: bool, greets: bool
    ) -> None:
        self._has_worker, self._greets = has_worker, greets
        self.session, self.garden, self._zoom = session, GardenPane(session), 0
        self._handlers = {action.id: (action.pane, run) for action, run in bindings.items()}
        self.watcher: Watcher | None = None

    @cached_property
    def panes(self) -> tuple[GardenPane, ExpertisePane, InsightsPane, QueuePane]:
        make_expertise, make_insights, make_queue = _import_panes()
        expertise = make_expertise(self.session)
        queue = make_queue(self.session, expertise)
        return self.garden, expertise, make_insights(self.session, expertise, queue), queue

    @property
    def expertise(self) -> ExpertisePane:
        return self.panes[1]

    @property
    def insights(self) -> InsightsPane:
        return self.panes[2]

    @property
    def queue(self) -> QueuePane:
        return self.panes[3]

    @cached_property
    def doctor(self) -> DoctorPane:
        from garden_tui.tui.panes.doctor.pane import DoctorPane

        return DoctorPane(self.queue)

    @cached_property
    def slimming(self) -> Slimming:
        from garden_tui.tui.panes.expertise.slimming import Slimming

        return Slimming(self.expertise, self.queue.announce)

    @cached_property
    def welcome(self) -> Welcome:
        from garden_tui.tui.welcome import Welcome

        return Welcome(self.expertise, self.insights, self.queue, self.doctor)

    @property
    def active(self) -> AnyPane:
        return self.pane(self.session.active)

    def pane(self, name: PaneName) -> AnyPane:
        if name == "doctor":
            return self.doctor
        return self.garden if name == "garden" else self.panes[PANES.index(name)]

    @property
    def agent_forms(self) -> AgentForms:
        from garden_tui.tui.panes.garden.forms import AgentForms

        return AgentForms(self.garden)

    @property
    def check_keys(self) -> CheckKeys:
        from garden_tui.tui.panes.expertise.checks import CheckKeys

        return CheckKeys(self.expertise)

    @property
    def sitting(self) -> Sitting:
        from garden_tui.tui.panes.queue.sitting import Sitting

        return Sitting(self.queue)

    @property
    def entry_keys(self) -> EntryKeys:
        from garden_tui.tui.panes.expertise.entries import EntryKeys

        return EntryKeys(self.expertise)

    @property
    def menus(self) -> Menus:
        from garden_tui.tui.menus import Menus

        return Menus(self.session)

    @property
    def reports(self) -> Reports:
        from garden_tui.tui.reports import Reports

        return Reports(self.queue)

    def open(self) -> None:
        """Read the agents now, so that the first frame has them."""
        session = self.session
        session.is_narrow = session.app.size.width < _WIDE
        for name, rows in session.lists.items():
            rows.heading = title(name)
        self.garden.reload_now()
        self.garden.focus()
        if session.setup.fault or session.project.readonly:
            fault = session.shortened(session.setup.fault)
            session.say(fault or "Read-only: nothing will be changed.", "warn")

    def open_the_rest(self) -> None:
        """Import in one worker while keys that act wait, since imports that race can fail."""

        def watch(_: object) -> None:
            from garden_tui.tui.watcher import Watcher
            from garden_tui.worker import Worker

            if self._has_worker:
                session.project.worker = Worker(session.project.places, session.project.readonly)
            self.garden.reload_now()  # from the cache, so that keys act on all the agents
            self.garden.open_tabs()
            post = session.post
            self.watcher = Watcher(
                session.project,
                lambda topics: post(partial(self._changed, topics)),
                lambda message: post(partial(self._do_without_watcher, message)),
            )
            self.watcher.start()
            session.jobs.start("detail", _import_highlighting, session.reader.highlight_with)
            if self._greets:
                self.welcome.greet()
            session.jobs.start(STUDY, interruptions, warn)

        def interruptions() -> list[str]:
            from garden_tui.doctor.examination import interrupted_writes

            return [finding.message for finding in interrupted_writes(session.project)]

        def warn(messages: list[str]) -> None:
            if messages:
                session.say("\n".join(messages), "warn")

        gc.freeze()  # or the first collection would scan all that starting made
        gc.enable()
        session = self.session
        session.jobs.start(
            WRITES, lambda: (self.garden.load(), _import_panes(), session.project.git), watch
        )

    def close(self) -> None:
        self.session.is_cancelled = True
        if worker := self.session.project.worker:
            worker.close()
        if self.watcher:
            self.watcher.stop()

    def press(self, key: str) -> None:
        session = self.session
        if self.active.list.is_typing and self.active.type_filter(key):
            return
        if not session.is_stalled:
            session.say("")
        if action := session.keys.find(session.active, key):
            self.perform(action.id)
        elif len(key) == 1:
            session.say(session.keys.why_not(key), "dim")

    def perform(self, action: str) -> None:
        if self.session.cover:
            has_led = self.welcome.lead(action)
            self.active.show_cursor()
            if has_led or action == "back":
                return
        pane, run = self._handlers[action]
        if pane and pane != self.session.active:
            self.pane(pane).focus()
        run(self)

    def start_here(self) -> None:
        self.zoom(0)
        self.welcome.open()

    def fit_width(self) -> None:
        if (is_narrow := self.session.app.size.width < _WIDE) != self.session.is_narrow:
            self.session.is_narrow = is_narrow
            for pane in self._in_use():
                pane.redraw()

    def next_pane(self, step: int) -> None:
        if self.session.active == "doctor":
            self.pane(self.doctor.came_from).focus()
        else:
            self.panes[(PANES.index(self.session.active) + step) % len(PANES)].focus()

    def scroll_detail(self, direction: int) -> None:
        reader = self.session.reader
        reader.scroll_lines(direction * max(reader.room.height // 2, 1))

    def zoom(self, level: int | None = None) -> None:
        self._zoom = (self._zoom + 1) % len(_ZOOMS) if level is None else level
        self.session.app.screen_stack[0].query_one("#body").set_classes(_ZOOMS[self._zoom])

    def start_filter(self) -> None:
        if _ZOOMS[self._zoom] == "zoom-detail":  # where the filter would not show
            self.zoom()
        self.active.list.is_typing = True
        self.active.focus()

    def back(self) -> None:
        if self.session.jobs.is_busy(LONG_WORK):
            self.session.is_cancelled = True
            self.session.say("Cancelling…", "warn")
        elif self._zoom:
            self.zoom(0)
        elif self.session.active == "doctor" and not self.active.tree.query:
            self.pane(self.doctor.came_from).focus()
        else:
            self.active.clear()

    def quit(self) -> None:
        self.session.jobs.after(WRITES, self.session.app.exit)

    def _in_use(self) -> list[AnyPane]:
        """An examination is slow, so the doctor follows changes only while it shows."""
        return [*self.panes, *([self.doctor] if self.session.active == "doctor" else [])]

    def _changed(self, topics: Set[Topic]) -> None:
        if Topic.CONFIG in topics:
            self.session.reconfigure()
            self.active.show_hints()
        if Topic.HISTORY in topics:
            self._name_the_place()
        for pane in self._in_use():
            if topics & pane.topics:
                pane.start_reading()
        for pane in self.panes:  # only now, so that the studies wait for every reading
            if topics & pane.study_topics:
                pane.start_studying()

    def _name_the_place(self) -> None:
        def branch() -> str:
            with suppress(Refusal):  # the insights pane says what is wrong with git
                if project.places.git_dir:
                    return project.git.branch() or f"{project.git.head()[:7]} (detached)"
            return ""

        project = self.session.project
        if bill := self.garden.bill:
            show = partial(bill.show_place, project.places.main_checkout.name)
            self.session.jobs.start(READING, branch, show, "branch")

    def _do_without_watcher(self, message: str) -> None:
        self.session.say(message, "warn")
        self._name_the_place()
        for pane in self._in_use():
            pane.reload()


def _import_highlighting() -> Callable[[Highlighted], Iterable[Paragraph]]:
    from garden_tui.tui.highlighting import highlighted

    return highlighted


def _import_panes() -> tuple[type[ExpertisePane], type[InsightsPane], type[QueuePane]]:
    with _IMPORTING:
        from garden_tui import worker  # noqa: F401
        from garden_tui.tui import welcome  # noqa: F401
        from garden_tui.tui.panes.expertise.pane import ExpertisePane
        from garden_tui.tui.panes.garden import parts  # noqa: F401
        from garden_tui.tui.panes.insights.pane import InsightsPane
        from garden_tui.tui.panes.queue.pane import QueuePane
        from garden_tui.tui.widgets import bill  # noqa: F401
    return ExpertisePane, InsightsPane, QueuePane
