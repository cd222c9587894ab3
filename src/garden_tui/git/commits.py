"""The commits that lead to HEAD, read in one pass and then only as they are added."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from garden_tui.errors import Refusal
from garden_tui.git.process import INDEX, PLAIN_DIFF, Git
from garden_tui.progress import Progress, silent

_Rank = tuple[int, int, str]
_Status = Literal["A", "M", "D", "R"]
_STATUSES: dict[str, _Status] = {"A": "A", "D": "D"}
_FORMAT = "--format=%x01%H %P%x00%ct%x00%an%x00%s%x00%b"
_LAST_TIME = 2**34  # in the year 2514, which every system can still convert


class FileChange(NamedTuple):
    status: _Status
    """A added, M modified, D deleted, R renamed."""
    path: str
    old_path: str = ""


@dataclass(frozen=True, slots=True)
class Commit:
    sha: str
    time: int
    parents: tuple[str, ...]
    author: str
    subject: str
    body: str
    changes: tuple[FileChange, ...]

    @property
    def short(self) -> str:
        return self.sha[:7]

    @property
    def day(self) -> date:
        return day_of(self.time)

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1


@dataclass(frozen=True)
class History:
    head: str
    commits: tuple[Commit, ...]
    """Oldest first, and parents before their children."""
    files: frozenset[str]
    """What is tracked at `head`."""
    boundary: frozenset[str] = frozenset()
    """Where a shallow clone ends."""
    ranks: dict[str, _Rank] = field(default_factory=dict, repr=False, compare=False)
    """What `commits` is sorted by, kept so that new ones can be sorted in."""

    @cached_property
    def by_sha(self) -> dict[str, Commit]:
        return {commit.sha: commit for commit in self.commits}

    def find(self, prefix: str) -> Commit | None:
        return self.by_sha.get(prefix) or self._by_short.get(prefix[:7])

    def main_line(self) -> list[Commit]:
        """The first parents of `head`, oldest first."""
        line, sha = [], self.head
        while commit := self.by_sha.get(sha):
            line.append(commit)
            sha = commit.parents[0] if commit.parents else ""
        return line[::-1]

    def has(self, prefix: str) -> bool:
        return (commit := self.find(prefix)) is not None and commit.sha.startswith(prefix)

    def tracks(self, path: str) -> bool:
        """Whether a file or folder of this name is there at `head`."""
        return path in self.files or any(f.startswith(path.rstrip("/") + "/") for f in self.files)

    @cached_property
    def _by_short(self) -> dict[str, Commit]:
        return {commit.short: commit for commit in self.commits}


def read_time(seconds: str) -> int:
    """A time as git prints it. One that is missing or absurd counts as the start of 1970."""
    with suppress(ValueError):
        if 0 <= (time := int(seconds)) <= _LAST_TIME:
            return time
    return 0


def day_of(time: int) -> date:
    return datetime.fromtimestamp(time, UTC).date()


def read_history(git: Git, known: History | None = None, progress: Progress = silent) -> History:
    """The history of HEAD. Given an earlier one that it continues, reads only what is new."""
    head, boundary = git.head(), _boundary(git)
    if known and (known.boundary != boundary or not _continues(git, known.head, head)):
        known = None
    if known and known.head == head:
        return known
    revisions = f"{known.head}..{head}" if known else head
    try:
        new = _read(git, revisions, boundary, not _is_partial(git), progress)
    except Refusal:  # some blobs are missing, though the clone does not say so
        new = _read(git, revisions, boundary, False, progress)
    ranks = _ranks(new, known.ranks if known else {})
    commits = sorted([*(known.commits if known else ()), *new], key=lambda c: ranks[c.sha])
    return History(head, tuple(commits), frozenset(git.files(head)), boundary, ranks)


def recent_commits(git: Git, limit: int) -> list[Commit]:
    """For callers that cannot wait for a long history: newest first, without merges or renames."""
    return list(_log(git, f"-{limit}", "--no-merges", "--no-renames", git.head()))


def recent_graph(git: Git, head: str, limit: int) -> dict[str, Commit]:
    """The latest commits by sha, newest first. It has merges, and renames without an edit."""
    boundary, commits = _boundary(git), _log(git, f"-{limit}", "-M100%", head)
    return {c.sha: replace(c, changes=()) if c.sha in boundary else c for c in commits}


def changes_between(git: Git, old: str, new: str) -> tuple[FileChange, ...]:
    """From one commit to another, or to the `INDEX`."""
    command = ("diff-index", "--cached", old) if new == INDEX else ("diff-tree", "-r", old, new)
    try:
        return _changes(git.stream(*command, "-z", "--name-status", "-M", "--"))[0]
    except Refusal:  # without blobs, only exact renames show
        return _changes(git.stream(*command, "-z", "--name-status", "-M100%", "--"))[0]


def _is_partial(git: Git) -> bool:
    """Whether blobs may be missing, as in a clone made with `--filter`."""
    pattern = r"^(remote\..*\.promisor|extensions\.partialclone)$"
    return bool(git.run("config", "--get-regexp", pattern, ok=(0, 1)))


def _continues(git: Git, old: str, new: str) -> bool:
    return old == new or git.run("merge-base", old, new, ok=(0, 1, 128)).strip() == old


def _boundary(git: Git) -> frozenset[str]:
    shallow = Path(git.root, git.run("rev-parse", "--git-path", "shallow").strip())
    return frozenset(shallow.read_text().split() if shallow.is_file() else ())


def _read(
    git: Git, revisions: str, boundary: frozenset[str], has_blobs: bool, progress: Progress
) -> list[Commit]:
    renames = "-M" if has_blobs else "-M100%"  # without blobs, only exact renames show
    commits = []
    for commit in _log(git, renames, revisions):
        # Where a shallow clone ends, a commit only seems to add every file.
        commits.append(replace(commit, changes=()) if commit.sha in boundary else commit)
        if len(commits) % 500 == 0:
            progress(f"reading history: {len(commits):,} commits")
    return commits


def _log(git: Git, *selection: str) -> Iterator[Commit]:
    options = ("-z", "--name-status", "--no-notes", "--no-use-mailmap", *PLAIN_DIFF, _FORMAT)
    fields = git.stream("log", *options, *selection, "--")
    header = next(fields, None)
    while header is not None:
        sha, *parents = header[1:].split()
        time = read_time(next(fields))
        author, subject, body = sys.intern(next(fields)), next(fields), next(fields).strip()
        changes, header = _changes(fields)
        yield Commit(sha, time, tuple(parents), author, subject, body, changes)


def _changes(fields: Iterator[str]) -> tuple[tuple[FileChange, ...], str | None]:
    """One commit's changes, and the header of the next."""
    changes: list[FileChange] = []
    for start in fields:
        if start.startswith("\x01"):
            return tuple(changes), start
        status, path = start.lstrip("\n")[0], sys.intern(next(fields))
        if status == "R":
            changes.append(FileChange("R", sys.intern(next(fields)), path))
        else:
            changes.append(FileChange(_STATUSES.get(status, "M"), path))
    return tuple(changes), None


def _ranks(commits: list[Commit], known: dict[str, _Rank]) -> dict[str, _Rank]:
    """An order that depends on the commits alone, and not on how they were read."""
    by_sha, ranks = {commit.sha: commit for commit in commits}, dict(known)
    for sha in reversed(by_sha):
        stack = [sha]
        while stack:
            commit = by_sha[stack[-1]]
            if waiting := [p for p in commit.parents if p in by_sha and p not in ranks]:
                stack += waiting
                continue
            time, depth, _ = max(
                [ranks[p] for p in commit.parents if p in ranks], default=(0, 0, "")
            )
            ranks[stack.pop()] = max(time, commit.time), depth + 1, commit.sha
    return ranks
