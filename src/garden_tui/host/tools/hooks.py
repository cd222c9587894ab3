"""Hooks: those of every settings file and plugin, and whether their scripts are there."""

import json
import os
import shlex
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from garden_tui.errors import BadFile, Refusal
from garden_tui.findings import Finding
from garden_tui.host import hook_schema, settings, settings_edit, shapes
from garden_tui.host.part import Part
from garden_tui.host.plugins import Plugin
from garden_tui.host.tools import scripts
from garden_tui.host.tools.sources import Sources, broken, brought_by, declarations, never
from garden_tui.places import Places, Scope
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.store.change import Draft
from garden_tui.text import secrets
from garden_tui.text.wording import slug

_AT_START = {
    "SessionStart": "runs when a session starts, and what it prints is sent",
    "UserPromptSubmit": "runs at each prompt, and what it prints is sent",
}


@dataclass(frozen=True)
class _Hook:
    path: Path
    scope: Scope | Literal["local"]
    plugin: Plugin | None
    event: str
    matcher: str
    keys: Any

    @property
    def misfit(self) -> str:
        if self.event not in hook_schema.EVENTS:
            return f"Claude Code has no event {self.event}"
        return str(hook_schema.HOOK.misfit(self.keys) or "")

    @property
    def runs_command(self) -> bool:
        return not self.misfit and self.keys["type"] == "command"

    @property
    def name(self) -> str:
        """The event, and the script or program: `Stop:notify`, or `kit:Stop:notify`."""
        label = "broken" if self.misfit else self.keys["type"]
        if self.runs_command and (words := scripts.words_of(self.keys)):
            named = next(filter(scripts.SCRIPT.fullmatch, words), words[0])
            label = slug(Path(secrets.mask(named)).stem)[:40] or label
        return ":".join([*([self.plugin.prefix] if self.plugin else []), self.event, label])

    @property
    def mark(self) -> str:
        """Tells namesakes apart, whatever their order."""
        source = self.plugin.id if self.plugin else self.scope
        identity = json.dumps([source, self.matcher, self.keys], sort_keys=True)
        return f"{zlib.crc32(identity.encode()):08x}"[:6]


def find(project: Project) -> Iterator[Part]:
    sources = Sources.read(project.places)
    hooks, unreadable = _declared(sources)
    namesakes = Counter(hook.name for hook in hooks)
    for number, hook in enumerate(hooks):
        name = f"{hook.name}-{hook.mark}" if namesakes[hook.name] > 1 else hook.name
        part = _part(sources.places, hook, name)
        if reason := _why_off(sources, hook.path):
            part = replace(never(part, "off", reason), faults=())
        elif first := next((h for h in hooks[:number] if _repeats(hook, h)), None):
            reason = f"runs once, though {sources.places.short(first.path)} has it too"
            part = replace(never(part, "shadowed", reason), faults=())
        yield brought_by(hook.plugin, part) if hook.plugin else part
    yield from unreadable


def commands(project: Project, event: str) -> list[str]:
    """Those that the settings files and plugins give for this event."""
    hooks = _declared(Sources.read(project.places))[0]
    return [hook.keys["command"] for hook in hooks if hook.event == event and hook.runs_command]


def all_off(project: Project) -> str:
    """Why none of the project's hooks runs. Empty if they do."""
    return _why_off(Sources.read(project.places))


def _why_off(sources: Sources, declared_in: Path | None = None) -> str:
    """Only an administrator can stop an administrator's hooks."""
    is_off, off_in = sources.deciding("disableAllHooks")
    is_managed = bool(declared_in and settings.is_managed(declared_in))
    if is_off and off_in and (settings.is_managed(off_in) or not is_managed):
        return f"`disableAllHooks` is set in {sources.places.short(off_in)}"
    return ""


def switch_off(project: Project, draft: Draft, part: Part, local: bool) -> None:
    nearest = (
        f"Switch off its plugin (`context disable plugin {part.plugin}`)"
        if part.plugin
        else f"Take it out of {project.places.short(part.path)}:{part.line or 1}"
    )
    raise Refusal(
        f"Claude Code has no switch for one hook. {nearest}, or stop all hooks with "
        '`"disableAllHooks": true` in .claude/settings.local.json'
    )


def switch_on(project: Project, draft: Draft, part: Part) -> None:
    if part.state != "on":
        raise Refusal(f"Claude Code has no switch for one hook. {part.name}: {part.reason}")


def mend(project: Project, draft: Draft, part: Part, fault: Finding) -> str | None:
    """Follows a script that moved within `.claude`. A hook may be a guard, so none is removed."""
    root = project.places.cwd
    if fault.code != "missing-script" or part.scope not in ("project", "local"):
        return None
    old = fault.subject[max(fault.subject.find(".claude/"), 0) :]
    candidates = (p for p in (root / ".claude/hooks").rglob("*") if p.name == Path(old).name)
    moved = [path.relative_to(root).as_posix() for path in candidates if os.path.isfile(path)]
    start = fault.subject.removesuffix(old)
    is_ours = start in ("", "./") or "CLAUDE_PROJECT_DIR" in start
    if len(moved) != 1 or not is_ours or shlex.quote(moved[0]) != moved[0]:
        return None
    hooks = [h for h in _declared(Sources.read(project.places))[0] if h.path == part.path]
    text = before = settings_edit.text_of(draft, part.path)
    for hook in (h for h in hooks if h.runs_command and scripts.script_of(h.keys) == fault.subject):
        command = hook.keys["command"]
        text = text.replace(_json(command), _json(command.replace(old, moved[0], 1)))
    if text == before:
        return None
    draft.write(part.path, text)
    return f"Point the hook {part.name} at {moved[0]}"


