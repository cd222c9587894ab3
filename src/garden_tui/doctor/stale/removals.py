"""Which cited names the code no longer has, and which commit took each one's definition away.

Searching every patch is slow. A text was mostly true when it was written, so a missing name is
looked for in the files as they were then, and the file that defined it is bisected from there.
"""

import hashlib
import os
import re
import stat
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from garden_tui.doctor.stale.checkout import UNCOMMITTED, Checkout
from garden_tui.doctor.stale.definitions import Name, can_define, words
from garden_tui.git import roles, search
from garden_tui.git.commits import Commit
from garden_tui.git.process import Reader
from garden_tui.git.search import Version, Versions
from garden_tui.groups import grouped
from garden_tui.store import files
from garden_tui.text.lines import decode, encode

_STEPS_BACK = (0, 1, 2, 4, 8, 32)
"""A line may be a little younger than the removal, so some earlier commits are looked at too."""
LARGEST_FILE = 4 << 20
_MOST_MOVES = 10
_FEW_KEYS = 12
"""Looking for so few words one by one is quicker than splitting the text."""


class Removal(NamedTuple):
    commit: Commit
    path: str
    new_word: str
    """Empty unless the commit only renamed it."""
    before: str
    """The file's text while it still had the definition."""


@dataclass
class _Kept:
    """Answers that hold until the next commit, or until a file of code changes."""

    head: str = ""
    removals: dict[Name, Removal | None] = field(default_factory=dict)
    state: int = 0
    is_there: dict[Name, bool] = field(default_factory=dict)


class Codebase:
    def __init__(self, checkout: Checkout, read: Reader, skipped: Collection[str]) -> None:
        """`skipped` are the texts under examination, which must not vouch for themselves."""
        self.checkout = checkout
        self.versions = Versions(checkout.history, read)
        self._root = checkout.project.places.root
        self._skipped = skipped
        self.paths = sorted(filter(can_define, checkout.files))
        self._texts: dict[str, str] = {}
        self._kept = kept = checkout.project.kept(_Kept, _Kept)
        if kept.head != checkout.history.head:
            kept.head, kept.removals = checkout.history.head, {}
        self._stamps = {path: _stamp(f"{self._root}/{path}") for path in self.paths}
        if kept.state != (state := hash(tuple(self._stamps.items()))):
            kept.state, kept.is_there = state, {}

    def text(self, path: str) -> str:
        """As it is now. What a sparse checkout leaves out is read from HEAD."""
        if path not in self._texts:
            if stamp := self._stamps.get(path) or _stamp(f"{self._root}/{path}"):
                size = min(stamp[0], LARGEST_FILE)
                text = decode(files.start_of(self._root / path, size)) if size else ""
            else:
                text = self.versions.text(Version(self.checkout.history.head, path)) or ""
            self._texts[path] = "" if "\0" in text else text
        return self._texts[path]

    def missing(self, names: Collection[Name]) -> set[Name]:
        """From the project's own code. Tests and settings are read only for what that lacks."""
        known = self._kept.is_there
        new = {name for name in names if name not in known}
        absent = self._absent(new, self.paths)
        known |= {name: name not in absent for name in new}
        return {name for name in names if not known[name]}

    def removals(self, citing: Mapping[Name, Collection[str]]) -> dict[Name, Removal]:
        """For missing names, each with the files that cite it."""
        known = self._kept.removals
        new = {name: paths for name, paths in citing.items() if name not in known}
        others = (p for p in self.checkout.files if _only_uses(p) and p not in self._skipped)
        unused = self._absent((name for name in new if not name.is_tool), others)
        gone = {name: paths for name, paths in new.items() if name.is_tool or name in unused}
        found = {name: self._followed(name, at) for name, at in self._definitions(gone)}
        for name in new:
            if not (removal := found.get(name)) or removal.commit.sha != UNCOMMITTED:
                known[name] = removal
        return {name: r for name in citing if (r := found.get(name) or known.get(name))}

    def homes(self, name: Name) -> list[str]:
        """The files that define it now."""
        return [p for p in self.paths if name.definition(self.text(p))]

    def removal_since_cited(self, name: Name, path: str, citing: Path) -> Removal | None:
        """If the file at `path` defined it when it was first cited."""
        relative = self.checkout.project.places.relative(citing)
        written = Version(self.versions.first_with(relative, name.word), path)
        was_true = name.definition(self.versions.text(written) or "")
        return self._removal_from(name, written) if was_true else None

    def _absent(self, names: Iterable[Name], paths: Iterable[str]) -> set[Name]:
        wanted = _Wanted(names)
        for path in paths:
            if not wanted.by_key:
                break
            for name in wanted.perhaps_in(text := self.text(path)):
                if name.is_in(path, text):
                    wanted.drop(name)
        return {name for same in wanted.by_key.values() for name in same}

    def _removal_from(self, name: Name, defined: Version) -> Removal | None:
        """From this one file, wherever else the name may be now."""
        head, path = self.checkout.history.head, defined.path
        if name.definition(before := self.versions.text(Version(head, path)) or ""):
            return Removal(
                self.checkout.uncommitted, path, _renamed(name, before, self.text(path)), before
            )
        if not (commit := self.versions.loss(defined, name.definition)):
            return None
        before, after = (
            self.versions.text(Version(sha, path)) or "" for sha in (commit.parents[0], commit.sha)
        )
        return Removal(commit, path, _renamed(name, before, after), before)

    def _definitions(
        self, citing: Mapping[Name, Collection[str]]
    ) -> Iterator[tuple[Name, Version]]:
        """Where each name was last seen defined."""
        if not citing:
            return
        wanted = _Wanted(citing)
        unseen: dict[str, Version] = {}
        for version, blob in self._earlier_files(citing):
            if blob not in self._unchanged and can_define(version.path):
                unseen.setdefault(blob, version)
        searched: dict[str, set[bytes]] = {}
        for blob, data in self.checkout.project.git.read_each(unseen, LARGEST_FILE):
            version = unseen[blob]
            if (path := version.path) not in searched:
                searched[path] = set(encode(self.text(path)).split(b"\n"))
            # Versions share most of their lines.
            lines = list(filterfalse(searched[path].__contains__, data.split(b"\n")))
            searched[path].update(lines)
            for name in wanted.perhaps_in(decode(b"\n".join(lines))):
                if name.definition(text := decode(data)) and not roles.is_generated(text):
                    wanted.drop(name)
                    yield name, version
            if not wanted.by_key:
                break

    def _earlier_files(
        self, citing: Mapping[Name, Collection[str]]
    ) -> Iterator[tuple[Version, str]]:
        """Each with a name for its blob."""
        project, history = self.checkout.project, self.checkout.history
        blobs = project.contents.at(history.head).blobs
        yield from ((Version(history.head, path), blob) for path, blob in blobs.items())
        written = {
            min(self.versions.positions[self.versions.first_with(p, name.word)] for p in paths)
            for name, paths in citing.items()
        }
        positions = sorted({max(n - back, 0) for n in written for back in _STEPS_BACK})
        commits = [history.head, *(history.commits[n].sha for n in reversed(positions))]
        yield from search.differing(project.git, commits)
        yield from ((version, ":".join(version)) for version in self._namesakes(citing))

    def _namesakes(self, names: Iterable[Name]) -> Iterator[Version]:
        """The last versions of lost files that are named after a class, however long ago."""
        spelt = {_letters(name.word) for name in names if name.word[0].isupper()}
        for commit in reversed(self.checkout.history.commits if spelt else ()):
            for change in commit.changes:
                if change.status in "DR" and commit.parents:
                    parts = (path := change.old_path or change.path).rpartition(".")[0].split("/")
                    if {_letters(parts[-1]), _letters("".join(parts[-2:]))} & spelt:
                        yield Version(commit.parents[0], path)

    def _followed(self, name: Name, defined: Version) -> Removal | None:
        """A definition that went to another file is followed to its end."""
        for _ in range(_MOST_MOVES):
            removal = self._removal_from(name, defined)
            if not removal or removal.commit.sha == UNCOMMITTED:
                return removal
            changed = (c.path for c in removal.commit.changes if c.status != "D")
            after = (Version(removal.commit.sha, path) for path in changed if can_define(path))
            moved = next((v for v in after if name.definition(self.versions.text(v) or "")), None)
            if not moved:
                is_there = removal.new_word and not self.missing(
                    [name._replace(word=removal.new_word)]
                )
                return removal if is_there else removal._replace(new_word="")
            defined = moved
        return None

    @cached_property
    def _unchanged(self) -> set[str]:
        """The blobs that the working tree has, and which therefore define no missing name."""
        algorithm = "sha1" if len(self.checkout.history.head) == 40 else "sha256"
        texts = (encode(self.text(path)) for path in self.paths)
        return {hashlib.new(algorithm, b"blob %d\0%b" % (len(t), t)).hexdigest() for t in texts}


