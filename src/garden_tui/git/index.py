"""What git tracks that the working tree does not really hold."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.git.process import Git


@dataclass(frozen=True)
class Absentees:
    stubs: frozenset[Path] = frozenset()
    """Symlinks that were checked out as text, as with `core.symlinks=false`."""
    sparse: frozenset[Path] = frozenset()
    """Files that a sparse checkout leaves out."""


def absentees(git: Git) -> Absentees:
    stubs, sparse = set(), set()
    with suppress(Refusal):  # without git, there are none
        for row in git.stream("ls-files", "-z", "--stage", "-t"):
            if row.startswith("S") or row[2:8] == "120000":
                path = git.root / row.partition("\t")[2]
                if not os.path.lexists(path):
                    sparse |= {path} if row.startswith("S") else set()
                elif row[2:8] == "120000" and _is_stub(git, path, row.split()[2]):
                    stubs.add(path)
    return Absentees(frozenset(stubs), frozenset(sparse))


def current_branch(git: Git) -> str:
    """Empty outside git, and on a detached HEAD."""
    with suppress(Refusal):
        if os.path.exists(git.root / ".git"):
            return git.run("symbolic-ref", "-q", "HEAD").strip().removeprefix("refs/heads/")
    return ""


def _is_stub(git: Git, path: Path, blob: str) -> bool:
    """Where links work, a plain file in a link's place was put there on purpose."""
    if path.is_symlink() or not path.is_file():
        return False
    has_links = git.run("config", "--type=bool", "core.symlinks", ok=(0, 1)).strip() != "false"
    return not has_links or git.run("cat-file", "blob", blob) == os.fsdecode(path.read_bytes())
