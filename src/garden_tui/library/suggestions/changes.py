"""What accepting a suggestion changes."""

from garden_tui.errors import Refusal
from garden_tui.host import garden
from garden_tui.host.agents import composition, management, switches
from garden_tui.host.agents.agent import Agent
from garden_tui.host.agents.roster import load_roster
from garden_tui.host.part import KINDS
from garden_tui.library import catalogue, updates
from garden_tui.library.suggestions import waiting_rules
from garden_tui.library.suggestions.new_agents import agent_text
from garden_tui.project import Project
from garden_tui.queue.details import (
    AddAgent,
    CallInReviews,
    CreateAgent,
    DeferImport,
    FollowBase,
    MoveSection,
    Suggestion,
    SwitchOff,
    SwitchOffPart,
    UpdateAgent,
)
from garden_tui.store.change import Draft


def plan_item(project: Project, draft: Draft, suggestion: Suggestion) -> None:
    match suggestion:
        case AddAgent(name, library):
            found = catalogue.find(catalogue.catalogue(project), f"{library}:{name}")
            catalogue.install(project, draft, found, "user")
        case CreateAgent(name, brief, scope=scope):
            management.place(project, draft, name, scope, agent_text(brief))
        case UpdateAgent(name, scope):
            _update(project, draft, load_roster(project).find(name, scope))
        case FollowBase(name, scope):
            roster = load_roster(project)
            composition.update(draft, roster, roster.find(name, scope))
        case CallInReviews(name, scope):
            agent = load_roster(project).find(name, scope)
            commands = list(dict.fromkeys([*agent.commands, "review"]))
            management.tune(project, draft, agent, "commands", commands)
        case SwitchOff(names=names):
            roster = load_roster(project)
            for agent in (agent for agent in roster.select() if agent.name in names):
                switches.switch_off(draft, project.places, roster, agent, local=True)
        case SwitchOffPart(name, kind):
            parts = garden.load_garden(project, [k for k in KINDS if k == kind]).parts
            for part in (part for part in parts if part.name == name and part.state == "on"):
                garden.switch_off(project, draft, part, local=True)
        case MoveSection():
            waiting_rules.plan_section(project, draft, suggestion)
        case DeferImport():
            waiting_rules.plan_import(project, draft, suggestion)


def _update(project: Project, draft: Draft, agent: Agent) -> None:
    if (newest := updates.upstream(agent, catalogue.catalogue(project))) is None:
        raise Refusal(f"no library has {agent.name} any more")
    text, note = updates.updated(agent, newest, catalogue.originals(project, agent.name))
    if draft.read(agent.path) != agent.text:
        raise Refusal(f"another item changes {agent.name} too; accept them one at a time")
    draft.write(agent.path, text)
    draft.notes += filter(None, [note])
    catalogue.keep_original(project, newest)
