"""What became of files and folders, through the history and the uncommitted change."""

import posixpath
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from garden_tui.git import roles
from garden_tui.git.commits import Commit
from garden_tui.groups import grouped

_BRIEFLY = 7 * 24 * 60 * 60
_JUST_BEFORE = 5  # commits
_OFTEN = 2


@dataclass(frozen=True)
class Departure:
    """Paths count from the root, and a folder's has no closing slash."""

    old: str
    new: str
    """Where it is today. Empty if it is gone."""
    commit: Commit
    cause: str
    """The outermost folder that it went along with, or else its own path."""


class PathSet:
    """Files and the folders above them, which can be looked up by their ends."""

    def __init__(self, files: Collection[str]) -> None:
        self.files = files
        self.folders = {f[:-1] for one in set(map(roles.folder, files)) for f in roles.folders(one)}

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.folders

    def ending_in(self, end: str) -> list[str]:
        same = self._by_name.get(roles.name(end), ())
        return [path for path in same if path == end or path.endswith(f"/{end}")]

    def beside(self, path: str) -> list[str]:
        """The files in its folder."""
        return self._by_folder.get(roles.folder(path), [])

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        return grouped(self.files, roles.folder)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return grouped(sorted({*self.files, *self.folders}), roles.name)


class Moves:
    """The last of the commits is the uncommitted change."""

    def __init__(self, commits: Sequence[Commit], files: Collection[str]) -> None:
        self._ends: dict[str, tuple[Commit, str]] = {}
        """For each file that left, oldest first: the commit that took it, and where to."""
        self._births: dict[str, int] = {}
        self._steps: dict[str, tuple[Commit, str]] = {}
        self._added: dict[str, PathSet] = {}
        self._commits = commits
        self._order = {commit.sha: number for number, commit in enumerate(commits)}
        for number, commit in enumerate(commits):
            for status, path, old_path in commit.changes:
                if status in "AR":
                    self._ends.pop(path, None)
                    self._births.setdefault(path, self._births.get(old_path, number))
                if status in "DR":  # a squashed release repeats it; the first one counts
                    self._ends.setdefault(old_path or path, (commit, path if old_path else ""))
        self.now, self.once = PathSet(files), PathSet(self._ends)

    def departure(self, path: str) -> Departure | None:
        """None for what exists, and for what never did."""
        if path in self.now or path not in self.once:
            return None
        commit, new = self._step(path)
        last, seen = commit, {path}
        while new and new not in self.now:
            if new in seen or new not in self.once:
                new = ""
            else:
                seen.add(new)
                last, new = self._step(new)
        cause = path if path in self._ends else f"{path}/"
        for folder in reversed(roles.folders(path)):
            went_along = not new or new.endswith(path.removeprefix(folder[:-1]))
            if folder[:-1] not in self.now and went_along:
                cause = folder
        return Departure(path, new, commit if new else last, cause)

    def first_step(self, path: str) -> Commit:
        """The commit that took a path away, whatever became of it afterwards."""
        return self._step(path)[0]

    def carried(self, path: str) -> Departure | None:
        """For a path that never existed: where it is, if only its folder's name is out of date."""
        for folder in reversed(roles.folders(path)):
            moved = self.departure(folder[:-1])
            if moved and moved.new and (new := f"{moved.new}/{path[len(folder) :]}") in self.now:
                return Departure(path, new, moved.commit, moved.cause)
        return None

    def existed_at(self, file: str, commit: Commit) -> bool:
        """Whether a file of today is as old as a commit, under any name."""
        return self._births.get(file, len(self._order) - 1) <= self._order[commit.sha]

    def was_stray(self, left: Departure, citer: str) -> bool:
        """Whether it was tracked only for a few days, in which an older text took no notice.
        Then it was committed by mistake, and the text means a file that git does not keep."""
        inside = self._inside.get(f"{left.old}/", [left.old])
        if not all(path in self._births for path in inside):  # older than a shallow clone
            return False
        first, last = (
            min(self._births.get(path, 0) for path in inside),
            self._order[left.commit.sha],
        )
        if left.new or left.commit.time - self._commits[first].time > _BRIEFLY:
            return False
        changed = (change.path for c in self._commits[first : last + 1] for change in c.changes)
        is_on_a_branch = left.commit.sha not in self._main_line
        return (is_on_a_branch or self._births.get(citer, last) < first) and citer not in changed

    def comes_and_goes(self, left: Departure) -> bool:
        """Whether a folder was emptied and filled again and again, as one for work in hand is."""
        inside = self._inside.get(f"{left.old}/", [])
        lives = sorted((self._births.get(p, 0), self._order[self._ends[p][0].sha]) for p in inside)
        emptied = accumulate((end for _, end in lives), max)
        returns = sum(birth > end for (birth, _), end in zip(lives[1:], emptied, strict=False))
        return not left.new and returns >= _OFTEN

    @cached_property
    def _main_line(self) -> set[str]:
        line = {self._commits[-1].sha}
        for commit in reversed(self._commits):
            if commit.sha in line:
                line.update(commit.parents[:1])
        return line

    def _step(self, path: str) -> tuple[Commit, str]:
        """The commit that took a path away, and where to."""
        if path not in self._steps:
            self._steps[path] = (self._file_step if path in self._ends else self._folder_step)(path)
        return self._steps[path]

    def _file_step(self, path: str) -> tuple[Commit, str]:
        """Git sees no rename where much of a file changed, but its folder or its name shows one."""
        commit, new = self._ends[path]
        if new:
            return commit, new
        for folder in reversed(roles.folders(path)):
            if folder[:-1] not in self.now:
                mover, home = self._folder_step(folder[:-1])
                new = f"{home}/{path[len(folder) :]}"
                if home and (new in self.now or (mover is commit and new in self.once)):
                    return commit, new
        added = [c.path for c in commit.changes if c.status == "A" and _is_alike(path, c.path)]
        added = added or self._copies(path, self._order[commit.sha])
        return commit, added[0] if len(added) == 1 else ""

    def _copies(self, path: str, removal: int) -> list[str]:
        """The only file of a telling name, if it was added just before this one was removed."""
        namesakes = self.now.ending_in(roles.name(path))
        since = max(removal - _JUST_BEFORE, self._births.get(path, removal) + 1)
        is_telling = len(namesakes) == 1 and "-" in roles.stem(path).replace("_", "-")
        return (
            namesakes
            if is_telling and since <= self._births.get(namesakes[0], -1) <= removal
            else []
        )

    def _folder_step(self, folder: str) -> tuple[Commit, str]:
        """A folder moved if most of its last files went to one place."""
        inside = [
            (path[len(folder) :], *self._end_within(folder, path))
            for path in self._inside[f"{folder}/"]
        ]
        homes = Counter((c.sha, new[: -len(rest)]) for rest, c, new in inside if new.endswith(rest))
        for (sha, home), files in homes.most_common(1):
            first = next(n for n, (_, commit, _) in enumerate(inside) if commit.sha == sha)
            if files * 2 > len(inside) - first:
                return inside[first][1], home
        return inside[-1][1], ""

    def _end_within(self, folder: str, path: str) -> tuple[Commit, str]:
        """In a large commit git misses renames, but the file turns up in a folder of that name."""
        commit, new = self._ends[path]
        if new:
            return commit, new
        if commit.sha not in self._added:
            self._added[commit.sha] = PathSet([c.path for c in commit.changes if c.status == "A"])
        homes = self._added[commit.sha].ending_in(path.removeprefix(roles.folder(folder)))
        return commit, homes[0] if len(homes) == 1 else ""

    @cached_property
    def _inside(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._ends:
            for folder in roles.folders(path):
                found.setdefault(folder, []).append(path)
        return found


def _is_alike(old: str, new: str) -> bool:
    """The same name in another folder, or code in another language in the same folder."""
    if roles.name(old) == roles.name(new):
        is_telling = roles.role(old) == "code" and roles.stem(old) == roles.stem(new)
        return is_telling or roles.name(roles.folder(old)[:-1]) == roles.name(
            roles.folder(new)[:-1]
        )
    is_ported = posixpath.splitext(old)[0] == posixpath.splitext(new)[0]
    return is_ported and roles.role(old) == roles.role(new)
