"""Switching agents, and whole plugins, off and on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from garden_tui.errors import Refusal
from garden_tui.garden import switching
from garden_tui.garden.agent import Agent
from garden_tui.store.change import Change, Draft
from garden_tui.text.wording import count
from garden_tui.workbench.bench import Workbench


@dataclass(frozen=True)
class Switch:
    change: Change
    still_off: tuple[str, ...] = ()


def plan_off(bench: Workbench, agents: Sequence[Agent], local: bool = False) -> Change:
    draft, roster = Draft(), bench.roster()
    for agent in _loadable(agents):
        switching.switch_off(draft, bench.places, roster, agent, local)
    return draft.change(f"Switch off {_names(agents)}" + (" for me, here" if local else ""))


def plan_on(bench: Workbench, agents: Sequence[Agent], with_plugin: bool = False) -> Switch:
    """`with_plugin` also enables a plugin that is off, which brings its commands and hooks."""
    draft, roster = Draft(), bench.roster()
    plugins = [p for p in roster.plugins if p.off and any(a.plugin == p.id for a in agents)]
    lifted = {plugin.off for plugin in plugins if with_plugin}
    still_off = [
        f"{agent.name} is still off: {obstacle}"
        for agent in _loadable(agents)
        for obstacle in switching.switch_on(draft, bench.places, roster, agent)
        if obstacle not in lifted
    ]
    switching.restore_spelling(draft, lambda path: (s.before for s in bench.journal.past(path)))
    for plugin in plugins if with_plugin else ():
        switching.enable_plugin(draft, bench.places, plugin.id)
    return Switch(draft.change(f"Switch on {_names(agents)}"), tuple(still_off))


def switch_on(bench: Workbench, agents: Sequence[Agent], with_plugin: bool = False) -> Change:
    """Plan and apply. What still keeps an agent off is a note, or a refusal if nothing changed."""
    switch = plan_on(bench, agents, with_plugin)
    if switch.still_off and not switch.change.edits:
        raise Refusal("\n".join(switch.still_off))
    bench.apply(switch.change)
    return replace(switch.change, notes=switch.change.notes + switch.still_off)


def of_plugin(bench: Workbench, name: str) -> list[Agent]:
    """A plugin's agents, by its id or its prefix."""
    roster = bench.roster()
    ids = {plugin.id for plugin in roster.plugins if name in (plugin.id, plugin.prefix)}
    if agents := [agent for agent in roster.agents if agent.plugin in ids]:
        return agents
    raise Refusal(f"no plugin named {name} has agents here")


def _loadable(agents: Sequence[Agent]) -> Sequence[Agent]:
    """Among several, broken ones are passed over. Asking for one of them gets the reason."""
    return [agent for agent in agents if agent.state != "broken"] or agents


def _names(agents: Sequence[Agent]) -> str:
    return agents[0].name if len(agents) == 1 else count(len(agents), "agent")
