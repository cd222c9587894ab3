"""Notices what other programs change, and says which topics that concerns."""

import os
import stat
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

from garden_tui.experts.discovery import NOT_OURS, find_experts
from garden_tui.host import folders, memory, settings
from garden_tui.host.agents.roster import load_roster
from garden_tui.host.instructions.loading import (
    AGENTS_FILES,
    CLAUDE_FILES,
    LOCAL_FILE,
    load_instructions,
)
from garden_tui.host.instructions.survey import survey
from garden_tui.places import MAX_FOLDERS
from garden_tui.project import Project
from garden_tui.store import team_files
from garden_tui.tui.panes.pane import Topic

_QUIET_MS, _LONGEST_MS = 20, 100
_RECHECK_MS, _FRESH_SECONDS = 250, 2
_OF_A_GARDEN = ("skills", "commands", "output-styles")
_IN_A_PLUGIN = (*_OF_A_GARDEN, "agents", ".claude-plugin", "hooks/hooks.json", ".mcp.json")
_Stamp = tuple[float, int]
"""When a file was saved, and its size."""


class Watcher(threading.Thread):
    """Calls `changed`, from its own thread, with the topics to read: at first, all of them."""

    def __init__(
        self,
        project: Project,
        changed: Callable[[set[Topic]], object],
        failed: Callable[[str], object],
    ) -> None:
        super().__init__(name="watcher", daemon=True)
        self._project, self._changed, self._failed = project, changed, failed
        self._ended = threading.Event()
        self.is_armed = False

    def stop(self) -> None:
        self._ended.set()
        if self.is_alive():
            self.join(2)

    def run(self) -> None:
        while not self._ended.is_set():
            try:
                self._watch_until_the_folders_change()
            except FileNotFoundError:  # a folder went away between listing and watching
                self._ended.wait(_QUIET_MS / 1000)
            except (OSError, RuntimeError) as error:
                self._failed(f"Cannot watch for changes on disk: {error}")
                return

    def _watch_until_the_folders_change(self) -> None:
        import watchfiles

        self.is_armed, watched = False, WatchList(self._project)
        folders, fresh = watched.folders(), FreshFiles()

        def must_stop() -> bool:
            """The first call means that watching has begun. Earlier changes gave no event."""
            if not self.is_armed:
                fresh.note(path for folder in folders for path in folder.iterdir())
                self._changed(set(Topic))
                self.is_armed = watched.folders() == folders
            return self._ended.is_set() or not self.is_armed

        for changes in watchfiles.watch(
            *folders,
            watch_filter=None,
            debounce=_LONGEST_MS,
            step=_QUIET_MS,
            stop_event=SimpleNamespace(is_set=must_stop),
            rust_timeout=_RECHECK_MS,
            yield_on_timeout=True,
            recursive=False,
            ignore_permission_denied=True,
        ):
            paths = {Path(name) for _, name in changes} | fresh.saved_again()
            fresh.note(paths)
            if not paths:
                continue
            if topics := watched.topics(paths):
                self._changed(topics)
            if topics and (watched.may_import(paths) or not all(map(_is_plain_file, paths))):
                watched = WatchList(self._project)
                deleted = {Path(name) for kind, name in changes if kind.name == "deleted"}
                if deleted & folders or watched.folders() != folders:
                    return


