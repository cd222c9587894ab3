"""Searches code for words: where they stand today, and which commits took them out."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from garden_tui.errors import Refusal
from garden_tui.history.git import PLAIN_DIFF, Git

INDEX = ""
"""What git calls the staged version."""

_NOT_CODE = "md mdx rst txt yaml yml backup lock json jsonl svg html snap log".split()  # noqa: SIM905
# What is defined only there is not the project's own, and their patches are the largest.
_NOT_SOURCE = "vendor node_modules third_party dist test tests spec __tests__ fixtures testdata"
_CODE = (".", *(f":(exclude)*.{suffix}" for suffix in _NOT_CODE))


@dataclass(frozen=True)
class Hunk:
    commit: str
    path: str
    removed: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)


def lines_with(git: Git, commit: str, words: Collection[str]) -> list[tuple[str, str]]:
    """The path and text of each line of code that holds one of these plain words."""
    if not words:
        return []
    options = ("-z", "-I", "-w", "-E", "--no-line-number", "--no-textconv", "-f", "-")
    pattern = "|".join(sorted(words)).encode() + b"\n"
    output = git.run("grep", *options, commit, "--", *_CODE, ok=(0, 1), stdin=pattern)
    rows = (row.removeprefix(f"{commit}:").partition("\0") for row in output.split("\n") if row)
    return [(path, line[:500]) for path, _, line in rows]


def hunks_with(git: Git, commits: Sequence[str], words: Collection[str]) -> Iterator[Hunk]:
    """The hunks of these commits that touch one of these plain words."""
    if not words or not commits:
        return
    pattern = "|".join(sorted(words))
    options = ("-p", "-U0", "-r", "--no-renames", f"-G{pattern}", *PLAIN_DIFF, "--stdin")
    paths = (*_CODE, *(f":(exclude,glob)**/{folder}/**" for folder in _NOT_SOURCE.split()))
    names = "".join(f"{sha}\n" for sha in commits).encode()
    patch = git.run("diff-tree", *options, "--", *paths, ok=(0, 128), stdin=names)
    # Git stops at a blob that a partial clone lacks. What it found until then still holds.
    yield from (h for h in _hunks(patch) if re.search(pattern, "\n".join(h.removed + h.added)))


def _hunks(patch: str) -> Iterator[Hunk]:
    commit, path, hunk = "", "", None
    for line in patch.split("\n"):
        if hunk and line[:1] in ("-", "+", "\\"):
            if line[0] != "\\":
                (hunk.removed if line[0] == "-" else hunk.added).append(line[1:].rstrip("\r"))
            continue
        if hunk:
            yield hunk
        hunk = Hunk(commit, path) if line.startswith("@@") else None
        if line.startswith(("--- ", "+++ ")) and line[4:] != "/dev/null":
            path = line[4:].strip('"\t')[2:]
        elif re.fullmatch(r"[0-9a-f]{40,64}", line):
            commit = line
    if hunk:
        yield hunk


def listing(git: Git, commit: str) -> dict[str, str]:
    """The blob of each regular file, in a commit or in the `INDEX`."""
    command = ("ls-files", "-z", "--stage") if commit == INDEX else ("ls-tree", "-z", "-r", commit)
    rows = (row.split("\t", 1) for row in git.stream(*command))
    return {path: max(about.split(), key=len) for about, path in rows if about.startswith("100")}


def introduction(git: Git, path: str, text: str) -> str | None:
    """The first commit whose version of a file holds `text`."""
    options = ("--format=%H", "--no-patch", "--follow", *PLAIN_DIFF, f"-S{text}")
    with suppress(Refusal, ValueError):  # missing blobs, or a NUL in the text
        found = git.run("log", *options, "HEAD", "--", f":(literal){path}").split()
        return found[-1] if found else None
    return None
