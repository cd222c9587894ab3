"""`rules`: the lines that a program can test, their record, and the hook."""

import sys
from pathlib import Path

import click

from garden_tui.cli import output, reports, shapes
from garden_tui.cli.output import dry_run_option, prints, writes
from garden_tui.cli.queue import print_items
from garden_tui.errors import BadText, Refusal
from garden_tui.project import Project
from garden_tui.queue.check import described
from garden_tui.review.submissions import parse_check
from garden_tui.rules import agreed, changes, diffs, installation, rulebook, suggestions
from garden_tui.rules.hook import answer
from garden_tui.rules.rulebook import CheckableLine
from garden_tui.store.change import Change
from garden_tui.text import json_edit

_NONE_FOUND = "No line of the instructions says something that a program can test."


@click.group()
def rules() -> None:
    """See whether your rules are followed, and hold Claude to them.

    Example: garden-tui rules list
    """


@rules.command("list")
@prints
def list_(project: Project, as_json: bool) -> None:
    """List the lines that a program can test, and how often each was kept.

    Example: garden-tui rules list --json
    """
    found = rulebook.rules(project)
    _warn_of_bad_files(project)
    if as_json:
        output.print_json([shapes.rule(project, rule) for rule in found])
        return
    rows = (
        (r.id, _place(project, r), r.record, "yes" if r.stored else "no", described(r.check))
        for r in found
    )
    output.print_table(("id", "line", "record", "checked", "rule"), rows, _NONE_FOUND)


@rules.command()
@click.argument("id")
@prints
def show(project: Project, id: str, as_json: bool) -> None:
    """Show one rule with each of its breaches, newest first.

    Example: garden-tui rules show 3f2a
    """
    rule = rulebook.find(rulebook.rules(project), id)
    record = rule.record
    if as_json:
        breaches = [shapes.breach(trial) for trial in record.breaches]
        output.print_json({**shapes.rule(project, rule), "breaches": breaches})
        return
    output.say(f"{_place(project, rule)}  {rule.text}")
    output.say(f"{'Check' if rule.stored else 'Could be checked'}: {described(rule.check)}")
    if rule.stored:
        output.say(f"Before its check: {record.before}. Since: {record.after}")
    else:
        output.say(f"Record: {record}. {record.verdict}")
    for trial in record.breaches:
        output.say(f"\n{trial.place}" + (f", after {trial.file} changed" if trial.file else ""))
        output.say("\n".join([*(f"    {step}" for step in trial.lead_up), f"  ✗ {trial.action}"]))


@rules.command()
@dry_run_option
@prints
def suggest(project: Project, dry_run: bool, as_json: bool) -> None:
    """Queue a check for each line that a program can test, with what its replay shows.

    Example: garden-tui rules suggest
    """
    deltas = suggestions.suggest(project)
    if as_json or not deltas:
        empty = "No check is left to suggest." if rulebook.checkable_lines(project) else _NONE_FOUND
        print_items(project, deltas, as_json, empty)
        return
    output.print_table(
        ("id", "record", "check"), ((d.id, d.support, f"{d.text}. {d.why}") for d in deltas)
    )
    if not project.readonly:
        output.warn("Take one with `garden-tui queue accept ID`.")


@rules.command("set")
@click.argument("place", metavar="FILE:LINE")
@click.argument("check")
@writes
def set_(project: Project, place: str, check: str) -> Change:
    """Give a line a check of your own, written as JSON.

    \b
    Example: garden-tui rules set CLAUDE.md:12 '{"kind": "run-first", "command": "make lint"}'
    """
    name, _, line = place.rpartition(":")
    if not (name and line.isdecimal()):
        raise click.BadParameter(
            "give a file and a line, as in CLAUDE.md:12", param_hint="FILE:LINE"
        )
    try:
        parsed = parse_check(json_edit.load(check))
    except BadText as error:
        raise Refusal(f"the check: {error.cause}") from error
    return changes.plan_set(project, Path(project.places.cwd, name).resolve(), int(line), parsed)


@rules.command()
@click.argument("id")
@writes
def drop(project: Project, id: str) -> Change:
    """Take a rule's check away. Its line stays.

    Example: garden-tui rules drop 3f2a
    """
    return changes.plan_drop(rulebook.find(rulebook.checkable_lines(project), id))


@rules.command()
@click.argument("rev", default="HEAD")
@click.option("--staged", is_flag=True, help="Check what is staged, not the working tree.")
@prints
def check(project: Project, rev: str, staged: bool, as_json: bool) -> None:
    """Hold what changed since REV to the checks that a diff can show. Exits with 1 on a breach.

    Example: garden-tui rules check origin/main
    """
    findings = diffs.check_diff(project, rev, staged)
    if as_json:
        output.print_json([shapes.finding(project, finding) for finding in findings])
    else:
        lines = (reports.text_line(project.places, finding) for finding in findings)
        output.say("\n".join(lines) or "No check is broken.")
    sys.exit(any(f.severity != "note" and f.code != "bad-record" for f in findings))


@rules.command()
@click.option("--local", is_flag=True, help="For you alone, in .claude/settings.local.json.")
@writes
def install(project: Project, local: bool) -> Change:
    """Add the hook that holds Claude to the checks, in .claude/settings.json.

    Example: garden-tui rules install --dry-run
    """
    return installation.plan_install(project, local)


@rules.command()
@writes
def remove(project: Project) -> Change:
    """Take the hook out of the project's settings. The checks stay.

    Example: garden-tui rules remove
    """
    return installation.plan_remove(project)


@rules.command(hidden=True)
def hook() -> None:
    """What Claude Code starts, with an event on standard input.

    Example: garden-tui rules hook < event.json
    """
    answer.main()


def _place(project: Project, rule: CheckableLine) -> str:
    return f"{project.places.relative(rule.file)}:{rule.line or 'gone'}"


def _warn_of_bad_files(project: Project) -> None:
    for fault in agreed.read(project.places.root)[1]:
        output.warn(f"{project.places.relative(fault.path)} is ignored: {fault.cause}")
