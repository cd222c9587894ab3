"""`doctor`, `guard` and `report`."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from garden_tui.cli import output, shapes
from garden_tui.cli.output import dry_run_option, json_option
from garden_tui.errors import Finding
from garden_tui.store import files
from garden_tui.text.wording import count
from garden_tui.workbench.bench import Workbench
from garden_tui.workbench.checks import guarding


@click.command()
@click.option("--fix", is_flag=True, help="Queue the repairs, for you to review.")
@dry_run_option
@json_option
@click.pass_obj
def doctor(bench: Workbench, fix: bool, dry_run: bool, as_json: bool) -> None:
    """Check the agents, settings and experts. Exits with 1 if there is an error.

    Example: garden-tui doctor --fix
    """
    from garden_tui.workbench.checks import doctor
    from garden_tui.workbench.loop import reviewing

    with output.progress() as progress:
        progress("examining")
        findings = doctor.examine(bench)
    if fix and dry_run:
        repairs = doctor.queue_repairs(Workbench(bench.places, readonly=True))
        if not as_json:
            output.print_diff(bench.diff(reviewing.plan(bench, repairs).change))
    elif fix:
        bench.ensure_writable()
        queued = count(len(doctor.queue_repairs(bench)), "repair")
        output.warn(f"Queued {queued}. `garden-tui queue list` shows the queue.")
    _conclude(bench, findings, as_json, "Nothing is wrong.")


@click.command()
@click.argument("rev", default="HEAD")
@click.option("--staged", is_flag=True, help="Check the index, not the working tree.")
@click.option(
    "--message",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The file with the coming commit's message, as git gives it to a commit-msg hook.",
)
@json_option
@click.pass_obj
def guard(bench: Workbench, rev: str, staged: bool, message: Path | None, as_json: bool) -> None:
    """Check what was done to the expertise since REV. Exits with 1 on a broken rule.

    Example: garden-tui guard origin/main
    """
    findings = guarding.guard(bench, rev, staged, (message and files.read(message)) or "")
    if any(f.severity == "error" and f.code != "invalid-yaml" for f in findings):
        trailer = f"{guarding.TRAILER}: <why>"
        output.warn(f"If this is deliberate, end the commit message with `{trailer}`.")
    _conclude(bench, findings, as_json, "The expertise is intact.")


@click.command()
@click.option("--since", metavar="REV_OR_DATE", help="Only what was accepted since then.")
@json_option
@click.pass_obj
def report(bench: Workbench, since: str | None, as_json: bool) -> None:
    """Print the improvement report, in Markdown.

    Example: garden-tui report --since v1.2.0
    """
    from garden_tui.workbench.loop import reporting

    markdown = reporting.report(bench, since)
    output.print_json({"markdown": markdown}) if as_json else output.say(markdown.rstrip())


def _conclude(bench: Workbench, findings: Sequence[Finding], as_json: bool, all_well: str) -> None:
    if as_json:
        output.print_json([shapes.finding(bench, finding) for finding in findings])
    for finding in () if as_json else findings:
        place = bench.places.short(finding.file) + (f":{finding.line}" if finding.line else "")
        output.say(f"{place}: {finding.severity}: {finding.message} [{finding.code}]")
    if not as_json and not findings:
        output.say(all_well)
    if any(finding.severity == "error" for finding in findings):
        sys.exit(1)
