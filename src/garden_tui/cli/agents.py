"""`agents`: list, switch and manage agents."""

import sys
from pathlib import Path
from typing import Any

import click

from garden_tui.cli import output, shapes
from garden_tui.cli.output import dry_run_option, prints, writes
from garden_tui.errors import Refusal
from garden_tui.host.agents.agent import Agent
from garden_tui.host.agents.roster import load_roster
from garden_tui.library import worth as worths
from garden_tui.places import Scope
from garden_tui.project import Project
from garden_tui.store.change import Change
from garden_tui.text.lines import encode
from garden_tui.text.wording import compact, count, printable

_names = click.argument("names", metavar="NAME...", nargs=-1)
_plugin_option = click.option("--plugin", help="Every agent of this plugin.")

_OWN_SCOPES = click.Choice(["user", "project"])
_scope_option = click.option("--scope", type=_OWN_SCOPES, default="user", show_default=True)
_from_option = click.option(
    "--from",
    "source",
    type=click.Choice(["project", "user", "plugin"]),
    help="Which scope's agent, where several have the name.",
)


@click.group()
def agents() -> None:
    """See which agents Claude Code loads, and manage them.

    Example: garden-tui agents list --all
    """


@agents.command("list")
@click.option("--tech", default="", help="Only those that suit this technology.")
@click.option("--command", default="", help="Only those that this workflow command calls.")
@click.option("--all", "everything", is_flag=True, help="Also the off, shadowed and broken ones.")
@click.option("--usage", is_flag=True, help="Add calls, last call and fit with the stack.")
@click.option("--sort", type=click.Choice(list(worths.ORDERS)), default="priority")
@prints
def list_(
    project: Project,
    tech: str,
    command: str,
    everything: bool,
    usage: bool,
    sort: str,
    as_json: bool,
) -> None:
    """List the active agents, highest priority first. Tokens are estimates, for each request.

    Example: garden-tui agents list --command review --json
    """
    roster, usage = load_roster(project), usage or sort in ("calls", "last", "fit")
    worth = worths.worth(project) if usage else worths.Worth()
    chosen = worth.sorted(roster.select(tech, command, everything), sort)
    found = [shapes.agent(project, a) | (_use(worth, a) if usage else {}) for a in chosen]
    for fault in (*roster.faults, *project.config_faults()):
        output.warn(f"Ignored: {fault}")
    if as_json:
        output.print_json(found)
        return
    columns = ["name", "scope", "state", "priority", "tokens"]
    columns += ["calls", "last_called", "suits_stack"] if usage else []
    rows = (
        [*("" if a[c] is None else a[c] for c in columns), a["reason"] or a["description"]]
        for a in found
    )
    empty = "No agents. `garden-tui suggest` offers some, and `agents create` makes one."
    output.print_table([*columns, "about"], rows, empty)
    if roster.agents:
        output.say(f"\n{_cost(roster.agents)}")


@agents.command()
@click.argument("name")
@_from_option
@prints
def show(project: Project, name: str, source: Scope | None, as_json: bool) -> None:
    """Show one agent. A shadowed one is compared with its winner.

    Example: garden-tui agents show reviewer --from user
    """
    from garden_tui.host.agents import management

    roster = load_roster(project)
    agent = roster.find(name, source)
    shape = shapes.agent(project, agent) | _use(worths.worth(project), agent)
    diff = management.against_winner(project, roster.agents, agent) if agent.winner else ""
    if as_json:
        output.print_json({**shape, "body": agent.body, "diff_to_winner": diff})
        return
    for key, value in shape.items():
        if value not in ("", (), None):
            output.say(f"{key:12} {', '.join(value) if isinstance(value, tuple) else value}")
    output.say(f"\n{agent.body.rstrip()}")
    output.print_diff(diff)


