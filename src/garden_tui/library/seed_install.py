"""Installing the seed marketplace through Claude Code, and writing it out."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from garden_tui import seed
from garden_tui.errors import BadFile, Refusal
from garden_tui.host.program import find_claude
from garden_tui.progress import Progress, silent
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.store.change import Change, Draft
from garden_tui.text import lines

_TIMEOUT = 120


def commands(project: Project, plugins: Sequence[str] = (seed.CORE,)) -> list[list[str]]:
    """The arguments that `install` gives to `claude`, for a preview."""
    return [
        ["plugin", "marketplace", "add", str(marketplace(project))],
        *(["plugin", "install", f"{name}@{seed.MARKETPLACE_NAME}"] for name in plugins),
    ]


def install(
    project: Project, plugins: Sequence[str] = (seed.CORE,), progress: Progress = silent
) -> None:
    """For the user, in all projects. Claude Code makes the changes, so `undo` cannot see them."""
    project.ensure_writable()
    try:
        program = find_claude()
    except Refusal as error:
        hint = "`garden-tui seed export DIR` writes the marketplace for `/plugin marketplace add`"
        raise Refusal(f"{error}. {hint}") from error
    unpack(project)
    for arguments in commands(project, plugins):
        progress(f"claude {' '.join(arguments)}")
        _run(program, arguments, marketplace(project))


def marketplace(project: Project) -> Path:
    """A lasting copy: the host reads it in place, and the package's folder moves on upgrade."""
    return project.places.state / "marketplace"


def unpack(project: Project) -> None:
    project.ensure_writable()
    folder = marketplace(project)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        shutil.rmtree(folder, ignore_errors=True)
        for name, text in _files().items():
            files.replace(folder / name, text, None, lambda: None)
    except OSError as error:
        raise BadFile(folder, f"cannot write: {error.strerror}") from error


def plan_export(project: Project, folder: Path) -> Change:
    draft, target = Draft(), (project.places.cwd / folder.expanduser()).resolve()
    for name, text in _files().items():
        if draft.read(target / name) not in (None, text):
            raise BadFile(target / name, "is there already, with other text; nothing was written")
        draft.write(target / name, text)
    draft.notes.append(f"To use it: claude plugin marketplace add {target}")
    return draft.change("Export the seed marketplace")


def _files() -> dict[Path, str]:
    paths = sorted(path for path in seed.MARKETPLACE.rglob("*") if path.is_file())
    return {path.relative_to(seed.MARKETPLACE): path.read_text("utf-8") for path in paths}


def _run(program: str, arguments: list[str], folder: Path) -> None:
    """Runs outside the project, whose settings could name a server or a program to run."""
    what = f"`claude {' '.join(arguments[:3])}`"
    try:
        done = subprocess.run(
            [program, *arguments], cwd=folder, input=b"", capture_output=True, timeout=_TIMEOUT
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Refusal(f"{what} did not finish: {error}") from error
    if done.returncode:
        raise Refusal(f"{what} failed: {lines.decode(done.stderr or done.stdout).strip()}")
