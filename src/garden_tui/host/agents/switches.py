"""Switching agents off and on: our `enabled` flag, and Claude Code's deny rule."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from garden_tui.errors import BadFile, Refusal
from garden_tui.host import settings, settings_edit
from garden_tui.host.agents import agent as agents
from garden_tui.host.agents import writer
from garden_tui.host.agents.agent import Agent
from garden_tui.host.agents.roster import Roster, load_roster
from garden_tui.places import Places
from garden_tui.project import Project
from garden_tui.store.change import Change, Draft
from garden_tui.text import frontmatter
from garden_tui.text.wording import name_or_count

_DENY = ("permissions", "deny")


@dataclass(frozen=True)
class Switch:
    change: Change
    still_off: tuple[str, ...] = ()


def plan_off(project: Project, agents: Sequence[Agent], local: bool = False) -> Change:
    draft, roster = Draft(), load_roster(project)
    for agent in _without_broken(agents):
        switch_off(draft, project.places, roster, agent, local)
    what = name_or_count([agent.name for agent in agents], "agent")
    return draft.change(f"Switch off {what}" + (" for me, here" if local else ""))


def plan_on(
    project: Project, agents: Sequence[Agent], with_plugin: bool = False, draft: Draft | None = None
) -> Switch:
    """`with_plugin` also enables a plugin that is off, which brings its commands and hooks."""
    draft, roster = draft or Draft(), load_roster(project)
    plugins = [p for p in roster.plugins if p.off and any(a.plugin == p.id for a in agents)]
    still_off = [
        f"{agent.name} is still off: {obstacle}"
        for agent in _without_broken(agents)
        for obstacle in _switch_on(draft, project.places, roster, agent, with_plugin)
    ]
    _restore_spelling(project, draft)
    for plugin in plugins if with_plugin else ():
        path = settings.local_path(project.places)
        settings_edit.put(draft, project.places, path, ("enabledPlugins", plugin.id), True)
    what = name_or_count([agent.name for agent in agents], "agent")
    return Switch(draft.change(f"Switch on {what}"), tuple(still_off))


def apply_on(project: Project, agents: Sequence[Agent], with_plugin: bool = False) -> Change:
    """Plan and apply. What still keeps an agent off is a note, or a refusal if nothing changed."""
    switch = plan_on(project, agents, with_plugin)
    if switch.still_off and not switch.change.edits:
        raise Refusal("\n".join(switch.still_off))
    project.apply(switch.change)
    return replace(switch.change, notes=switch.change.notes + switch.still_off)


def of_plugin(project: Project, name: str) -> list[Agent]:
    """A plugin's agents, by its id or its prefix."""
    roster = load_roster(project)
    ids = {plugin.id for plugin in roster.plugins if name in (plugin.id, plugin.prefix)}
    if agents := [agent for agent in roster.agents if agent.plugin in ids]:
        return agents
    raise Refusal(f"no plugin named {name} has agents here")


def switch_off(draft: Draft, places: Places, roster: Roster, agent: Agent, local: bool) -> None:
    if agent.state == "broken":
        raise Refusal(f"{agent.name} does not load anyway: {agent.reason}")
    if agent.name == "*":
        raise Refusal("a deny rule for the name * would hide every agent; rename it first")
    local = local or not is_editable(agent)
    for path in (
        [settings.local_path(places)]
        if local
        else settings_edit.files_for(places, agent.path, agent.scope == "project")
    ):
        if agent.name not in settings_edit.drafted(draft, path).denied:
            add_rule(draft, places, path, agent.name)
    if not local and agent.enabled:
        try:
            writer.set_key(draft, agent.path, "enabled", False)
        except BadFile as error:
            draft.notes.append(f"Only the deny rule was set: {error.cause}")
    for other in _namesakes(roster, agent):
        place = places.short(other.path)
        draft.notes.append(
            f"The rule goes by name, so it also hides the {other.scope} agent {place}"
        )


def delete(draft: Draft, places: Places, roster: Roster, agent: Agent) -> None:
    """Deletes the file and its deny rules. The rules stay if another agent has the same name."""
    draft.write(agent.path, None)
    for path in () if _namesakes(roster, agent) else agent.denied_in:
        is_users_file = path.is_relative_to(places.host) and agent.scope != "user"
        if not is_users_file and not settings.is_managed(path):
            _remove_rule(draft, path, agent.name)


def add_rule(draft: Draft, places: Places, path: Path, name: str) -> None:
    settings_edit.add(draft, places, path, _DENY, settings.deny_rule(name))


def is_editable(agent: Agent) -> bool:
    return agent.scope != "plugin" and not settings.is_managed(agent.path)


def _without_broken(agents: Sequence[Agent]) -> Sequence[Agent]:
    """If all are broken they are kept, so that the refusal can say why."""
    return [agent for agent in agents if agent.state != "broken"] or agents


def _switch_on(
    draft: Draft, places: Places, roster: Roster, agent: Agent, with_plugin: bool
) -> list[str]:
    """Returns what will still keep the agent off."""
    if agent.state == "broken":
        return [agent.reason]
    if not agent.enabled and is_editable(agent):
        writer.set_key(draft, agent.path, "enabled", None)
    # Keep the administrator's rules, and the rule that switches off a user's agent of this name.
    kept = list(filter(settings.is_managed, settings.paths(places)))
    if any(other.scope == "user" and not other.enabled for other in _namesakes(roster, agent)):
        kept += [places.host / "settings.json"] if agent.scope != "user" else []
    obstacles = [
        p.off for p in roster.plugins if p.id == agent.plugin and p.off and not with_plugin
    ]
    for path in dict.fromkeys(
        [
            *settings.paths(places),
            *settings_edit.files_for(places, agent.path, agent.scope == "project"),
        ]
    ):
        if path not in kept:
            _remove_rule(draft, path, agent.name)
        if (
            path in agent.denied_in
            and {agent.name, "*"} & settings_edit.drafted(draft, path).denied
        ):
            obstacles.append(f"{places.short(path)} denies it")
    if agent.winner:
        draft.notes.append(f"{agent.name} is still {agent.reason}")
    return obstacles


def _remove_rule(draft: Draft, path: Path, name: str) -> None:
    settings_edit.remove(draft, path, _DENY, lambda rule: settings.denied_name(rule) == name)


def _restore_spelling(project: Project, draft: Draft) -> None:
    """Make off and on again leave the same bytes, even where a file said `enabled: true`."""
    settings_edit.restore_spelling(project, draft)
    for path in [path for path in draft.written() if path.suffix == ".md"]:
        for step in project.journal.past(path):
            agent = agents.read(path, step.before or "", "project")
            with suppress(Refusal):
                without_flag = agent and frontmatter.with_key(agent.text, "enabled", None)
                if agent and agent.enabled and without_flag == draft.read(path):
                    draft.write(path, step.before)
                    break


def _namesakes(roster: Roster, agent: Agent) -> list[Agent]:
    same_name = (a for a in roster.agents if a.name == agent.name and a.state != "broken")
    return [other for other in same_name if other.path != agent.path]
