"""`share`."""

import click

from garden_tui.cli.output import writes
from garden_tui.project import Project
from garden_tui.review.sharing import plan_share
from garden_tui.store.change import Change


@click.command()
@click.option("--earlier", is_flag=True, help="Also write your earlier refusals, without reasons.")
@writes
def share(project: Project, earlier: bool) -> Change:
    """From now on, write refusals under .claude/garden/, for the team.

    Example: garden-tui share --earlier --dry-run
    """
    return plan_share(project, earlier)
