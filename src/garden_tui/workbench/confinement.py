"""Keeps a cloned repository's symlinks from steering a write to some other file."""

import os
from pathlib import Path

from garden_tui.errors import BadFile
from garden_tui.expertise.discovery import EXPERTISE_FILE, is_instructions
from garden_tui.expertise.markdown_reading import holds_expertise
from garden_tui.garden import agent
from garden_tui.places import Places
from garden_tui.store import files
from garden_tui.store.change import Edit


def ensure_confined(places: Places, edit: Edit) -> None:
    path = edit.path
    if ".." in path.parts or not path.is_absolute():
        raise BadFile(path, "the path leads out of its folder")
    is_users = path.is_relative_to(places.host) or path.is_relative_to(places.config)
    roots = [r for r in (places.root, places.main_checkout) if path.is_relative_to(r)]
    if is_users or not roots:  # links there are the user's own, as dotfiles often are
        return
    real = Path(os.path.realpath(path))
    if edit.after is None or (edit.before is None and not path.is_symlink()):
        real = Path(os.path.realpath(path.parent), path.name)  # deleting takes only the link
    if real == path or _is_agent_or_expert(real):
        return
    if real.is_relative_to(roots[0]) and _is_same_kind(path, real.relative_to(roots[0])):
        return
    raise BadFile(path, f"a symlink leads to {real}, which is no agent or expert; nothing written")


def _is_agent_or_expert(real: Path) -> bool:
    text = files.read(real)
    if text is None or real.suffix != ".md":
        return text is not None and real.name == EXPERTISE_FILE
    found = agent.read(real, text, "project")
    return (found is not None and found.state != "broken") or holds_expertise(text)


def _is_same_kind(path: Path, target: Path) -> bool:
    """Inside the project: `CLAUDE.md` to `AGENTS.md`, or a linked folder of such files."""
    if ".git" in target.parts:
        return False
    if is_instructions(path) and is_instructions(target):
        return True
    is_new = not os.path.lexists(path)
    return target.name == path.name and (is_new or "claude" in target.parent.as_posix().lower())