def _declared(sources: Sources) -> tuple[list[_Hook], list[Part]]:
    """The hooks, and a row for each file of a plugin's that the host drops."""
    hooks: list[_Hook] = []
    unreadable = []
    for file in sources.settings:
        hooks += _hooks(file.path, sources.scope_of(file.path), None, file.values.get("hooks"))
    for plugin in sources.plugins:
        for path, inline in declarations(plugin, "hooks", "hooks/hooks.json"):
            try:
                events = _in_file(path) if inline is None else inline
            except BadFile as error:
                row = broken("hook", f"{plugin.prefix}:{path.name}", "plugin", error)
                unreadable.append(brought_by(plugin, row))
            else:
                hooks += _hooks(path, "plugin", plugin, events)
    return list({(hook.name, hook.mark): hook for hook in hooks}.values()), unreadable


def _in_file(path: Path) -> Any:
    values = files.read_json(path, {})
    events = shapes.part(values, "hooks")
    if events is None and any(shapes.part(values, event) for event in hook_schema.EVENTS):
        raise BadFile(path, "the events must be under `hooks`", 1)
    if misfit := hook_schema.malformed(events):
        raise BadFile(
            path, str(misfit), settings.line_of(files.read_if_possible(path), misfit.keys)
        )
    return events


def _hooks(
    path: Path, scope: Scope | Literal["local"], plugin: Plugin | None, events: Any
) -> Iterator[_Hook]:
    for event, groups in events.items() if isinstance(events, dict) else ():
        for group in groups if isinstance(groups, list) else ():
            matcher = str(shapes.part(group, "matcher") or "")
            if isinstance(listed := shapes.part(group, "hooks"), list):
                yield from (_Hook(path, scope, plugin, event, matcher, keys) for keys in listed)


def _repeats(hook: _Hook, earlier: _Hook) -> bool:
    is_same = (hook.event, hook.keys, hook.plugin) == (earlier.event, earlier.keys, earlier.plugin)
    return is_same and earlier.matcher in ("", "*", hook.matcher)


def _part(places: Places, hook: _Hook, name: str) -> Part:
    action = next(
        filter(None, (shapes.part(hook.keys, k) for k in ("command", "prompt", "url", "tool"))), ""
    )
    written = _json(str(action))[1:-1]
    line = settings.line_of(files.read_if_possible(hook.path), ("hooks", hook.event, written))
    if hook.misfit:
        row = broken("hook", name, hook.scope, BadFile(hook.path, hook.misfit, line))
        # A later release may know the event.
        return row if hook.event in hook_schema.EVENTS else replace(row, faults=())
    shown = (
        f"{action} {shlex.join(hook.keys.get('args', []))}" if hook.runs_command else str(action)
    )
    reason = f"runs at {hook.event}" + (f" for {hook.matcher}" if hook.matcher else "")
    body = secrets.mask_command(shown.strip())
    part = Part("hook", name, hook.scope, hook.path, "on-demand", reason, body=body, line=line)
    if hook.event in _AT_START:
        part = replace(part, sent=None)
        if hook.event != "SessionStart" or _matches_startup(hook.matcher):
            part = replace(part, loads="start", reason=_AT_START[hook.event])
    if script := secrets.mask(_missing_script(places, hook)):
        message = f"the hook {name} fails at every {hook.event}: {script} does not exist"
        fault = Finding("warning", "missing-script", hook.path, line, message, script)
        part = replace(never(part, "broken", f"{script} does not exist"), faults=(fault,))
    return part


def _matches_startup(matcher: str) -> bool:
    return matcher in ("", "*", ".*") or "startup" in matcher


def _missing_script(places: Places, hook: _Hook) -> str:
    script = scripts.script_of(hook.keys) if hook.runs_command else ""
    if not script:
        return ""
    plugin = (
        {"CLAUDE_PLUGIN_ROOT": hook.plugin.folder} if hook.plugin and hook.plugin.folder else {}
    )
    for folder in (places.cwd, places.root):  # the host may be started in either
        known = {"HOME": places.home, "CLAUDE_PROJECT_DIR": folder, **plugin}
        path = scripts.resolved(script, known)
        # Bun runs `a.ts` when asked for `a.js`.
        if path is None or any(map(os.path.exists, _spellings(folder / path))):
            return ""
    return "" if path and _is_ignored(places, places.root / path) else script


def _is_ignored(places: Places, path: Path) -> bool:
    """What git ignores is built or installed, so a fresh clone lacks it too."""
    from garden_tui.git.process import Git

    with suppress(Refusal):
        path = Path(os.path.normpath(path))
        if places.git_dir and path.is_relative_to(places.root):
            return bool(Git(places.root).ignored([places.relative(path)]))
    return False


def _spellings(path: Path) -> list[Path]:
    return [path, path.with_suffix(".ts")] if path.suffix == ".js" else [path]


def _json(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
