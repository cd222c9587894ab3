"""Creating, importing, removing and moving agents, and setting their priority and commands."""

import os
import re
import stat
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from garden_tui import preferences
from garden_tui.errors import BadFile, Refusal
from garden_tui.host import folders
from garden_tui.host.agents import agent as agents
from garden_tui.host.agents import composition, switches, writer
from garden_tui.host.agents.agent import Agent
from garden_tui.host.agents.roster import load_roster
from garden_tui.places import Scope
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.store.change import Change, Draft
from garden_tui.text import diffs, frontmatter
from garden_tui.text.wording import name_or_count, printable, slug


@dataclass(frozen=True)
class NewAgent:
    title: str
    description: str = ""
    tools: str = ""
    model: str = ""
    commands: str = ""
    tech_stack: str = ""
    scope: Scope | None = None
    """By default the user's, or the project's for one that extends an agent of the project."""
    extends: str = ""
    prompt: str = ""


def plan_create(project: Project, new: NewAgent) -> Change:
    name, draft = _safe_name(new.title), Draft()
    if new.extends:
        text, scope = _extending(project, draft, name, new)
    else:
        text, scope = _from_nothing(name, new), "user"
    place(project, draft, name, new.scope or scope, text)
    if name != new.title:
        draft.notes.append(f"Its name is {name}")
    return draft.change(f"Create {name}")


def _extending(project: Project, draft: Draft, name: str, new: NewAgent) -> tuple[str, Scope]:
    """Its text, and the scope that it has unless another is chosen."""
    roster = load_roster(project)
    base = roster.find(new.extends)
    if base.scope == "project" and new.scope == "user":
        raise Refusal(f"{base.name} is only in this project, so choose the project scope")
    keys = {
        "description": printable(new.description).strip(),
        "tools": ", ".join(agents.words(new.tools)),
        "model": new.model.strip(),
        "tech_stack": list(agents.words(new.tech_stack)),
        "commands": list(agents.words(new.commands)),
    }
    text = composition.extension(roster, base, name, keys, printable(new.prompt))
    if made := agents.loadable(text):
        draft.notes.append(f"It carries the prompt of {base.name}, and is granted {grants(made)}")
    return text, "project" if base.scope == "project" else "user"


def _from_nothing(name: str, new: NewAgent) -> str:
    title = printable(new.title).strip()
    description = printable(new.description).strip() or f"Use for work on {title}"
    return writer.compose(
        f"You are the {title} agent.\n\n{new.prompt or description}",
        name=name,
        description=description,
        tools=", ".join(agents.words(new.tools)),
        model=new.model.strip(),
        tech_stack=agents.words(new.tech_stack),
        commands=agents.words(new.commands),
        source="custom",
    )


def plan_import(project: Project, source: Path, scope: Scope, overwrite: bool = False) -> Change:
    """From a file or a folder. The notes say what each agent may do."""
    draft, imported = Draft(), []
    found = folders.scan(source) if source.is_dir() else [(source, None)]
    for path, cause in found:
        try:
            agent = _importable(path, cause, scope, alone=path == source)
        except BadFile as error:
            if path == source:
                raise
            draft.notes.append(f"Left out {error}")
            continue
        if agent and agent.name in imported:
            draft.notes.append(f"Left out {path}: a second agent named {agent.name}")
        elif agent:
            place(project, draft, agent.name, scope, agent.text, overwrite)
            draft.notes.append(f"{agent.name} is granted {grants(agent)}")
            imported.append(agent.name)
    if not imported:
        raise Refusal("\n".join([f"{source} holds no agent that loads", *draft.notes]))
    return draft.change(f"Import {name_or_count(imported, 'agent')}")


def plan_remove(project: Project, removed: Sequence[Agent]) -> Change:
    draft, roster = Draft(), load_roster(project)
    for agent in removed:
        _ensure_own(agent, "removed; switch it off instead")
        switches.delete(draft, project.places, roster, agent)
    what = name_or_count([agent.name for agent in removed], "agent")
    return draft.change(f"Remove {what}", f"{what} removed by request")


def plan_move(project: Project, agent: Agent, scope: Scope, keep: bool = False) -> Change:
    """With `keep` it is a copy. An agent that was off stays off, by a rule for its new scope."""
    if agent.scope == scope:
        raise Refusal(f"{agent.name} is a {scope} agent already")
    if agent.state == "broken":
        raise Refusal(f"{agent.name} does not load: {agent.reason}")
    draft, name = Draft(), agent.short_name
    text = writer.outside_its_plugin(agent) if agent.plugin else agent.text
    path = place(
        project, draft, name, scope, text, mode=stat.S_IMODE(agent.path.stat().st_mode) | 0o200
    )
    if not keep:
        _ensure_own(agent, "moved; copy it instead")
        switches.delete(draft, project.places, load_roster(project), agent)
    if not agent.enabled or (agent.denied_in and not keep):
        moved = replace(agent, scope=scope, path=path)
        switches.switch_off(
            draft, project.places, replace(load_roster(project), agents=()), moved, agent.enabled
        )
    return draft.change(f"{'Copy' if keep else 'Move'} {agent.name} to the {scope} scope")


