"""`reflect`, `backtest`, `domains` and `hook`: learning from the history."""

import click
import msgspec

from garden_tui.cli import output, shapes
from garden_tui.cli.output import prints, writes
from garden_tui.cli.queue import print_items
from garden_tui.learning import merge_hook, runs
from garden_tui.learning.backtest import Score, of_project
from garden_tui.learning.reflector import Reflection
from garden_tui.learning.weights import MAX_ITERATIONS
from garden_tui.llm.model import Preview
from garden_tui.project import Project
from garden_tui.store.change import Change
from garden_tui.text.wording import count


@click.command()
@click.argument("domain", required=False)
@click.option("--since", metavar="REV_OR_DATE", help="Learn only from the commits after this.")
@click.option(
    "--max-iterations",
    metavar="N",
    type=click.IntRange(1, MAX_ITERATIONS),
    default=MAX_ITERATIONS,
    help="Stop after this many, even if candidates still change.",
)
@click.option("--model", metavar="M", help="Let this model take part; `none` for no model.")
@click.option("--quiet", is_flag=True, help="Print one line, and only if something was proposed.")
@click.option("--dry-run", is_flag=True, help="Queue and send nothing; show what would be.")
@prints
def reflect(
    project: Project,
    domain: str | None,
    since: str | None,
    max_iterations: int,
    model: str | None,
    quiet: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Learn from the history, and queue what is worth knowing.

    Example: garden-tui reflect database --since v2.1.0
    """
    request = None
    with output.progress() as progress:

        def announce(preview: Preview) -> None:
            progress("")
            output.warn(f"sending {preview.summary}")

        if dry_run:
            project = project.for_looking()
            request = runs.preview(project, domain, since, model, progress, max_iterations)
            model = runs.NO_MODEL
        run = runs.reflect(
            project, domain, since, max_iterations, model, progress, announce=announce
        )
    for note in run.notes:
        output.warn(note)
    if as_json:
        summary = {**msgspec.to_builtins(run), "deltas": shapes.items(project, run.deltas)}
        del summary["judged"]
        summary["leads"] = [shapes.lead(delta) for delta in run.leads]
        output.print_json({**summary, "request": msgspec.to_builtins(request)})
    elif request:
        output.say(f"Would send {request.summary}:\n\n{request.text}")
    elif not quiet:
        _print_run(project, run, dry_run)
    elif run.deltas:
        output.say(f"garden-tui: {count(len(run.deltas), 'proposal')} in the queue")


def _print_run(project: Project, run: Reflection, with_diffs: bool) -> None:
    sizes = " → ".join(f"{iteration.insights:,}" for iteration in run.iterations)
    output.say(f"Candidates: {sizes}, {'converged' if run.converged else 'stopped at the limit'}\n")
    print_items(project, run.deltas, False, "Nothing new is worth proposing.")
    for item in shapes.items(project, run.deltas) if with_diffs else ():
        output.print_diff(f"\n{item['diff']}")
        if item["arrival"]:
            output.say(item["arrival"]["summary"])


@click.command()
@click.argument("words", nargs=-1)
@prints
def iterations(project: Project, words: tuple[str, ...], as_json: bool) -> None:
    """Search what the last `reflect` added, changed and dropped, and why.

    Example: garden-tui iterations dropped schema
    """
    steps = run.iterations if (run := runs.last_reflection(project)) else ()
    found = [
        {"iteration": step.number, "fate": fate, **msgspec.to_builtins(note)}
        for step in steps
        for fate, note in step.notes
        if all(word.casefold() in f"{fate} {note.text} {note.why}".casefold() for word in words)
    ]
    if as_json:
        output.print_json(found)
        return
    rows = ((n["iteration"], n["fate"], n["id"], f"{n['text']} ({n['why']})") for n in found)
    empty = "Nothing matches." if steps else "`garden-tui reflect` has not run here yet."
    output.print_table(("iteration", "fate", "id", "candidate"), rows, empty)


@click.command()
@click.argument("id")
@output.dry_run_option
@prints
def rescue(project: Project, id: str, dry_run: bool, as_json: bool) -> None:
    """Queue a candidate that the last `reflect` dropped. `iterations` gives its id.

    Example: garden-tui rescue 3f2a
    """
    with output.progress() as progress:
        delta = runs.rescue(project, id, progress)
    print_items(project, [delta], as_json, "")
    if dry_run and not as_json:
        output.print_diff(shapes.items(project, [delta])[0]["diff"])


@click.command()
@prints
def backtest(project: Project, as_json: bool) -> None:
    """Score the miners' rules on commits that they had not seen.

    Example: garden-tui backtest --json
    """
    with output.progress() as progress:
        result = of_project(project, progress)
    iterations = dict(enumerate(result.iterations, 1))
    if as_json:
        output.print_json(
            {
                "miners": {name: _shape(score) for name, score in result.miners.items()},
                "proposed": _shape(result.proposed),
                "fair": _shape(result.fair),
                "naive": _shape(result.naive),
                "iterations": [{"number": n, **_shape(score)} for n, score in iterations.items()],
                "unobvious": _shape(result.unobvious),
                "cuts": result.cuts,
            }
        )
        return
    scores = result.scores | {f"iteration {number}": score for number, score in iterations.items()}
    rows = [
        (
            name,
            f"{s.predictions:,}",
            f"{s.precision:.0%}" if s.predictions else "-",
            f"{s.coverage:.0%}",
        )
        for name, s in scores.items()
    ]
    header = ("rules", "predictions", "precision", "coverage")
    output.print_table(header, rows if result.cuts else (), "The history is too short to cut.")


def _shape(score: Score) -> shapes.Json:
    shares = {"precision": round(score.precision, 4), "coverage": round(score.coverage, 4)}
    return {"predictions": score.predictions, "right": score.right, **shares}


@click.command()
@prints
def domains(project: Project, as_json: bool) -> None:
    """Propose the experts that this repository lacks.

    Example: garden-tui domains --json
    """
    with output.progress() as progress:
        found = runs.domains(project, progress)
    if as_json:
        output.print_json([{**msgspec.to_builtins(domain), "why": domain.why} for domain in found])
        return
    rows = ((d.name, f"{d.commits:,}", f"{d.fixes:,}", ", ".join(d.paths)) for d in found)
    output.print_table(
        ("domain", "commits", "fixes", "paths"), rows, "No busy area lacks an expert."
    )


@click.group()
def hook() -> None:
    """Fill the queue after each merge or pull. Nothing is accepted for you.

    Example: garden-tui hook install
    """


@hook.command()
@writes
def install(project: Project) -> Change:
    """Add a post-merge hook, keeping any that is there.

    Example: garden-tui hook install --dry-run
    """
    return merge_hook.plan_install(project)


@hook.command()
@writes
def remove(project: Project) -> Change:
    """Take garden-tui out of the post-merge hook.

    Example: garden-tui hook remove
    """
    return merge_hook.plan_remove(project)