class _Wanted:
    """The names that a search has yet to find."""

    def __init__(self, names: Iterable[Name]) -> None:
        self.by_key = dict(grouped(names, lambda name: name.key))

    def perhaps_in(self, text: str) -> list[Name]:
        if len(self.by_key) <= _FEW_KEYS:
            keys = {key for key in self.by_key if key.decode() in text}
        else:
            keys = self.by_key.keys() & words(text)
        return [name for key in sorted(keys) for name in self.by_key[key] if name.word in text]

    def drop(self, name: Name) -> None:
        self.by_key[name.key].remove(name)
        if not self.by_key[name.key]:
            del self.by_key[name.key]


def _stamp(path: str) -> tuple[int, int] | None:
    """The size, and when it last changed. A link or a device counts as empty."""
    try:
        status = os.lstat(path)
    except OSError:
        return None
    return status.st_size if stat.S_ISREG(status.st_mode) else 0, status.st_ctime_ns


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).lower()


def _only_uses(path: str) -> bool:
    """A test, a sample or a setting: it defines nothing for the project, but keeps a name alive."""
    is_record = path.endswith((".log", ".jsonl", ".csv", ".backup", ".txt", ".md", ".mdx", ".mdc"))
    return roles.role(path) in ("code", "test", "config") and not is_record and not can_define(path)


def _renamed(name: Name, before: str, after: str) -> str:
    """The new word, if it is all that changed on the defining line, and the lines around agree."""
    line = name.definition(before)
    head, _, rest = before.partition(line)
    start, _, end = line.partition(name.word)
    above, below = head.splitlines()[-1:], rest.splitlines()[1:3]
    pattern = re.compile(rf"{re.escape(start)}([\w:-]+){re.escape(end)}")
    lines = after.splitlines()
    for n, text in enumerate(lines):
        if (new := pattern.fullmatch(text)) and not Name(new[1], name.is_tool).definition(before):
            around = [*lines[max(n - 1, 0) : n], *lines[n + 1 : n + 1 + len(below)]]
            if around == [old.replace(name.word, new[1]) for old in (*above, *below)]:
                return new[1]
    return ""
