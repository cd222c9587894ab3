"""What files and commits contain. Git's objects never change, so each is read only once."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from garden_tui.errors import Refusal
from garden_tui.history.git import Git
from garden_tui.history.patches import AS_PATCHES, Patch, parse

MAX_FILE_BYTES = 512 * 1024
"""A larger file is data, and is read as empty."""
MOST_GAPS = 6


class Contents:
    """Keep one for as long as the repository is open."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._texts: dict[str, str] = {}
        self._patches: dict[str, Patch] = {}

    def at(self, commit: str) -> "Snapshot":
        rows = (row.split("\t", 1) for row in self._git.stream("ls-tree", "-r", "-z", commit))
        return Snapshot(self, commit, {path: about.rsplit(" ", 1)[1] for about, path in rows})

    def texts(self, blobs: Sequence[str]) -> list[str]:
        """Binary, huge and unfetched blobs are empty."""
        wanted = [blob for blob in dict.fromkeys(blobs) if blob not in self._texts]
        self._texts |= self._git.blobs(wanted, MAX_FILE_BYTES) if wanted else {}
        return [self._texts.setdefault(blob, "") for blob in blobs]

    def patches(self, commits: Sequence[str]) -> list[Patch]:
        """Name the newest first: reading passes over a few missing blobs, and then gives up."""
        wanted = list(dict.fromkeys(commits))
        for _ in range(MOST_GAPS):
            if wanted := self._read_patches(wanted):
                self._read_patches([wanted.pop(0)])  # the gap is in this one or the next
        return [self._patches.setdefault(commit, ()) for commit in commits]

    def _read_patches(self, commits: list[str]) -> list[str]:
        """Returns those that git did not get through."""
        if wanted := [commit for commit in commits if commit not in self._patches]:
            log = ("log", "--no-walk=unsorted", "-M", "--no-notes", *AS_PATCHES, *wanted, "--")
            with suppress(Refusal):
                self._patches.update(parse(self._git.stream(*log, separator=b"\n")))
        return [commit for commit in wanted if commit not in self._patches]


@dataclass(frozen=True)
class Snapshot:
    """The files at one commit."""

    contents: Contents
    commit: str
    blobs: dict[str, str]

    def read(self, paths: Iterable[str]) -> dict[str, str]:
        """Those that exist. One call for many files costs as little as a call for one."""
        found = [path for path in paths if path in self.blobs]
        return dict(zip(found, self.contents.texts([self.blobs[p] for p in found]), strict=True))

    def text(self, path: str) -> str:
        return self.read([path]).get(path, "")
