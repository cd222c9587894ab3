"""Which of the host's transcripts belong to this project."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from garden_tui.host.transcripts.rows import rows_holding
from garden_tui.places import Places

_LONGEST_NAME = 200  # the host cuts a folder's name there, and adds a hash
WORKTREE = re.compile(r"(?:[^/]+/)?\.?worktrees/[^/]+(?:/|$)")
"""How a path from the root starts if it leads into a worktree, which may be long gone."""


@dataclass(frozen=True)
class HostSession:
    id: str
    root: Path
    """The checkout that it worked in."""
    files: tuple[Path, ...]
    """Its own transcript, then those of its subagents."""


def find_sessions(places: Places) -> list[HostSession]:
    """The sessions started anywhere in this checkout or, for a worktree, in the main one."""
    found: dict[Path, HostSession] = {}
    for root in dict.fromkeys((places.root, places.main_checkout)):
        for path in sorted((places.host / "projects").glob(f"{folder_name(root)}*/*.jsonl")):
            if path not in found and os.path.isfile(path) and _started_in(root, path):
                subagents = sorted((path.with_suffix("") / "subagents").rglob("*.jsonl"))
                found[path] = HostSession(
                    path.stem, root, (path, *filter(os.path.isfile, subagents))
                )
    return list(found.values())


def folder_name(cwd: Path) -> str:
    """How the name of the folder with `cwd`'s transcripts starts. The host counts in UTF-16."""
    name = re.sub("[^A-Za-z0-9]", lambda c: "--" if ord(c[0]) > 0xFFFF else "-", str(cwd))
    return name[:_LONGEST_NAME]


def first_folder(transcript: Path) -> Path | None:
    rows = (row for row in rows_holding(transcript, b'"cwd"') if row.type in ("user", "assistant"))
    return next((Path(row.cwd) for row in rows if row.cwd), None)


def _started_in(root: Path, transcript: Path) -> bool:
    """The folder's name cannot tell `shop/old` from `shop-old`, but the first row can."""
    cwd = first_folder(transcript)
    if cwd is None or not cwd.is_relative_to(root):
        return False
    between = (cwd, *cwd.parents)[: len(cwd.relative_to(root).parts)]
    return not any(os.path.isdir(folder / ".git") for folder in between)  # another repository
