"""`doctor`, `dismiss`, `undismiss` and `guard`."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Thread

import click

from garden_tui.cli import output, reports, shapes
from garden_tui.cli.output import dry_run_option, prints
from garden_tui.errors import Refusal
from garden_tui.findings import Finding
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.text.wording import count


@click.command()
@click.option("--fix", is_flag=True, help="Queue all the repairs, for you to review.")
@click.option("--since", metavar="REV", help="Report only what changes since REV brought about.")
@click.option("--strict", is_flag=True, help="Exit with 1 on a warning too.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "github", "sarif"]),
    default="text",
    help="For people, as GitHub annotations, or as SARIF 2.1.0.",
)
@click.option("--every-line", is_flag=True, help="Do not group the text by cause.")
@click.option("--dismissed", is_flag=True, help="List what was dismissed, and check nothing.")
@dry_run_option
@prints
def doctor(
    project: Project,
    fix: bool,
    since: str | None,
    strict: bool,
    form: str,
    every_line: bool,
    dismissed: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Check all that Claude Code loads, and the experts. Exits with 1 if there is an error.

    Example: garden-tui doctor --fix
    """
    if form != "text" and (as_json or dismissed):
        raise click.UsageError(f"--format {form} goes with neither --json nor --dismissed")
    if not dismissed:  # git works while the checks are imported
        Thread(target=_read_history, args=(project,), daemon=True).start()
    from garden_tui.doctor import dismissals, examination
    from garden_tui.review import decisions

    if dismissed:
        _list(project, dismissals.dismissed(project), as_json, "Nothing is dismissed.")
        return
    with output.progress() as progress:
        progress("examining")
        findings = examination.examine(project, since)
    if fix and dry_run:
        repairs = examination.queue_repairs(project)
        if not as_json and form == "text":
            output.print_diff(project.diff(decisions.plan(project, repairs).change))
    elif fix:
        project.ensure_writable()
        queued = count(len(examination.queue_repairs(project)), "repair")
        output.warn(f"Queued {queued}. `garden-tui queue list` shows the queue.")
    if form == "sarif":
        output.print_json(reports.sarif(project.places, findings))
    elif form == "github":
        for finding in findings:
            output.say(reports.annotation(project.places, finding))
    else:
        all_well = f"Nothing has gone wrong since {since}." if since else "Nothing is wrong."
        _report(project, findings, as_json, all_well, by_cause=not every_line)
    _conclude(findings, strict)


def _read_history(project: Project) -> None:
    with suppress(Refusal):  # whoever needs it asks again, and hears the cause
        project.history()


@click.command()
@click.argument("names", metavar="ID|FILE:LINE...", nargs=-1, required=True)
@dry_run_option
@prints
def dismiss(project: Project, names: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Stop the doctor reporting and repairing these findings.

    Example: garden-tui dismiss CLAUDE.md:12
    """
    from garden_tui.doctor import dismissals, examination

    findings = _chosen(project, examination.examine(project), names, "doctor")
    if not dry_run:
        dismissals.dismiss(project, findings)
    _list(project, findings, as_json)
    done = "Would dismiss" if dry_run else "Dismissed"
    output.warn(f"{done} {count(len(findings), 'finding')}. `garden-tui undismiss` takes it back.")


@click.command()
@click.argument("names", metavar="ID|FILE:LINE...", nargs=-1, required=True)
@dry_run_option
@prints
def undismiss(project: Project, names: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Let the doctor report these findings again.

    Example: garden-tui undismiss CLAUDE.md:12
    """
    from garden_tui.doctor import dismissals

    findings = _chosen(project, dismissals.dismissed(project), names, "doctor --dismissed")
    if not dry_run:
        dismissals.undismiss(project, findings)
    _list(project, findings, as_json)
    output.warn(f"{'Would take' if dry_run else 'Took'} back {count(len(findings), 'dismissal')}.")


def _chosen(
    project: Project, among: Sequence[Finding], names: Sequence[str], lister: str
) -> list[Finding]:
    from garden_tui.doctor.dismissals import chosen

    found = {name: chosen(project, among, name) for name in names}
    if unknown := next((name for name in names if not found[name]), None):
        raise Refusal(f"no finding “{unknown}”. `garden-tui {lister}` lists them")
    return list(dict.fromkeys(finding for same in found.values() for finding in same))


def _list(project: Project, findings: Sequence[Finding], as_json: bool, empty: str = "") -> None:
    if as_json:
        output.print_json([shapes.finding(project, finding) for finding in findings])
    else:
        rows = ((f.id, f.place(project.places.short), f.message) for f in findings)
        output.print_table(("id", "place", "finding"), rows, empty)


@click.command()
@click.argument("rev", default="HEAD")
@click.option("--staged", is_flag=True, help="Check the index, not the working tree.")
@click.option(
    "--message",
    type=click.Path(dir_okay=False),
    is_flag=False,
    flag_value="",
    help="In a commit-msg hook: the file with the commit's message; with no name, git's own.",
)
@prints
def guard(project: Project, rev: str, staged: bool, message: str | None, as_json: bool) -> None:
    """Check what was done to the expertise since REV. Exits with 1 on a broken rule.

    Example: garden-tui guard origin/main
    """
    from garden_tui.doctor.guard import check_edits
    from garden_tui.review import commit

    findings = check_edits(project, rev, staged, _read_message(project, message))
    if any(f.severity == "error" and f.code != "invalid-yaml" for f in findings):
        trailer = f"{commit.TRAILER}: <why>"
        output.warn(f"If this is deliberate, end the commit message with `{trailer}`.")
    _report(project, findings, as_json, "The expertise is intact.")
    _conclude(findings)


def _read_message(project: Project, name: str | None) -> str:
    """pre-commit passes no name if the project's `files` or `exclude` filters it out."""
    if name and not Path(name).exists():
        raise click.BadParameter(f"{name}: no such file", param_hint="--message")
    if name:
        return files.read(Path(name)) or ""
    if name is None or not (folder := project.places.git_dir):
        return ""
    written = filter(Path.exists, (folder / "COMMIT_EDITMSG", folder / "MERGE_MSG"))
    newest = max(written, key=lambda path: path.stat().st_mtime_ns, default=None)
    return (newest and files.read(newest)) or ""


def _report(
    project: Project,
    findings: Sequence[Finding],
    as_json: bool,
    all_well: str,
    by_cause: bool = False,
) -> None:
    if as_json:
        output.print_json([shapes.finding(project, finding) for finding in findings])
    elif by_cause:
        output.say("\n".join(reports.text_by_cause(project.places, findings)) or all_well)
    else:
        output.say("\n".join(reports.text_line(project.places, f) for f in findings) or all_well)


def _conclude(findings: Sequence[Finding], strict: bool = False) -> None:
    failing = ("error", "warning") if strict else ("error",)
    if any(finding.severity in failing for finding in findings):
        sys.exit(1)
