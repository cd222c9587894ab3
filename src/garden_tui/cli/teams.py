"""The `experts` commands that make and reshape teams."""

import click

from garden_tui.cli import output
from garden_tui.cli.output import dry_run_option, json_option
from garden_tui.workbench.bench import Workbench


@click.command()
@click.argument("domain")
@click.option("--embedded", is_flag=True, help="Make three commands, and no expertise.yaml.")
@click.option("--path", "globs", metavar="GLOB", multiple=True, help="The domain's files.")
@dry_run_option
@json_option
@click.pass_obj
def create(
    bench: Workbench,
    domain: str,
    embedded: bool,
    globs: tuple[str, ...],
    dry_run: bool,
    as_json: bool,
) -> None:
    """Make an expert and its team, filled from the repository.

    Example: garden-tui experts create database --path "src/db/**"
    """
    from garden_tui.workbench.experts import teams

    output.carry_out(bench, teams.plan_create(bench, domain, embedded, globs), dry_run, as_json)


@click.command()
@click.argument("domain")
@dry_run_option
@json_option
@click.pass_obj
def team(bench: Workbench, domain: str, dry_run: bool, as_json: bool) -> None:
    """Give an expert the plan, build, improve and question agents that it lacks.

    Example: garden-tui experts team database
    """
    from garden_tui.workbench.experts import teams

    output.carry_out(bench, teams.plan_team(bench, domain), dry_run, as_json)


@click.command()
@click.argument("agent")
@click.option("--domain", help="The new expert's name; by default, the agent's.")
@dry_run_option
@json_option
@click.pass_obj
def absorb(bench: Workbench, agent: str, domain: str | None, dry_run: bool, as_json: bool) -> None:
    """Turn a standalone agent into an expert with a team. No line of it is lost.

    Example: garden-tui experts absorb release-manager --domain releases
    """
    from garden_tui.workbench.experts import reshaping

    output.carry_out(bench, reshaping.plan_absorb(bench, agent, domain), dry_run, as_json)


@click.command()
@click.argument("domain")
@dry_run_option
@json_option
@click.pass_obj
def adopt(bench: Workbench, domain: str, dry_run: bool, as_json: bool) -> None:
    """Make an expert's improve agent submit deltas, and no longer edit the expertise.

    Example: garden-tui experts adopt database --dry-run
    """
    from garden_tui.workbench.experts import reshaping

    output.carry_out(bench, reshaping.plan_adopt(bench, domain), dry_run, as_json)


@click.command()
@click.argument("domain")
@click.option("--into", metavar="NAME", help="The new expert's name; by default, its key word.")
@click.option("--entry", "entries", metavar="ID", multiple=True, help="Move just these entries.")
@dry_run_option
@json_option
@click.pass_obj
def split(
    bench: Workbench,
    domain: str,
    into: str | None,
    entries: tuple[str, ...],
    dry_run: bool,
    as_json: bool,
) -> None:
    """Divide an expert that covers two domains. No entry is lost.

    Example: garden-tui experts split backend --into billing --dry-run
    """
    from garden_tui.workbench.experts import splitting

    output.carry_out(bench, splitting.plan_split(bench, domain, into, entries), dry_run, as_json)


@click.command()
@click.argument("domain")
@dry_run_option
@json_option
@click.pass_obj
def convert(bench: Workbench, domain: str, dry_run: bool, as_json: bool) -> None:
    """Move an embedded expert's knowledge to an expertise.yaml, and give it a team.

    Example: garden-tui experts convert security
    """
    from garden_tui.workbench.experts import reshaping

    output.carry_out(bench, reshaping.plan_convert(bench, domain), dry_run, as_json)


COMMANDS = (create, team, absorb, adopt, split, convert)
