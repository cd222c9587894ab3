"""`undo` and `log`."""

import click

from garden_tui.cli import output
from garden_tui.cli.output import dry_run_option, prints
from garden_tui.project import Project


@click.command()
@click.argument("number", type=int, required=False)
@click.option("--forget", is_flag=True, help="Only drop its record, and leave the files alone.")
@dry_run_option
@prints
def undo(project: Project, number: int | None, forget: bool, dry_run: bool, as_json: bool) -> None:
    """Take back the last change or decision, or the one that `log` numbers.

    Example: garden-tui undo --dry-run
    """
    change = project.door.plan_undo(number, forget)
    output.carry_out(project, change, dry_run, as_json, lambda: project.undo(number, forget))


@click.command()
@prints
def log(project: Project, as_json: bool) -> None:
    """List the changes made in this project, newest first.

    Example: garden-tui log --json
    """
    records = project.journal.records()
    if as_json:
        names = ("id", "time", "title", "reason", "state", "items")
        output.print_json(
            [
                {name: getattr(record, name) for name in names}
                | {"files": [project.places.relative(path) for path in record.files]}
                for record in records
            ]
        )
    else:
        rows = ((r.id, r.time[:16].replace("T", " "), r.state, r.title) for r in records)
        output.print_table(("#", "time (UTC)", "state", "change"), rows, "No changes yet.")
