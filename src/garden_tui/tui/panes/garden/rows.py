"""The rows of the agents' tab: by scope or plugin, and within that by team."""

import re
from collections.abc import Mapping, Sequence, Set
from pathlib import Path

from garden_tui.findings import Finding
from garden_tui.groups import grouped
from garden_tui.host.agents.agent import SCOPES, Agent
from garden_tui.host.agents.roster import Roster
from garden_tui.library.worth import Worth
from garden_tui.text.wording import compact, count
from garden_tui.tui.content import Mark, Row, Span
from garden_tui.tui.panes.garden import pages
from garden_tui.tui.panes.garden.pages import GLYPHS, WORDS, Group
from garden_tui.tui.widgets.row_list import has_words

_ROLES = ("plan", "build", "improve", "question")
_MEMBER = re.compile(rf"(?P<team>.+)[-_](?P<role>{'|'.join(_ROLES)})(?:[-_]agent)?")
_BY_TEAM = ("priority", "name")
"""The other orders rank the agents against each other, which teams would hide."""


class AgentRows:
    def __init__(
        self,
        roster: Roster,
        worth: Worth,
        findings: Mapping[Path, Sequence[Finding]],
        order: str,
        marked: Set[Path],
    ) -> None:
        self._roster, self._worth, self._findings = roster, worth, findings
        self._order, self._marked = order, marked
        self._has_priorities = any(agent.priority for agent in roster.agents)

    def all(self) -> list[Row]:
        agents = self._worth.sorted(self._roster.agents, self._order)
        groups = grouped(agents, lambda agent: (SCOPES.index(agent.scope), agent.plugin))
        return [self._scope_row(Group(tuple(groups[key]))) for key in sorted(groups)]

    def _scope_row(self, group: Group) -> Row:
        size, cost = count(len(group.agents), "agent"), compact(group.tokens)
        totals = [(f"{size} · ", "dim"), (f"~{cost} tok", "dim")]
        return Row(
            ("group", group.name),
            [(group.name, "bold")],
            [] if self._roster.is_partial else totals,
            group,
            lambda: self._inside(group),
            starts_open=True,
        )

    def _inside(self, scope: Group) -> list[Row]:
        teams = grouped(scope.agents, _team_of) if self._order in _BY_TEAM else {}
        teams = {n: of for n, of in teams.items() if n and 1 < len(of) < len(scope.agents)}
        alone = [agent for agent in scope.agents if not teams or _team_of(agent) not in teams]
        rows = [(a, self._agent_row(a, _without_plugin(a))) for a in alone]
        rows += [(of[0], self._team_row(scope, Group(tuple(of), n))) for n, of in teams.items()]
        if teams:
            rows.sort(key=lambda pair: self._rank(*pair))
        return [row for _, row in rows]

    def _rank(self, first: Agent, row: Row) -> tuple[int, str]:
        """A team has its own name, and the priority of its first agent."""
        name = row.value.team if isinstance(row.value, Group) else _without_plugin(first)
        return -first.priority * (self._order == "priority"), name.lower()

    def _team_row(self, scope: Group, team: Group) -> Row:
        labels = [_within(team, agent) for agent in team.agents]
        if len(set(labels)) < len(labels):
            labels = list(map(_without_plugin, team.agents))
        states = [agent.state for agent in team.agents]
        right = [(f"{len(labels)} agents  ", "dim")]
        right += [
            (f"{states.count(state)} {word} ", GLYPHS[state][1])
            for state, word in WORDS.items()
            if state != "active" and state in states
        ]
        faulty = sum(a.state == "active" and a.path in self._findings for a in team.agents)
        meaning = f"problems in {faulty} of its agents"
        marks = [Mark("!", "warn bold", meaning)] * bool(faulty)
        warning = marks[0].span if marks else ("  ", "")
        is_marked = any(agent.path in self._marked for agent in team.agents)
        return Row(
            ("team", scope.name, team.team),
            [("✓" * is_marked, "accent bold"), (team.team, "name")],
            [*right, warning, (f"{compact(team.tokens):>3} tok", "dim")],
            team,
            lambda: list(map(self._agent_row, team.agents, labels)),
            about="" if set(labels) <= set(_ROLES) else ", ".join(labels[:20]),
            marks=marks,
        )

    def _agent_row(self, agent: Agent, label: str) -> Row:
        glyph, style = GLYPHS[agent.state]
        left: list[Span] = [
            (glyph, style),
            ("✓", "accent bold") if agent.path in self._marked else (" ", ""),
            (f"{agent.priority:>2} " * self._has_priorities, "dim"),
            (label, "name" if agent.offered else "name dim"),
        ]
        if agent.state != "active":
            right = [(pages.short_reason(agent), style)]
        else:
            warning = [("! ", "warn bold")] if agent.path in self._findings else []
            commands = [(f"{' '.join(agent.commands)}  ", "info")] if agent.commands else []
            right = [*commands, *warning, (self._figure(agent), "dim")]
        words = f"{agent.name} {agent.description}"
        return Row(key_of(agent), left, right, agent, words=words, about=agent.description)

    def _figure(self, agent: Agent) -> str:
        """The figure that the rows are sorted by."""
        worth = self._worth
        return {
            "calls": count(worth.calls(agent), "call"),
            "cost-per-use": f"{compact(agent.tokens)} tok, {count(worth.calls(agent), 'call')}",
            "last": (worth.last_called(agent) or "never")[:10],
            "fit": {True: "suits", False: "other stack", None: "any stack"}[worth.suits(agent)],
        }.get(self._order, f"{compact(agent.tokens):>3} tok")


def key_of(agent: Agent) -> tuple[Path, str]:
    return agent.path, agent.plugin


def matches(row: Row, query: str) -> bool:
    """`tech:` and `command:` match the start of a name, so that they work while typing."""
    if not isinstance(agent := row.value, Agent):
        return False
    for word in query.lower().split():
        facet, colon, wanted = word.partition(":")
        if colon and facet in ("tech", "command", "cmd"):
            names = (agent.tech_stack or (wanted,)) if facet == "tech" else agent.commands
            if not any(name.startswith(wanted) for name in names):
                return False
        elif word not in (agent.scope, agent.state, _team_of(agent)) and not has_words(row, word):
            return False
    return True


def _team_of(agent: Agent) -> str:
    """Its own folder, or else the expert that its name gives. Empty if it has neither."""
    folder = agent.path.parent.name
    if folder not in ("agents", "experts"):
        return folder
    return member["team"] if (member := _MEMBER.fullmatch(agent.short_name)) else ""


def _without_plugin(agent: Agent) -> str:
    return agent.name.partition(":")[2] if agent.plugin else agent.name


def _within(team: Group, agent: Agent) -> str:
    name = agent.short_name
    if (member := _MEMBER.fullmatch(name)) and member["team"] == team.team:
        return member["role"]
    return name.removeprefix(f"{team.team}-") or name
