"""`insights`."""

import click

from garden_tui.cli import output
from garden_tui.cli.output import prints
from garden_tui.learning import insights as use_case
from garden_tui.project import Project


@click.command()
@click.option("--domain", help="Only the commits that touch this expert's files, or this folder.")
@prints
def insights(project: Project, domain: str | None, as_json: bool) -> None:
    """Count what the history shows.

    Example: garden-tui insights --domain database
    """
    with output.progress() as progress:
        found = use_case.insights(project, domain, progress)
    figures = found.figures
    names = ("commits", "conventional", "generic", "merged_by_pr", "direct", "merges")
    counts = {name: len(getattr(figures, name)) for name in names}
    counts |= {"resets": len(found.resets), "forced_updates": len(found.forced_updates)}
    types = {name: len(commits) for name, commits in figures.types.items()}
    spots = [
        {"path": s.path, "commits": len(s.commits), "fixes": s.fixes} for s in figures.hot_spots
    ]
    if as_json:
        months = {month: len(commits) for month, commits in figures.months.items()}
        pairs = [{"paths": pair.paths, "commits": len(pair.commits)} for pair in figures.pairs]
        more = {"types": types, "activity": months, "hot_spots": spots, "together": pairs}
        output.print_json(counts | more)
        return
    mix = ", ".join(f"{name} {number}" for name, number in types.items())
    rows = [(name.replace("_", " "), f"{number:,}") for name, number in counts.items()]
    output.print_table(("figure", "count"), [*rows, ("types", mix or "none")])
    output.say()
    spot_rows = ((spot["fixes"], spot["commits"], spot["path"]) for spot in spots)
    output.print_table(("fixes", "commits", "hot spot"), spot_rows, "No hot spots yet.")
    output.say()
    pair_rows = ((len(pair.commits), " + ".join(pair.paths)) for pair in figures.pairs)
    output.print_table(("commits", "change together"), pair_rows, "No files change together yet.")
