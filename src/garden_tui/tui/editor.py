"""The user's editor."""

import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

from garden_tui.errors import Refusal

_JETBRAINS = "idea pycharm webstorm phpstorm goland rubymine clion rider rustrover studio"
# A graphical editor returns at once, unless it is told to wait or to be a process of its own.
_ARGUMENTS = {
    "code code-insiders code-oss codium cursor windsurf": "--wait --goto {file}:{line}",
    "subl sublime_text zed zeditor zedit atom pulsar": "--wait {file}:{line}",
    f"mate cot {_JETBRAINS}": "--wait --line {line} {file}",
    "gedit bbedit": "--wait +{line} {file}",
    "xed": "--wait --line {line} {file}" if sys.platform == "darwin" else "--wait +{line} {file}",
    "gvim mvim": "--nofork +{line} {file}",
    "kate": "--block --line {line} {file}",
    "kwrite": "--line {line} {file}",
    "gnome-text-editor": "--standalone +{line} {file}",
    "geany": "--new-instance +{line} {file}",
    "mousepad": "--disable-server --line={line} {file}",
    "notepad++": "-multiInst -nosession -n{line} {file}",
    "open": "-W {file}",
    "notepad": "{file}",
    "hx helix": "{file}:{line}",
}
_BY_PROGRAM = {name: words for names, words in _ARGUMENTS.items() for name in names.split()}


def command(path: Path, line: int) -> list[str]:
    """`path` is absolute, so it cannot pass for an option; no shell sees it."""
    default = "notepad" if os.name == "nt" else "vi"
    choice = os.environ.get("EDITOR", "").strip() or os.environ.get("VISUAL", "").strip() or default
    try:
        words = shlex.split(choice.replace("\\", "/") if os.name == "nt" else choice)
    except ValueError as error:
        raise Refusal(f"cannot read $EDITOR: {error}") from error
    program = Path(words[0]).stem.lower().removesuffix("64")
    given = {"--wait" if word == "-w" else word for word in words}  # zed refuses a flag twice
    added = [w for w in _BY_PROGRAM.get(program, "+{line} {file}").split() if w not in given]
    return [*words, *(word.format(file=path, line=line) for word in added)]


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
