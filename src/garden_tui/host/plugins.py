"""The plugins that reach a project, whether each one loads, and where its agents are."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from garden_tui.errors import BadFile
from garden_tui.host import folders
from garden_tui.host.settings import Settings, enabled_plugins
from garden_tui.places import Places
from garden_tui.store import files

_MANIFEST = ".claude-plugin/plugin.json"
_CATALOGUE = ".claude-plugin/marketplace.json"
_NO_MARKETPLACE = ("@skills-dir", "@builtin")


@dataclass(frozen=True)
class Plugin:
    id: str
    prefix: str
    folder: Path | None = None
    version: str = ""
    listed_agents: tuple[str, ...] = ()
    reads_agents_folder: bool = True
    dependencies: tuple[Any, ...] = ()
    switched_in: Path | None = None
    """The settings file that decides whether it is on."""
    off: str = ""
    """Why it is switched off."""
    fault: str = ""
    """Why it would not load, even if switched on."""

    def agent_files(self) -> Iterator[tuple[Path, str]]:
        """Each file, with the prefix of its agent's name."""
        if self.folder is None:
            return
        base = self.folder / "agents"
        scanned = folders.scan(base, is_plugin=True) if self.reads_agents_folder else []
        found = {
            path: ":".join((self.prefix, *path.parts[len(base.parts) : -1]))
            for path, cause in scanned
            if not cause
        }
        for name in self.listed_agents:
            path = Path(os.path.normpath(self.folder / name))
            if path.is_relative_to(self.folder) and os.path.isfile(path):
                found.setdefault(path, self.prefix)
        yield from found.items()


def find(places: Places, all_settings: list[Settings]) -> tuple[list[Plugin], list[BadFile]]:
    """The plugins that are installed here or switched on, and the registry's unreadable files."""
    registry = _Registry(places, all_settings)
    ids = registry.installed_here() | {id for id, (on, _) in registry.enabled.items() if on is True}
    plugins = [registry.plugin(id) for id in sorted(ids) if not id.endswith(_NO_MARKETPLACE)]
    taken = {p.id.partition("@")[0] for p in plugins if p.folder and p.id in registry.enabled}
    plugins += [plugin for plugin in registry.skills_plugins() if plugin.prefix not in taken]
    return _with_dependencies_checked(plugins), registry.faults


class _Registry:
    def __init__(self, places: Places, all_settings: list[Settings]) -> None:
        self.places, self.enabled = places, enabled_plugins(all_settings)
        self.faults: list[BadFile] = []
        self._loaded: dict[Path, Any] = {}
        self._known = self._json(places.host / "plugins/known_marketplaces.json")
        self._extra = all_settings[0].values.get("extraKnownMarketplaces")
        records = _part(self._json(places.host / "plugins/installed_plugins.json"), "plugins")
        self._records = records if isinstance(records, dict) else {}

    def installed_here(self) -> set[str]:
        return {id for id in self._records if self._installed_folder(id)}

    def plugin(self, id: str) -> Plugin:
        name, _, market = id.partition("@")
        value, file = self.enabled.get(id, (None, None))
        off = f"plugin is off in {self.places.short(file)}" if file else "plugin is not enabled"
        plugin = Plugin(
            id, name, self._installed_folder(id), switched_in=file, off="" if value is True else off
        )
        location, is_local = self._marketplace(market)
        if location is None:
            return replace(plugin, fault=f"marketplace {market} is unknown")
        entries = _as_list(_part(self._json(location / _CATALOGUE), "plugins"))
        entry = next((entry for entry in entries if _part(entry, "name") == name), None)
        if entry is None:
            return replace(plugin, fault=f"marketplace {market} does not list {name}")
        if is_local and isinstance(entry.get("source"), str):
            folder = Path(os.path.normpath(location / entry["source"]))
            plugin = replace(plugin, folder=folder if os.path.isdir(folder) else None)
        if plugin.folder is None:
            return replace(plugin, fault="plugin is not installed for this project")
        return _described(plugin, plugin.folder, entry)

    def skills_plugins(self) -> Iterator[Plugin]:
        """A folder with a manifest among the skills is a plugin with no marketplace."""
        bases = [self.places.host / "skills"]
        if os.path.isdir(self.places.cwd / ".claude/skills") and self._is_trusted():
            bases.append(self.places.cwd / ".claude/skills")
        for file in (file for base in bases for file in sorted(base.glob(f"[!.]*/{_MANIFEST}"))):
            manifest, folder = self._json(file), file.parents[1]
            if isinstance(name := _part(manifest, "name"), str):
                id = f"{name}@skills-dir"
                on = self.enabled.get(id, (manifest.get("defaultEnabled"),))[0] is not False
                yield _described(
                    Plugin(id, name, folder, off="" if on else "plugin is off"), folder, {}
                )

    def _is_trusted(self) -> bool:
        default = self.places.host == self.places.home / ".claude"
        state = self._json((self.places.home if default else self.places.host) / ".claude.json")
        asked = (self.places.cwd, *self.places.cwd.parents)
        return any(_part(state, "projects", f.as_posix(), "hasTrustDialogAccepted") for f in asked)

    def _json(self, path: Path) -> Any:
        if path not in self._loaded:
            try:
                self._loaded[path] = files.read_json(path)
            except BadFile as error:
                self._loaded[path] = None
                self.faults.append(error)
        return self._loaded[path]

    def _marketplace(self, name: str) -> tuple[Path | None, bool]:
        """Its folder, and whether its plugins are read there in place."""
        if isinstance(location := _part(self._known, name, "installLocation"), str):
            return Path(location), _part(self._known, name, "source", "source") == "directory"
        extra = _part(self._extra, name, "source")
        if _part(extra, "source") == "directory" and isinstance(extra.get("path"), str):
            return Path(extra["path"]), True
        return None, False

    def _installed_folder(self, id: str) -> Path | None:
        for record in _as_list(self._records.get(id)):
            folder, project = _part(record, "installPath"), _part(record, "projectPath")
            for_all = _part(record, "scope") in ("user", "managed", None)
            is_here = isinstance(project, str) and any(
                Path(project).is_relative_to(root)
                for root in (self.places.root, self.places.main_checkout)
            )
            if (for_all or is_here) and isinstance(folder, str) and os.path.isdir(folder):
                return Path(folder)
        return None


