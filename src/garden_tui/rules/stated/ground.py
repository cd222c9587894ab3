"""Fits a check, as it is written, to the project: its paths are there, and so are its tasks."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from garden_tui.git import roles
from garden_tui.host.instructions.coverage import Coverage
from garden_tui.queue.check import ChangeWith, Check, NeverEdit, NeverRun, RunFirst
from garden_tui.rules.stated.commands import PROGRAMS, SCRIPT
from garden_tui.tasks.calls import TaskCall, task_calls
from garden_tui.tasks.catalogue import TaskCatalogue
from garden_tui.text import globs
from garden_tui.text.shell import simple_commands

_PATH = re.compile(r"[\w.*/@+-]{1,200}+")
_MOST_GLOBS = 50


@dataclass(frozen=True)
class Ground:
    """The project, as one instruction file sees it."""

    tasks: TaskCatalogue
    coverage: Coverage

    def fitted(self, check: Check) -> Check | None:
        match check:
            case RunFirst(command, written) if self._runs(command):
                folder, scope = self.coverage.folder, self.coverage.paths
                if not (written or folder or scope):
                    return check
                whole = tuple(_under(folder, glob) for glob in scope or ["/**"])
                paths = self._own(written) if written else whole
                if len(paths) <= _MOST_GLOBS and self._matching(paths):
                    return replace(check, paths=paths)
            case NeverRun(command, instead) if self.coverage == Coverage() and self._runs(command):
                return replace(check, instead=instead if self._runs(instead) else "")
            case NeverEdit(written, generator) if paths := self._own(written):
                return NeverEdit(paths, generator if self._runs(generator) else "")
            case ChangeWith(written, also, when) if paths := self._own(written):
                can_grow = when == "changed" or all("*" in path for path in paths)
                also = self._globs(also)
                return ChangeWith(paths, also, when) if can_grow and also else None
        return None

    def _own(self, written: Sequence[str]) -> tuple[str, ...]:
        """Empty unless all lie where the instruction file applies."""
        found = self._globs(written)
        matched = self._matching(found) if found and self.coverage != Coverage() else []
        return found if len(self.coverage.among(matched)) == len(matched) else ()

    def _globs(self, written: Sequence[str]) -> tuple[str, ...]:
        found = [self._glob(one) for path in written for one in globs.expand(path)]
        return tuple(dict.fromkeys(found)) if all(found) and len(found) <= _MOST_GLOBS else ()

    def _glob(self, written: str) -> str:
        """From the file's folder, from the root, or else the only path that ends so."""
        name, folder = written.removeprefix("./").strip("/"), self.coverage.folder
        if not _PATH.fullmatch(name) or ".." in name or not name.strip("*./"):
            return ""
        if "*" in name:
            return next((g for g in (_under(folder, name), name) if self._matching([g])), "")
        near = [f"/{path}/" for path in self.tasks.paths if name in path]
        places = {p[1 : p.index(f"/{name}/") + 1] for p in near if f"/{name}/" in p}
        own = [place for place in places if place.startswith(folder)]
        for place in (folder, "", *own[: len(own) == 1]):
            if place in places:
                path = place + name
                return _under("", f"/{path}") if path in self.tasks.paths else f"{path}/**"
        is_ending = name.startswith(".") and any(p.endswith(f"{name}/") for p in near)
        return _under(folder, f"*{name}") if is_ending and not places else ""

    def _matching(self, patterns: Sequence[str]) -> list[str]:
        return globs.matching(patterns, self.tasks.paths)

    def _runs(self, command: str) -> bool:
        folders = roles.upwards(self.coverage.folder[:-1])
        for one in simple_commands(command):
            for script in filter(SCRIPT.fullmatch, (word.text for word in one.words[:2])):
                if not any(_joined(folder, script) in self.tasks.paths for folder in folders):
                    return False
            if not all(self._has(call, folders) for call in task_calls(one)):
                return False
        return True

    def _has(self, call: TaskCall, folders: list[str]) -> bool:
        if call.may_be_binary and call.name.text in PROGRAMS:
            return True
        near = (_joined(folder, call.folder) for folder in folders)
        homes = self.tasks.homes(call.runner) if call.package else near
        return any(self.tasks.task(call.runner, home, call.name.text) for home in homes)


def _joined(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join("/", folder, path))[1:]


def _under(folder: str, glob: str) -> str:
    """A glob that starts from this folder, as one that starts from the root."""
    glob = glob.removeprefix(".") if glob.startswith("./") else glob
    if "/" not in glob.rstrip("/"):
        return f"{folder}**/{glob}" if folder else glob
    whole = folder + glob.lstrip("/")
    return whole if "/" in whole.rstrip("/") else f"/{whole}"
