"""The garden pane: every agent, grouped by scope."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from garden_tui.errors import BadFile, Refusal
from garden_tui.findings import Finding, findings_by_file
from garden_tui.groups import grouped
from garden_tui.host.agents.agent import SCOPES, Agent
from garden_tui.host.agents.roster import Roster, load_roster
from garden_tui.library.worth import ORDERS, Worth, worth
from garden_tui.text.wording import compact, count
from garden_tui.tui.content import Page, Row
from garden_tui.tui.panes.garden import pages
from garden_tui.tui.panes.garden.pages import GLYPHS, Group
from garden_tui.tui.panes.pane import Pane, Topic
from garden_tui.tui.session import Session
from garden_tui.tui.widgets.row_list import has_words


class GardenStudy(NamedTuple):
    worth: Worth
    findings: dict[Path, list[Finding]]


class GardenPane(Pane[Roster, GardenStudy]):
    name = "garden"
    topics = frozenset({Topic.GARDEN, Topic.CONFIG})
    study_topics = frozenset({Topic.GARDEN, Topic.HISTORY})
    filter_hints = (("none", "tech:NAME command:NAME", "or any words"),)

    def __init__(self, session: Session) -> None:
        super().__init__(session, GardenStudy(Worth(), {}))
        self.tree.matches, self._order = _matches, "priority"
        self.marked: set[Path] = set()

    def load(self) -> Roster:
        return load_roster(self.project)

    def study(self) -> GardenStudy:
        from garden_tui.doctor.examination import examine_garden

        return GardenStudy(worth(self.project), findings_by_file(examine_garden(self.project)))

    def summary(self, data: Roster) -> str:
        states = Counter(agent.state for agent in data.agents)
        del states["shadowed"]  # too long for the heading
        parts = [f"{states[state]} {word}" for state, word in pages.WORDS.items() if states[state]]
        self.list.note = f"~{compact(data.tokens)} tokens" if data.agents else ""
        parts = [f"by {self._order}", *parts] if self._order != "priority" else parts
        return " · ".join([f"{len(self.marked)} marked", *parts] if self.marked else parts)

    def empty(self) -> str:
        keys = (self.key(action) for action in ("garden.add", "garden.create", "suggest"))
        return "No agents yet: {} adds one, {} creates one. {} suggests some.".format(*keys)

    def rows(self, data: Roster) -> Sequence[Row]:
        agents = self.studied.worth.sorted(data.agents, self._order)
        groups = grouped(agents, lambda agent: (SCOPES.index(agent.scope), agent.plugin))
        faults = [
            Row(fault.path, [("✗ ", "bad"), (fault.path.name, "")], [("ignored", "bad")], fault)
            for fault in data.faults
        ]
        return [*faults, *(self._group_row(Group(tuple(groups[key]))) for key in sorted(groups))]

    def redraw(self) -> None:
        is_first = not self.tree.lines
        super().redraw()
        if is_first and self.tree.row and self.tree.row.children:  # start on an agent
            self.move(1)

    def describe(self, data: Roster) -> Page:
        if isinstance(value := self.value, BadFile):
            return pages.ignored_file(self.project, value)
        if isinstance(value, Group):
            return pages.group(value, self.key("garden.toggle"))
        agent, (worth, findings) = self.agent(), self.studied
        found = findings.get(agent.path, [])
        return pages.agent(self.project, data, agent, worth, found, self.key("garden.fix"))

    def agent(self) -> Agent:
        return self.selected(Agent, "an agent")

    def chosen(self) -> list[Agent]:
        """The marked agents, or else the plugin or the agent under the cursor."""
        if marked := [a for a in (self.data.agents if self.data else ()) if a.path in self.marked]:
            shown = {line.row.key for line in self.tree.lines}
            if any((agent.path, agent.plugin) not in shown for agent in marked):
                raise Refusal(
                    f"some marked rows are hidden; {self.key('back')} clears filter and marks"
                )
            return marked
        if isinstance(value := self.value, Group) and value.agents[0].plugin:
            return list(value.agents)
        return [self.selected(Agent, "an agent, a plugin or marked rows")]

    def toggle(self, local: bool = False) -> None:
        from garden_tui.host.agents import switches

        value = self.value
        if isinstance(value, Group) and not (value.agents[0].plugin or self.marked or local):
            self.fold()
            return
        agents = self.chosen()
        if len(agents) == 1 and agents[0].winner and not agents[0].denied_in:
            raise Refusal(f"this one is {agents[0].reason}, so it is not offered anyway")
        is_on = any(agent.offered and (agent.enabled or local) for agent in agents)
        if is_on or all(agent.state == "broken" for agent in agents):
            self.session.apply(partial(switches.plan_off, self.project, agents, local))
        else:
            self.session.write(
                partial(switches.apply_on, self.project, agents, isinstance(value, Group))
            )

    def mark(self) -> None:
        value = self.value
        agents = value.agents if isinstance(value, Group) else [self.agent()]
        paths = {agent.path for agent in agents}
        self.marked = self.marked - paths if paths <= self.marked else self.marked | paths
        self.tree.go(self.tree.cursor + isinstance(value, Agent))
        self.redraw()

    def sort(self) -> None:
        orders = list(ORDERS)
        self._order = orders[(orders.index(self._order) + 1) % len(orders)]
        self.redraw()

    def edit(self) -> None:
        value = self.value
        target = value if isinstance(value, BadFile) else self.agent()
        if isinstance(target, Agent) and target.plugin:
            raise Refusal(f"a plugin's files are not edited; {self.key('garden.move')} copies it")
        self.session.edit(target.path, target.line)
        self.reload()

    def clear(self) -> None:
        self.marked = set()
        super().clear()

    def _group_row(self, group: Group) -> Row:
        return Row(
            ("group", group.name),
            [(group.name, "bold")],
            [
                (f"{count(len(group.agents), 'agent')} · ", "dim"),
                (f"~{compact(group.tokens)} tok", "dim"),
            ],
            group,
            lambda: [self._agent_row(agent) for agent in group.agents],
            starts_open=True,
        )

    def _agent_row(self, agent: Agent) -> Row:
        glyph, style = GLYPHS[agent.state]
        mark = ("✓", "accent bold") if agent.path in self.marked else (" ", "")
        left = [
            (glyph, style),
            mark,
            (f"{agent.priority:>2} ", "dim"),
            (agent.name, "name" if agent.offered else "name dim"),
        ]
        if agent.state != "active":
            right = [(pages.short_reason(agent), style)]
        else:
            warning = [("! ", "warn bold")] if agent.path in self.studied.findings else []
            right = [
                (f"{' '.join(agent.commands)}  ", "info"),
                *warning,
                (self._figure(agent), "dim"),
            ]
        return Row((agent.path, agent.plugin), left, right, agent, words=agent.description)

    def _figure(self, agent: Agent) -> str:
        """The figure that the rows are sorted by."""
        worth = self.studied.worth
        return {
            "calls": count(worth.calls(agent), "call"),
            "last": (worth.last_called(agent) or "never")[:10],
            "fit": {True: "suits", False: "other stack", None: "any stack"}[worth.suits(agent)],
        }.get(self._order, f"{compact(agent.tokens):>3} tok")


def _matches(row: Row, query: str) -> bool:
    """`tech:` and `command:` match the start of a name, so that they work while typing."""
    if not isinstance(agent := row.value, Agent):
        return False
    for word in query.lower().split():
        facet, colon, wanted = word.partition(":")
        if colon and facet in ("tech", "command", "cmd"):
            names = (agent.tech_stack or (wanted,)) if facet == "tech" else agent.commands
            if not any(name.startswith(wanted) for name in names):
                return False
        elif word not in (agent.scope, agent.state) and not has_words(row, word):
            return False
    return True
