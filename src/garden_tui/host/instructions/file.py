"""One instruction file: when the host loads it, why, and what it sends."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from garden_tui.host.instructions.content import ImportText
from garden_tui.places import Scope

Loads = Literal["start", "on-demand", "never"]
Cause = Literal[
    "always",
    "imported",
    "void-paths",
    "paths",
    "subfolder",
    "hidden",
    "same-text",
    "same-file",
    "excluded",
    "main-checkout",
    "outside",
    "too-deep",
    "file-type",
    "missing",
    "blank",
    "unreadable",
]

REASONS: dict[Cause, str] = {
    "always": "it loads in every session",
    "imported": "{} imports it",
    "void-paths": "its `paths` are void, so it loads in every session",
    "paths": "it waits for a file that matches {}",
    "subfolder": "it waits for a file under {}/",
    "hidden": "{} loads in its place",
    "same-text": "{} has the same text",
    "same-file": "it is the same file as {}",
    "excluded": "`claudeMdExcludes` in {} leaves it out",
    "main-checkout": "it belongs to the main checkout, not to this worktree",
    "outside": "it lies outside the folder where Claude Code starts, which needs your approval",
    "too-deep": "it is more than four imports deep",
    "file-type": "Claude Code imports no file with that ending",
    "missing": "there is no such file",
    "blank": "it has no text to send",
    "unreadable": "it cannot be read: {}",
}


@dataclass(frozen=True)
class Import:
    source: ImportText
    target: Path
    cause: Cause | None = None
    """Why it does not load. None if it does, through this import or an earlier one."""
    reason: str = ""


@dataclass(frozen=True)
class InstructionFile:
    path: Path
    """As the host names it: a linked `CLAUDE.md` by the link, a linked rule by its target."""
    scope: Scope
    loads: Loads
    cause: Cause
    reason: str
    text: str = ""
    """What is sent, or would be."""
    paths: tuple[str, ...] = ()
    base: Path | None = None
    """The folder that a rule's `paths` start from."""
    imports: tuple[Import, ...] = ()
    """Empty for a file that never loads."""
    because_of: Path | None = None
    """The file that imports, hides, repeats or excludes it."""
