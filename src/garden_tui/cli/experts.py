"""`experts`, `ask` and `route`."""

from dataclasses import asdict

import click

from garden_tui.cli import output, shapes
from garden_tui.cli.consolidate import consolidate
from garden_tui.cli.output import prints, writes
from garden_tui.errors import Refusal
from garden_tui.experts import freshness
from garden_tui.experts.discovery import find_expert, find_experts
from garden_tui.experts.freshness import Freshness
from garden_tui.experts.model import Expert
from garden_tui.project import Project
from garden_tui.store.change import Change


@click.group()
def experts() -> None:
    """Read the experts, and shape their teams.

    Example: garden-tui experts show database
    """


experts.add_command(consolidate)


@experts.command("list")
@prints
def list_(project: Project, as_json: bool) -> None:
    """List the experts and the instruction files, and how far each is behind its code.

    Example: garden-tui experts list --json
    """
    known = find_experts(project)
    measured = freshness.measure(project, known)
    found = [_shape(project, expert, measured) for expert in known]
    for fault in project.config_faults():
        output.warn(f"Ignored: {fault}")
    if as_json:
        output.print_json(found)
        return
    rows = (
        (
            e["domain"],
            e["kind"],
            e["entry_count"],
            f"{e['lines']}/{e['budget']}",
            _behind(e["domain"], measured),
            _state(e),
        )
        for e in found
    )
    empty = "No experts yet. `garden-tui reflect` proposes a first one."
    output.print_table(("domain", "kind", "entries", "lines", "behind", "state"), rows, empty)


@experts.command()
@click.argument("domain")
@prints
def show(project: Project, domain: str, as_json: bool) -> None:
    """List one expert's entries, with the ids that proposals use.

    Example: garden-tui experts show database
    """
    expert = find_expert(project, domain)
    measured = freshness.measure(project, find_experts(project))
    shape = _shape(project, expert, measured)
    if as_json:
        output.print_json({**shape, "entries": [shapes.entry(project, e) for e in expert.entries]})
        return
    output.say(f"{shape['files'][0]}: {_state(shape)}")
    output.say(f"{measured[domain].in_full()}\n" if domain in measured else "")
    rows = ((e.id, e.line, e.section, e.date or "", e.statement) for e in expert.entries)
    output.print_table(("id", "line", "section", "date", "entry"), rows, "No entries yet.")


@experts.command()
@click.argument("domain")
@click.argument("entry")
@writes
def pick(project: Project, domain: str, entry: str) -> Change:
    """Settle a conflict: keep this entry, and retire the one that says the opposite.

    Example: garden-tui experts pick database 9c41d07e
    """
    from garden_tui.experts.curator import revisions

    expert = find_expert(project, domain)
    if (kept := expert.entry(entry)) is None:
        raise Refusal(f"{domain} has no entry {entry}")
    return revisions.plan_pick(project, expert, kept)


@click.command()
@click.argument("question", nargs=-1, required=True)
@click.option("--domain", help="Ask only this expert.")
@click.option("--limit", default=10, type=click.IntRange(1, 1000), show_default=True)
@prints
def ask(
    project: Project, question: tuple[str, ...], domain: str | None, limit: int, as_json: bool
) -> None:
    """Search every entry, and answer with file and line.

    Example: garden-tui ask "how do I escape a search term?"
    """
    from garden_tui.experts import search

    answers = search.ask(project, " ".join(question), domain, limit)
    if as_json:
        output.print_json(
            [
                {**shapes.entry(project, a.entry), "domain": a.domain, "score": a.score}
                for a in answers
            ]
        )
        return
    rows = ((f"{project.places.short(a.entry.file)}:{a.entry.line}", a.entry.text) for a in answers)
    unknown = [] if answers else search.unknown_words(project, " ".join(question), domain)
    hint = f" No entry mentions: {', '.join(unknown[:8])}" if unknown else ""
    output.print_table(("where", "entry"), rows, f"Nothing is known about that.{hint}")


