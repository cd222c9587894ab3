"""`library`: the agents that can be added."""

import click

from garden_tui.cli import output
from garden_tui.cli.output import dry_run_option, prints, writes
from garden_tui.library.catalogue import browse, catalogue, find
from garden_tui.library.sources import all_libraries, plan_add, plan_remove, refresh
from garden_tui.project import Project
from garden_tui.store.change import Change
from garden_tui.text.wording import shorten


@click.group()
def library() -> None:
    """Browse the agents that you can add, and add your team's own library.

    Example: garden-tui library add git@example.com:team/agents.git --name team
    """


@library.command("list")
@click.argument("name", required=False)
@click.option("--tech", default="", help="Only the agents that suit this technology.")
@prints
def list_(project: Project, name: str | None, tech: str, as_json: bool) -> None:
    """List the agents of every library, or of one, with the tokens that each adds to a request.

    Example: garden-tui library list --tech rails
    """
    found = browse(project, name, tech)
    if as_json:
        keys = ("name", "library", "description", "tools", "tech_stack", "version", "tokens")
        output.print_json([{key: getattr(agent, key) for key in keys} for agent in found])
        return
    rows = (
        (a.name, a.library, ",".join(a.tech_stack), str(a.tokens), shorten(a.description, 160))
        for a in found
    )
    output.print_table(("name", "library", "stack", "tokens", "description"), rows)


@library.command()
@click.argument("name")
@prints
def show(project: Project, name: str, as_json: bool) -> None:
    """Print a library agent as it would be installed.

    Example: garden-tui library show team:api-reviewer
    """
    agent = find(catalogue(project), name)
    if as_json:
        output.print_json({"name": agent.name, "library": agent.library, "text": agent.text})
    else:
        output.say(agent.text.rstrip())


@library.command()
@prints
def sources(project: Project, as_json: bool) -> None:
    """List the libraries, and where each comes from.

    Example: garden-tui library sources
    """
    every = all_libraries(project)
    rows = [(found.name, found.source or "built in", found.folder.is_dir()) for found in every]
    if as_json:
        output.print_json(
            [dict(zip(("name", "source", "present"), row, strict=True)) for row in rows]
        )
    else:
        shown = ((name, source + ("" if here else " (missing)")) for name, source, here in rows)
        output.print_table(("name", "source"), shown)


@library.command()
@click.argument("source")
@click.option("--name", default="", help="What to call it; by default, the source's last part.")
@dry_run_option
@prints
def add(project: Project, source: str, name: str, dry_run: bool, as_json: bool) -> None:
    """Add a folder or git URL of agents. It may be a Claude Code marketplace.

    Example: garden-tui library add ~/code/team-agents
    """
    output.carry_out(project, plan_add(project, source, name, not dry_run), dry_run, as_json)


@library.command()
@click.argument("name")
@writes
def remove(project: Project, name: str) -> Change:
    """Forget a library. The agents that you added from it stay.

    Example: garden-tui library remove team
    """
    return plan_remove(project, name)


@library.command()
@click.option("--dry-run", is_flag=True, help="Name the libraries; fetch nothing.")
@prints
def update(project: Project, dry_run: bool, as_json: bool) -> None:
    """Fetch the git libraries again. `suggest` then offers their updates.

    Example: garden-tui library update
    """
    names = refresh(project, not dry_run)
    if as_json:
        output.print_json(names)
    else:
        output.say(f"{'Would fetch' if dry_run else 'Fetched'}: {', '.join(names) or 'nothing'}")