class FreshFiles:
    """Polling, as on WSL2, compares whole seconds, and so misses a second save within one."""

    def __init__(self) -> None:
        self._stamps: dict[Path, _Stamp] = {}

    def note(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if (stamp := _stamp(path)) and _is_fresh(stamp):
                self._stamps[path] = stamp

    def saved_again(self) -> set[Path]:
        before = self._stamps
        self._stamps = {path: stamp for path, stamp in before.items() if _is_fresh(stamp)}
        saved = {path for path, stamp in before.items() if _stamp(path) != stamp}
        for path in saved:
            self._stamps.pop(path, None)
        return saved


def _stamp(path: Path) -> _Stamp | None:
    with suppress(OSError):
        if stat.S_ISREG((status := path.stat()).st_mode):
            return status.st_mtime, status.st_size
    return None


def _is_fresh(stamp: _Stamp) -> bool:
    return abs(time.time() - stamp[0]) < _FRESH_SECONDS


class WatchList:
    """The files and folders that matter, which need not exist, each with its topics."""

    def __init__(self, project: Project) -> None:
        self.paths: dict[Path, set[Topic]] = {}
        self._instructions = set(_instruction_paths(project))
        both = ((t, path) for path in self._instructions for t in (Topic.EXPERTS, Topic.GARDEN))
        for topic, path in (*_paths(project), *both):
            for name in (path, Path(os.path.realpath(path))):
                self.paths.setdefault(name, set()).add(topic)

    def topics(self, changed: Iterable[Path]) -> set[Topic]:
        """A change counts if it is to a listed path, inside one, or to a folder above one."""
        above = {folder for path in self.paths for folder in path.parents}
        found: set[Topic] = set()
        for path in changed:
            for place in (path, *path.parents):
                found |= self.paths.get(place, set())
            if path in above:
                found.update(*(t for p, t in self.paths.items() if p.is_relative_to(path)))
        return found

    def may_import(self, changed: Iterable[Path]) -> bool:
        """Whether an instruction file is among them, which can bring other files in."""
        return any(not self._instructions.isdisjoint((path, *path.parents)) for path in changed)

    def folders(self) -> frozenset[Path]:
        """What to watch, each without its subfolders, so that a checkout is never walked whole.

        Editors replace files, so a file's folder is watched: the nearest one that exists.
        """
        found = set()
        for path in self.paths:
            found.add(next(folder for folder in path.parents if os.path.isdir(folder)))
            found.update(islice(_subfolders(path), MAX_FOLDERS))
        return frozenset(folder for folder in found if os.access(folder, os.R_OK))


def _paths(project: Project) -> Iterator[tuple[Topic, Path]]:
    places, roster = project.places, load_roster(project)
    registries = ("plugins/installed_plugins.json", "plugins/known_marketplaces.json")
    garden = [*settings.paths(places), *(places.host / name for name in registries)]
    garden += [folder for _, folder in folders.agent_folders(places)]
    garden += [places.host / name for name in _OF_A_GARDEN]
    garden += [folder / ".mcp.json" for folder in (places.cwd, *places.cwd.parents)]
    garden += [memory.memory_file(places)]
    for folder in filter(None, (plugin.folder for plugin in roster.plugins)):
        garden += [folder / name for name in _IN_A_PLUGIN]
    garden += [agent.path for agent in roster.agents if agent.path.is_symlink()]
    garden += {agent.path.parent for agent in roster.agents}
    yield from ((Topic.GARDEN, p) for p in garden if not settings.is_managed(p))
    for folder in {*places.project_folders, places.root}:
        parts = ["agents", "commands", "rules"] if folder / ".claude" == places.host else [""]
        yield from ((Topic.EXPERTS, folder / ".claude" / part) for part in parts)
        yield from ((Topic.GARDEN, folder / ".claude" / part) for part in _OF_A_GARDEN)
    for expert in find_experts(project):
        yield from ((Topic.EXPERTS, document.path) for document in expert.documents)
    git_dir = places.git_dir or places.root / ".git"
    common = places.git_common_dir or git_dir
    heads = git_dir / "HEAD", git_dir / "logs/HEAD", common / "refs/heads", common / "reftable"
    yield from ((Topic.HISTORY, path) for path in heads)
    yield Topic.QUEUE, project.database.path
    yield from ((topic, places.root / team_files.FOLDER) for topic in (Topic.EXPERTS, Topic.QUEUE))
    yield Topic.CONFIG, places.config


def _instruction_paths(project: Project) -> Iterator[Path]:
    """Those that exist or are imported, and where one could appear in the folders above."""
    places = project.places
    yield from (places.host / "CLAUDE.md", places.host / "rules")
    for folder in (places.cwd, *places.cwd.parents, *survey(project).folders):
        names = (*CLAUDE_FILES, LOCAL_FILE, *AGENTS_FILES, ".claude/rules")
        yield from (folder / name for name in names)
    for file in load_instructions(project, start=places.root).files:
        yield from (file.path, Path(os.path.realpath(file.path)))
        yield from (i.target for i in file.imports if i.target.suffix == ".md")


def _subfolders(path: Path) -> Iterator[Path]:
    for here, names, _ in os.walk(path):
        names[:] = [name for name in names if name not in NOT_OURS]
        yield Path(here)


def _is_plain_file(path: Path) -> bool:
    """A saved agent or expert changes nothing about what to watch."""
    return path.suffix in (".md", ".yaml") and not path.is_symlink() and not path.is_dir()