@agents.command()
@_names
@_plugin_option
@_from_option
@dry_run_option
@prints
def enable(
    project: Project,
    names: tuple[str, ...],
    plugin: str | None,
    source: Scope | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Switch agents on: clear their flag and their deny rules.

    Example: garden-tui agents enable reviewer
    """
    from garden_tui.host.agents import switches

    switch = switches.plan_on(project, _chosen(project, names, plugin, source), bool(plugin))
    output.carry_out(project, switch.change, dry_run, as_json)
    if switch.still_off:
        raise Refusal("\n".join(switch.still_off))


@agents.command()
@_names
@_plugin_option
@_from_option
@click.option("--local", is_flag=True, help="For me, here only: touch only settings.local.json.")
@writes
def disable(
    project: Project, names: tuple[str, ...], plugin: str | None, source: Scope | None, local: bool
) -> Change:
    """Switch agents off, so that Claude Code no longer offers them.

    Example: garden-tui agents disable docs-scraper --local
    """
    from garden_tui.host.agents import switches

    return switches.plan_off(project, _chosen(project, names, plugin, source), local)


def _chosen(
    project: Project, names: tuple[str, ...], plugin: str | None, scope: Scope | None
) -> list[Agent]:
    from garden_tui.host.agents import switches

    if not names and not plugin:
        raise click.UsageError("name an agent, or give --plugin")
    roster = load_roster(project)
    named = [roster.find(name, scope) for name in names]
    return named + (switches.of_plugin(project, plugin) if plugin else [])


def _use(worth: worths.Worth, agent: Agent) -> shapes.Json:
    return {
        "calls": worth.calls(agent),
        "last_called": worth.last_called(agent),
        "suits_stack": worth.suits(agent),
    }


def _cost(every: tuple[Agent, ...]) -> str:
    offered = [agent for agent in every if agent.offered]
    groups: dict[str, int] = {}
    for agent in offered:
        group = agent.plugin or agent.scope
        groups[group] = groups.get(group, 0) + agent.tokens
    shares = ", ".join(f"{group} {compact(tokens)}" for group, tokens in groups.items())
    total = f"about {compact(sum(groups.values()))} tokens a request, estimated"
    return f"{count(len(offered), 'agent')} offered: {total}" + (f" ({shares})" if shares else "")


@agents.command()
@click.argument("name")
@_scope_option
@writes
def add(project: Project, name: str, scope: Scope) -> Change:
    """Add an agent from the library, which `garden-tui library list` shows.

    Example: garden-tui agents add python-reviewer --scope project
    """
    from garden_tui.library import catalogue

    return catalogue.plan_add(project, name, scope)


@agents.command()
@click.argument("title")
@click.option("--extends", default="", metavar="NAME", help="Carry this agent's prompt and keys.")
@click.option("--prompt", default="", help="Its own instructions.")
@click.option("--description", default="", help="When Claude Code should call it.")
@click.option("--tools", default="", help="Such as Read,Grep. Else all, or its base's.")
@click.option("--model", default="")
@click.option("--commands", default="", help="The workflow commands that call it.")
@click.option("--stack", "tech_stack", default="", help="The technologies that it suits.")
@_scope_option
@writes
def create(project: Project, /, **fields: Any) -> Change:
    """Make a new agent, for you to fill in. One that extends a project's agent goes beside it.

    Example: garden-tui agents create "API reviewer" --tools Read,Grep --commands review
    """
    from garden_tui.host.agents import management

    source = click.get_current_context().get_parameter_source("scope")
    if source is click.core.ParameterSource.DEFAULT:
        del fields["scope"]
    return management.plan_create(project, management.NewAgent(**fields))


@agents.command()
@click.argument("name")
@click.argument("quotation")
@click.option("--finding", default="", help="What the agent had reported.")
@dry_run_option
@prints
def feedback(
    project: Project, name: str, quotation: str, finding: str, dry_run: bool, as_json: bool
) -> None:
    """Queue a person's words about an agent's work, as a dated note for its prompt.

    Example: garden-tui agents feedback reviewer "Those ids are public" --finding "Ids leak"
    """
    from garden_tui.cli.queue import print_items
    from garden_tui.library.feedback import submit

    if not dry_run:
        project.ensure_writable()
    queued = submit(project, name, quotation, finding)
    print_items(project, queued, as_json, "The agent has that note, or it was refused before.")
    for item in shapes.items(project, queued) if dry_run and not as_json else ():
        output.print_diff(item["diff"])


@agents.command("import")
@click.argument("path", type=click.Path(path_type=Path))
@_scope_option
@click.option("--force", is_flag=True, help="Replace agents of the same name.")
@writes
def import_(project: Project, path: Path, scope: Scope, force: bool) -> Change:
    """Copy agents in from a file or a folder, and say which tools they are granted.

    An agent of the same name stops it, unless you give --force.

    Example: garden-tui agents import ~/Downloads/reviewer.md --dry-run
    """
    from garden_tui.host.agents import management

    return management.plan_import(project, path, scope, force)


@agents.command()
@click.argument("name")
@_from_option
@prints
def export(project: Project, name: str, source: Scope | None, as_json: bool) -> None:
    """Print an agent's file, byte for byte.

    Example: garden-tui agents export reviewer > reviewer.md
    """
    agent = load_roster(project).find(name, source)
    if as_json:
        output.print_json({**shapes.agent(project, agent), "text": agent.text})
    else:
        is_read_by_a_person = sys.stdout.isatty()
        click.echo(encode(printable(agent.text) if is_read_by_a_person else agent.text), nl=False)


@agents.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@_from_option
@writes
def remove(project: Project, names: tuple[str, ...], source: Scope | None) -> Change:
    """Delete agents. `undo` brings them back.

    Example: garden-tui agents remove docs-scraper
    """
    from garden_tui.host.agents import management

    roster = load_roster(project)
    return management.plan_remove(project, [roster.find(name, source) for name in names])


def _transfer(verb: str, summary: str) -> None:
    @agents.command(verb, help=f"{summary}\n\nExample: garden-tui agents {verb} reviewer project")
    @click.argument("name")
    @click.argument("scope", type=_OWN_SCOPES)
    @_from_option
    @writes
    def command(project: Project, name: str, scope: Scope, source: Scope | None) -> Change:
        from garden_tui.host.agents import management

        return management.plan_move(
            project, load_roster(project).find(name, source), scope, verb == "copy"
        )


_transfer("move", "Move an agent to the other scope, as when a team should share it.")
_transfer("copy", "Copy an agent, a plugin's too, into a scope.")


@agents.command("set")
@click.argument("name")
@click.option("--priority", type=int, help="Higher comes first.")
@click.option("--commands", help="The workflow commands that call it, such as review,plan.")
@_from_option
@writes
def set_(
    project: Project, name: str, priority: int | None, commands: str | None, source: Scope | None
) -> Change:
    """Change an agent's priority or commands, a plugin's agent too.

    Example: garden-tui agents set kit:lint --priority 10 --commands review
    """
    from garden_tui.host.agents import management

    if priority is None and commands is None:
        raise click.UsageError("give --priority or --commands")
    return management.plan_tune(
        project, load_roster(project).find(name, source), priority, commands
    )
