"""The places that the host takes skills and commands from, in the order that it lists them."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from garden_tui.host import folders
from garden_tui.host.instructions.survey import survey
from garden_tui.host.plugins import Plugin
from garden_tui.host.shapes import as_list
from garden_tui.host.skills.skill import FILE_NAME, SkillSource, plugin_name
from garden_tui.places import Places, Scope
from garden_tui.project import Project

_SYNCED = "synced"
_PUNCTUATION_FIRST = str.maketrans(" _-:.", "\1\2\3\4\5")


def own(project: Project) -> Iterator[SkillSource]:
    """The user's and the project's. For one name, the first wins."""
    for scope, folder in _folders(project.places, "skills"):
        yield from _skills(folder, scope)
    commands = (
        SkillSource(name, scope, path, is_command=True, obstacle=obstacle)
        for scope, folder in _folders(project.places, "commands")
        for name, path, obstacle in _commands(folder)
    )
    yield from sorted(commands, key=lambda source: _alphabetical(source.name))
    for subfolder in _subfolders(project):
        found = _skills(subfolder / ".claude/skills", "project")
        yield from (replace(source, subfolder=subfolder) for source in found)


def of_plugins(plugins: list[Plugin]) -> Iterator[SkillSource]:
    for find in (_plugin_commands, _plugin_skills):
        for plugin in plugins:
            for source in find(plugin, plugin.folder) if plugin.folder else ():
                yield replace(source, plugin=plugin.id)


def _folders(places: Places, name: str) -> list[tuple[Scope, Path]]:
    project = [folder / ".claude" / name for folder in places.project_folders]
    if places.main_checkout != places.root and not os.path.isdir(project[-1]):
        project.append(places.main_checkout / ".claude" / name)
    user = places.host / name
    return [("user", user), *(("project", folder) for folder in project if folder != user)]


def _subfolders(project: Project) -> list[Path]:
    return [folder for folder in survey(project).folders if project.places.cwd in folder.parents]


def _skills(base: Path, scope: Scope) -> Iterator[SkillSource]:
    for entry in _entries(base):
        if os.path.lexists(entry / FILE_NAME):
            obstacle = f"the folder name `{_SYNCED}` is reserved" if entry.name == _SYNCED else ""
            yield SkillSource(entry.name, scope, entry / FILE_NAME, obstacle=obstacle)
        elif not os.path.exists(entry):
            yield SkillSource(entry.name, scope, entry)
        elif entry.name != _SYNCED and not entry.name.startswith((".", "_")):
            for name, path in _strays(entry):
                obstacle = f"Claude Code looks only for skills/{name}/{FILE_NAME}"
                yield SkillSource(name, scope, path, obstacle=obstacle)


def _strays(entry: Path) -> Iterator[tuple[str, Path]]:
    """Files that look like skills but lie too high, too deep, or under another spelling."""
    if entry.suffix == ".md" and os.path.isfile(entry):
        yield "NAME" if entry.name == FILE_NAME else entry.stem, entry
    elif not os.path.exists(entry / ".claude-plugin"):
        for inner in _entries(entry):
            if inner.name.lower() == FILE_NAME.lower():
                yield entry.name, inner
            elif os.path.isfile(inner / FILE_NAME):
                yield inner.name, inner / FILE_NAME


def _commands(base: Path, is_plugin: bool = False) -> Iterator[tuple[str, Path, str]]:
    """The name, file and obstacle of each. A `SKILL.md` stands for its whole folder."""
    found = folders.scan(base, is_plugin)
    packs = {path.parent: path for path, _ in found if path.name.lower() == FILE_NAME.lower()}
    for path, cause in found:
        parts = path.parts[len(base.parts) :]
        if is_plugin and not packs.keys().isdisjoint(path.parents[1 : len(parts)]):
            continue
        if path.parent not in packs:
            yield ":".join(parts).removesuffix(".md"), path, cause or ""
        elif packs[path.parent] == path:
            yield ":".join(parts[:-1]) or base.name, path, ""


def _plugin_commands(plugin: Plugin, folder: Path) -> Iterator[SkillSource]:
    def command(name: str, path: Path, obstacle: str = "") -> SkillSource:
        return SkillSource(f"{plugin.prefix}:{name}", "plugin", path, True, obstacle=obstacle)

    default = [] if "commands" in plugin.manifest else ["commands"]
    for listed in (*default, *plugin.listed("commands")):
        if isinstance(listed, dict):
            for name, keys in listed.items():
                if path := _inside(folder, keys.get("source", ".")):
                    words, text = keys.get("description", ""), keys.get("content")
                    yield replace(command(name, path), description=words, inline=text)
        elif path := _inside(folder, listed):
            if path.suffix == ".md" and os.path.isfile(path):
                yield command(path.stem, path)
            yield from (command(*found) for found in _commands(path, is_plugin=True))


def _plugin_skills(plugin: Plugin, folder: Path) -> Iterator[SkillSource]:
    def skill(place: Path, names_itself: bool) -> SkillSource:
        name = plugin_name(plugin.prefix, place.name)
        return SkillSource(name, "plugin", place / FILE_NAME, names_itself=names_itself)

    listed = plugin.listed("skills")
    # Plugins that share their marketplace's root have only the skills that their entries list.
    shares_root = plugin.entry.get("source") in (".", "./") and as_list(plugin.entry.get("skills"))
    has_default = os.path.isdir(folder / "skills") and not shares_root
    if not listed and not has_default and os.path.isfile(folder / FILE_NAME):
        yield skill(folder, True)
    for name in (*(["skills"] if has_default else []), *listed):
        if (base := _inside(folder, name)) and os.path.isfile(base / FILE_NAME):
            yield skill(base, True)
        elif base:
            places = (e for e in _entries(base) if not e.is_symlink() or _leads_into(folder, e))
            yield from (skill(e, False) for e in places if os.path.isfile(e / FILE_NAME))


def _inside(folder: Path, name: str) -> Path | None:
    path = Path(os.path.normpath(folder / name))
    return path if path.is_relative_to(folder) else None


def _leads_into(folder: Path, link: Path) -> bool:
    return Path(os.path.realpath(link)).is_relative_to(os.path.realpath(folder))


def _entries(folder: Path) -> list[Path]:
    with suppress(OSError, ValueError):
        return [folder / name for name in sorted(os.listdir(folder), key=_alphabetical)]
    return []


def _alphabetical(name: str) -> tuple[str, str]:
    return name.lower().translate(_PUNCTUATION_FIRST), name.swapcase()
