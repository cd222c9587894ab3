"""`experts consolidate`."""

import sys

import click
import msgspec

from garden_tui.cli import output, shapes
from garden_tui.project import Project


@click.command()
@click.argument("domain")
@click.option("--model", metavar="M", help="Ask this model for principles; `none` for no model.")
@click.option("--yes", is_flag=True, help="Send to the model without asking first.")
@output.dry_run_option
@output.prints
def consolidate(
    project: Project, domain: str, model: str | None, yes: bool, dry_run: bool, as_json: bool
) -> None:
    """Queue ways to shorten an expert, each with the lines that it saves.

    Example: garden-tui experts consolidate database --dry-run
    """
    from garden_tui.learning import consolidation
    from garden_tui.review import decisions

    if not dry_run:
        project.ensure_writable()
    found = consolidation.consolidate(project, domain, model)
    if (request := found.request) and not dry_run:
        asks = sys.stdin.isatty() and not yes
        output.warn(f"{request.text}\n" if asks else f"sending {request.summary}")
        if not asks or click.confirm(f"Send {request.summary}?", err=True):
            found = consolidation.with_principles(project, found)
    for note in found.notes:
        output.warn(note)
    if as_json:
        output.print_json(
            {
                "lines": found.expert.lines,
                "lines_saved": sum(delta.saves for delta in found.deltas),
                "deltas": shapes.items(project, found.deltas),
                "request": msgspec.to_builtins(request),
            }
        )
        return
    rows = ((delta.id, delta.saves, delta.text) for delta in found.deltas)
    output.print_table(("id", "saves", "proposal"), rows, "Nothing to propose.")
    output.say(found.summary(project))
    if dry_run:
        output.print_diff(project.diff(decisions.plan(project, found.deltas).change))
    if dry_run and request:
        output.say(f"\nWould send {request.summary}:\n\n{request.text}")
