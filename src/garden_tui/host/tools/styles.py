"""Output styles. At most one is sent: the one that a plugin forces, or that `outputStyle` names."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from garden_tui.errors import BadFile, Refusal
from garden_tui.findings import Finding
from garden_tui.host import folders, settings, settings_edit
from garden_tui.host.part import Part
from garden_tui.host.plugins import Plugin
from garden_tui.host.tools.sources import Sources, broken, brought_by, inside, line_of, never
from garden_tui.places import Scope
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.store.change import Draft
from garden_tui.text import frontmatter
from garden_tui.text.wording import did_you_mean

_KEY, _FOLDER, _DEFAULT = "outputStyle", "output-styles", "default"
_BUILT_IN = ("concise", "explanatory", "learning", "proactive")


@dataclass(frozen=True)
class _Style:
    part: Part
    is_forced: bool = False


def find(project: Project) -> Iterator[Part]:
    sources = Sources.read(project.places)
    styles, short = list(_styles(sources)), project.places.short
    (chosen, file), forced = sources.deciding(_KEY), _forced(styles)
    winners: dict[str, Part] = {}
    for part in (style.part for style in styles):
        if part.state != "on":
            yield part
        elif (winner := winners.setdefault(part.name, part)) is not part:
            yield never(part, "shadowed", f"shadowed by {short(winner.path)}")
        elif part is forced:
            yield replace(part, reason="its plugin forces it")
        elif part.name != chosen or file is None:
            yield never(part, "off", f"not the chosen `{_KEY}`")
        elif forced:
            yield never(part, "shadowed", f"a plugin forces {forced.name} in its place")
        else:
            yield replace(part, reason=f"chosen in {short(file)}")
    is_listed = any(style.part.name == chosen for style in styles)
    if file and chosen.lower() not in ("", _DEFAULT) and not is_listed and not forced:
        yield _without_file(sources, chosen, file, list(winners))


def switch_off(project: Project, draft: Draft, part: Part, local: bool) -> None:
    sources = Sources.read(project.places)
    if (forced := _forced(list(_styles(sources)))) and forced.name == part.name:
        raise Refusal(
            f"Claude Code has no switch for a style that a plugin forces. "
            f"Switch off the plugin: `context disable plugin {part.plugin}`"
        )
    if sources.deciding(_KEY)[0] == part.name:
        settings_edit.override(draft, project.places, (_KEY,), _DEFAULT, local)


def switch_on(project: Project, draft: Draft, part: Part) -> None:
    sources = Sources.read(project.places)
    forced = _forced(list(_styles(sources)))
    if part.state == "on":
        return
    if part.state != "off" or any(p.off for p in sources.plugins if p.id == part.plugin):
        raise Refusal(f"{part.name} cannot be chosen: {part.reason}")
    if forced:
        raise Refusal(f"{part.name} cannot be chosen while {forced.plugin} forces its own style")
    settings_edit.reinstate(project, draft, (_KEY,), part.name)


def mend(project: Project, draft: Draft, part: Part, fault: Finding) -> str | None:
    """Where the setting has a style's file name, or the wrong case."""
    if fault.code != "missing-style" or settings.is_managed(part.path):
        return None
    styles = (s.part for s in _styles(Sources.read(project.places)) if s.part.state == "on")
    meant = {s.name for s in styles if part.name.lower() in (s.name.lower(), s.path.stem.lower())}
    if len(meant) != 1:
        return None
    settings_edit.put(draft, project.places, part.path, (_KEY,), name := meant.pop())
    return f"Choose the style {name} by its name"


def _forced(styles: list[_Style]) -> Part | None:
    return next((s.part for s in styles if s.is_forced and s.part.state == "on"), None)


def _without_file(sources: Sources, name: str, file: Path, names: list[str]) -> Part:
    scope, line = sources.scope_of(file), line_of(file, _KEY)
    reason = f"built in, and chosen in {sources.places.short(file)}"
    part = Part("style", name, scope, file, "start", reason, sent=None, line=line)
    if name.lower() in _BUILT_IN:
        return part
    cause = f"no style is named {name}{did_you_mean(name, names)}"
    fault = Finding("warning", "missing-style", file, line, f"`{_KEY}` is ignored: {cause}", name)
    return replace(never(part, "broken", cause), sent="", faults=(fault,))


def _styles(sources: Sources) -> Iterator[_Style]:
    """Strongest first."""
    user = sources.places.host / _FOLDER
    project = [folder / ".claude" / _FOLDER for folder in sources.places.project_folders]
    for folder in (folder for folder in project if folder != user):
        yield from (_read(path, "project") for path in _files(folder))
    yield from (_read(path, "user") for path in _files(user))
    for plugin in sources.plugins:
        for path in _plugin_files(plugin):
            style = _read(path, "plugin", f"{plugin.prefix}:")
            yield replace(style, part=brought_by(plugin, style.part))


def _plugin_files(plugin: Plugin) -> Iterator[Path]:
    for name in plugin.listed("outputStyles") or [_FOLDER]:
        if plugin.folder and (path := inside(plugin.folder, name)):
            yield from [path] if os.path.isfile(path) else _files(path)


def _files(folder: Path) -> list[Path]:
    """Last first, since in one folder the last file of a name wins."""
    return [path for path, cause in reversed(folders.scan(folder)) if not cause]


def _read(path: Path, scope: Scope, prefix: str = "") -> _Style:
    try:
        if (text := files.read(path)) is None:
            raise BadFile(path, "a link that leads nowhere")
    except BadFile as error:
        return _Style(broken("style", prefix + path.stem, scope, error))
    parsed = frontmatter.parse(text)
    name = f"{prefix}{parsed.keys.get('name') or path.stem}"
    sent = f"# Output Style: {name}\n{parsed.body.strip()}"
    is_forced = scope == "plugin" and parsed.keys.get("force-for-plugin") in (True, "true")
    return _Style(Part("style", name, scope, path, "start", "", sent=sent), is_forced)
