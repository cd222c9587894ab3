"""`suggest`, with the `stack` that it rests on and the `stats` on how it fares."""

from dataclasses import asdict

import click

from garden_tui.cli import output
from garden_tui.cli.output import prints
from garden_tui.project import Project


@click.command()
@prints
def stack(project: Project, as_json: bool) -> None:
    """List the project's technologies, each with the manifest that shows it.

    Example: garden-tui stack --json
    """
    from garden_tui.library.stack import of_project

    found = of_project(project)
    for warning in found.warnings:
        place = f"{project.places.short(warning.file)}:{warning.line or 1}"
        output.warn(f"warning: {place}: {warning.message}")
    if as_json:
        output.print_json([asdict(result) for result in found.results])
    else:
        rows = ((result.tech, result.file) for result in found.results)
        output.print_table(("tech", "file"), rows, "No known manifest was found.")


@click.command()
@click.option("--model", help="The model that words generated agents, or none.")
@click.option("--dry-run", is_flag=True, help="Queue nothing, and ask no model.")
@prints
def suggest(project: Project, model: str | None, dry_run: bool, as_json: bool) -> None:
    """Queue up to three changes that would fit your garden to this project.

    Example: garden-tui suggest
    """
    from garden_tui.cli.queue import print_items
    from garden_tui.library.suggestions import selection

    if dry_run:
        project, model = project.for_looking(), "none"
    found = selection.suggest(project, model, lambda sent: output.warn(f"sending {sent.summary}"))
    for note in found.notes:
        output.warn(note)
    print_items(project, found.deltas, as_json, "Nothing to suggest.")
    if found.deltas and not as_json and not project.readonly:
        output.say("\nAnswer with `garden-tui queue accept|decline|never|show ID`.")


@click.command()
@prints
def stats(project: Project, as_json: bool) -> None:
    """Show how your garden is growing. Computed here, and sent nowhere.

    Example: garden-tui stats --json
    """
    from garden_tui.library.metrics import measure

    metrics = measure(project)
    if as_json:
        output.print_json({metric.name: asdict(metric) for metric in metrics})
    else:
        rows = ((m.name, m.verdict, m.detail, m.target) for m in metrics)
        output.print_table(("metric", "state", "now", "target"), rows)
