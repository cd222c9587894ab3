"""Which agent extends which."""

from collections.abc import Iterator, Sequence

from garden_tui.findings import Finding
from garden_tui.host.agents.agent import Agent
from garden_tui.text import frontmatter


def base_of(agent: Agent, every: Sequence[Agent]) -> Agent | None:
    """It may be a namesake that the agent shadows. A user's agent never rests on one project."""
    named = (a for a in every if a.name == agent.extends and a.path != agent.path)
    in_reach = (a for a in named if a.scope != "project" or agent.scope == "project")
    return min(in_reach, key=lambda a: (a.state == "broken", a.state == "shadowed"), default=None)


def bases(agent: Agent, every: Sequence[Agent]) -> list[Agent]:
    """Nearest first. In a cycle, the last is the agent itself."""
    found: list[Agent] = []
    while agent.extends and (base := base_of(agent, every)) and base not in found:
        found.append(agent := base)
    return found


def is_in_a_cycle(agent: Agent, every: Sequence[Agent]) -> bool:
    chain = bases(agent, every)
    return agent in chain or (not chain and agent.extends == agent.name)


def stood_in_for(chosen: Sequence[Agent], every: Sequence[Agent]) -> list[Agent]:
    """The bases whose whole job one of the chosen agents does."""
    return [
        base
        for agent in chosen
        if agent.carried and not is_in_a_cycle(agent, every)
        for base in bases(agent, every)
        if not agent.tech_stack or (base.tech_stack and all(map(agent.suits, base.tech_stack)))
    ]


def findings(every: Sequence[Agent]) -> Iterator[Finding]:
    for agent in (a for a in every if a.extends and a.state != "broken"):
        line = next((at.start + 1 for at in frontmatter.key_lines(agent.text, "extends")), None)
        if is_in_a_cycle(agent, every):
            names = " → ".join(a.name for a in (agent, *(bases(agent, every) or [agent])))
            message = f"it extends itself ({names}), so it gets no updates"
            yield Finding("warning", "base-cycle", agent.path, line, message, agent.extends)
        elif base_of(agent, every) is None:
            message = f"it extends {agent.extends}, which is not here, so it gets no updates"
            yield Finding("warning", "missing-base", agent.path, line, message, agent.extends)
