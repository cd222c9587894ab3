"""Searches code for words: where they stand today, and which commits took them out."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from garden_tui.errors import Refusal
from garden_tui.git import roles
from garden_tui.git.contents import AS_PATCHES, Patch, parse_patches
from garden_tui.git.process import PLAIN_DIFF, Git

_NOT_CODE = "md mdx rst txt yaml yml backup lock json jsonl svg html snap log".split()  # noqa: SIM905
# These folders do not define the project's own names, and their patches are the largest.
_NOT_SOURCE = (*roles.VENDORED, *roles.BUILT, *roles.TESTS)
_CODE = (".", *(f":(exclude)*.{suffix}" for suffix in _NOT_CODE))
_SOURCE = (*_CODE, *(f":(exclude,glob)**/{folder}/**" for folder in _NOT_SOURCE))


def lines_with(git: Git, commit: str, words: Collection[str]) -> list[tuple[str, str]]:
    """The path and text of each line of code that holds one of these plain words."""
    if not words:
        return []
    options = ("-z", "-I", "-w", "-E", "--no-line-number", "--no-textconv", "-f", "-")
    pattern = "|".join(sorted(words)).encode() + b"\n"
    output = git.run("grep", *options, commit, "--", *_CODE, ok=(0, 1), stdin=pattern)
    rows = (row.removeprefix(f"{commit}:").partition("\0") for row in output.split("\n") if row)
    return [(path, line[:500]) for path, _, line in rows]


def patches_with(
    git: Git, commits: Sequence[str], words: Collection[str], files: Collection[str] = ()
) -> dict[str, Patch]:
    """For each commit, its hunks with one of these plain words: in `files`, or else in the code."""
    found: dict[str, Patch] = dict.fromkeys(commits, ())
    if not words or not commits:
        return found
    options = ("-r", "--root", "--no-renames", f"-G{'|'.join(sorted(words))}", *AS_PATCHES)
    paths = [f":(literal){file}" for file in files] or _SOURCE
    names = "".join(f"{sha}\n" for sha in commits).encode()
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
