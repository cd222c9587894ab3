"""The opt-in git hook that fills the queue after each merge. It accepts nothing."""

import os
import re
import shlex
import sys
from pathlib import Path

from garden_tui.errors import BadFile, Refusal
from garden_tui.git.checkout import hooks_folder
from garden_tui.project import Project
from garden_tui.store.change import Change, Draft

_MARK = "# garden-tui: fill the queue"
_OUR_LINE = re.compile(rf"^.* {_MARK}\n", re.M)
_NEW_HOOK = "#!/bin/sh\n# Made by garden-tui.\n"
_SHELL = re.compile(r"#!(?=.*\n).*\b(ba|da|z|k|a)?sh\b.*\n")
_KEPT = "post-merge.before-garden-tui"
_CHAIN = f'{_NEW_HOOK}exec "$(dirname "$0")/{_KEPT}" "$@"\n'


def plan_install(project: Project) -> Change:
    """A shell hook gains one line. Any other is set aside, and called by ours."""
    draft, path = Draft(), _hook(project)
    old = draft.read(path)
    if old is not None and not os.access(path, os.X_OK):
        raise BadFile(path, "git ignores this hook, as it is not executable; mend or remove it")
    if old is not None and not _SHELL.match(old):
        if draft.read(path.with_name(_KEPT)) is not None:
            raise BadFile(path.with_name(_KEPT), "is in the way; nothing was changed")
        draft.write(path.with_name(_KEPT), old, mode=0o755)
        draft.notes.append(f"Your hook still runs, as {_KEPT}")
        old = _CHAIN
    first, _, rest = _OUR_LINE.sub("", old or _NEW_HOOK).partition("\n")
    draft.write(path, f"{first}\n{_line()}\n{rest}", mode=0o755)  # before any `exit` or `exec`
    return draft.change("Install the post-merge hook")


def plan_remove(project: Project) -> Change:
    draft, path = Draft(), _hook(project)
    if (old := draft.read(path)) is not None:
        rest: str | None = _OUR_LINE.sub("", old)
        if rest == _CHAIN:
            rest = draft.read(path.with_name(_KEPT))
            draft.write(path.with_name(_KEPT), None)
        draft.write(path, None if rest == _NEW_HOOK else rest)
    return draft.change("Remove the post-merge hook")


def _line() -> str:
    """`-P` keeps a folder of the repository from being imported in our place."""
    python = shlex.quote(Path(sys.executable).as_posix())
    return f"{python} -P -m garden_tui reflect --model none --quiet </dev/null || true {_MARK}"


def _hook(project: Project) -> Path:
    root, common = project.places.root, project.places.git_common_dir
    if common is None:
        raise Refusal(f"{root} is not in a git repository")
    folder = hooks_folder(project.git)
    if not folder.is_relative_to(common.resolve()):
        raise Refusal(
            f"this repository's hooks are in {folder}, which others may share. "
            f"To use the hook there, put this line in its post-merge file:\n{_line()}"
        )
    return folder / "post-merge"
