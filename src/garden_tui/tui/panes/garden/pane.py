"""The garden pane: a tab for each kind of part. The first has the agents, by scope and team.

The first frame needs only that one. The others are in `parts.py`, which `open_tabs` brings in.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from itertools import count as counter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from garden_tui.errors import BadFile, Refusal
from garden_tui.findings import Finding, findings_by_file
from garden_tui.host.agents.agent import Agent
from garden_tui.host.agents.roster import Roster, load_roster
from garden_tui.library.worth import ORDERS, Worth, worth
from garden_tui.text.wording import compact
from garden_tui.tui.content import Page, Row
from garden_tui.tui.jobs import READING
from garden_tui.tui.keymap import Action
from garden_tui.tui.panes.garden import pages
from garden_tui.tui.panes.garden.pages import TITLES, Group
from garden_tui.tui.panes.garden.rows import AgentRows, key_of, matches
from garden_tui.tui.panes.pane import Pane, Topic
from garden_tui.tui.session import Session
from garden_tui.tui.widgets.row_list import Tabs, Tree

if TYPE_CHECKING:
    from garden_tui.host.garden import Garden
    from garden_tui.host.part import PartKind
    from garden_tui.host.transcripts.usage import Used
    from garden_tui.queue.delta import Delta
    from garden_tui.tui.panes.garden.parts import PartTab
    from garden_tui.tui.widgets.bill import Bill

_AGENT_FILTERS = (("none", "tech:NAME command:NAME", "or any words"),)
_SCREENFUL = 100
_FOR_AGENTS = {f"garden.{name}" for name in ("add", "create", "remove", "tune", "move")}
"""The hints that the other tabs leave out."""


class GardenStudy(NamedTuple):
    worth: Worth
    findings: dict[Path, list[Finding]]
    used: Used


class GardenPane(Pane[Roster, GardenStudy]):
    name = "garden"
    topics = frozenset({Topic.GARDEN, Topic.EXPERTS, Topic.CONFIG})
    study_topics = frozenset({Topic.GARDEN, Topic.HISTORY})

    def __init__(self, session: Session) -> None:
        super().__init__(session, GardenStudy(Worth(), {}, {}))
        self.tree.matches, self._order = matches, "priority"
        self.filter_hints = _AGENT_FILTERS
        self.marked: set[Path] = set()
        self.kind: PartKind = "agent"
        self.garden: Garden | None = None
        self._trees = {kind: self.tree if kind == "agent" else Tree() for kind in TITLES}
        self._tabs: dict[PartKind, PartTab] = {}
        self.bill: Bill | None = None
        self._has_turned = False
        self._gardens, self._latest_garden = counter(), -1

    @property
    def tab(self) -> PartTab | None:
        """None on the agents' tab."""
        return self._tabs.get(self.kind)

    def open_tabs(self) -> None:
        """After the first frame."""
        from garden_tui.tui.panes.garden.parts import PartTab
        from garden_tui.tui.widgets.bill import Bill

        self._tabs = {k: PartTab(self, k, tree) for k, tree in self._trees.items() if k != "agent"}
        self.bill = Bill(TITLES, self.go_to)
        # A switch among agents need not wait for the other kinds: the watcher brings those.
        self.session.read_after_write.append(
            lambda: self._read_garden() if self.tab else self._start_reading_garden
        )

    def start_reading(self) -> None:
        super().start_reading()
        self._start_reading_garden()

    def turn(self, step: int) -> None:
        kinds = list(TITLES)
        self.go_to(kinds[(kinds.index(self.kind) + step) % len(kinds)])

    def go_to(self, kind: PartKind) -> None:
        if self._tabs:
            self._show_tab(kind)
            self.focus()

    def hinted(self) -> list[Action]:
        return [a for a in super().hinted() if not (self.tab and a.id in _FOR_AGENTS)]

    def load(self) -> Roster:
        """The first frame waits only for the agents that it can show."""
        return load_roster(self.project, _SCREENFUL if self.data is None else None)

    def study(self) -> GardenStudy:
        from garden_tui.doctor.examination import examine_garden
        from garden_tui.host.transcripts.usage import by_part

        apart = self.project.apart
        return GardenStudy(apart(worth), findings_by_file(apart(examine_garden)), apart(by_part))

    def summary(self, data: Roster) -> str:
        if self.tab:
            self.list.note = self.tab.note()
            return self.tab.summary()
        if data.is_partial:
            return ""
        states = Counter(agent.state for agent in data.agents)
        del states["shadowed"]  # too long for the heading
        parts = [f"{states[state]} {word}" for state, word in pages.WORDS.items() if states[state]]
        self.list.note = f"~{compact(data.tokens)} tokens" if data.agents else ""
        if self._order != "priority":
            parts.insert(0, f"by {self._order.replace('-', ' ')}")
        return " · ".join([f"{len(self.marked)} marked", *parts] if self.marked else parts)

    def empty(self) -> str:
        if self.tab:
            return self.tab.empty() if self.garden else "Loading…"
        keys = (self.key(action) for action in ("garden.add", "garden.create", "suggest"))
        return "No agents yet: {} adds one, {} creates one. {} suggests some.".format(*keys)

    def rows(self, data: Roster) -> Sequence[Row]:
        faults = [
            Row(fault.path, [("✗ ", "bad"), (fault.path.name, "")], [("ignored", "bad")], fault)
            for fault in data.faults
        ]
        if self.tab:
            return [*faults, *self.tab.rows()]
        worth, findings, _ = self.studied
        return [*faults, *AgentRows(data, worth, findings, self._order, self.marked).all()]

    def redraw(self) -> None:
        is_first = not self.tree.lines
        filled = {part.kind for part in self.garden.parts} if self.garden else TITLES
        titles = [(title, "" if kind in filled else "dim") for kind, title in TITLES.items()]
        self.list.tabs = Tabs(titles, list(TITLES).index(self.kind))
        super().redraw()
        if is_first and self.tree.row and self.tree.row.children:  # start on an agent
            self.move(1)

    def describe(self, data: Roster) -> Page:
        if isinstance(value := self.value, BadFile):
            return pages.ignored_file(self.project, value)
        if self.tab:
            return self.tab.describe()
        if isinstance(value, Group):
            return pages.group(value, self.key("garden.toggle"))
        agent, (worth, findings, _) = self.agent(), self.studied
        found = findings.get(agent.path, [])
        return pages.agent(self.project, data, agent, worth, found, self.key("garden.fix"))

    def agent(self) -> Agent:
        return self.selected(Agent, "an agent")

    def chosen(self) -> list[Agent]:
        """The marked agents, or else the plugin or the agent under the cursor."""
        if marked := [a for a in (self.data.agents if self.data else ()) if a.path in self.marked]:
            self.ensure_shown(map(key_of, marked))
            return marked
        if isinstance(value := self.value, Group) and value.agents[0].plugin:
            return list(value.agents)
        return [self.selected(Agent, "an agent, a plugin or marked rows")]

    def reveal(self, path: Path) -> None:
        """Put the cursor on an agent of the project's or the user's, opening its team."""
        scopes = self.rows(self.data) if self.data else ()
        inside = (row for scope in scopes if scope.children for row in scope.children())
        groups = ((row.key, row.value) for row in inside if isinstance(row.value, Group))
        teams = [key for key, team in groups if any(a.path == path for a in team.agents)]
        self.tree.reveal(*teams, (path, ""))

    def ensure_shown(self, keys: Iterable[Hashable]) -> None:
        """A team's row stands for its agents, unless a filter leaves some out."""
        rows = [line.row for line in self.tree.lines]
        teams = [r.value for r in rows if isinstance(r.value, Group) and r.value.team]
        folded = [] if self.tree.query else [key_of(a) for team in teams for a in team.agents]
        if not {*(row.key for row in rows), *folded}.issuperset(keys):
            raise Refusal(
                f"some marked rows are hidden; {self.key('back')} clears filter and marks"
            )

    def toggle(self, local: bool = False) -> None:
        from garden_tui.host.agents import switches

        if self.tab:
            self.tab.toggle(local)
            return
        value = self.value
        if isinstance(value, Group) and not (value.is_switched_whole or self.marked or local):
            self.fold()
            return
        is_team = isinstance(value, Group) and value.team and not self.marked
        agents = list(self.selected(Group, "a team").agents) if is_team else self.chosen()
        if len(agents) == 1 and agents[0].winner and not agents[0].denied_in:
            raise Refusal(f"this one is {agents[0].reason}, so it is not offered anyway")
        is_on = any(agent.offered and (agent.enabled or local) for agent in agents)
        if is_on or all(agent.state == "broken" for agent in agents):
            self.session.apply(partial(switches.plan_off, self.project, agents, local))
        else:
            is_plugin = isinstance(value, Group) and not value.team
            self.session.write(partial(switches.apply_on, self.project, agents, is_plugin))

    def mark(self) -> None:
        if self.tab:
            self.tab.mark()
        else:
            value = self.value
            agents = value.agents if isinstance(value, Group) else [self.agent()]
            paths = {agent.path for agent in agents}
            self.marked = self.marked - paths if paths <= self.marked else self.marked | paths
            self.tree.go(self.tree.cursor + isinstance(value, Agent))
        self.redraw()

    def sort(self) -> None:
        if self.tab:
            self.tab.sort()
        else:
            orders = list(ORDERS)
            self._order = orders[(orders.index(self._order) + 1) % len(orders)]
        self.redraw()

    def fix(self, review: Callable[[Delta], None]) -> None:
        """`review` shows an item in the queue."""
        from garden_tui.doctor import examination

        if self.tab:
            work = partial(examination.queue_part_fix, self.project, self.tab.part())
        else:
            work = partial(examination.queue_fix, self.project, self.agent())
        self.session.work("Looking for a fix", work, review)

    def edit(self) -> None:
        value = self.value
        chosen = self.tab.editable if self.tab else self.agent
        target = value if isinstance(value, BadFile) else chosen()
        if isinstance(target, Agent) and target.plugin:
            raise Refusal(f"a plugin's files are not edited; {self.key('garden.move')} copies it")
        self.session.edit(target.path, target.line)
        self.reload()

    def clear(self) -> None:
        (self.tab or self).marked.clear()
        super().clear()

    def _show_tab(self, kind: PartKind) -> None:
        self.kind, self._has_turned, self.list.is_typing = kind, True, False
        self.tree = self.list.model = self._trees[kind]
        self.filter_hints = () if self.tab else _AGENT_FILTERS
        self.redraw()

    def _start_reading_garden(self) -> None:
        """After the other panes' rows, which are quicker to read."""
        jobs = self.session.jobs
        start = partial(jobs.start, READING, self._read_garden, lambda show: show(), "parts")
        if self._tabs:
            jobs.after(READING, start)

    def _read_garden(self) -> Callable[[], None]:
        from garden_tui.host.garden import load_garden

        number = next(self._gardens)
        return partial(self._take_garden, number, load_garden(self.project))

    def _take_garden(self, number: int, garden: Garden) -> None:
        if number < self._latest_garden or self.bill is None:
            return
        is_first, self.garden, self._latest_garden = self.garden is None, garden, number
        unknown = [p for p in garden.parts if p.loads == "start" and p.tokens is None]
        self.bill.show(garden.bill, sum(part.kind != "plugin" for part in unknown))
        if is_first:
            self.session.app.screen_stack[0].mount(self.bill)
        kinds = {part.kind for part in garden.parts}
        if is_first and kinds and "agent" not in kinds and not self._has_turned:
            self._show_tab(
                max((k for k in TITLES if k in kinds), key=lambda k: garden.bill.get(k, 0))
            )
            if self.list.is_active:
                self.show_hints()
        self.redraw()
