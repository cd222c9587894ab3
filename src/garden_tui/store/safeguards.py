"""The writes that the door refuses: those that would land elsewhere, or harm what git tracks."""

import os
from pathlib import Path

from garden_tui.errors import BadFile
from garden_tui.git.index import Absentees, absentees
from garden_tui.git.process import Git
from garden_tui.places import EXPERTISE_FILE, Places, is_instructions
from garden_tui.store import files
from garden_tui.store.change import Edit
from garden_tui.text import frontmatter, markdown
from garden_tui.text.wording import slug


class Safeguards:
    def __init__(self, places: Places, git: Git) -> None:
        self._places, self._git, self._cache = places, git, files.FileCache()

    def check(self, edit: Edit) -> None:
        _ensure_confined(self._places, edit)
        if not edit.path.is_relative_to(self._places.root):
            return
        if not os.path.isdir(self._places.git_dir or self._places.root):
            raise BadFile(self._places.root, "the project was moved or deleted; open it again")
        absent, real = self.absentees(), Path(os.path.realpath(edit.path))
        for stub in absent.stubs.intersection((real, *real.parents)):
            cause = "a symlink that git checked out as text, so it is left alone"
            raise BadFile(stub, f"{cause}. Write to the file that it names")
        if real in absent.sparse and not os.path.exists(real):
            cause = "tracked, but outside the sparse checkout, so it is left alone"
            raise BadFile(edit.path, f"{cause}. `git sparse-checkout add` brings it in")

    def absentees(self) -> Absentees:
        if (git_dir := self._places.git_dir) is None:
            return Absentees()
        return self._cache.get(git_dir / "index", lambda: absentees(self._git), None)


def _ensure_confined(places: Places, edit: Edit) -> None:
    """Refuses an edit that `..` or a project's symlink would send to an unrelated file."""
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
    is_agent = {"name", "description"} <= frontmatter.parse(text).keys.keys()
    return is_agent or any(slug(h.title) == "expertise" for h in markdown.parse(text).headings)


def _is_same_kind(path: Path, target: Path) -> bool:
    """Inside the project: `CLAUDE.md` to `AGENTS.md`, or a linked folder of such files."""
    if ".git" in target.parts:
        return False
    if is_instructions(path) and is_instructions(target):
        return True
    is_new = not os.path.lexists(path)
    return target.name == path.name and (is_new or "claude" in target.parent.as_posix().lower())
