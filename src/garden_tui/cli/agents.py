"""`agents`: look at the garden, and switch agents. `tending` adds the commands that manage it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from garden_tui.cli import output, shapes, tending
from garden_tui.cli.output import dry_run_option, json_option
from garden_tui.errors import Refusal
from garden_tui.text.wording import compact, count
from garden_tui.workbench.agents import worth as worths

if TYPE_CHECKING:
    from garden_tui.garden.agent import Agent, Scope
    from garden_tui.workbench.bench import Workbench

_names = click.argument("names", metavar="NAME...", nargs=-1)
_plugin_option = click.option("--plugin", help="Every agent of this plugin.")


@click.group(commands=tending.COMMANDS)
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
@json_option
@click.pass_obj
def list_(
    bench: Workbench,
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
    roster, usage = bench.roster(), usage or sort in ("calls", "last", "fit")
    worth = worths.worth(bench) if usage else worths.Worth()
    chosen = worth.sorted(roster.select(tech, command, everything), sort)
    found = [shapes.agent(bench, a) | (_use(worth, a) if usage else {}) for a in chosen]
    for fault in (*roster.faults, *bench.config_faults()):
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
@tending.from_option
@json_option
@click.pass_obj
def show(bench: Workbench, name: str, source: Scope | None, as_json: bool) -> None:
    """Show one agent. A shadowed one is compared with its winner.

    Example: garden-tui agents show reviewer --from user
    """
    roster = bench.roster()
    agent = roster.find(name, source)
    shape = shapes.agent(bench, agent) | _use(worths.worth(bench), agent)
    diff = worths.against_winner(bench, roster.agents, agent) if agent.winner else ""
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
@tending.from_option
@dry_run_option
@json_option
@click.pass_obj
def enable(
    bench: Workbench,
    names: tuple[str, ...],
    plugin: str | None,
    source: Scope | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Switch agents on: clear their flag and their deny rules.

    Example: garden-tui agents enable reviewer
    """
    from garden_tui.workbench.agents import switches

    switch = switches.plan_on(bench, _chosen(bench, names, plugin, source), bool(plugin))
    output.carry_out(bench, switch.change, dry_run, as_json)
    if switch.still_off:
        raise Refusal("\n".join(switch.still_off))


@agents.command()
@_names
@_plugin_option
@tending.from_option
@click.option("--local", is_flag=True, help="For me, here only: touch only settings.local.json.")
@dry_run_option
@json_option
@click.pass_obj
def disable(
    bench: Workbench,
    names: tuple[str, ...],
    plugin: str | None,
    source: Scope | None,
    local: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Switch agents off, so that Claude Code no longer offers them.

    Example: garden-tui agents disable docs-scraper --local
    """
    from garden_tui.workbench.agents import switches

    change = switches.plan_off(bench, _chosen(bench, names, plugin, source), local)
    output.carry_out(bench, change, dry_run, as_json)


def _chosen(
    bench: Workbench, names: tuple[str, ...], plugin: str | None, scope: Scope | None
) -> list[Agent]:
    from garden_tui.workbench.agents import switches

    if not names and not plugin:
        raise click.UsageError("name an agent, or give --plugin")
    roster = bench.roster()
    named = [roster.find(name, scope) for name in names]
    return named + (switches.of_plugin(bench, plugin) if plugin else [])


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
