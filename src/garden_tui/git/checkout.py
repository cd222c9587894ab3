"""The files in the working tree, committed or not."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.git import roles
from garden_tui.git.commits import FileChange, changes_between
from garden_tui.git.process import INDEX, Git
from garden_tui.places import MAX_FOLDERS


def working_files(git: Git) -> list[str]:
    """Without those that git ignores. Outside a repository, what a bounded walk finds."""
    if os.path.exists(git.root / ".git"):
        with suppress(Refusal):
            return sorted(set(git.stream("ls-files", "-z", "-co", "--exclude-standard")))
    found = islice(_walk(git.root), MAX_FOLDERS)
    paths = (here / name for here, names in found for name in names)
    return sorted(path.relative_to(git.root).as_posix() for path in paths)


def unread_folder(root: Path) -> Path | None:
    """The first folder that `working_files` leaves out, if it reaches its limit."""
    past = () if os.path.exists(root / ".git") else islice(_walk(root), MAX_FOLDERS, None)
    return next((here for here, _ in past), None)


def _walk(root: Path) -> Iterator[tuple[Path, list[str]]]:
    for here, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if not roles.is_foreign(name))
        yield Path(here), names


def hooks_folder(git: Git) -> Path:
    """Where git looks for hooks."""
    return Path(git.root, git.run("rev-parse", "--git-path", "hooks").strip()).resolve()


def changes_since(git: Git, commit: str) -> list[FileChange]:
    """From a commit to the working tree, with the files that are not yet added."""
    changes = {change.path: change for change in changes_between(git, commit, INDEX)}
    # To compare a file, git would start the program that a filter names.
    filters = git.run("config", "-z", "--name-only", "--get-regexp", r"^filter\.", ok=(0, 1))
    off = [word for key in filters.split("\0") if key for word in ("-c", f"{key}=")]
    options = ("--porcelain", "-z", "-uall", "--no-renames", "--ignore-submodules")
    for row in git.stream(*off, "status", *options):
        if (status := row[1]) == "D":
            changes[row[3:]] = FileChange("D", row[3:])
        elif status != " ":
            changes.setdefault(row[3:], FileChange("A" if status in "?A" else "M", row[3:]))
    return list(changes.values())
