"""`context`: all that Claude Code loads, and a switch for each part."""

import click

from garden_tui.cli import output, shapes
from garden_tui.cli.output import prints, writes
from garden_tui.host import garden
from garden_tui.host.part import KINDS, Part, PartKind
from garden_tui.host.transcripts import usage
from garden_tui.project import Project
from garden_tui.store.change import Change
from garden_tui.text.wording import compact

_KIND = click.Choice(KINDS)


@click.group()
def context() -> None:
    """See everything that Claude Code loads, what it costs, and switch it.

    Example: garden-tui context list --all
    """


@context.command("list")
@click.option("--all", "everything", is_flag=True, help="Also what loads on demand, or never.")
@click.option("--kind", type=_KIND, help="Only the parts of this kind.")
@click.option(
    "--sort",
    type=click.Choice(list(usage.ORDERS)),
    default="cost",
    help="By tokens, by tokens for each use, by calls, or by last use.",
)
@prints
def list_(
    project: Project, everything: bool, kind: PartKind | None, sort: str, as_json: bool
) -> None:
    """List the parts that are sent at start, costliest first. Tokens are estimates.

    Example: garden-tui context list --kind skill --sort cost-per-use --json
    """
    found = garden.load_garden(project, [kind] if kind else KINDS)
    used = usage.by_part(project, None if kind == "plugin" else found.parts)
    chosen = (part for part in found.parts if everything or part.loads == "start")
    parts = usage.ORDERS[sort](chosen, used)
    if as_json:
        output.print_json([shapes.part(project, p) | _use(p, used) for p in parts])
        return
    columns = ("kind", "name", "scope", "loads", "tokens", "calls", "last used", "why")
    rows = (
        (p.kind, p.name, p.scope, p.loads, _cost(p), *_use_cells(p, used), p.reason) for p in parts
    )
    output.print_table(columns, rows, "Nothing loads.")
    if shares := [f"{kind} {compact(tokens)}" for kind, tokens in found.bill.items() if tokens]:
        total = compact(sum(found.bill.values()))
        output.say(f"\nAt start: about {total} tokens ({', '.join(shares)})")


@context.command()
@click.argument("kind", metavar="KIND", type=_KIND)
@click.argument("name")
@writes
def enable(project: Project, kind: PartKind, name: str) -> Change:
    """Switch a part on again.

    Example: garden-tui context enable skill deploy
    """
    return garden.plan_on(project, [garden.find_part(project, kind, name)])


@context.command()
@click.argument("kind", metavar="KIND", type=_KIND)
@click.argument("name")
@click.option("--local", is_flag=True, help="For me, here only: touch only settings.local.json.")
@writes
def disable(project: Project, kind: PartKind, name: str, local: bool) -> Change:
    """Switch a part off, with Claude Code's own setting. An instruction file's name is its path.

    Example: garden-tui context disable instructions docs/CLAUDE.md --local
    """
    return garden.plan_off(project, [garden.find_part(project, kind, name)], local)


def _cost(part: Part) -> str:
    return "unknown" if part.tokens is None else str(part.tokens)


def _use(part: Part, used: usage.Used) -> shapes.Json:
    use = usage.of(part, used)
    return {"calls": use and use.calls, "last_used": (use and use.last) or None}


def _use_cells(part: Part, used: usage.Used) -> tuple[str, str]:
    use = usage.of(part, used)
    return (str(use.calls), use.last.partition("T")[0]) if use else ("", "")
