"""The roster: every agent that reaches a folder, and what the host makes of each."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from garden_tui.errors import BadFile, Refusal
from garden_tui.host import folders, plugins, settings
from garden_tui.host.agents import agent as agents
from garden_tui.host.agents import lineage
from garden_tui.host.agents.agent import SCOPES, Agent, OffCause
from garden_tui.host.plugins import Plugin
from garden_tui.places import Places, Scope
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.text.wording import did_you_mean

_NAME = re.compile(rb"\nname: [\"']?([^\r\n]*)")
_OwnFile = tuple[Scope, Path, str | None]
"""With the cause, if it is a folder that cannot be entered."""


@dataclass(frozen=True)
class Roster:
    agents: tuple[Agent, ...] = ()
    """Highest priority first, ties by scope and then by name."""
    plugins: tuple[Plugin, ...] = ()
    faults: tuple[BadFile, ...] = ()
    """Settings and plugin registries that the host ignores."""
    is_partial: bool = False
    """Only the agents at the top of the list were read."""

    @property
    def tokens(self) -> int:
        return sum(agent.tokens for agent in self.agents if agent.offered)

    def select(self, tech: str = "", command: str = "", everything: bool = False) -> list[Agent]:
        """With a command, an agent replaces its base, and a plugin's agent of the same name."""
        own = {a.name for a in self.agents if a.scope != "plugin" and a.state == "active"}
        command = command.lower().lstrip("/")
        chosen = [
            agent
            for agent in self.agents
            if (everything or agent.state == "active")
            and (not tech or agent.suits(tech))
            and (not command or command in agent.commands)
            and (
                everything or not command or agent.scope != "plugin" or agent.short_name not in own
            )
        ]
        replaced = lineage.stood_in_for(chosen, self.agents) if command and not everything else []
        return [agent for agent in chosen if agent not in replaced]

    def find(self, name: str, scope: Scope | None = None) -> Agent:
        """The agent that the host would mean. A plugin's prefix may be left out."""
        candidates = [agent for agent in self.agents if scope in (None, agent.scope)]
        found = [agent for agent in candidates if agent.name == name]
        found = found or [agent for agent in candidates if agent.short_name == name]
        if len(names := sorted({agent.name for agent in found})) > 1:
            raise Refusal(f"{name} could be {' or '.join(names)}")
        if not found:
            hint = did_you_mean(name, (agent.name for agent in candidates))
            raise Refusal(f"no agent is named {name}{hint}")
        return min(found, key=lambda agent: (agent.state == "broken", agent.state == "shadowed"))


def load_roster(project: Project, most: int | None = None) -> Roster:
    """With `most`, about that many are read, which is enough for a first screen."""
    places = project.places
    all_settings = [settings.read(path) for path in settings.paths(places)]
    found_plugins, faults = plugins.find(places, all_settings)
    own, read_plugins = _own_files(project), found_plugins
    is_partial = most is not None and len(own) > most
    if most is not None and is_partial:
        own, read_plugins = _topmost(own, most), []
    found = [*_own_agents(project, own), *_plugin_agents(project, read_plugins)]
    judged = _judged(found, {s.path: s.denied for s in all_settings}, places)
    return Roster(
        tuple(sorted(judged, key=lambda a: (-a.priority, SCOPES.index(a.scope), a.name))),
        tuple(found_plugins),
        (*(s.fault for s in all_settings if s.fault), *faults),
        is_partial,
    )


def _own_files(project: Project) -> list[_OwnFile]:
    """The project's and the user's, strongest first."""
    return [
        (scope, path, cause)
        for scope, folder in folders.agent_folders(project.places)
        for path, cause in reversed(folders.scan(folder))
    ]


def _topmost(own: list[_OwnFile], most: int) -> list[_OwnFile]:
    """Those that would be listed first, as far as a glance at each file's start can tell."""

    def place(number: int) -> tuple[int, bool, bytes]:
        scope, path, _ = own[number]
        head = files.start_of(path)
        name = _NAME.search(head)
        return SCOPES.index(scope), b"\npriority:" not in head, name[1] if name else b""

    return [own[number] for number in sorted(sorted(range(len(own)), key=place)[:most])]


def _own_agents(project: Project, own: Iterable[_OwnFile]) -> Iterator[Agent]:
    for scope, path, cause in own:
        if cause:
            yield agents.broken(path.name, scope, path, cause)
        elif agent := project.cached(path, partial(_read, path, scope), scope):
            yield agent


def _plugin_agents(project: Project, found: Iterable[Plugin]) -> Iterator[Agent]:
    overrides = project.config_or_defaults().agents
    for plugin in found:
        for path, prefix in plugin.agent_files():
            read = partial(_read, path, "plugin", plugin.id, prefix)
            agent = project.cached(path, read, (plugin.id, prefix))
            assert agent is not None
            if override := overrides.get(agent.name):
                priority = agent.priority if override.priority is None else override.priority
                commands = agent.commands if override.commands is None else override.commands
                agent = replace(agent, priority=priority, commands=tuple(commands))
            if plugin.off:
                agent = replace(
                    agent, state="disabled", cause="plugin-off", reason=plugin.off, offered=False
                )
            elif plugin.fault:
                agent = replace(agent, state="broken", reason=plugin.fault, offered=False)
            yield agent


def _read(path: Path, scope: Scope, plugin: str = "", prefix: str = "") -> Agent | None:
    try:
        text = files.read(path, files.MAX_AGENT_BYTES)
        if text is None:
            raise BadFile(path, "a link that leads nowhere")
    except BadFile as error:
        name = f"{prefix}:{path.stem}" if plugin else path.stem
        return replace(agents.broken(name, scope, path, error.cause), plugin=plugin)
    if plugin:
        return agents.read_from_plugin(path, text, plugin, prefix)
    return agents.read(path, text, scope)


def _judged(found: list[Agent], denied: dict[Path, set[str]], places: Places) -> Iterator[Agent]:
    """Apply shadowing, deny rules and the flag, to agents that come strongest first."""
    winners: dict[str, Agent] = {}
    for agent in found:
        if not agent.offered:
            yield agent
            continue
        rules = tuple(path for path, names in denied.items() if agent.name in names or "*" in names)
        winner = winners.setdefault(agent.name, agent)
        if winner is not agent:
            is_duplicate = winner.scope == agent.scope
            by = places.short(winner.path) if is_duplicate else winner.scope
            agent = replace(agent, state="shadowed", reason=f"shadowed by {by}", winner=winner.path)
            cause: OffCause = "duplicate" if is_duplicate else "overridden"
            yield replace(agent, cause=cause, offered=False, denied_in=rules)
        elif rules:
            cause, reason = _denial(agent, rules[-1], "*" in denied[rules[-1]], places)
            yield replace(
                agent, state="disabled", cause=cause, reason=reason, offered=False, denied_in=rules
            )
        elif not agent.enabled:
            reason = "still offered: `enabled: false`, but no deny rule"
            yield replace(agent, state="disabled", cause="flag", reason=reason)
        else:
            yield agent


def _denial(agent: Agent, file: Path, hits_all: bool, places: Places) -> tuple[OffCause, str]:
    where = places.short(file)
    if hits_all:
        return "denied", f"off: {where} denies every agent"
    if not agent.enabled:
        return "denied", "off"
    if file.name == "settings.local.json":
        return "denied-here", "off for me, here"
    return "denied", f"off by a rule in {where}" + (
        ", not by its flag" if agent.scope != "plugin" else ""
    )
