"""Pages for the garden."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from garden_tui.errors import BadFile
from garden_tui.findings import Finding
from garden_tui.groups import grouped
from garden_tui.host.agents.agent import Agent, State
from garden_tui.host.agents.roster import Roster
from garden_tui.library.worth import Worth
from garden_tui.project import Project
from garden_tui.text.wording import compact, count
from garden_tui.tui.content import (
    GAP,
    Highlighted,
    Page,
    Paragraph,
    bullet,
    diff,
    fact,
    heading,
    prose,
)

if TYPE_CHECKING:
    from garden_tui.host.part import PartKind

TITLES: dict["PartKind", str] = {
    "agent": "Agents",
    "skill": "Skills",
    "instructions": "Instructions",
    "memory": "Memory",
    "server": "Servers",
    "hook": "Hooks",
    "style": "Styles",
    "plugin": "Plugins",
}
GLYPHS = {
    "active": ("●", "good"),
    "disabled": ("○", "warn"),
    "shadowed": ("◌", "dim"),
    "broken": ("✗", "bad"),
}
WORDS: dict[State, str] = {
    "active": "on",
    "disabled": "off",
    "shadowed": "shadowed",
    "broken": "broken",
}
_MOST_CHARACTERS = 30_000


@dataclass(frozen=True)
class Group:
    """The agents of one scope or plugin, or of one team inside it."""

    agents: tuple[Agent, ...]
    team: str = ""

    @property
    def is_switched_whole(self) -> bool:
        return bool(self.team or self.agents[0].plugin)

    @property
    def name(self) -> str:
        first = self.agents[0]
        return f"plugin {first.plugin}" if first.plugin else first.scope

    @property
    def tokens(self) -> int:
        return sum(agent.tokens for agent in self.agents if agent.offered)


def short_reason(agent: Agent) -> str:
    if agent.state == "disabled" and agent.offered:
        return "off, but offered"
    if agent.state == "disabled" and agent.enabled and not agent.plugin:
        return "off here" if agent.cause == "denied-here" else "off by rule"
    return WORDS[agent.state]


def agent(
    project: Project,
    roster: Roster,
    agent: Agent,
    worth: Worth,
    findings: Sequence[Finding],
    fix: str,
) -> Page:
    glyph, style = GLYPHS[agent.state]
    state = agent.reason or "on: Claude Code offers it"
    if agent.state == "broken":
        state = f"broken{f' at line {agent.line}' if agent.line else ''}: {agent.reason}"
    unsaid = [f for f in findings if f.code not in ("not-loaded", "still-offered")]  # in `state`
    last, suits = worth.last_called(agent), worth.suits(agent)
    fit = {True: " (suits this project)", False: " (not this project's)", None: ""}[suits]
    calls = last and f"{count(worth.calls(agent), 'time')}, last on {last[:10]}"
    body = [
        bullet(glyph, state, style),
        *problems(unsaid, fix if findings else ""),
        GAP,
        *prose(within_limit(agent.description) or "No description."),
        GAP,
        *fact("file", project.places.short(agent.path)),
        *fact("cost", (agent.tokens and f"about {count(agent.tokens, 'token')} a request") or ""),
        *fact("called", calls or "not in recent sessions"),
        *fact("priority", agent.priority or ""),
        *fact("commands", ", ".join(agent.commands)),
        *fact("stack", ", ".join(agent.tech_stack) + fit),
        *fact("extends", agent.extends),
        *fact("model", agent.model),
        *fact("tools", ", ".join(agent.tools) or "all"),
        *fact("source", " ".join(filter(None, (agent.plugin or agent.source, agent.version)))),
    ]
    title = f"Agent · {agent.name}"
    if agent.winner:
        return Page(title, body, lambda: _comparison(project, roster, agent))
    return Page(title, [*body, *heading("Prompt"), Highlighted(text=within_limit(agent.body))])


def problems(found: Sequence[Finding], fix: str) -> list[Paragraph]:
    """What `!` on a row stands for. Findings with one cause are said once."""
    causes = grouped(found, lambda finding: finding.cause or finding.message).values()
    found = [_with_its_like(*same) for same in causes]
    is_marked = any(finding.severity != "note" for finding in found)
    return [
        *([bullet("!", f"{count(len(found), 'problem')} in its file:", "warn bold")] * is_marked),
        *(bullet("  ·", f.message, "dim" if f.severity == "note" else "warn") for f in found),
        *(prose(f"  {fix} queues a fix, if there is one.", "dim") if fix else ()),
    ]


def _with_its_like(first: Finding, *others: Finding) -> Finding:
    more = f" (and {count(len(others), 'more place')} with that cause)" if others else ""
    return replace(first, message=first.message + more)


def group(group: Group, toggle: str) -> Page:
    states = [agent.state for agent in group.agents]
    body = [line for state, word in WORDS.items() for line in fact(word, states.count(state) or "")]
    cost = f"about {compact(group.tokens)} tokens a request" if group.tokens else "nothing"
    body += fact("cost", cost)
    if group.is_switched_whole:
        whole = "team" if group.team else "plugin's agents"
        body += [GAP, *prose(f"{toggle} switches the whole {whole}.", "dim")]
    if group.team:
        for member in group.agents:
            body += heading(member.name, "" if member.state == "active" else short_reason(member))
            body += prose(within_limit(member.description) or "No description.")
        return Page(f"Team · {group.team}", body)
    largest = sorted((a for a in group.agents if a.offered), key=lambda a: -a.tokens)[:10]
    body += heading("Most tokens") if largest else []
    body += [Paragraph([(f"{a.tokens:>6}  ", "dim"), (a.name, "")], 8) for a in largest]
    return Page(group.name.capitalize(), body)


def ignored_file(project: Project, fault: BadFile) -> Page:
    consequence = (
        "Claude Code ignores this whole file, with its deny rules and plugins. "
        "garden-tui will not write to it until it is fixed."
    )
    return Page(
        f"Ignored · {fault.path.name}",
        [
            bullet("✗", f"line {fault.line}: {fault.cause}" if fault.line else fault.cause, "bad"),
            *(GAP, *fact("file", project.places.short(fault.path)), GAP, *prose(consequence)),
        ],
    )


def _comparison(project: Project, roster: Roster, agent: Agent) -> list[Paragraph]:
    from garden_tui.host.agents.management import against_winner  # not for the first frame

    changes = diff(against_winner(project, roster.agents, agent))
    return [
        *heading("How the agent that shadows it differs"),
        *(changes or prose("They are the same.")),
    ]


def within_limit(text: str) -> str:
    if len(text) <= _MOST_CHARACTERS:
        return text
    return f"{text[:_MOST_CHARACTERS]}\n\n… cut at the limit of {_MOST_CHARACTERS:,} characters"
