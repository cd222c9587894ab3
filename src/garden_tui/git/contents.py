"""What files and commits contain. Git's objects never change, so each is read only once."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from garden_tui.errors import Refusal
from garden_tui.git.process import PLAIN_DIFF, Git

AS_PATCHES = ("-p", "-U0", "--no-prefix", "--format=%x01%H", *PLAIN_DIFF)
"""Makes `log` or `diff-tree` print what `parse_patches` reads."""

_MAX_FILE_BYTES = 512 * 1024
"""A larger file is data, and is read as empty."""
_MOST_GAPS = 6
_LONGEST_LINE = 400


class Hunk(NamedTuple):
    path: str
    removed: tuple[str, ...]
    added: tuple[str, ...]


Patch = tuple[Hunk, ...]


class FoundLine(NamedTuple):
    path: str
    number: int
    text: str


class Contents:
    """Keep one for as long as the repository is open."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._last: Snapshot | None = None
        self._texts: dict[str, str] = {}
        self._patches: dict[str, Patch] = {}

    def at(self, commit: str) -> "Snapshot":
        if (last := self._last) is None or last.commit != commit:
            last = self._last = Snapshot(self, commit, self._git.files(commit))
        return last

    def texts(self, blobs: Sequence[str]) -> list[str]:
        """Binary, huge and unfetched blobs are empty."""
        wanted = [blob for blob in dict.fromkeys(blobs) if blob not in self._texts]
        self._texts |= self._git.blobs(wanted, _MAX_FILE_BYTES) if wanted else {}
        return [self._texts.setdefault(blob, "") for blob in blobs]

    def search(
        self, commit: str, words: Iterable[str], places: Iterable[str]
    ) -> Iterator[FoundLine]:
        options = ("-I", "-i", "-F", "-n", "-z", "--no-textconv", "--no-recurse-submodules")
        patterns = (part for word in words for part in ("-e", word))
        # Git reports a blob that a partial clone lacks. What it found in the others still holds.
        found = self._git.run("grep", *options, *patterns, commit, "--", *places, ok=(0, 1, 128))
        for row in found.split("\n"):
            name, *rest = row.split("\0", 2)
            if len(rest) == 2 and name.startswith(f"{commit}:"):
                yield FoundLine(
                    name.partition(":")[2], int(rest[0]), rest[1][:_LONGEST_LINE].rstrip()
                )

    def patches(self, commits: Sequence[str]) -> list[Patch]:
        """Pass the newest first. In a partial clone, reading gives up after a few missing blobs."""
        wanted = list(dict.fromkeys(commits))
        for _ in range(_MOST_GAPS):
            if wanted := self._read_patches(wanted):
                self._read_patches([wanted.pop(0)])  # git stopped at this commit or the next
        return [self._patches.setdefault(commit, ()) for commit in commits]

    def _read_patches(self, commits: list[str]) -> list[str]:
        """Returns those that git did not get through."""
        if wanted := [commit for commit in commits if commit not in self._patches]:
            log = ("log", "--no-walk=unsorted", "-M", "--no-notes", *AS_PATCHES, *wanted, "--")
            with suppress(Refusal):
                self._patches.update(parse_patches(self._git.stream(*log, separator=b"\n")))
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

    def lines_with(
        self, words: Iterable[str], among: Iterable[str] = ("**",), but: Iterable[str] = ()
    ) -> list[FoundLine]:
        """In any letter case, and in the files that these globs match. Git reads each of them."""
        places = [*(f":(glob){glob}" for glob in among), *(f":(glob,exclude){g}" for g in but)]
        return list(self.contents.search(self.commit, words, places))


def parse_patches(lines: Iterable[str]) -> Iterator[tuple[str, Patch]]:
    """Each commit with its hunks."""
    commit, path, in_header = "", "", False
    hunks: list[tuple[str, list[str], list[str]]] = []
    for line in lines:
        if line.startswith("\x01"):
            if commit:
                yield commit, _frozen(hunks)
            commit, hunks = line[1:], []
        elif line.startswith("diff "):
            in_header = True
        elif line.startswith("@@"):
            in_header = False
            hunks.append((path, [], []))
        elif in_header:
            if line.startswith(("--- ", "+++ ")) and line[4:] != "/dev/null":
                path = line[4:].strip('"\t')
        elif line.startswith(("-", "+")):
            (hunks[-1][1] if line[0] == "-" else hunks[-1][2]).append(line[1:].rstrip())
    if commit:
        yield commit, _frozen(hunks)


def _frozen(hunks: list[tuple[str, list[str], list[str]]]) -> Patch:
    return tuple(Hunk(path, tuple(removed), tuple(added)) for path, removed, added in hunks)