def _shape(project: Project, expert: Expert, measured: dict[str, Freshness]) -> shapes.Json:
    is_furthest = expert.domain == freshness.furthest_behind(measured)
    behind = shapes.freshness(measured.get(expert.domain), is_furthest)
    return {**shapes.expert(project, expert), "freshness": behind}


def _behind(domain: str, measured: dict[str, Freshness]) -> str:
    mark = " (furthest)" if domain == freshness.furthest_behind(measured) else ""
    return f"{measured.get(domain, '')}{mark}"


def _state(expert: shapes.Json) -> str:
    error = next((p for p in expert["problems"] if p["severity"] == "error"), None)
    return f"line {error['line'] or 1}: {error['message']}" if error else "valid"


@experts.command()
@click.argument("domain")
@click.option("--embedded", is_flag=True, help="Make three commands, and no expertise.yaml.")
@click.option("--path", "globs", metavar="GLOB", multiple=True, help="The domain's files.")
@writes
def create(project: Project, domain: str, embedded: bool, globs: tuple[str, ...]) -> Change:
    """Make an expert and its team, filled from the repository.

    Example: garden-tui experts create database --path "src/db/**"
    """
    from garden_tui.experts.teams import creation

    return creation.plan_create(project, domain, embedded, globs)


@experts.command()
@click.argument("domain")
@writes
def team(project: Project, domain: str) -> Change:
    """Give an expert the plan, build, improve and question agents that it lacks.

    Example: garden-tui experts team database
    """
    from garden_tui.experts.teams import creation

    return creation.plan_team(project, domain)


@experts.command()
@click.argument("agent")
@click.option("--domain", help="An expert to join, or a new one's name; by default, the agent's.")
@writes
def absorb(project: Project, agent: str, domain: str | None) -> Change:
    """Turn a standalone agent into an expert, or add it to one. No line of it is lost.

    Example: garden-tui experts absorb release-manager --domain releases
    """
    from garden_tui.experts.teams import absorption

    return absorption.plan_absorb(project, agent, domain)


@experts.command()
@click.argument("domain")
@writes
def adopt(project: Project, domain: str) -> Change:
    """Make an expert's improve agent submit deltas, and no longer edit the expertise.

    Example: garden-tui experts adopt database --dry-run
    """
    from garden_tui.experts.teams import adoption

    return adoption.plan_adopt(project, domain)


@experts.command()
@click.argument("domain")
@click.option("--into", metavar="NAME", help="The new expert's name; by default, its key word.")
@click.option("--entry", "entries", metavar="ID", multiple=True, help="Move just these entries.")
@click.option(
    "--section",
    "sections",
    metavar="NAME",
    multiple=True,
    help="Move this section, or this group of one.",
)
@writes
def split(
    project: Project,
    domain: str,
    into: str | None,
    entries: tuple[str, ...],
    sections: tuple[str, ...],
) -> Change:
    """Divide an expert that covers two domains. No entry is lost.

    Example: garden-tui experts split backend --into billing --dry-run
    """
    from garden_tui.experts.teams.split import plan_split

    return plan_split(project, domain, into, entries, sections)


@experts.command()
@click.argument("domain")
@writes
def convert(project: Project, domain: str) -> Change:
    """Move an embedded expert's knowledge to an expertise.yaml, and give it a team.

    Example: garden-tui experts convert security
    """
    from garden_tui.experts.teams import conversion

    return conversion.plan_convert(project, domain)


@click.command()
@click.argument("request", nargs=-1, required=True)
@click.option("--domain", help="Send it to this expert, and choose only the pattern.")
@prints
def route(project: Project, request: tuple[str, ...], domain: str | None, as_json: bool) -> None:
    """Say which expert takes a request, and its agents in order. `-` reads standard input.

    Example: garden-tui route "Add an index to the orders table"
    """
    from garden_tui.experts.routing import router
    from garden_tui.experts.routing.router import MAX_REQUEST

    text = " ".join(request)
    if text == "-":
        with click.open_file("-", encoding="utf-8-sig", errors="replace") as stream:
            text = stream.read(MAX_REQUEST + 1)
    found = router.route(project, text, domain)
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
