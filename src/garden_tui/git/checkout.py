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
    return sorted(_walk(git.root))


def _walk(root: Path) -> Iterator[str]:
    for here, folders, names in islice(os.walk(root), MAX_FOLDERS):
        folders[:] = sorted(name for name in folders if not roles.is_foreign(name))
        yield from (Path(here, name).relative_to(root).as_posix() for name in names)