def plan_tune(project: Project, agent: Agent, priority: int | None, commands: str | None) -> Change:
    """None leaves a value as it is."""
    draft = Draft()
    values: dict[str, object] = {}
    if priority not in (None, agent.priority):
        values["priority"] = priority
    if commands is not None and agents.words(commands) != agent.commands:
        values["commands"] = list(agents.words(commands))
    for key, value in values.items():
        tune(project, draft, agent, key, value)
    return draft.change(f"Set the {' and '.join(values) or 'order'} of {agent.name}")


def plan_export(agent: Agent, target: Path) -> Change:
    draft, path = Draft(), Path(os.path.abspath(target.expanduser()))
    path = path / f"{_safe_name(agent.short_name)}.md" if path.is_dir() else path
    if draft.read(path) is not None:
        raise BadFile(path, "is there already; choose another name")
    draft.write(path, agent.text)
    return draft.change(f"Export {agent.name}")


def tune(project: Project, draft: Draft, agent: Agent, key: str, value: object) -> None:
    """A plugin's file is not ours to edit, so its value goes into the user's configuration."""
    if agent.scope == "plugin":
        preferences.put(project, draft, ("agents", agent.name, key), value)
    else:
        writer.set_key(draft, agent.path, key, value)


def grants(agent: Agent) -> str:
    """What an agent may do, in words: its tools, and the keys that run programs or skip prompts."""
    keys = frontmatter.parse(agent.text).keys
    powers = [
        f"its own `{key}`" for key in ("hooks", "mcpServers", "permissionMode") if keys.get(key)
    ]
    return ", ".join([*(agent.tools or ["all tools"]), *powers])


def place(
    project: Project,
    draft: Draft,
    name: str,
    scope: Scope,
    text: str,
    overwrite: bool = False,
    mode: int | None = None,
) -> Path:
    """Write an agent into a scope, under a file name that is safe whatever the agent is called."""
    places = project.places
    folder = places.host / "agents" if scope == "user" else places.root / ".claude/agents"
    namesakes = [a for a in load_roster(project).agents if a.name == name]
    existing = next((a.path for a in namesakes if a.scope == scope), None)
    path = existing or folder / f"{_safe_name(name)}.md"
    if existing and not overwrite:
        raise Refusal(f"{name} is already in your garden, at {places.short(existing)}")
    if not existing and (draft.read(path) is not None or path.is_symlink()):
        raise BadFile(path, "is in the way; nothing was changed")
    draft.write(path, text, mode)
    if scope == "user" and any(a.scope == "project" for a in namesakes):
        draft.notes.append(f"Here, a project agent named {name} would shadow it")
    return path


def against_winner(project: Project, agents: Iterable[Agent], shadowed: Agent) -> str:
    """A diff from a shadowed agent to the one that the host takes instead."""
    winner = next(agent for agent in agents if agent.path == shadowed.winner)
    names = (project.places.short(agent.path) for agent in (shadowed, winner))
    return diffs.unified(shadowed.text, winner.text, *names)


def _safe_name(title: str) -> str:
    if not (name := slug(title)[:64].strip("-")):
        raise Refusal(f"“{title}” cannot name an agent: it has no letter or digit")
    return name


def _ensure_own(agent: Agent, what: str) -> None:
    if not switches.is_editable(agent):
        raise Refusal(f"{agent.name} belongs to a plugin or an administrator, and cannot be {what}")


def _importable(path: Path, cause: str | None, scope: Scope, alone: bool) -> Agent | None:
    text = None if cause else files.read(path, files.MAX_AGENT_BYTES)
    if text is None:
        raise BadFile(path, cause or "no such file")
    agent = agents.read(path, text, scope)
    if agent is None and alone:
        raise BadFile(path, "not an agent: it has no frontmatter with a name and a description")
    if agent and agent.state == "broken":
        raise BadFile(path, f"Claude Code would not load it: {agent.reason}", agent.line)
    if agent and re.search(r"[/\\]|^\.", agent.name):
        return agents.read(path, frontmatter.with_key(text, "name", _safe_name(agent.name)), scope)
    return agent
