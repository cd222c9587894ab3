"""Which files change together: commits, indexed by the files that they touch.

A set of commits is an integer with one bit for each, so that rules are counted with `&` and `|`.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from garden_tui.git.commits import Commit
from garden_tui.git.kinds import is_ordinary


class Trace(NamedTuple):
    commit: Commit
    paths: tuple[str, ...]
    """What it added or changed, with renames followed so that each file has one name."""
    added: tuple[str, ...]


def in_last_names(commits: Sequence[Commit]) -> list[Trace]:
    """Traces in which each file has its name from after the last of these commits."""
    names: dict[str, str] = {}
    traces = []
    for commit in reversed(commits):
        traces.append(_trace(commit, names))
        names |= _renamed_in(commit, names)
    return traces[::-1]


def last_names(commits: Sequence[Commit]) -> dict[str, str]:
    """For each path that these commits renamed, its name after the last of them."""
    names: dict[str, str] = {}
    for commit in reversed(commits):
        names |= _renamed_in(commit, names)
    return names


def in_first_names(commits: Sequence[Commit]) -> list[Trace]:
    """Traces in which each file has its name from before the first of these commits."""
    names: dict[str, str] = {}
    traces = []
    for commit in commits:
        names |= {new: names.get(old, old) for _, new, old in commit.changes if old}
        traces.append(_trace(commit, names))
    return traces


class Traces:
    """`every` commit as a trace, and an index of the `ordinary` ones. Both are oldest first."""

    def __init__(
        self,
        every: Iterable[Trace],
        files: frozenset[str],
        counts: Callable[[Commit], bool] = is_ordinary,
    ) -> None:
        self.every, self.files = tuple(every), files
        self.ordinary: list[Trace] = []
        self.changed: dict[str, int] = defaultdict(int)
        self.added: dict[str, int] = defaultdict(int)
        self._born: dict[str, int] = {}
        for trace in self.every:
            for path in trace.added:
                self._born.setdefault(path, len(self.ordinary))
            if counts(trace.commit):
                self._index(trace)

    def _index(self, trace: Trace) -> None:
        bit = 1 << len(self.ordinary)
        self.ordinary.append(trace)
        for path in trace.paths:
            self.changed[path] |= bit
        for path in trace.added:
            self.added[path] |= bit

    def companions(self, path: str) -> Counter[str]:
        """The other files of the commits that changed this one, and how often each came along."""
        together = self.tally(self.changed.get(path, 0))
        del together[path]
        return together

    def tally(self, commits: int) -> Counter[str]:
        """How many of these commits changed each file."""
        return Counter(chain.from_iterable(trace.paths for trace in self.newest_first(commits)))

    def commits(self, commits: int) -> tuple[Commit, ...]:
        """Newest first."""
        return tuple(trace.commit for trace in self.newest_first(commits))

    def lifetime(self, path: str) -> int:
        """The commits that could have changed this file."""
        if path not in self.files and path not in self.changed:
            return 0
        return -1 << self._born.get(path, 0)

    def under(self, prefix: str) -> list[str]:
        """The changed files whose names start with this."""
        return _starting_with(prefix, self._names)

    def tracked_under(self, prefix: str) -> list[str]:
        return _starting_with(prefix, self._tracked)

    def newest_first(self, commits: int) -> Iterator[Trace]:
        while commits:
            last = commits.bit_length() - 1
            yield self.ordinary[last]
            commits ^= 1 << last

    @cached_property
    def _names(self) -> list[str]:
        return sorted(self.changed)

    @cached_property
    def _tracked(self) -> list[str]:
        return sorted(self.files)


def union(sets: Iterable[int]) -> int:
    result = 0
    for commits in sets:
        result |= commits
    return result


def _renamed_in(commit: Commit, later: dict[str, str]) -> dict[str, str]:
    return {old: later.get(new, new) for _, new, old in commit.changes if old}


def _trace(commit: Commit, names: dict[str, str]) -> Trace:
    paths, added = [], []
    for status, path, _ in commit.changes:
        if status != "D" and "*" not in path and path.isprintable():  # a rule can name it
            paths.append(names.get(path, path))
            if status == "A":
                added.append(paths[-1])
    return Trace(commit, tuple(paths), tuple(added))


def _starting_with(prefix: str, names: list[str]) -> list[str]:
    return names[bisect_left(names, prefix) : bisect_left(names, prefix + "\U0010ffff")]
