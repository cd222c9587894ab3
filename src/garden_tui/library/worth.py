"""How much each agent is used, whether it suits the project's stack, and sorting by either."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from garden_tui.host.agents.agent import Agent
from garden_tui.project import Project

if TYPE_CHECKING:
    from garden_tui.host.transcripts.usage import Usage


@dataclass(frozen=True)
class Worth:
    usage: Mapping[str, "Usage"] = field(default_factory=dict)
    stack: frozenset[str] = frozenset()

    def calls(self, agent: Agent) -> int:
        return self.usage[agent.name].calls if agent.name in self.usage else 0

    def last_called(self, agent: Agent) -> str | None:
        return self.usage[agent.name].last if agent.name in self.usage else None

    def cost_per_use(self, agent: Agent) -> tuple[bool, float]:
        """An agent that is paid for and never called ranks above any that is called."""
        cost, calls = agent.tokens * agent.offered, self.calls(agent)
        return bool(cost and not calls), cost / (calls or 1)

    def suits(self, agent: Agent) -> bool | None:
        """None if the agent names no stack, or none was found in the project."""
        if not agent.tech_stack or not self.stack:
            return None
        return not self.stack.isdisjoint(agent.tech_stack)

    def sorted(self, agents: Iterable[Agent], order: str) -> list[Agent]:
        """Most first. Ties keep the roster's order."""
        if order == "name":
            return sorted(agents, key=lambda agent: agent.name.lower())
        return sorted(agents, key=lambda agent: ORDERS[order](self, agent), reverse=True)


ORDERS: dict[str, Callable[[Worth, Agent], Any]] = {
    "priority": lambda worth, agent: agent.priority,
    "tokens": lambda worth, agent: agent.tokens,
    "calls": Worth.calls,
    "last": lambda worth, agent: worth.last_called(agent) or "",
    "cost-per-use": Worth.cost_per_use,
    "fit": lambda worth, agent: (False, None, True).index(worth.suits(agent)),
    "name": lambda worth, agent: agent.name,
}


def worth(project: Project) -> Worth:
    """Reads the transcripts and the manifests, so plain listing does without it."""
    from garden_tui.host.transcripts import usage
    from garden_tui.library import stack

    return Worth(usage.by_agent(project), frozenset(stack.of_project(project).techs))
