"""The `agents` commands that add, make, move and remove agents."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from garden_tui.cli import output, shapes
from garden_tui.cli.output import dry_run_option, json_option
from garden_tui.store.files import encode
from garden_tui.text.wording import printable

if TYPE_CHECKING:
    from garden_tui.garden.agent import Scope
    from garden_tui.workbench.bench import Workbench

_OWN_SCOPES = click.Choice(["user", "project"])
_scope_option = click.option("--scope", type=_OWN_SCOPES, default="user", show_default=True)
from_option = click.option(
    "--from",
    "source",
    type=click.Choice(["project", "user", "plugin"]),
    help="Which scope's agent, where several have the name.",
)


@click.command()
@click.argument("name")
@_scope_option
@dry_run_option
@json_option
@click.pass_obj
def add(bench: Workbench, name: str, scope: Scope, dry_run: bool, as_json: bool) -> None:
    """Add an agent from the library, which `garden-tui library list` shows.

    Example: garden-tui agents add python-reviewer --scope project
    """
    from garden_tui.workbench.growing import library

    output.carry_out(bench, library.plan_add(bench, name, scope), dry_run, as_json)


@click.command()
@click.argument("title")
@click.option("--description", default="", help="When Claude Code should call it.")
@click.option("--tools", default="", help="Such as Read,Grep. All of them if left out.")
@click.option("--model", default="")
@click.option("--commands", default="", help="The workflow commands that call it.")
@click.option("--stack", "tech_stack", default="", help="The technologies that it suits.")
@_scope_option
@dry_run_option
@json_option
@click.pass_obj
def create(bench: Workbench, /, dry_run: bool, as_json: bool, **fields: Any) -> None:
    """Make a new agent, for you to fill in.

    Example: garden-tui agents create "API reviewer" --tools Read,Grep --commands review
    """
    from garden_tui.workbench.agents import managing

    change = managing.plan_create(bench, managing.NewAgent(**fields))
    output.carry_out(bench, change, dry_run, as_json)


@click.command("import")
@click.argument("path", type=click.Path(path_type=Path))
@_scope_option
@click.option("--force", is_flag=True, help="Replace agents of the same name.")
@dry_run_option
@json_option
@click.pass_obj
def import_(
    bench: Workbench, path: Path, scope: Scope, force: bool, dry_run: bool, as_json: bool
) -> None:
    """Copy agents in from a file or a folder, and say which tools they are granted.

    An agent of the same name stops it, unless you give --force.

    Example: garden-tui agents import ~/Downloads/reviewer.md --dry-run
    """
    from garden_tui.workbench.agents import managing

    output.carry_out(bench, managing.plan_import(bench, path, scope, force), dry_run, as_json)


@click.command()
@click.argument("name")
@from_option
@json_option
@click.pass_obj
def export(bench: Workbench, name: str, source: Scope | None, as_json: bool) -> None:
    """Print an agent's file, byte for byte.

    Example: garden-tui agents export reviewer > reviewer.md
    """
    agent = bench.roster().find(name, source)
    if as_json:
        output.print_json({**shapes.agent(bench, agent), "text": agent.text})
    else:
        is_read_by_a_person = sys.stdout.isatty()
        click.echo(encode(printable(agent.text) if is_read_by_a_person else agent.text), nl=False)


@click.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@from_option
@dry_run_option
@json_option
@click.pass_obj
def remove(
    bench: Workbench, names: tuple[str, ...], source: Scope | None, dry_run: bool, as_json: bool
) -> None:
    """Delete agents. `undo` brings them back.

    Example: garden-tui agents remove docs-scraper
    """
    from garden_tui.workbench.agents import managing

    roster = bench.roster()
    change = managing.plan_remove(bench, [roster.find(name, source) for name in names])
    output.carry_out(bench, change, dry_run, as_json)


def _transfer(verb: str, summary: str) -> click.Command:
    @click.command(verb, help=f"{summary}\n\nExample: garden-tui agents {verb} reviewer project")
    @click.argument("name")
    @click.argument("scope", type=_OWN_SCOPES)
    @from_option
    @dry_run_option
    @json_option
    @click.pass_obj
    def command(
        bench: Workbench,
        name: str,
        scope: Scope,
        source: Scope | None,
        dry_run: bool,
        as_json: bool,
    ) -> None:
        from garden_tui.workbench.agents import managing

        change = managing.plan_move(bench, bench.roster().find(name, source), scope, verb == "copy")
        output.carry_out(bench, change, dry_run, as_json)

    return command


@click.command("set")
@click.argument("name")
@click.option("--priority", type=int, help="Higher comes first.")
@click.option("--commands", help="The workflow commands that call it, such as review,plan.")
@from_option
@dry_run_option
@json_option
@click.pass_obj
def set_(
    bench: Workbench,
    name: str,
    priority: int | None,
    commands: str | None,
    source: Scope | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Change an agent's priority or commands, a plugin's agent too.

    Example: garden-tui agents set kit:lint --priority 10 --commands review
    """
    from garden_tui.workbench.agents import managing

    if priority is None and commands is None:
        raise click.UsageError("give --priority or --commands")
    change = managing.plan_tune(bench, bench.roster().find(name, source), priority, commands)
    output.carry_out(bench, change, dry_run, as_json)


COMMANDS = (
    *(add, create, import_, export, remove, set_),
    _transfer("move", "Move an agent to the other scope, as when a team should share it."),
    _transfer("copy", "Copy an agent, a plugin's too, into a scope."),
)
