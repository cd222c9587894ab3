"""Moving from the older single plugin to the seed, as one change that `undo` takes back."""

from collections.abc import Sequence

from garden_tui import preferences, seed
from garden_tui.errors import Refusal
from garden_tui.host import settings, settings_edit
from garden_tui.host.agents import management, writer
from garden_tui.host.agents.agent import Agent
from garden_tui.host.agents.roster import load_roster
from garden_tui.host.agents.switches import add_rule
from garden_tui.host.plugins import Plugin
from garden_tui.library import catalogue, seed_install
from garden_tui.project import Project
from garden_tui.store.change import Change, Draft

_OLD_PLUGINS = ("compounding-engineering", "compound-engineering")
_NEW_PLUGINS = (seed.CORE, seed.LIBRARY, seed.EVERYTHING)
_RENAMED = {
    "kieran-rails-reviewer": "rails-strict-reviewer",
    "dhh-rails-reviewer": "rails-conventions-reviewer",
    "kieran-python-reviewer": "python-reviewer",
    "kieran-typescript-reviewer": "typescript-reviewer",
    "julik-frontend-races-reviewer": "frontend-races-reviewer",
    "every-style-editor": "style-editor",
}


def plan(project: Project) -> Change:
    """Transcripts expire, so every agent that is on counts as used: none is dropped."""
    roster, draft = load_roster(project), Draft()
    old = next((p for p in roster.plugins if _is_old(p) and not p.off and not p.fault), None)
    if old is None:
        raise Refusal(f"no {_OLD_PLUGINS[0]} plugin is on here; `seed install` starts afresh")
    built_in = (agent for agent in catalogue.catalogue(project) if agent.library in _NEW_PLUGINS)
    offered = {agent.name: f"{agent.library}:{agent.name}" for agent in built_in}
    for agent in (a for a in roster.agents if a.plugin == old.id and a.state != "broken"):
        successor = offered.get(_RENAMED.get(agent.short_name, agent.short_name))
        if successor:
            _carry_over(project, draft, agent, successor)
        elif agent.offered:
            _keep_a_copy(project, draft, agent, roster.agents)
    _swap_plugins(project, draft, old)
    draft.notes.append(
        f"{old.id} is switched off, with its commands and skills, but stays installed. "
        "`garden-tui suggest` says which agents a project can do without"
    )
    return draft.change(f"Migrate from {old.prefix}")


def apply(project: Project, change: Change) -> None:
    seed_install.unpack(project)
    project.apply(change)


def _is_old(plugin: Plugin) -> bool:
    return plugin.id.partition("@")[0] in _OLD_PLUGINS


def _carry_over(project: Project, draft: Draft, agent: Agent, successor: str) -> None:
    """Its deny rules, and the priority and commands that the user gave it."""
    for path in (path for path in agent.denied_in if not settings.is_managed(path)):
        add_rule(draft, project.places, path, successor)
    if override := project.config().agents.get(agent.name):
        for key, value in vars(override).items():
            if value is not None:
                preferences.put(project, draft, ("agents", successor, key), value)
    if agent.short_name in _RENAMED:
        draft.notes.append(f"{agent.short_name} is now {successor}")


def _keep_a_copy(project: Project, draft: Draft, agent: Agent, garden: Sequence[Agent]) -> None:
    name = agent.short_name
    if any(other.name == name and other.scope == "user" for other in garden):
        draft.notes.append(f"{name} has no successor, but you have your own of that name")
        return
    path = management.place(project, draft, name, "user", writer.outside_its_plugin(agent))
    draft.notes.append(f"{name} has no successor, so it is copied to {project.places.short(path)}")


def _swap_plugins(project: Project, draft: Draft, old: Plugin) -> None:
    """In the user's settings if the old plugin was on there, or else in the local file."""
    users = project.places.host / "settings.json"
    where = users if old.switched_in in (users, None) else settings.local_path(project.places)
    known = {plugin.id for plugin in load_roster(project).plugins if plugin.folder}
    if not any(id.endswith(f"@{seed.MARKETPLACE_NAME}") for id in known):
        source = {"source": {"source": "directory", "path": str(seed_install.marketplace(project))}}
        settings_edit.put(
            draft, project.places, users, ("extraKnownMarketplaces", seed.MARKETPLACE_NAME), source
        )
    for name in _NEW_PLUGINS:
        settings_edit.put(
            draft,
            project.places,
            where,
            ("enabledPlugins", f"{name}@{seed.MARKETPLACE_NAME}"),
            True,
        )
    settings_edit.put(draft, project.places, where, ("enabledPlugins", old.id), False)
