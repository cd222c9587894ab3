"""`stack`, `suggest`, `stats`, `route` and `library`."""

from dataclasses import asdict

import click

from garden_tui.cli import output
from garden_tui.cli.output import dry_run_option, json_option
from garden_tui.text.wording import shorten
from garden_tui.workbench.bench import Workbench


@click.command()
@json_option
@click.pass_obj
def stack(bench: Workbench, as_json: bool) -> None:
    """List the project's technologies, each with the manifest that shows it.

    Example: garden-tui stack --json
    """
    from garden_tui.workbench.growing.stack import detect

    found = detect(bench)
    for warning in found.warnings:
        place = f"{bench.places.short(warning.file)}:{warning.line or 1}"
        output.warn(f"warning: {place}: {warning.message}")
    if as_json:
        output.print_json([asdict(result) for result in found.results])
    else:
        rows = ((result.tech, result.file) for result in found.results)
        output.print_table(("tech", "file"), rows, "No known manifest was found.")


@click.command()
@click.option("--model", help="The model that words generated agents, or none.")
@click.option("--dry-run", is_flag=True, help="Queue nothing, and ask no model.")
@json_option
@click.pass_obj
def suggest(bench: Workbench, model: str | None, dry_run: bool, as_json: bool) -> None:
    """Queue up to three changes that would fit your garden to this project.

    Example: garden-tui suggest
    """
    from garden_tui.cli.queue import print_items
    from garden_tui.workbench.growing import suggesting

    if dry_run:
        bench, model = Workbench(bench.places, readonly=True), "none"
    found = suggesting.suggest(bench, model, lambda sent: output.warn(f"sending {sent.summary}"))
    for note in found.notes:
        output.warn(note)
    print_items(bench, found.deltas, as_json, "Nothing to suggest.")
    if found.deltas and not as_json and not bench.readonly:
        output.say("\nAnswer with `garden-tui queue accept|decline|never|show ID`.")


@click.command()
@json_option
@click.pass_obj
def stats(bench: Workbench, as_json: bool) -> None:
    """Show how your garden is growing. Computed here, and sent nowhere.

    Example: garden-tui stats --json
    """
    from garden_tui.workbench.growing.stats import stats as measure

    metrics = measure(bench)
    if as_json:
        output.print_json({metric.name: asdict(metric) for metric in metrics})
    else:
        rows = ((m.name, m.verdict, m.detail, m.target) for m in metrics)
        output.print_table(("metric", "state", "now", "target"), rows)


@click.command()
@click.argument("request", nargs=-1, required=True)
@click.option("--domain", help="Send it to this expert, and choose only the pattern.")
@json_option
@click.pass_obj
def route(bench: Workbench, request: tuple[str, ...], domain: str | None, as_json: bool) -> None:
    """Say which expert takes a request, and its agents in order. `-` reads standard input.

    Example: garden-tui route "Add an index to the orders table"
    """
    from garden_tui.workbench.experts.routing import MAX_REQUEST
    from garden_tui.workbench.experts.routing import route as choose

    text = " ".join(request)
    if text == "-":
        with click.open_file("-", encoding="utf-8-sig", errors="replace") as stream:
            text = stream.read(MAX_REQUEST + 1)
    found = choose(bench, text, domain)
    if as_json:
        output.print_json(asdict(found))
        return
    output.say(f"Pattern {found.pattern}: {' → '.join(found.steps)}")
    output.say(f"{'Domain' if found.sure else 'Unsure'}: {found.why}")
    lists = {"Agents": found.agents, "Candidates": found.candidates, "See also": found.see_also}
    for title, names in lists.items():
        if names:
            output.say(f"{title}: {', '.join(names)}")
    if found.spec:
        output.say(f"Approve before building: {found.spec}")


@click.group()
def library() -> None:
    """Browse the agents that you can add, and add your team's own library.

    Example: garden-tui library add git@example.com:team/agents.git --name team
    """


@library.command("list")
@click.argument("name", required=False)
@click.option("--tech", default="", help="Only the agents that suit this technology.")
@json_option
@click.pass_obj
def list_(bench: Workbench, name: str | None, tech: str, as_json: bool) -> None:
    """List the agents of every library, or of one.

    Example: garden-tui library list --tech rails
    """
    from garden_tui.workbench.growing.library import browse

    found = browse(bench, name, tech)
    if as_json:
        keys = ("name", "library", "description", "tools", "tech_stack", "version")
        output.print_json([{key: getattr(agent, key) for key in keys} for agent in found])
        return
    rows = ((a.name, a.library, ",".join(a.tech_stack), shorten(a.description, 160)) for a in found)
    output.print_table(("name", "library", "stack", "description"), rows)


@library.command()
@click.argument("name")
@json_option
@click.pass_obj
def show(bench: Workbench, name: str, as_json: bool) -> None:
    """Print a library agent as it would be installed.

    Example: garden-tui library show team:api-reviewer
    """
    from garden_tui.growth.library import find
    from garden_tui.workbench.growing.library import catalogue

    agent = find(catalogue(bench), name)
    if as_json:
        output.print_json({"name": agent.name, "library": agent.library, "text": agent.text})
    else:
        output.say(agent.text.rstrip())


@library.command()
@json_option
@click.pass_obj
def sources(bench: Workbench, as_json: bool) -> None:
    """List the libraries, and where each comes from.

    Example: garden-tui library sources
    """
    from garden_tui.workbench.growing import libraries

    every = libraries.every(bench)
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
@json_option
@click.pass_obj
def add(bench: Workbench, source: str, name: str, dry_run: bool, as_json: bool) -> None:
    """Add a folder or git URL of agents. It may be a Claude Code marketplace.

    Example: garden-tui library add ~/code/team-agents
    """
    from garden_tui.workbench.growing import libraries

    output.carry_out(bench, libraries.plan_add(bench, source, name, not dry_run), dry_run, as_json)


@library.command()
@click.argument("name")
@dry_run_option
@json_option
@click.pass_obj
def remove(bench: Workbench, name: str, dry_run: bool, as_json: bool) -> None:
    """Forget a library. The agents that you added from it stay.

    Example: garden-tui library remove team
    """
    from garden_tui.workbench.growing import libraries

    output.carry_out(bench, libraries.plan_remove(bench, name), dry_run, as_json)


@library.command()
@click.option("--dry-run", is_flag=True, help="Name the libraries; fetch nothing.")
@json_option
@click.pass_obj
def update(bench: Workbench, dry_run: bool, as_json: bool) -> None:
    """Fetch the git libraries again. `suggest` then offers their updates.

    Example: garden-tui library update
    """
    from garden_tui.workbench.growing import libraries

    names = libraries.refresh(bench, not dry_run)
    if as_json:
        output.print_json(names)
    else:
        output.say(f"{'Would fetch' if dry_run else 'Fetched'}: {', '.join(names) or 'nothing'}")
