"""`seed`: the plugin marketplace."""

from pathlib import Path

import click

from garden_tui.cli import output
from garden_tui.cli.output import dry_run_option, prints, writes
from garden_tui.library import seed_install, seed_migration
from garden_tui.project import Project
from garden_tui.seed import CORE, EVERYTHING, LIBRARY
from garden_tui.store.change import Change


@click.group()
def seed() -> None:
    """Set up the plugin with the plan, work, review and compound commands.

    Example: garden-tui seed install
    """


@seed.command()
@click.option("--library", is_flag=True, help="Also install the library as a plugin.")
@click.option("--all", "everything", is_flag=True, help="Install the plugin that gives both.")
@click.option("--dry-run", is_flag=True, help="Print the commands; run nothing.")
@prints
def install(
    project: Project, library: bool, everything: bool, dry_run: bool, as_json: bool
) -> None:
    """Install the seed, through Claude Code's own plugin commands.

    Example: garden-tui seed install --library
    """
    plugins = [EVERYTHING] if everything else [CORE, LIBRARY] if library else [CORE]
    commands = [" ".join(("claude", *words)) for words in seed_install.commands(project, plugins)]
    if not dry_run:
        with output.progress() as progress:
            seed_install.install(project, plugins, progress)
    if as_json:
        output.print_json({"plugins": plugins, "applied": not dry_run, "commands": commands})
    elif dry_run:
        output.say("\n".join(commands))
    else:
        output.say(f"Installed {' and '.join(plugins)}. In a new session, try /garden:plan.")


@seed.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@writes
def export(project: Project, folder: Path) -> Change:
    """Write the marketplace into a folder, to read, change or publish it.

    Example: garden-tui seed export ~/code/team-marketplace
    """
    return seed_install.plan_export(project, folder)


@seed.command()
@dry_run_option
@prints
def migrate(project: Project, dry_run: bool, as_json: bool) -> None:
    """Move from the compounding-engineering plugin, keeping the agents that you use.

    Example: garden-tui seed migrate --dry-run
    """
    change = seed_migration.plan(project)
    output.carry_out(
        project, change, dry_run, as_json, lambda: seed_migration.apply(project, change)
    )
