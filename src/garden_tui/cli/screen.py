"""Hands the terminal over to the workbench."""

import sys

from garden_tui.errors import Refusal
from garden_tui.workbench.bench import Workbench


def open_workbench(bench: Workbench) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Refusal("the workbench needs a terminal; `garden-tui --help` lists the commands")
    from garden_tui.tui import run

    sys.exit(run(bench))
