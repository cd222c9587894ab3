"""Switching agents off and on: our `enabled` flag, and Claude Code's deny rule."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from garden_tui.errors import BadFile, Refusal
from garden_tui.host import settings
from garden_tui.host.agents import agent as agents
from garden_tui.host.agents import writer
from garden_tui.host.agents.agent import Agent
from garden_tui.host.agents.roster import Roster, load_roster
from garden_tui.places import Places
from garden_tui.project import Project
from garden_tui.store.change import Change, Draft
from garden_tui.text import frontmatter, json_edit
from garden_tui.text.wording import count

_DENY = ("permissions", "deny")
_NO_SETTINGS = "{}\n"

Earlier = Callable[[Path], Iterable[str | None]]
"""A file's texts before garden-tui's own changes to it, newest first."""


@dataclass(frozen=True)
class Switch:
    change: Change
    still_off: tuple[str, ...] = ()


def plan_off(project: Project, agents: Sequence[Agent], local: bool = False) -> Change:
    draft, roster = Draft(), load_roster(project)
    for agent in _loadable(agents):
        switch_off(draft, project.places, roster, agent, local)
    return draft.change(f"Switch off {_names(agents)}" + (" for me, here" if local else ""))


def plan_on(project: Project, agents: Sequence[Agent], with_plugin: bool = False) -> Switch:
    """`with_plugin` also enables a plugin that is off, which brings its commands and hooks."""
    draft, roster = Draft(), load_roster(project)
    plugins = [p for p in roster.plugins if p.off and any(a.plugin == p.id for a in agents)]
    still_off = [
        f"{agent.name} is still off: {obstacle}"
        for agent in _loadable(agents)
        for obstacle in switch_on(draft, project.places, roster, agent, with_plugin)
    ]
    restore_spelling(draft, lambda path: (s.before for s in project.journal.past(path)))
    for plugin in plugins if with_plugin else ():
        enable_plugin(draft, project.places, plugin.id)
    return Switch(draft.change(f"Switch on {_names(agents)}"), tuple(still_off))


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


def _loadable(agents: Sequence[Agent]) -> Sequence[Agent]:
    """Among several, broken ones are passed over. Asking for one of them gets the reason."""
    return [agent for agent in agents if agent.state != "broken"] or agents


def _names(agents: Sequence[Agent]) -> str:
    return agents[0].name if len(agents) == 1 else count(len(agents), "agent")


def switch_off(draft: Draft, places: Places, roster: Roster, agent: Agent, local: bool) -> None:
    if agent.state == "broken":
        raise Refusal(f"{agent.name} does not load anyway: {agent.reason}")
    if agent.name == "*":
        raise Refusal("a deny rule for the name * would hide every agent; rename it first")
    local = local or not is_editable(agent)
    for path in [settings.local_path(places)] if local else _rule_files(places, agent):
        text = settings_text(draft, path)
        if agent.name not in settings.Settings(path, settings.parse(path, text)).denied:
            draft.write(path, json_edit.append(text, _DENY, settings.deny_rule(agent.name)))
    if not local and agent.enabled:
        try:
            writer.set_key(draft, agent.path, "enabled", False)
        except BadFile as error:
            draft.notes.append(f"Only the deny rule was set: {error.cause}")
    for twin in _twins(roster, agent):
        place = places.short(twin.path)
        draft.notes.append(
            f"The rule goes by name, so it also hides the {twin.scope} agent {place}"
        )


def switch_on(
    draft: Draft, places: Places, roster: Roster, agent: Agent, with_plugin: bool
) -> list[str]:
    """Returns what will still keep the agent off."""
    if agent.state == "broken":
        return [agent.reason]
    if not agent.enabled and is_editable(agent):
        writer.set_key(draft, agent.path, "enabled", None)
    # The rule of a user's agent that is off everywhere is not one project's to lift.
    kept = [settings.MANAGED / "managed-settings.json"]
    if any(twin.scope == "user" and not twin.enabled for twin in _twins(roster, agent)):
        kept += [places.host / "settings.json"] if agent.scope != "user" else []
    obstacles = [
        p.off for p in roster.plugins if p.id == agent.plugin and p.off and not with_plugin
    ]
    for path in dict.fromkeys([*settings.paths(places), *_rule_files(places, agent)]):
        if path not in kept:
            remove_rule(draft, path, agent.name)
        if path in agent.denied_in and {agent.name, "*"} & _denied(draft, path):
            obstacles.append(f"{places.short(path)} denies it")
    if agent.winner:
        draft.notes.append(f"{agent.name} is still {agent.reason}")
    return obstacles


def delete(draft: Draft, places: Places, roster: Roster, agent: Agent) -> None:
    """With its deny rules, which would hide the next agent of its name, unless one needs them."""
    draft.write(agent.path, None)
    for path in () if _twins(roster, agent) else agent.denied_in:
        is_everyones = path.is_relative_to(places.host) and agent.scope != "user"
        if not is_everyones and not path.is_relative_to(settings.MANAGED):
            remove_rule(draft, path, agent.name)


def remove_rule(draft: Draft, path: Path, name: str) -> None:
    if name in _denied(draft, path):
        text = settings_text(draft, path)
        draft.write(path, json_edit.remove(text, _DENY, lambda r: settings.denied_name(r) == name))


def enable_plugin(draft: Draft, places: Places, plugin: str) -> None:
    path = settings.local_path(places)
    draft.write(path, json_edit.put(settings_text(draft, path), ("enabledPlugins", plugin), True))


def restore_spelling(draft: Draft, earlier: Earlier) -> None:
    """Switching on cannot see whether a file once said `enabled: true`, or `"deny": []`, or did
    not exist. The journal can: use its version wherever that means the same."""
    for path in list(draft.written()):
        for text in earlier(path):
            if _after_off_and_on(path, text) == draft.read(path):
                draft.write(path, text)
                break


def settings_text(draft: Draft, path: Path) -> str:
    """Text that is safe to splice into. A file that the host ignores is refused."""
    try:
        text = draft.read(path)
        settings.parse(path, text)
    except BadFile as error:
        cause = f"{error.cause}. Claude Code ignores this file, so it was left alone"
        raise BadFile(path, cause, error.line) from error
    return _NO_SETTINGS if text is None or settings.is_blank(text) else text


def _after_off_and_on(path: Path, text: str | None) -> str | None:
    try:
        if path.suffix != ".json":
            agent = agents.read(path, text or "", "project")
            return (
                frontmatter.with_key(agent.text, "enabled", None)
                if agent and agent.enabled
                else None
            )
        settings.parse(path, text)
    except Refusal:
        return None
    switched_off = json_edit.append(
        _NO_SETTINGS if settings.is_blank(text) else str(text), _DENY, None
    )
    return json_edit.remove(switched_off, _DENY, lambda rule: rule is None)


def _denied(draft: Draft, path: Path) -> set[str]:
    try:
        return settings.Settings(path, settings.parse(path, draft.read(path))).denied
    except BadFile:
        return set()


def is_editable(agent: Agent) -> bool:
    return agent.scope != "plugin" and not agent.path.is_relative_to(settings.MANAGED)


def _twins(roster: Roster, agent: Agent) -> list[Agent]:
    same_name = (a for a in roster.agents if a.name == agent.name and a.state != "broken")
    return [twin for twin in same_name if twin.path != agent.path]


def _rule_files(places: Places, agent: Agent) -> list[Path]:
    """Where a rule reaches as far as the agent does, and holds in the current folder."""
    if agent.scope != "project":
        return [places.host / "settings.json"]
    holders = (f for f in places.project_folders if agent.path.is_relative_to(f / ".claude"))
    owner = next(holders, places.root)
    shared = owner / ".claude/settings.json"
    return [shared] if owner == places.cwd else [shared, settings.local_path(places)]
