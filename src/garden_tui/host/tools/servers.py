"""MCP servers: which of them the host would start, and its switches for them."""

import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal

from garden_tui.errors import BadFile, Refusal
from garden_tui.host import plugin_schema, settings, settings_edit, shapes, state
from garden_tui.host.part import Part
from garden_tui.host.plugins import Plugin
from garden_tui.host.tools.sources import Sources, broken, brought_by, declarations, line_of, never
from garden_tui.host.transcripts import records
from garden_tui.places import Scope
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.store.change import Draft
from garden_tui.text import secrets

_FILE, _KEY = ".mcp.json", "mcpServers"
_DENIED, _ALLOWED, _REJECTED = "deniedMcpServers", "allowedMcpServers", "disabledMcpjsonServers"
_VARIABLE = re.compile(r"\$\{(\w+)(?::-([^}]{0,500}+))?\}")


@dataclass(frozen=True)
class _Server:
    part: Part
    launch: tuple[str, ...] = ()
    """Its command and arguments, or its URL, with the variables filled in."""
    is_remote: bool = False


def find(project: Project) -> list[Part]:
    """A server's cost is what the latest session showed, since none is started to ask it."""
    parts = [server.part for server in _servers(project, Sources.read(project.places))]
    sent = records.sent_for_servers(project, [part.name for part in parts])
    return [replace(p, sent=sent.get(p.name)) if p.state in ("on", "off") else p for p in parts]


def switch_off(project: Project, draft: Draft, part: Part, local: bool) -> None:
    if part.state == "broken":
        raise Refusal(f"{part.name} does not load anyway: {part.reason}")
    places = project.places
    servers = _servers(project, Sources.read(places))
    others = [
        server for server in servers if server.part.state != "broken" and not _is(server, part)
    ]
    namesakes = [other.part for other in others if other.part.name == part.name]
    shared = {
        "user": places.host / "settings.json",
        "project": places.cwd / ".claude/settings.json",
    }
    path = shared[part.scope] if part.scope in shared and not local else settings.local_path(places)
    # Rejecting a project's server would only uncover another of its name.
    if part.scope == "project" and not namesakes:
        settings_edit.add(draft, places, path, (_REJECTED,), part.name)
    else:
        settings_edit.add(draft, places, path, (_DENIED,), {"serverName": part.name})
    draft.notes += [
        f"The rule goes by name, so it also stops the {other.scope} server in "
        f"{places.short(other.path)}"
        for other in namesakes
    ]
    launch = next(server.launch for server in servers if _is(server, part))
    draft.notes += [
        f"{other.part.name} is the same program, and may start in its place"
        for other in others
        if other.launch == launch and other.part.plugin and other.part.state == "shadowed"
    ]


def switch_on(project: Project, draft: Draft, part: Part) -> None:
    sources = Sources.read(project.places)
    if part.state == "broken":
        raise Refusal(f"{part.name} does not load: {part.reason}")
    for path in (s.path for s in sources.settings if s.values and not settings.is_managed(s.path)):
        settings_edit.remove(draft, path, (_DENIED,), lambda r: r == {"serverName": part.name})
        if part.scope == "project":
            settings_edit.remove(draft, path, (_REJECTED,), lambda n: _same_name(n, part.name))
    settings_edit.restore_spelling(project, draft)
    after = next(s.part for s in _servers(project, sources.after(draft)) if _is(s, part))
    if after.state != "on":
        still = f"{part.name} still does not start: {after.reason}"
        if not any(draft.written()):
            raise Refusal(still)
        draft.notes.append(still)


def _is(server: _Server, part: Part) -> bool:
    ours = server.part
    return (ours.name, ours.scope, ours.path) == (part.name, part.scope, part.path)


def _servers(project: Project, sources: Sources) -> list[_Server]:
    """Strongest first. A rejected server leaves its name free for the next."""
    own, judged = state.of_project(project), []
    named: dict[str, Part] = {}
    running: dict[tuple[str, ...], str] = {}
    for server in _declared(project, sources):
        part = server.part
        if part.state != "on":
            pass
        elif rejected := _rejection(sources, own, part):
            part = never(part, "off", rejected)
        elif (winner := named.setdefault(part.name, part)) is not part:
            place = sources.places.short(winner.path)
            part = never(part, "shadowed", f"shadowed by the {winner.scope} server in {place}")
        elif stopped := _stop(sources, own, server):
            part = never(part, "off", stopped)
        elif (first := running.setdefault(server.launch, part.name)) != part.name and part.plugin:
            part = never(part, "shadowed", f"the same program as {first}")
        judged.append(replace(server, part=part))
    return judged


def _declared(project: Project, sources: Sources) -> Iterator[_Server]:
    places = project.places
    file = state.path(places)
    yield from _entries(file, "local", state.of_project(project).get(_KEY))
    for folder in (places.cwd, *places.cwd.parents):
        yield from _in_file(folder / _FILE, "project")
    yield from _entries(file, "user", shapes.part(state.read(project), _KEY))
    for plugin in sources.plugins:
        found = {
            server.part.name: server  # for one name, the last declaration wins
            for path, inline in declarations(plugin, _KEY, _FILE)
            for server in (
                _in_file(path, "plugin", plugin)
                if inline is None
                else _entries(path, "plugin", inline, plugin)
            )
        }
        yield from (replace(s, part=brought_by(plugin, s.part)) for s in found.values())


