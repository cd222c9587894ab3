"""`queue` and `report`: review what was proposed."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import click

from garden_tui.cli import output, shapes
from garden_tui.cli.output import dry_run_option, prints
from garden_tui.doctor import contradictions
from garden_tui.errors import BadText, Refusal
from garden_tui.experts.discovery import find_experts
from garden_tui.project import Project
from garden_tui.queue import items
from garden_tui.queue.check import described
from garden_tui.queue.delta import Delta
from garden_tui.review import decisions, parts, refusals, submissions, uncommitted
from garden_tui.review.commit import accept_and_commit
from garden_tui.review.report import as_markdown
from garden_tui.store import files
from garden_tui.store.queue import Status
from garden_tui.text import json_edit
from garden_tui.text.wording import one_line

_reason_option = click.option("--reason", default="", help="Why; it shapes later proposals.")


@click.command()
@click.option("--since", metavar="REV_OR_DATE", help="Only what was accepted since then.")
@prints
def report(project: Project, since: str | None, as_json: bool) -> None:
    """Print the improvement report, in Markdown.

    Example: garden-tui report --since v1.2.0
    """
    markdown = as_markdown(project, since)
    output.print_json({"markdown": markdown}) if as_json else output.say(markdown.rstrip())


@click.group()
def queue() -> None:
    """Review the proposals that wait for you.

    Example: garden-tui queue accept 3f2a --commit
    """


def print_items(project: Project, deltas: Sequence[Delta], as_json: bool, empty: str) -> None:
    if as_json:
        output.print_json(shapes.items(project, deltas))
    else:
        rows = ((delta.id, delta.kind, delta.domain, delta.text) for delta in deltas)
        output.print_table(("id", "kind", "domain", "text"), rows, empty)


@queue.command("list")
@prints
def list_(project: Project, as_json: bool) -> None:
    """List the pending items, best first.

    Example: garden-tui queue list --json
    """
    empty = "The queue is empty. `garden-tui reflect` fills it from the history."
    print_items(project, items.pending(project), as_json, empty)


@queue.command()
@click.argument("id")
@prints
def show(project: Project, id: str, as_json: bool) -> None:
    """Show one item with its evidence and its exact diff.

    Example: garden-tui queue show 3f2a
    """
    found = items.find(project, id)
    (item,) = shapes.items(project, [found.delta])
    against = contradictions.find(project, found.delta)
    if as_json:
        lines = [shapes.contradiction(project, line) for line in against]
        output.print_json({**item, "status": found.status, "contradictions": lines})
        return
    output.say(f"{item['kind']} · {item['domain']} › {item['section']} · {found.status}\n")
    output.say(item["text"] + (f"\nWhy: {item['why']}" if item["why"] else ""))
    if found.delta.check:
        counts = "kept {kept}, broken {broken}".format(**item["record"])
        output.say(f"Check: {described(found.delta.check)}. Replayed: {counts}")
    if item["more"]:
        output.say(f"\n{item['more']}")
    for title, key in (
        (f"Evidence  {item['support']}", "evidence"),
        ("Counter", "counter_evidence"),
    ):
        if item[key]:
            output.say(f"\n{title}")
        for cited in item[key]:
            output.say(f"  {cited.get('commit', '')[:7] or cited.get('path', '')}  {cited['note']}")
            if "quote" in cited:
                output.say(f"    “{one_line(cited['quote'])}”")
    if against:
        output.say("\nLines that say otherwise")
    for line in against:
        output.say(f"  {contradictions.described(project, line)}")
    seen = [item["arrival"]["summary"]] if item["arrival"] else []
    output.say("".join(f"\n{note}" for note in (*seen, *item["notes"])) + "\n")
    output.print_diff(item["diff"])


@queue.command()
@click.argument("id")
@prints
def targets(project: Project, id: str, as_json: bool) -> None:
    """List where a lesson could go, best first, for `accept --target`.

    Example: garden-tui queue targets 3f2a
    """
    delta, experts, found, rows = _pending(project, id), find_experts(project), [], []
    for target in decisions.targets(project, delta, experts):
        plan = decisions.plan(project, [decisions.retargeted(delta, target.name)], experts)
        if not plan.refused:
            seen = shapes.arrival(project, plan.arrivals.get(delta.id))
            found.append({**asdict(target), "arrival": seen, "notes": list(plan.change.notes)})
            rows.append((target.name, target.about, (seen["when"] or "never") if seen else ""))
    if as_json:
        output.print_json(found)
    else:
        output.print_table(("target", "what it is", "Claude sees it"), rows, "No file can take it.")


@queue.command()
@click.argument("ids", metavar="ID...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Accept every pending item that applies.")
@click.option("--target", metavar="DOMAIN", help="Add to this expert or instruction file instead.")
@click.option(
    "--file", "only", metavar="PATH", multiple=True, help="Only in this file; the rest stays."
)
@click.option("--commit", is_flag=True, help="Commit just these files, with the report as message.")
@_reason_option
@dry_run_option
@prints
def accept(
    project: Project,
    ids: tuple[str, ...],
    everything: bool,
    target: str | None,
    only: tuple[str, ...],
    commit: bool,
    reason: str,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Apply items as one change, which `undo` takes back.

    Example: garden-tui queue accept --all --dry-run
    """
    if bool(ids) == everything:
        raise click.UsageError("give the ids of the items, or --all")
    if only and len(ids) != 1:
        raise click.UsageError("--file takes the id of one item")
    deltas = items.pending(project) if everything else [_pending(project, id) for id in ids]
    deltas = list({d.id: decisions.retargeted(d, target) if target else d for d in deltas}.values())
    names = [project.places.relative(project.places.root / name) for name in only]
    plan = parts.plan(project, deltas[0], names) if only else decisions.plan(project, deltas)
    plan = plan if everything else plan.insist()
    plan = decisions.recorded(project, contradictions.with_corrections(project, plan))
    apply = accept_and_commit if commit else decisions.accept
    output.carry_out(project, plan.shown, dry_run, as_json, lambda: apply(project, plan, reason))
    if plan.refused:
        raise Refusal("\n".join(f"{delta.id} stays pending: {why}" for delta, why in plan.refused))


