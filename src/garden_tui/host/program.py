"""Finds the user's own Claude Code."""

import os
import shutil

from garden_tui.errors import Refusal


def find_claude() -> str:
    program = shutil.which("claude")
    if not (program and os.path.isabs(program)):  # on Windows it may be the project's own file
        raise Refusal("Claude Code is not installed, or `claude` is not on the PATH")
    return program
