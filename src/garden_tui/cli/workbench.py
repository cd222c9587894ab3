"""Opening the workbench: on the project, or with `demo` on a sample."""

import os
import sys
import tempfile
from pathlib import Path

import click

from garden_tui.errors import Refusal
from garden_tui.project import Project


def open_workbench(project: Project) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Refusal("the workbench needs a terminal; `garden-tui --help` lists the commands")
    from garden_tui.tui import run

    sys.exit(run(project))


@click.command()
@click.pass_obj
def demo(project: Project) -> None:
    """Open the workbench on a sample project, which is deleted when you quit.

    Example: garden-tui demo
    """
    from garden_tui.demo import build, environment
    from garden_tui.learning import runs

    with tempfile.TemporaryDirectory(prefix="garden-demo-", ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        for variable in [variable for variable in os.environ if variable.startswith("GIT_")]:
            del os.environ[variable]  # they could point git at a real repository
        os.environ.update(environment(folder))
        sample = Project.open(build(folder), project.readonly)
        runs.reflect(sample)
        open_workbench(sample)