def _refusing(name: str, status: Status, summary: str) -> None:
    @queue.command(
        name, help=f"{summary}\n\nExample: garden-tui queue {name} 3f2a --reason obvious"
    )
    @click.argument("ids", metavar="ID...", nargs=-1, required=True)
    @_reason_option
    @dry_run_option
    @prints
    def command(
        project: Project, ids: tuple[str, ...], reason: str, dry_run: bool, as_json: bool
    ) -> None:
        deltas = list({d.id: d for d in (_pending(project, id) for id in ids)}.values())
        change = decisions.plan_refusal(project, deltas, status, reason)
        output.carry_out(
            project,
            change,
            dry_run,
            as_json,
            lambda: decisions.refuse(project, deltas, status, reason),
        )


_refusing("decline", "declined", "Decline items. A proposal returns only with new evidence.")
_refusing("never", "never", "Refuse items for good.")


@queue.command()
@prints
def refused(project: Project, as_json: bool) -> None:
    """List what you or the team refused, newest first.

    Example: garden-tui queue refused --json
    """
    columns = ("id", "answer", "date", "record", "reason", "text")
    rows = [
        (r.item.delta.id, r.item.status, str(r.item.day), r.whose, r.item.reason, r.text)
        for r in refusals.past(project)
    ]
    if as_json:
        output.print_json([dict(zip(columns, row, strict=True)) for row in rows])
    else:
        output.print_table(columns, rows, "Nothing was refused.")


@queue.command()
@click.argument("id")
@dry_run_option
@prints
def reopen(project: Project, id: str, dry_run: bool, as_json: bool) -> None:
    """Take a refusal back, from the team's record too.

    Example: garden-tui queue reopen 3f2a
    """
    past = refusals.find(project, id)
    change = refusals.plan_take_back(project, past)
    output.carry_out(project, change, dry_run, as_json, lambda: refusals.take_back(project, past))


@queue.command("commit")
@click.option("-m", "--message", help="In place of the report.")
@click.option("--edit", is_flag=True, help="Edit the message first.")
@dry_run_option
@prints
def commit_(
    project: Project, message: str | None, edit: bool, dry_run: bool, as_json: bool
) -> None:
    """Commit all that was accepted and is not yet committed, and no other file.

    Example: garden-tui queue commit --edit
    """
    batch = uncommitted.plan(project)
    message = batch.message if message is None else message
    if edit and not dry_run:
        project.ensure_writable()
        message = click.edit(message, require_save=False) or ""
    if dry_run and not as_json:
        output.say(message)
    commit = partial(uncommitted.carry_out, project, replace(batch, message=message))
    output.carry_out(project, batch.change, dry_run, as_json, commit, message=message)


@queue.command()
@click.argument("file", type=click.Path(allow_dash=True, path_type=Path))
@dry_run_option
@prints
def add(project: Project, file: Path, dry_run: bool, as_json: bool) -> None:
    """Queue one proposal, or a list of them, from JSON. `-` reads standard input.

    Without a `domain`, a lesson lands where its `paths` call for.

    \b
    Example: echo '{"kind": "add", "domain": "database", "section": "best_practices",
      "text": "When you add a column, bump the schema version", "why": "Old files fail to open",
      "evidence": [{"commit": "5af086f", "note": "the fix"}]}' | garden-tui queue add -
    """
    if not dry_run:
        project.ensure_writable()
    name = "standard input" if str(file) == "-" else str(file)
    try:
        data = json_edit.load(_read(file))
        queued, held_back = submissions.submit(project, data)
    except BadText as error:
        raise Refusal(f"{name}:{error.line}: {error.cause}") from error
    except Refusal as error:
        raise Refusal(f"{name}: {error}") from error
    for delta in held_back:
        output.warn(f"{delta.id} is not queued: it was decided before, and has no new evidence")
    if dry_run and not as_json:
        output.carry_out(project, decisions.plan(project, queued).shown, dry_run, as_json)
    else:
        print_items(project, queued, as_json, "Nothing was queued.")


def _read(file: Path) -> str:
    try:
        with click.open_file(str(file), "rb") as stream:
            data = stream.read(files.MAX_BYTES + 1)
        if len(data) > files.MAX_BYTES:
            raise Refusal(f"past the limit of {files.MAX_BYTES:,} bytes")
        return str(data.decode("utf-8-sig"))
    except OSError as error:
        raise Refusal(error.strerror) from error
    except UnicodeDecodeError as error:
        raise Refusal("not UTF-8 text") from error


def _pending(project: Project, id: str) -> Delta:
    item = items.find(project, id)
    if item.status != "pending":
        raise Refusal(f"item {item.delta.id} was already decided: {item.status}")
    return item.delta
