"""Which paths matter to which part of the workbench."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from garden_tui.experts.discovery import INSTRUCTION_FILES, NOT_OURS, find_experts
from garden_tui.host import folders, settings
from garden_tui.host.agents.roster import load_roster
from garden_tui.project import Project
from garden_tui.store.files import MAX_FOLDERS

GARDEN, EXPERTS, HISTORY, QUEUE, CONFIG = TOPICS = "garden", "experts", "history", "queue", "config"


@dataclass(frozen=True)
class Interests:
    paths: dict[Path, frozenset[str]]
    """Files and whole folders, which need not exist, with the topics that they bear on."""

    def topics(self, changed: Iterable[Path]) -> set[str]:
        """A change counts at an interest, inside one, or on the way to one."""
        above = {folder: self.paths[path] for path in self.paths for folder in path.parents}
        found: set[str] = set()
        for path in changed:
            for place in (path, *path.parents):
                found |= self.paths.get(place, frozenset())
            if path in above:
                found.update(*(t for p, t in self.paths.items() if p.is_relative_to(path)))
        return found

    def folders(self) -> frozenset[Path]:
        """What to watch, each without its subfolders, so that a checkout is never walked whole.

        Editors replace files, so folders are watched; for what is missing, the nearest one.
        """
        found = set()
        for path in self.paths:
            found.add(next(folder for folder in path.parents if os.path.isdir(folder)))
            found.update(islice(_subfolders(path), MAX_FOLDERS))
        return frozenset(folder for folder in found if os.access(folder, os.R_OK))


def interests(project: Project) -> Interests:
    paths: dict[Path, frozenset[str]] = {}
    for topic, path in _paths(project):
        for name in {path, Path(os.path.realpath(path))}:
            paths[name] = paths.get(name, frozenset()) | {topic}
    return Interests(paths)


def _paths(project: Project) -> Iterator[tuple[str, Path]]:
    places, roster = project.places, load_roster(project)
    registries = ("plugins/installed_plugins.json", "plugins/known_marketplaces.json")
    garden = [*settings.paths(places), *(places.host / name for name in registries)]
    garden += [folder for _, folder in folders.agent_folders(places)]
    garden += [places.host / "skills"]
    for folder in filter(None, (plugin.folder for plugin in roster.plugins)):
        garden += [folder / "agents", folder / ".claude-plugin"]
    garden += [agent.path for agent in roster.agents if agent.path.is_symlink()]
    garden += {agent.path.parent for agent in roster.agents}
    yield from ((GARDEN, path) for path in garden if not path.is_relative_to(settings.MANAGED))
    for folder in {*places.project_folders, places.root}:
        parts = ["agents", "commands", "rules"] if folder / ".claude" == places.host else [""]
        yield from ((EXPERTS, folder / ".claude" / part) for part in parts)
        yield from ((EXPERTS, folder / name) for name in INSTRUCTION_FILES)
    yield from ((EXPERTS, d.path) for expert in find_experts(project) for d in expert.documents)
    git_dir = places.git_dir or places.root / ".git"
    common = places.git_common_dir or git_dir
    for path in (
        git_dir / "HEAD",
        git_dir / "logs/HEAD",
        common / "refs/heads",
        common / "reftable",
    ):
        yield HISTORY, path
    yield QUEUE, project.database.path
    yield CONFIG, places.config


def _subfolders(path: Path) -> Iterator[Path]:
    for here, names, _ in os.walk(path):
        names[:] = [name for name in names if name not in NOT_OURS]
        yield Path(here)
