"""Keeps a personal file that we create out of git."""

import re
from pathlib import Path

from garden_tui.errors import BadFile, Refusal
from garden_tui.places import Places
from garden_tui.store.change import Draft
from garden_tui.text.lines import Splice, lines_of, splice


def keep_out_of_git(draft: Draft, places: Places, path: Path) -> None:
    """With a line in `.git/info/exclude`, which is as personal as the file itself."""
    from garden_tui.git.process import Git

    root, file = places.main_checkout, path.resolve()
    if places.git_common_dir is None or not file.is_relative_to(root):
        return
    name, exclude = file.relative_to(root).as_posix(), places.git_common_dir / "info/exclude"
    try:
        if Git(root).ignored([name]):
            return
        if exclude.resolve() != exclude:
            raise BadFile(exclude, "a symlink, so it is left alone")
        text, line = draft.read(exclude) or "", "/" + re.sub(r"([*?\[\\])", r"\\\1", name)
        if line not in (lines := lines_of(text)):
            draft.write(exclude, splice(text, Splice(len(lines), len(lines), [line])))
    except Refusal as refusal:
        draft.notes.append(f"{name} is personal, so tell git to ignore it ({refusal})")
