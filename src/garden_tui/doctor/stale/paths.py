"""Follows cited files and folders through the history."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from garden_tui.doctor.stale.fate import Fate
from garden_tui.git import roles
from garden_tui.git.commits import Commit, History
from garden_tui.groups import grouped

_NOT_MEANT = (*roles.VENDORED, *roles.FIXTURES, *roles.SAMPLES)
"""A citation that gives only the end of a path does not mean a file in these folders."""


class PathIndex:
    """A citation may leave out leading folders, so paths are matched by their ends."""

    def __init__(self, history: History) -> None:
        self._files = history.files
        self._folders = _folders(history.files)
        self._live = grouped([*self._files, *self._folders], roles.name)
        self._ends: dict[str, tuple[Commit, str]] = {}
        """For each path that left, the commit that took it away, and where it went."""
        for commit in history.commits:
            for change in commit.changes:
                if change.status in "AR":
                    self._ends.pop(change.path, None)
                if change.status in "DR":  # a squashed release repeats it; the first one counts
                    new = change.path if change.old_path else ""
                    self._ends.setdefault(change.old_path or change.path, (commit, new))
        self._gone = grouped([*self._ends, *_folders(self._ends)], roles.name)

    def fate(self, cited: str) -> Fate | None:
        """None for what exists, and for what never did. With a leading `/`, a path is exact."""
        if cited.startswith("/"):
            return self._exact_fate(cited)
        name = cited.rstrip("/")
        compiled_from = re.sub(r"\.js(x?)$", r".ts\1", name)
        live = [*_matches(self._live, name), *_matches(self._live, compiled_from)]
        if name in _matches(self._gone, name):  # a namesake in .claude/ does not keep it alive
            live = [path for path in live if path == name or not path.startswith(".claude/")]
        if live:
            return None
        found = [
            path
            for path in _matches(self._gone, name)
            if path == name or not roles.is_under(path, _NOT_MEANT)
        ]
        if files := [path for path in found if path in self._ends and not cited.endswith("/")]:
            path = name if name in files else max(files, key=lambda p: self._ends[p][0].time)
            return self._file_fate(cited, path)
        # A single folder name, such as `unit/`, counts only if it was at the root.
        is_clear = "/" in name or (name in found and cited.endswith("/"))
        folders = [path for path in found if path not in self._ends and is_clear]
        shortest = min(folders, key=lambda path: (len(path), path), default=None)
        return self._folder_fate(cited, shortest) if shortest else None

    def _exact_fate(self, cited: str) -> Fate | None:
        name = cited.strip("/")
        if name in self._files or name in self._folders or name not in _matches(self._gone, name):
            return None
        is_file = name in self._ends and not cited.endswith("/")
        if not is_file and not any(path.startswith(f"{name}/") for path in self._ends):
            return None
        fate = (self._file_fate if is_file else self._folder_fate)(cited[1:], name)
        return replace(fate, new_name=f"/{fate.new_name}") if fate.new_name else fate

    def _file_fate(self, cited: str, path: str) -> Fate:
        commit, new = self._followed(path)
        cause = path
        for folder in _parents(path):  # outermost last
            went_along = not new or new.endswith(path.removeprefix(folder))
            if folder not in self._folders and went_along:
                cause = f"{folder}/"
        return Fate("stale-path", commit, path, cause, path, _as_cited(cited, path, new))

    def _folder_fate(self, cited: str, folder: str) -> Fate:
        inside = [path for path in self._ends if path.startswith(f"{folder}/")]
        last = self._ends[inside[-1]][0]
        inside = [path for path in inside if self._ends[path][0] is last]
        ends = [(path.removeprefix(folder), self._followed(path)[1]) for path in inside]
        homes = Counter(new.removesuffix(rest) for rest, new in ends if new.endswith(rest))
        home, files = homes.most_common(1)[0] if homes else ("", 0)
        new = _as_cited(cited.rstrip("/"), folder, home) if files * 2 > len(inside) else ""
        cause = [f for f in (folder, *_parents(folder)) if f not in self._folders][-1]
        slash = "/" if new and cited.endswith("/") else ""
        return Fate("stale-path", last, f"{folder}/", f"{cause}/", inside[-1], new + slash)

    def _followed(self, path: str) -> tuple[Commit, str]:
        """The commit that settled a file's fate, and its path today, if it has one."""
        first, seen = self._ends[path][0], set()
        while path in self._ends and path not in self._files and path not in seen:
            seen.add(path)
            last, path = self._ends[path]
        return (first, path) if path in self._files else (last, "")


def _parents(path: str) -> list[str]:
    return [folder[:-1] for folder in reversed(roles.folders(path))]


def _folders(paths: Iterable[str]) -> set[str]:
    return {parent for folder in set(map(roles.folder, paths)) for parent in _parents(folder)}


def _matches(index: dict[str, list[str]], name: str) -> list[str]:
    candidates = index.get(roles.name(name), ())
    return sorted(path for path in candidates if f"/{path}".endswith(f"/{name}"))


def _as_cited(cited: str, old: str, new: str) -> str:
    """The new path, leaving out the folders that the citation left out."""
    return new.removeprefix(old.removesuffix(cited))
