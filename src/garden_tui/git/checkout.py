"""The files in the working tree, committed or not."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.git import roles
from garden_tui.git.process import Git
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
