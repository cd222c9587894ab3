"""Where things are: the project, the host's folder, and garden-tui's own two folders."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Literal

import platformdirs

from garden_tui.errors import BadFile, Refusal

EXPERTISE_FILE = "expertise.yaml"
Scope = Literal["project", "user", "plugin"]
MAX_FOLDERS = 5000
"""The most that one walk visits, since a symlink could lead it over the whole disk."""


@dataclass(frozen=True)
class Places:
    cwd: Path
    """Where the host would start. The roster depends on it."""
    root: Path
    """The git root; outside git, the nearest folder with a `.claude`, or else `cwd`."""
    main_checkout: Path
    """Differs from `root` in a linked worktree."""
    git_dir: Path | None
    home: Path
    host: Path
    """The user's Claude Code folder, usually `~/.claude`."""
    state: Path
    config: Path

    @classmethod
    def find(cls, folder: Path) -> "Places":
        """Look around `folder` without running git, which listing agents must not wait for."""
        try:
            cwd, home = folder.resolve(), Path.home().resolve()
        except FileNotFoundError as error:
            raise Refusal("the current folder was deleted; change to another") from error
        if not cwd.is_dir():
            raise BadFile(folder, "no such folder")
        root = next((f for f in (cwd, *cwd.parents) if os.path.exists(f / ".git")), None)
        git_dir = _follow(root / ".git", "gitdir:") if root else None
        if root is None:
            root = next((f for f in _below(home, cwd) if os.path.isdir(f / ".claude")), cwd)
        common = _common_dir(git_dir) if git_dir else None
        return cls(
            cwd=cwd,
            root=root,
            main_checkout=common.parent if common and common.name == ".git" else root,
            git_dir=git_dir,
            home=home,
            host=Path(os.environ.get("CLAUDE_CONFIG_DIR") or home / ".claude").absolute(),
            state=_own_folder("XDG_STATE_HOME", platformdirs.user_state_path),
            config=_own_folder("XDG_CONFIG_HOME", platformdirs.user_config_path),
        )

    @property
    def project_folders(self) -> list[Path]:
        """The folders whose `.claude` the host reads, nearest first."""
        if self.git_dir is None:
            return _below(self.home, self.cwd)
        return [f for f in (self.cwd, *self.cwd.parents) if f.is_relative_to(self.root)]

    @property
    def git_common_dir(self) -> Path | None:
        return _common_dir(self.git_dir) if self.git_dir else None

    @property
    def worktree_name(self) -> str:
        """Git's name for a linked worktree, which a move keeps. Empty in the main checkout."""
        return self.git_dir.name if self.git_dir and self.git_dir != self.git_common_dir else ""

    def worktree_root(self, name: str) -> Path:
        """Where the worktree of that name is now. This one stands in for one that is gone."""
        if not name or not (common := self.git_common_dir):
            return self.main_checkout
        link = _follow(common / "worktrees" / name / "gitdir")
        return link.parent if os.path.isfile(link) else self.root

    def relative(self, path: Path) -> str:
        """A path as JSON gives it: from the project root when inside it, else absolute."""
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

    def short(self, path: Path) -> str:
        """A path as people read it."""
        if not path.is_relative_to(self.root) and path.is_relative_to(self.home):
            return f"~/{path.relative_to(self.home).as_posix()}"
        return self.relative(path)


def is_instructions(relative: Path) -> bool:
    in_rules = "/.claude/rules/" in f"/{relative.as_posix()}" and relative.suffix == ".md"
    return in_rules or relative.name in ("CLAUDE.md", "AGENTS.md")


def _own_folder(variable: str, default: Callable[[str, Literal[False]], Path]) -> Path:
    """The XDG variables hold on every system, so that a sandbox can move these folders."""
    base = os.environ.get(variable, "")
    return Path(base, "garden-tui") if os.path.isabs(base) else default("garden-tui", False)


def _below(home: Path, folder: Path) -> list[Path]:
    return list(takewhile(lambda f: f != home, (folder, *folder.parents)))


def _common_dir(git_dir: Path) -> Path:
    pointer = git_dir / "commondir"
    return _follow(pointer) if os.path.isfile(pointer) else git_dir


def _follow(pointer: Path, prefix: str = "") -> Path:
    """Git links its folders with one-line files; a real folder stands for itself."""
    if not os.path.isfile(pointer):
        return pointer
    target = os.fsdecode(pointer.read_bytes()).removeprefix(prefix).strip()
    return Path(os.path.realpath(pointer.parent / target))
