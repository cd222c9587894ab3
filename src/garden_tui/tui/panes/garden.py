"""The garden pane: every agent, grouped by scope."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from garden_tui.errors import BadFile, Refusal
from garden_tui.findings import Finding, findings_by_file
from garden_tui.host.agents.agent import SCOPES, Agent
from garden_tui.host.agents.roster import Roster, load_roster
from garden_tui.library.worth import ORDERS, Worth, worth
from garden_tui.text.wording import compact, count
from garden_tui.tui.content import Page, Row
from garden_tui.tui.pages import agents as pages
from garden_tui.tui.pages.agents import GLYPHS, Group
from garden_tui.tui.panes.pane import Pane
from garden_tui.tui.tree import has_words

if TYPE_CHECKING:
    from garden_tui.tui.session import Session


class GardenPane(Pane[Roster]):
    topics = frozenset({"garden", "config"})
    study_topics = frozenset({"garden", "history"})

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session, name)
        self.tree.matches = _matches
        self.marked: set[Path] = set()
        self._order, self._worth = "priority", Worth()
        self._findings: dict[Path, list[Finding]] = {}

    def load(self) -> Roster:
        return load_roster(self.project)

    def study(self) -> tuple[Worth, dict[Path, list[Finding]]]:
        from garden_tui.doctor import examination

        return worth(self.project), findings_by_file(examination.examine_garden(self.project))

    def learn(self, result: tuple[Worth, dict[Path, list[Finding]]]) -> None:
        self._worth, self._findings = result

    def summary(self, data: Roster) -> str:
        states = [agent.state for agent in data.agents]
        counts = ((states.count(state), word) for state, word in pages.WORDS.items())
        parts = [f"{number} {word}" for number, word in counts if number and word != "shadowed"]
        self.list.note = f"~{compact(data.tokens)} tokens" if data.agents else ""
        parts = [f"by {self._order}", *parts] if self._order != "priority" else parts
        return " · ".join([f"{len(self.marked)} marked", *parts] if self.marked else parts)

    def empty(self) -> str:
        keys = (self.key(action) for action in ("garden.add", "garden.create", "suggest"))
        return "No agents yet: {} adds one, {} creates one. {} suggests some.".format(*keys)

    def rows(self, data: Roster) -> Sequence[Row]:
        groups: dict[tuple[int, str], list[Agent]] = {}
        for agent in self._worth.sorted(data.agents, self._order):
            groups.setdefault((SCOPES.index(agent.scope), agent.plugin), []).append(agent)
        faults = [
            Row(fault.path, [("✗ ", "bad"), (fault.path.name, "")], [("ignored", "bad")], fault)
            for fault in data.faults
        ]
        return [*faults, *(self._group_row(Group(tuple(groups[key]))) for key in sorted(groups))]

    def redraw(self) -> None:
        is_first = not self.tree.lines
        super().redraw()
        if is_first and self.tree.row and self.tree.row.children:  # start on an agent
            self.tree.go(1)
            self.session.show_detail()

    def describe(self, data: Roster, value: Any) -> Page:
        if isinstance(value, BadFile):
            return pages.ignored_file(self.project, value)
        if isinstance(value, Group):
            return pages.group(value, self.key("garden.toggle"))
        findings = self._findings.get(value.path, [])
        return pages.agent(self.project, data, value, self._worth, findings, self.key("garden.fix"))

    def chosen(self) -> list[Agent]:
        """The marked agents, or else the plugin or the agent under the cursor."""
        if marked := [a for a in (self.data.agents if self.data else ()) if a.path in self.marked]:
            shown = {line.row.key for line in self.tree.lines}
            if any((agent.path, agent.plugin) not in shown for agent in marked):
                raise Refusal(
                    f"some marked rows are hidden; {self.key('back')} clears filter and marks"
                )
            return marked
        value = self.tree.row and self.tree.row.value
        if isinstance(value, Group) and value.agents[0].plugin:
            return list(value.agents)
        return [self.selected(Agent, "an agent, a plugin or marked rows")]

    def do_toggle(self, local: bool = False) -> None:
        from garden_tui.host.agents import switches

        value = self.tree.row and self.tree.row.value
        if isinstance(value, Group) and not (value.agents[0].plugin or self.marked or local):
            self.session.perform("fold")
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

    def do_off_here(self) -> None:
        self.do_toggle(local=True)

    def do_mark(self) -> None:
        value = self.tree.row and self.tree.row.value
        agents = value.agents if isinstance(value, Group) else [self.selected(Agent, "an agent")]
        paths = {agent.path for agent in agents}
        self.marked = self.marked - paths if paths <= self.marked else self.marked | paths
        self.tree.go(self.tree.cursor + isinstance(value, Agent))
        self.redraw()

    def do_sort(self) -> None:
        orders = list(ORDERS)
        self._order = orders[(orders.index(self._order) + 1) % len(orders)]
        self.redraw()

    def do_edit(self) -> None:
        value = self.tree.row and self.tree.row.value
        target = value if isinstance(value, BadFile) else self.selected(Agent, "an agent")
        if isinstance(target, Agent) and target.plugin:
            raise Refusal(
                f"a plugin's files are not ours to edit; {self.key('garden.move')} copies it"
            )
        self.session.app.edit(target.path, target.line)
        self.reload()

    def back(self) -> None:
        self.marked = set()
        super().back()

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
            warning = [("! ", "warn bold")] if agent.path in self._findings else []
            right = [
                (f"{' '.join(agent.commands)}  ", "info"),
                *warning,
                (self._figure(agent), "dim"),
            ]
        return Row((agent.path, agent.plugin), left, right, agent, words=agent.description)

    def _figure(self, agent: Agent) -> str:
        """The one that the rows are sorted by."""
        return {
            "calls": count(self._worth.calls(agent), "call"),
            "last": (self._worth.last_called(agent) or "never")[:10],
            "fit": {True: "suits", False: "other stack", None: "any stack"}[
                self._worth.suits(agent)
            ],
        }.get(self._order, f"{compact(agent.tokens):>3} tok")


def _matches(row: Row, query: str) -> bool:
    """`tech:` and `command:` match as they are typed, by the start of a name."""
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
