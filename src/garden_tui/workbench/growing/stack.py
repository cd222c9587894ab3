"""What this project is built with."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.growth import stack
from garden_tui.growth.stack import Stack
from garden_tui.workbench.bench import Workbench

_MAX_FOLDERS = 5000


def detect(bench: Workbench) -> Stack:
    """`.results` has each technology with its file; `.warnings`, the manifests that are broken."""
    return stack.detect(bench.places.root, project_files(bench))


def project_files(bench: Workbench) -> list[str]:
    """Committed or not, but not ignored. Without git, what a bounded walk finds."""
    if bench.places.git_dir:
        with suppress(Refusal):
            listed = bench.git.stream("ls-files", "-z", "-co", "--exclude-standard")
            return sorted(set(listed))
    return sorted(_walk(bench.places.root))


def _walk(root: Path) -> Iterator[str]:
    for here, folders, names in islice(os.walk(root), _MAX_FOLDERS):
        folders[:] = sorted(name for name in folders if not stack.NO_EVIDENCE.fullmatch(name))
        yield from (Path(here, name).relative_to(root).as_posix() for name in names)
