"""The plugins that reach a project, whether each one loads, and where its agents are."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from garden_tui.errors import BadFile
from garden_tui.host import folders, marketplaces, plugin_schema
from garden_tui.host.marketplaces import Marketplace
from garden_tui.host.settings import Settings
from garden_tui.host.shapes import as_list, part
from garden_tui.places import Places
from garden_tui.store import files

MANIFEST = ".claude-plugin/plugin.json"
_NO_MARKETPLACE = ("@skills-dir", "@builtin")
_CLASHING = ("agents", "commands", "skills", "hooks", "outputStyles", "themes")


@dataclass(frozen=True)
class Plugin:
    id: str
    prefix: str
    folder: Path | None = None
    manifest: dict[str, Any] = field(default_factory=dict, hash=False)
    """The whole of its `plugin.json`. Empty if there is none, or the host refuses it."""
    entry: dict[str, Any] = field(default_factory=dict, hash=False)
    """The whole of its entry in the marketplace. Empty if the host refuses that."""
    switched_in: Path | None = None
    """The settings file that decides whether it is on."""
    off: str = ""
    """Why it is switched off."""
    fault: str = ""
    """Why it would not load, even if switched on."""

    @property
    def version(self) -> str:
        return str(self.manifest.get("version", ""))

    @property
    def dependencies(self) -> list[Any]:
        return as_list((self.manifest or self.entry).get("dependencies"))

    def listed(self, key: str) -> list[Any]:
        """What the manifest and then the entry give under a key such as `agents` or `skills`."""
        return [*as_list(self.manifest.get(key)), *as_list(self.entry.get(key))]

    def agent_files(self) -> Iterator[tuple[Path, str]]:
        """Each file, with the prefix of its agent's name."""
        if self.folder is None:
            return
        base = self.folder / "agents"
        scanned = folders.scan(base, is_plugin=True) if "agents" not in self.manifest else []
        found = {
            path: ":".join((self.prefix, *path.parts[len(base.parts) : -1]))
            for path, cause in scanned
            if not cause
        }
        for name in self.listed("agents"):
            path = Path(os.path.normpath(self.folder / name))
            if path.is_relative_to(self.folder) and os.path.isfile(path):
                found.setdefault(path, self.prefix)
        yield from found.items()


def find(places: Places, all_settings: list[Settings]) -> tuple[list[Plugin], list[BadFile]]:
    """The plugins that are installed or switched here, and the registry's unreadable files.

    They are in the order of the settings, in which the host loads them.
    """
    registry = _Registry(places, all_settings)
    ids = registry.installed_here() | {id for id, (on, _) in registry.enabled.items() if on is True}
    ordered = [id for id in registry.enabled if id in ids] + sorted(ids - registry.enabled.keys())
    plugins = [registry.plugin(id) for id in ordered if not id.endswith(_NO_MARKETPLACE)]
    taken = {p.id.partition("@")[0] for p in plugins if p.folder and p.id in registry.enabled}
    plugins += [plugin for plugin in registry.skills_plugins() if plugin.prefix not in taken]
    # One that is read in place has no record, and must stay in sight once it is switched off.
    others = sorted(id for id in registry.enabled.keys() - ids if not id.endswith(_NO_MARKETPLACE))
    plugins += [plugin for plugin in map(registry.plugin, others) if plugin.folder]
    return _with_dependencies_checked(plugins), registry.faults


