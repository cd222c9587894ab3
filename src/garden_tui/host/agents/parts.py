"""Agents as parts of the garden."""

from collections.abc import Iterator

from garden_tui.errors import Refusal
from garden_tui.host import memory
from garden_tui.host.agents import switches
from garden_tui.host.agents.agent import Agent, State, listing_line
from garden_tui.host.agents.roster import load_roster
from garden_tui.host.part import Part, PartState
from garden_tui.project import Project
from garden_tui.store.change import Draft
from garden_tui.text import frontmatter

_STATES: dict[State, PartState] = {
    "active": "on",
    "disabled": "off",
    "shadowed": "shadowed",
    "broken": "broken",
}


def find(project: Project) -> Iterator[Part]:
    has_memory = not memory.why_off(project.places)
    for agent in load_roster(project).agents:
        yield Part(
            "agent",
            agent.name,
            agent.scope,
            agent.path,
            "start" if agent.offered else "never",
            agent.reason or "listed in every request",
            _STATES[agent.state],
            agent.listing if has_memory else _line_without_memory(agent),
            agent.body,
            agent.plugin,
            agent.line,
        )


def switch_off(project: Project, draft: Draft, part: Part, local: bool) -> None:
    switches.switch_off(draft, project.places, load_roster(project), _agent(project, part), local)


def switch_on(project: Project, draft: Draft, part: Part) -> None:
    switch = switches.plan_on(project, [_agent(project, part)], draft=draft)
    if switch.still_off and not switch.change.edits:
        raise Refusal("\n".join(switch.still_off))
    draft.notes += switch.still_off


def _line_without_memory(agent: Agent) -> str:
    if not agent.listing or "memory" not in agent.text:  # most agents need no second parse
        return agent.listing
    keys = frontmatter.parse(agent.text).keys
    return listing_line(agent.name, agent.description, keys, has_memory=False)


def _agent(project: Project, part: Part) -> Agent:
    return next(
        a for a in load_roster(project).agents if (a.path, a.name) == (part.path, part.name)
    )
