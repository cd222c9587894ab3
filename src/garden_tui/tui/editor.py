"""The user's editor."""

import os
import shlex
import signal
import subprocess
from pathlib import Path

from garden_tui.errors import Refusal

_FILE_COLON_LINE = ("subl", "zed", "hx", "helix")
_GOTO = ("code", "code-insiders", "codium", "cursor", "windsurf")


def command(path: Path, line: int) -> list[str]:
    """`path` is absolute, so it cannot pass for an option; no shell sees it."""
    default = "notepad" if os.name == "nt" else "vi"
    choice = os.environ.get("EDITOR", "").strip() or os.environ.get("VISUAL", "").strip() or default
    try:
        words = shlex.split(choice.replace("\\", "/") if os.name == "nt" else choice)
    except ValueError as error:
        raise Refusal(f"cannot read $EDITOR: {error}") from error
    program = Path(words[0]).stem.lower()
    if program in _GOTO:
        return [*words, "--wait", "--goto", f"{path}:{line}"]
    if program in _FILE_COLON_LINE:
        return [*words, f"{path}:{line}"]
    return [*words, str(path)] if program == "notepad" else [*words, f"+{line}", str(path)]


def run(words: list[str]) -> str | None:
    """Returns what went wrong: raising it would leave the screen suspended."""
    usual = signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for the editor
    try:
        status = subprocess.run(words, check=False).returncode
    except OSError as error:
        return f"cannot start {words[0]}: {error.strerror}. Set $EDITOR"
    finally:
        signal.signal(signal.SIGINT, usual)
    return f"{words[0]} ended with status {status}" if status else None