class _Registry:
    def __init__(self, places: Places, all_settings: list[Settings]) -> None:
        self.places = places
        self.faults: list[BadFile] = []
        self._loaded: dict[Path, Any] = {}
        self._known = self._json(places.host / "plugins/known_marketplaces.json")
        self._extra = all_settings[0].values.get("extraKnownMarketplaces")
        records = part(self._json(places.host / "plugins/installed_plugins.json"), "plugins")
        self._records = records if isinstance(records, dict) else {}
        self.enabled = self._switches(all_settings)

    def installed_here(self) -> set[str]:
        return {id for id in self._records if self._installed_folder(id)}

    def plugin(self, id: str) -> Plugin:
        name, _, market = id.partition("@")
        value, file = self.enabled.get(id, (None, None))
        off = f"plugin is off in {self.places.short(file)}" if file else "plugin is not enabled"
        plugin = Plugin(
            id, name, self._installed_folder(id), switched_in=file, off="" if value is True else off
        )
        marketplace = self._marketplace(market)
        if marketplace is None:
            return replace(plugin, fault=f"marketplace {market} is unknown")
        if misfit := plugin_schema.CATALOGUE.misfit(marketplace.catalogue):
            cause = misfit if marketplace.catalogue else "its catalogue cannot be read"
            return replace(plugin, fault=f"marketplace {market} does not load: {cause}")
        entry = marketplace.entry(name)
        if entry is None:
            return replace(plugin, fault=f"marketplace {market} does not list {name}")
        if misfit := plugin_schema.ENTRY.misfit(entry):
            if plugin.folder:  # the host drops a bad entry, but still loads an installed copy
                return _with_manifest(plugin, plugin.folder)
            fault = f"its entry in marketplace {market} is refused: {misfit}"
            return replace(plugin, folder=marketplace.folder_of(entry), fault=fault)
        folder = (
            marketplace.folder_of(entry) if marketplace.reads_in_place(entry) else plugin.folder
        )
        if folder is None:
            return replace(plugin, folder=None, fault="plugin is not installed for this project")
        return _with_manifest(replace(plugin, folder=folder, entry=entry), folder)

    def skills_plugins(self) -> Iterator[Plugin]:
        """A folder with a manifest among the skills is a plugin with no marketplace."""
        bases = [self.places.host / "skills"]
        if os.path.isdir(self.places.cwd / ".claude/skills") and self._is_trusted():
            bases.append(self.places.cwd / ".claude/skills")
        for file in (file for base in bases for file in sorted(base.glob(f"[!.]*/{MANIFEST}"))):
            manifest, folder = self._json(file), file.parents[1]
            if isinstance(name := part(manifest, "name"), str):
                id = f"{name}@skills-dir"
                on = self.enabled.get(id, (manifest.get("defaultEnabled"),))[0] is not False
                plugin = Plugin(id, name, folder, off="" if on else "plugin is off")
                yield _with_manifest(plugin, folder)

    def _is_trusted(self) -> bool:
        default = self.places.host == self.places.home / ".claude"
        state = self._json((self.places.home if default else self.places.host) / ".claude.json")
        asked = (self.places.cwd, *self.places.cwd.parents)
        return any(part(state, "projects", f.as_posix(), "hasTrustDialogAccepted") for f in asked)

    def _json(self, path: Path) -> Any:
        if path not in self._loaded:
            try:
                self._loaded[path] = files.read_json(path)
            except BadFile as error:
                self._loaded[path] = None
                self.faults.append(error)
        return self._loaded[path]

    def _marketplace(self, name: str) -> Marketplace | None:
        found = marketplaces.locate(part(self._known, name), part(self._extra, name))
        return found and Marketplace(self._json(found[0]), found[1])

    def _switches(self, all_settings: list[Settings]) -> dict[str, tuple[Any, Path]]:
        """For each plugin id, its value and the file that decides it."""
        found = {
            id: (value, settings.path)
            for settings in all_settings
            for id, value in settings.values.get("enabledPlugins", {}).items()
        }
        # On under an old name means on, unless as strong a file has the new name.
        order = [settings.path for settings in all_settings]
        for id, (value, file) in list(found.items()):
            if value is True and (new_id := self._current_id(id)) != id:
                del found[id]
                if new_id not in found or order.index(found[new_id][1]) < order.index(file):
                    found[new_id] = (value, file)
        return found

    def _current_id(self, id: str) -> str:
        name, _, market = id.partition("@")
        marketplace = self._marketplace(market)
        return f"{marketplace.current_name(name)}@{market}" if marketplace else id

    def _installed_folder(self, id: str) -> Path | None:
        for record in as_list(self._records.get(id)):
            folder, project = part(record, "installPath"), part(record, "projectPath")
            for_all = part(record, "scope") in ("user", "managed", None)
            is_here = isinstance(project, str) and any(
                Path(project).is_relative_to(root)
                for root in (self.places.root, self.places.main_checkout)
            )
            if (for_all or is_here) and isinstance(folder, str) and os.path.isdir(folder):
                return Path(folder)
        return None


def _with_manifest(plugin: Plugin, folder: Path) -> Plugin:
    try:
        manifest = files.read_json(folder / MANIFEST)
    except BadFile as error:
        return replace(plugin, fault=f"{MANIFEST}:{error.line or 1}: {error.cause}")
    if manifest is None and not os.path.isfile(folder / MANIFEST):
        return plugin
    if misfit := plugin_schema.manifest_misfit(manifest):
        return replace(plugin, fault=f"{MANIFEST}: {misfit}")
    plugin = replace(plugin, prefix=manifest["name"], manifest=manifest)
    entry = plugin.entry
    if entry.get("strict") is False and (
        any(key in entry for key in _CLASHING) or part(entry, "experimental", "themes") is not None
    ):
        return replace(plugin, fault="both its marketplace entry and its manifest list its parts")
    return plugin


def _with_dependencies_checked(plugins: list[Plugin]) -> list[Plugin]:
    loading = {plugin.id: plugin for plugin in plugins if not plugin.off and not plugin.fault}
    for plugin in loading.values():
        for unmet in filter(None, (_unmet(plugin, d, loading) for d in plugin.dependencies)):
            stopped = replace(plugin, fault=f"plugin needs {unmet}, which does not load")
            return _with_dependencies_checked([stopped if p is plugin else p for p in plugins])
    return plugins


def _unmet(plugin: Plugin, dependency: Any, loading: dict[str, Plugin]) -> str:
    name = str(part(dependency, "name") or dependency).partition("@^")[0]
    market = part(dependency, "marketplace") or plugin.id.partition("@")[2]
    found = loading.get(name if "@" in name else f"{name}@{market}")
    wanted = part(dependency, "version")
    if not (wanted and isinstance(wanted, str) and plugin.manifest) or found is plugin:
        return "" if found else name
    from semantic_version import NpmSpec, Version  # few plugins ask for a version

    try:
        allowed = NpmSpec(re.sub(r"([<>=~^]) +", r"\1", wanted))
        fits = found and Version.coerce(found.version.removeprefix("v")) in allowed
    except ValueError:
        fits = False
    return "" if fits else f"{name} {wanted}"
