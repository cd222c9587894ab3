"""Tending agents: create, import, remove, move, and set priority and commands."""

import os
import re
import stat
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from garden_tui.errors import BadFile, BadText, Refusal
from garden_tui.garden import agent as agents
from garden_tui.garden import folders, frontmatter, switching
from garden_tui.garden.agent import Agent, Scope
from garden_tui.store import files
from garden_tui.store.change import Change, Draft
from garden_tui.text.wording import count, printable, slug
from garden_tui.workbench import preferences
from garden_tui.workbench.bench import Workbench


@dataclass(frozen=True)
class NewAgent:
    title: str
    description: str = ""
    tools: str = ""
    model: str = ""
    commands: str = ""
    tech_stack: str = ""
    scope: Scope = "user"


def plan_create(bench: Workbench, new: NewAgent) -> Change:
    import frontmatter as writer

    name, title = _safe_name(new.title), printable(new.title).strip()
    description = printable(new.description).strip() or f"Use for work on {title}"
    text = writer.dumps(writer.Post(f"You are the {title} agent.\n\n{description}", name=name))
    keys = {
        "description": description,
        "tools": ", ".join(agents.words(new.tools)),
        "model": new.model.strip(),
        "tech_stack": list(agents.words(new.tech_stack)),
        "commands": list(agents.words(new.commands)),
        "source": "custom",
    }
    for key, value in keys.items():
        text = frontmatter.with_key(text, key, value or None)
    draft = Draft()
    place(bench, draft, name, new.scope, text + "\n")
    if name != new.title:
        draft.notes.append(f"Its name is {name}")
    return draft.change(f"Create {name}")


def plan_import(bench: Workbench, source: Path, scope: Scope, overwrite: bool = False) -> Change:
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
            place(bench, draft, agent.name, scope, agent.text, overwrite)
            draft.notes.append(f"{agent.name} is granted {grants(agent)}")
            imported.append(agent.name)
    if not imported:
        raise Refusal("\n".join([f"{source} holds no agent that loads", *draft.notes]))
    return draft.change(
        f"Import {imported[0] if len(imported) == 1 else count(len(imported), 'agent')}"
    )


def plan_remove(bench: Workbench, removed: Sequence[Agent]) -> Change:
    draft, roster = Draft(), bench.roster()
    for agent in removed:
        _ensure_own(agent, "removed; switch it off instead")
        switching.delete(draft, bench.places, roster, agent)
    what = removed[0].name if len(removed) == 1 else count(len(removed), "agent")
    return draft.change(f"Remove {what}", f"{what} removed by request")


def plan_move(bench: Workbench, agent: Agent, scope: Scope, keep: bool = False) -> Change:
    """With `keep` it is a copy. An agent that was off stays off, with a rule of the new reach."""
    if agent.scope == scope:
        raise Refusal(f"{agent.name} is a {scope} agent already")
    if agent.state == "broken":
        raise Refusal(f"{agent.name} does not load: {agent.reason}")
    draft, text, name = Draft(), agent.text, agent.short_name
    if agent.scope == "plugin":  # the host asks more of an agent outside a plugin
        if frontmatter.parse(text).fault:
            text = f"---\nname: unnamed\n---\n{agent.body}"
        text = frontmatter.with_key(text, "name", name)
        if not frontmatter.parse(text).keys.get("description"):
            text = frontmatter.with_key(text, "description", agent.description)
    path = place(
        bench, draft, name, scope, text, mode=stat.S_IMODE(agent.path.stat().st_mode) | 0o200
    )
    if not keep:
        _ensure_own(agent, "moved; copy it instead")
        switching.delete(draft, bench.places, bench.roster(), agent)
    if not agent.enabled or (agent.denied_in and not keep):
        moved = replace(agent, scope=scope, path=path)
        switching.switch_off(
            draft, bench.places, replace(bench.roster(), agents=()), moved, agent.enabled
        )
    return draft.change(f"{'Copy' if keep else 'Move'} {agent.name} to the {scope} scope")


def plan_tune(bench: Workbench, agent: Agent, priority: int | None, commands: str | None) -> Change:
    """None leaves a value as it is. For a plugin's agent, they go into the user's configuration."""
    draft = Draft()
    values: dict[str, object] = {}
    if priority not in (None, agent.priority):
        values["priority"] = priority
    if commands is not None and agents.words(commands) != agent.commands:
        values["commands"] = list(agents.words(commands))
    for key, value in values.items():
        if agent.scope == "plugin":
            preferences.put(bench, draft, ("agents", agent.name, key), value)
            continue
        try:
            draft.write(agent.path, frontmatter.with_key(draft.read(agent.path) or "", key, value))
        except BadText as error:
            raise BadFile(agent.path, error.cause, error.line) from error
    return draft.change(f"Set the {' and '.join(values) or 'order'} of {agent.name}")


def plan_export(agent: Agent, target: Path) -> Change:
    draft, path = Draft(), Path(os.path.abspath(target.expanduser()))
    path = path / f"{_safe_name(agent.short_name)}.md" if path.is_dir() else path
    if draft.read(path) is not None:
        raise BadFile(path, "is there already; choose another name")
    draft.write(path, agent.text)
    return draft.change(f"Export {agent.name}")


def grants(agent: Agent) -> str:
    """What an agent may do, in words: its tools, and the keys that run programs or skip prompts."""
    keys = frontmatter.parse(agent.text).keys
    powers = [
        f"its own `{key}`" for key in ("hooks", "mcpServers", "permissionMode") if keys.get(key)
    ]
    return ", ".join([*(agent.tools or ["all tools"]), *powers])


def _safe_name(title: str) -> str:
    if not (name := slug(title)[:64].strip("-")):
        raise Refusal(f"“{title}” cannot name an agent: it has no letter or digit")
    return name


def _ensure_own(agent: Agent, what: str) -> None:
    if not switching.is_editable(agent):
        raise Refusal(f"{agent.name} belongs to a plugin or an administrator, and cannot be {what}")


def _importable(path: Path, cause: str | None, scope: Scope, alone: bool) -> Agent | None:
    text = None if cause else files.read(path, agents.MAX_BYTES)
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


def place(
    bench: Workbench,
    draft: Draft,
    name: str,
    scope: Scope,
    text: str,
    overwrite: bool = False,
    mode: int | None = None,
) -> Path:
    """Write an agent into a scope, under a file name that is safe whatever the agent is called."""
    places = bench.places
    folder = places.host / "agents" if scope == "user" else places.root / ".claude/agents"
    namesakes = [a for a in bench.roster().agents if a.name == name]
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
