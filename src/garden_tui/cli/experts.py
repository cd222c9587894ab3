"""`experts` and `ask`."""

import click

from garden_tui.cli import output, shapes, teams
from garden_tui.cli.output import dry_run_option, json_option
from garden_tui.errors import Refusal
from garden_tui.workbench.bench import Workbench


@click.group(commands=teams.COMMANDS)
def experts() -> None:
    """Read the experts, and shape their teams.

    Example: garden-tui experts show database
    """


@experts.command("list")
@json_option
@click.pass_obj
def list_(bench: Workbench, as_json: bool) -> None:
    """List the experts and the instruction files.

    Example: garden-tui experts list --json
    """
    found = [shapes.expert(bench, expert) for expert in bench.experts()]
    for fault in bench.config_faults():
        output.warn(f"Ignored: {fault}")
    if as_json:
        output.print_json(found)
        return
    rows = (
        (e["domain"], e["kind"], e["entry_count"], f"{e['lines']}/{e['budget']}", _state(e))
        for e in found
    )
    empty = "No experts yet. `garden-tui reflect` proposes a first one."
    output.print_table(("domain", "kind", "entries", "lines", "state"), rows, empty)


@experts.command()
@click.argument("domain")
@json_option
@click.pass_obj
def show(bench: Workbench, domain: str, as_json: bool) -> None:
    """List one expert's entries, with the ids that proposals use.

    Example: garden-tui experts show database
    """
    expert = bench.expert(domain)
    shape = shapes.expert(bench, expert)
    if as_json:
        output.print_json({**shape, "entries": [shapes.entry(bench, e) for e in expert.entries]})
        return
    output.say(f"{shape['files'][0]}: {_state(shape)}\n")
    rows = ((e.id, e.line, e.section, e.date or "", e.statement) for e in expert.entries)
    output.print_table(("id", "line", "section", "date", "entry"), rows, "No entries yet.")


@experts.command()
@click.argument("domain")
@click.argument("entry")
@dry_run_option
@json_option
@click.pass_obj
def pick(bench: Workbench, domain: str, entry: str, dry_run: bool, as_json: bool) -> None:
    """Settle a conflict: keep this entry, and retire the one that says the opposite.

    Example: garden-tui experts pick database 9c41d07e
    """
    from garden_tui.workbench.experts import conflicts

    expert = bench.expert(domain)
    if (kept := expert.entry(entry)) is None:
        raise Refusal(f"{domain} has no entry {entry}")
    output.carry_out(bench, conflicts.plan_pick(bench, expert, kept), dry_run, as_json)


@click.command()
@click.argument("question", nargs=-1, required=True)
@click.option("--domain", help="Ask only this expert.")
@click.option("--limit", default=10, type=click.IntRange(1, 1000), show_default=True)
@json_option
@click.pass_obj
def ask(
    bench: Workbench, question: tuple[str, ...], domain: str | None, limit: int, as_json: bool
) -> None:
    """Search every entry, and answer with file and line.

    Example: garden-tui ask "how do I escape a search term?"
    """
    from garden_tui.workbench.experts import asking

    answers = asking.ask(bench, " ".join(question), domain, limit)
    if as_json:
        output.print_json(
            [
                {**shapes.entry(bench, a.entry), "domain": a.domain, "score": a.score}
                for a in answers
            ]
        )
        return
    rows = ((f"{bench.places.short(a.entry.file)}:{a.entry.line}", a.entry.text) for a in answers)
    output.print_table(("where", "entry"), rows, "No entry has those words.")


def _state(expert: shapes.Json) -> str:
    error = next((p for p in expert["problems"] if p["severity"] == "error"), None)
    return f"line {error['line'] or 1}: {error['message']}" if error else "valid"