def _described(plugin: Plugin, folder: Path, entry: dict[str, Any]) -> Plugin:
    """The plugin as its manifest and its marketplace entry describe it."""
    try:
        manifest = files.read_json(folder / _MANIFEST)
    except BadFile as error:
        return replace(plugin, fault=f"{_MANIFEST}:{error.line or 1}: {error.cause}")
    name, own = _part(manifest, "name"), _as_list(_part(manifest, "agents"))
    fault = ""
    if manifest is not None and not (isinstance(name, str) and name):
        fault = f"{_MANIFEST} has no `name`"
    elif not all(isinstance(p, str) and p.startswith("./") and p.endswith(".md") for p in own):
        fault = f"`agents` in {_MANIFEST} must list files, as in ./agents/name.md"
    elif manifest is not None and "agents" in entry and entry.get("strict") is False:
        fault = "both its marketplace entry and its manifest describe the plugin"
    listed = () if fault else (*own, *_as_list(entry.get("agents")))
    return replace(
        plugin,
        prefix=name if isinstance(name, str) and name else plugin.prefix,
        version=str(_part(manifest, "version") or entry.get("version") or ""),
        listed_agents=tuple(path for path in listed if isinstance(path, str)),
        reads_agents_folder=bool(fault) or _part(manifest, "agents") is None,
        dependencies=tuple(_as_list(_part(manifest, "dependencies"))),
        fault=fault,
    )


def _with_dependencies_checked(plugins: list[Plugin]) -> list[Plugin]:
    loading = {plugin.id: plugin for plugin in plugins if not plugin.off and not plugin.fault}
    for plugin in loading.values():
        for unmet in filter(None, (_unmet(plugin, d, loading) for d in plugin.dependencies)):
            stopped = replace(plugin, fault=f"plugin needs {unmet}, which does not load")
            return _with_dependencies_checked([stopped if p is plugin else p for p in plugins])
    return plugins


def _unmet(plugin: Plugin, dependency: Any, loading: dict[str, Plugin]) -> str:
    name = str(_part(dependency, "name") or dependency)
    market = _part(dependency, "marketplace") or plugin.id.partition("@")[2]
    found = loading.get(name if "@" in name else f"{name}@{market}")
    if not (wanted := _part(dependency, "version")):
        return "" if found else name
    from semantic_version import NpmSpec, Version  # few plugins ask for a version

    try:
        fits = found and Version.coerce(found.version) in NpmSpec(str(wanted))
    except ValueError:
        fits = False
    return "" if fits else f"{name} {wanted}"


def _part(value: Any, *keys: str) -> Any:
    """`value[key][key]…`, or None where the JSON has another shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
