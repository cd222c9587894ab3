"""The tasks of a project, by the folder in which their runner is started."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from fnmatch import translate
from typing import NamedTuple

from garden_tui.tasks.manifests import FORMATS, read_manifest
from garden_tui.tasks.model import UNKNOWN, Include, Manifest, Runner, Task

_MOST_FILES = 500
"""Includes may run in a circle."""


class TaskFile(NamedTuple):
    path: str
    prefix: str
    """What stands before its tasks' names."""
    manifest: Manifest


@dataclass
class TaskCatalogue:
    """Paths and folders are from the project's root, which is the empty folder."""

    paths: Collection[str]
    read: Callable[[str], str]
    _homes: dict[Runner, dict[str, list[str]]] = field(default_factory=dict)
    _files: dict[tuple[Runner, str], list[TaskFile]] = field(default_factory=dict)

    def homes(self, runner: Runner) -> dict[str, list[str]]:
        if runner not in self._homes:
            self._homes[runner] = homes_among(runner, self.paths)
        return self._homes[runner]

    def files(self, runner: Runner, folder: str) -> list[TaskFile]:
        """The folder's manifests, and all that they include."""
        if (runner, folder) not in self._files:
            self._files[runner, folder] = list(self._walk(runner, folder))
        return self._files[runner, folder]

    def task(self, runner: Runner, folder: str, name: str) -> Task | None:
        for file in self.files(runner, folder):
            if name.startswith(file.prefix) and (
                task := file.manifest.task(name.removeprefix(file.prefix))
            ):
                return task
        return None

    def _walk(self, runner: Runner, folder: str) -> Iterator[TaskFile]:
        waiting = [(path, "") for path in self.homes(runner).get(folder, ())]
        for path, prefix in waiting:
            manifest = read_manifest(runner, path, self.read(path))
            if runner == "mise" and not path.endswith(".toml"):
                yield from _file_task(path, prefix, manifest)
                continue
            yield TaskFile(path, "" if runner == "mise" else prefix, manifest)
            base = folder if runner in ("make", "mise") else posixpath.dirname(path)
            for include in manifest.includes:
                found = list(self._included(base, include))
                if not found and not include.is_optional:
                    yield TaskFile(path, prefix + include.prefix, UNKNOWN)
                for file, rest in found:
                    new = (file, rest if runner == "mise" else prefix + include.prefix)
                    if new not in waiting and len(waiting) < _MOST_FILES:
                        waiting.append(new)

    def _included(self, base: str, include: Include) -> Iterator[tuple[str, str]]:
        """Each file, with what follows the fixed part of its pattern."""
        for pattern in include.patterns:
            pattern = posixpath.normpath(posixpath.join(base, pattern))
            start, star, _ = pattern.partition("*")
            if not star and pattern in self.paths:
                yield pattern, ""
            elif star:
                matches = re.compile(translate(pattern)).match
                found = sorted(p for p in self.paths if p.startswith(start) and matches(p))
                yield from ((path, path.removeprefix(start)) for path in found)


def homes_among(runner: Runner, paths: Iterable[str]) -> dict[str, list[str]]:
    """Each folder in which the runner finds a manifest, with those manifests."""
    names = "|".join(map(re.escape, FORMATS[runner].files))
    names = names.replace(r"\*\*", ".*").replace(r"\*", "[^/]*")
    pattern = re.compile(f"/(?:{names})$")
    homes: dict[str, list[str]] = {}
    for path, start in sorted((p, m.start()) for p in paths if (m := pattern.search(f"/{p}"))):
        homes.setdefault(path[:start].rstrip("/"), []).append(path)
    return homes


def _file_task(path: str, place: str, manifest: Manifest) -> Iterator[TaskFile]:
    """A script answers to its place in the folder of tasks, with or without its extension."""
    name = place.replace("/", ":").removesuffix(":_default")
    for task in manifest.tasks:
        named = replace(task, name=posixpath.splitext(name)[0], aliases=(name, *task.aliases))
        yield TaskFile(path, "", Manifest((named,)))
