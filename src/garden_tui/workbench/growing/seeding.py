"""Installing the seed marketplace through Claude Code, and writing it out."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from garden_tui import seed
from garden_tui.errors import BadFile, Refusal
from garden_tui.history.commits import Progress, silent
from garden_tui.store import files
from garden_tui.store.change import Change, Draft
from garden_tui.workbench.bench import Workbench

_TIMEOUT = 120


def is_installed(bench: Workbench) -> bool:
    core = f"{seed.CORE}@{seed.MARKETPLACE_NAME}"
    return any(p.id == core and not p.off and not p.fault for p in bench.roster().plugins)


def commands(bench: Workbench, plugins: Sequence[str] = (seed.CORE,)) -> list[list[str]]:
    """The arguments that `install` gives to `claude`, for a preview."""
    return [
        ["plugin", "marketplace", "add", str(marketplace(bench))],
        *(["plugin", "install", f"{name}@{seed.MARKETPLACE_NAME}"] for name in plugins),
    ]


def install(
    bench: Workbench, plugins: Sequence[str] = (seed.CORE,), progress: Progress = silent
) -> None:
    """For the user, in all projects. Claude Code makes the changes, so `undo` cannot see them."""
    bench.ensure_writable()
    program = shutil.which("claude")
    if not (program and os.path.isabs(program)):  # on Windows it may be the project's own file
        raise Refusal(
            "Claude Code is not installed, or `claude` is not on the PATH. "
            "`garden-tui seed export DIR` writes the marketplace for `/plugin marketplace add`"
        )
    unpack(bench)
    for arguments in commands(bench, plugins):
        progress(f"claude {' '.join(arguments)}")
        _run(program, arguments, marketplace(bench))


def marketplace(bench: Workbench) -> Path:
    """The host reads a folder in place, and the package's own moves with each upgrade."""
    return bench.places.state / "marketplace"


def unpack(bench: Workbench) -> None:
    bench.ensure_writable()
    folder = marketplace(bench)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        shutil.rmtree(folder, ignore_errors=True)
        for name, text in _files().items():
            files.replace(folder / name, text, None, lambda: None)
    except OSError as error:
        raise BadFile(folder, f"cannot write: {error.strerror}") from error


def plan_export(bench: Workbench, folder: Path) -> Change:
    draft, target = Draft(), (bench.places.cwd / folder.expanduser()).resolve()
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
    """Away from the project, whose settings could name a server or a program to run."""
    what = f"`claude {' '.join(arguments[:3])}`"
    try:
        done = subprocess.run(
            [program, *arguments], cwd=folder, input=b"", capture_output=True, timeout=_TIMEOUT
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Refusal(f"{what} did not finish: {error}") from error
    if done.returncode:
        raise Refusal(f"{what} failed: {files.decode(done.stderr or done.stdout).strip()}")