def _in_file(path: Path, scope: Scope, plugin: Plugin | None = None) -> Iterator[_Server]:
    try:
        values = files.read_json(path, {})
        entries = shapes.part(values, _KEY)
        if entries is None and plugin:
            entries = values
        if values != {} and not isinstance(entries, dict):
            raise BadFile(path, f"the servers must be in an object under `{_KEY}`", 1)
    except BadFile as error:
        yield _Server(broken("server", _full_name(path.name, plugin), scope, error))
    else:
        yield from _entries(path, scope, entries, plugin)


def _entries(
    path: Path, scope: Scope | Literal["local"], entries: Any, plugin: Plugin | None = None
) -> Iterator[_Server]:
    for key, entry in entries.items() if isinstance(entries, dict) else ():
        name = _full_name(key, plugin)
        # The state file is large, and has a list of servers for every project.
        line = None if scope in ("user", "local") else line_of(path, _KEY, key)
        if misfit := plugin_schema.SERVER.misfit(entry):
            lacks_type = shapes.part(entry, "url") and not {"type", "command"} & entry.keys()
            cause = 'it has a `url` but no `type`, such as "http"' if lacks_type else str(misfit)
            yield _Server(broken("server", name, scope, BadFile(path, cause, line)))
            continue
        is_remote = entry.get("type", "stdio") != "stdio"
        words = (
            [str(entry.get("url", ""))] if is_remote else [entry["command"], *entry.get("args", [])]
        )
        sent = "with their schemas" if entry.get("alwaysLoad") is True else "by name"
        reason = f"starts with each session; its tools are sent {sent}"
        body = _shown(words, entry)
        part = Part("server", name, scope, path, "start", reason, "on", None, body, line=line)
        yield _Server(part, tuple(_filled(word, plugin) for word in words), is_remote)


def _full_name(key: str, plugin: Plugin | None) -> str:
    return f"plugin:{plugin.prefix}:{key}" if plugin else key


def _filled(word: str, plugin: Plugin | None) -> str:
    word = word.replace("${CLAUDE_PLUGIN_ROOT}", str(plugin.folder)) if plugin else word
    return _VARIABLE.sub(lambda v: os.environ.get(v[1], v[0] if v[2] is None else v[2]), word)


def _shown(words: list[str], entry: dict[str, Any]) -> str:
    lines = [secrets.mask_command(shlex.join(words))]
    for key in ("env", "headers"):
        if isinstance(values := entry.get(key), dict):
            lines += [f"{key} {name}: {secrets.mask_value(str(v))}" for name, v in values.items()]
    return "\n".join(lines)


def _rejection(sources: Sources, own: dict[str, Any], part: Part) -> str:
    in_state = [(name, state.path(sources.places)) for name in shapes.as_list(own.get(_REJECTED))]
    for name, path in [*sources.listed(_REJECTED), *in_state] if part.scope == "project" else ():
        if _same_name(name, part.name):
            return f"`{_REJECTED}` in {sources.places.short(path)} names it"
    return ""


def _same_name(listed: Any, name: str) -> bool:
    """As in a tool's name, where unusual characters become `_`."""
    return len({re.sub(r"[^A-Za-z0-9_-]", "_", str(text)) for text in (listed, name)}) == 1


def _stop(sources: Sources, own: dict[str, Any], server: _Server) -> str:
    if server.part.name in shapes.as_list(own.get("disabledMcpServers")):
        return "disabled with /mcp in Claude Code, which can enable it again"
    for rule, path in sources.listed(_DENIED):
        if _matches(rule, server):
            return f"`{_DENIED}` in {sources.places.short(path)} names it"
    allowed, file = sources.deciding(_ALLOWED)
    if file and isinstance(allowed, list):
        rules = [rule for rule, _ in sources.listed(_ALLOWED) if isinstance(rule, dict)]
        # Once a rule gives a command or a URL, a name alone no longer admits that sort of server.
        exact = [r for r in rules if ("serverUrl" if server.is_remote else "serverCommand") in r]
        plain = [r for r in rules if re.fullmatch(r"[A-Za-z0-9_-]+", str(r.get("serverName", "")))]
        if not any(_matches(rule, server) for rule in exact or plain):
            return f"`{_ALLOWED}` in {sources.places.short(file)} leaves it out"
    return ""


def _matches(rule: Any, server: _Server) -> bool:
    if server.is_remote and isinstance(url := shapes.part(rule, "serverUrl"), str):
        return fnmatchcase(server.launch[0], url)
    by_command = shapes.part(rule, "serverCommand") == list(server.launch)
    return bool(by_command or shapes.part(rule, "serverName") == server.part.name)
