"""Finds the commit that changed a text, by reading few versions of few files."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from garden_tui.errors import Refusal
from garden_tui.git.commits import Commit, History
from garden_tui.git.contents import AS_PATCHES, Patch, parse_patches
from garden_tui.git.process import PLAIN_DIFF, Git, Reader


class Version(NamedTuple):
    commit: str
    path: str


class Versions:
    """The files' earlier texts. One that is not fetched proves nothing."""

    def __init__(self, history: History, read: Reader) -> None:
        self._history, self._read = history, read
        self._texts: dict[Version, str | None] = {}

    def text(self, version: Version) -> str | None:
        """Empty if the commit has no such file."""
        if version not in self._texts:
            self._texts[version] = self._read(":".join(version))
        return self._texts[version]

    def first_with(self, path: str, words: str) -> str:
        """The commit since which a file has held these words, or HEAD if they are newer."""
        edits = self.edits(path)
        first = bisect_left(edits, True, key=lambda edit: words in (self.text(edit) or ""))
        return edits[first].commit if first < len(edits) else self._history.head

    def loss(self, since: Version, holds: Callable[[str], object]) -> Commit | None:
        """The later commit after which `holds` was no longer true of the file's text."""

        def lacks(version: Version) -> bool:
            return (text := self.text(version)) is not None and not holds(text)

        start = self.positions[since.commit]
        edits = [Version(c.sha, since.path) for c in self._touching.get(since.path, ())]
        later = [edit for edit in edits if self.positions[edit.commit] > start]
        guess = bisect_left(later, True, key=lacks)
        # Branches interleave, so the guess may be on one that never had it.
        for edit in (*later[guess : guess + 1], *later, *edits[: len(edits) - len(later)][::-1]):
            commit = self._history.by_sha[edit.commit]
            before = (self.text(Version(parent, since.path)) for parent in commit.parents[:1])
            if lacks(edit) and any(holds(text) for text in before if text):
                return commit
        return None

    def edits(self, path: str) -> list[Version]:
        """Oldest first, under its earlier names too."""
        found: list[Version] = []
        for commit in reversed(self._touching.get(path, ())):
            found.append(Version(commit.sha, path))
            if old := next((c.old_path for c in commit.changes if c.path == path), ""):
                end = self.positions[commit.sha]
                earlier = (c for c in self._touching[old] if self.positions[c.sha] < end)
                return [*(Version(c.sha, old) for c in earlier), *reversed(found)]
        return found[::-1]

    @cached_property
    def positions(self) -> dict[str, int]:
        return {commit.sha: n for n, commit in enumerate(self._history.commits)}

    @cached_property
    def _touching(self) -> dict[str, list[Commit]]:
        touching: dict[str, list[Commit]] = {}
        for commit in self._history.commits:
            for change in commit.changes:
                for path in filter(None, (change.path, change.old_path)):
                    touching.setdefault(path, []).append(commit)
        return touching


def differing(git: Git, commits: Sequence[str]) -> Iterator[tuple[Version, str]]:
    """For each commit after the first, the files that the one before lacks, with their blobs."""
    pairs = "".join(f"{this} {last}\n" for last, this in pairwise(commits)).encode()
    options = ("-r", "-z", "--no-renames", "--diff-filter=AM", "--stdin")
    fields = iter(git.run("diff-tree", *options, ok=(0, 128), stdin=pairs).split("\0"))
    commit = ""
    for field in fields:
        if field.startswith(":"):
            yield Version(commit, next(fields)), field.split()[3]
        else:
            commit = field


def patches_with(
    git: Git, commits: Sequence[Commit], words: Collection[str], files: Collection[str]
) -> dict[str, Patch]:
    """For each commit, its hunks in `files` with one of these plain words."""
    found: dict[str, Patch] = {commit.sha: () for commit in commits}
    if not words or not commits or not files:
        return found
    options = ("-r", "--root", "--no-renames", f"-G{'|'.join(sorted(words))}", *AS_PATCHES)
    paths = [f":(literal){file}" for file in files]
    # The parents are named, since git does not know those of a bridged history.
    names = "".join(" ".join((c.sha, *c.parents)) + "\n" for c in commits).encode()
    # Git stops at a blob that a partial clone lacks. What it found until then still holds.
    output = git.run("diff-tree", *options, "--stdin", "--", *paths, ok=(0, 128), stdin=names)
    for sha, patch in parse_patches(output.split("\n")):
        texts = ((hunk, "\n".join(hunk.removed + hunk.added)) for hunk in patch)
        found[sha] = tuple(hunk for hunk, text in texts if any(word in text for word in words))
    return found


def introduction(git: Git, path: str, text: str) -> str | None:
    """The first commit whose version of a file holds `text`."""
    options = ("--format=%H", "--no-patch", "--follow", *PLAIN_DIFF, f"-S{text}")
    with suppress(Refusal, ValueError):  # missing blobs, or a NUL in the text
        found = git.run("log", *options, "HEAD", "--", f":(literal){path}").split()
        return found[-1] if found else None
    return None
