"""`demo`."""

import os
import tempfile
from pathlib import Path

import click

from garden_tui.cli.screen import open_workbench
from garden_tui.workbench.bench import Workbench


@click.command()
@click.pass_obj
def demo(bench: Workbench) -> None:
    """Open the workbench on a sample project, which is deleted when you quit.

    Example: garden-tui demo
    """
    from garden_tui.workbench import demo
    from garden_tui.workbench.loop import reflecting

    with tempfile.TemporaryDirectory(prefix="garden-demo-", ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        for variable in [variable for variable in os.environ if variable.startswith("GIT_")]:
            del os.environ[variable]  # they could point git at a real repository
        os.environ.update(demo.environment(folder))
        sample = Workbench.open(demo.build(folder), bench.readonly)
        reflecting.reflect(sample)
        open_workbench(sample)
