"""Files that a workflow generates, and then commits or compares."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from garden_tui.git.contents import Snapshot
from garden_tui.learning.tree.generated.commands import GENERATES

_WORKFLOW = re.compile(r"\.github/workflows/(?!.{0,60}(releas|publish|bump|version))[^/]++$")
_KEEPS = re.compile(r"git (add|diff|status) |(add-paths|file_pattern):")
_COMMITS = re.compile(r"git commit|auto-commit|create-pull-request|add-and-commit")
_WORD = re.compile(r"[\w./-]++")
_REDIRECTED = re.compile(r"(?<!>)> ?([\w./-]++)")
_CALLED_WITH = re.compile(r"""(?i)(?:generate|write)\w{0,40}\(["']([\w./-]++)["']\)""")


class Workflow(NamedTuple):
    file: str
    kept: frozenset[str]
    """The files and folders that it gives to git."""
    committed: frozenset[str]
    """The files that it is shown to write whole, and commits."""


def workflows(snapshot: Snapshot) -> Iterator[Workflow]:
    for file, text in snapshot.read(filter(_WORKFLOW.match, snapshot.blobs)).items():
        lines = [line for line in text.split("\n") if not line.lstrip().startswith("#")]
        given = (line for line in lines if _KEEPS.search(line) and "--name-only" not in line)
        kept = _places(_WORD.findall("\n".join(given)))
        if GENERATES.search(text) and (kept or _COMMITS.search(text)):
            script = "\n".join(lines)
            called = _places(_CALLED_WITH.findall(script))
            added = {p for p in called if any(f"{p}/".startswith(f"{place}/") for place in kept)}
            redirected = _places(_REDIRECTED.findall(script))
            committed = frozenset(added if _COMMITS.search(script) else ())
            yield Workflow(file, kept | redirected, committed.intersection(snapshot.blobs))


def _places(words: list[str]) -> frozenset[str]:
    return frozenset(map(posixpath.normpath, words))
