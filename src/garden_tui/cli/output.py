"""What all commands share: their options, and how they print."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from garden_tui import signals
from garden_tui.text.wording import one_line, printable

if TYPE_CHECKING:
    from garden_tui.project import Project
    from garden_tui.store.change import Change


def _only_look(context: click.Context, _: click.Parameter, dry_run: bool) -> bool:
    """A dry run gets a project that stores nothing, and does not even upgrade the state."""
    if dry_run and context.obj:
        context.obj = context.obj.for_looking()
    return dry_run


dry_run_option = click.option(
    "--dry-run", is_flag=True, callback=_only_look, help="Print the diff; change nothing."
)


def prints(command: Callable[..., None]) -> Callable[..., None]:
    """For a command that takes the project first, and `as_json`."""
    option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
    return option(click.pass_obj(command))


def writes(plan: Callable[..., Change]) -> Callable[..., None]:
    """For a command that takes the project first, and returns the change to carry out."""

    @wraps(plan)
    def command(project: Project, /, dry_run: bool, as_json: bool, **arguments: Any) -> None:
        carry_out(project, plan(project, **arguments), dry_run, as_json)

    return dry_run_option(prints(command))


def say(text: str = "") -> None:
    click.echo(printable(text))


def warn(text: str) -> None:
    click.echo(printable(text), err=True)


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], empty: str = "") -> None:
    """Aligned columns. On a terminal, the last one is cut to fit."""
    from shutil import get_terminal_size

    from rich.cells import cell_len, set_cell_size

    table = [[one_line(str(cell)) for cell in row] for row in rows]
    if not table:
        say(empty or "Nothing to show.")
        return
    table.insert(0, [title.upper() for title in header])
    widths = [max(cell_len(row[column]) for row in table) for column in range(len(header) - 1)]
    room = get_terminal_size().columns - sum(widths) - 2 * len(widths)
    for number, (*cells, last) in enumerate(table):
        if sys.stdout.isatty() and cell_len(last) > room >= 20:
            last = set_cell_size(last, room - 1) + "…"
        line = "  ".join([*map(set_cell_size, cells, widths), last]).rstrip()
        click.secho(line, bold=number == 0 and _is_coloured())


def print_diff(diff: str) -> None:
    for line in printable(diff).splitlines():
        colour = {"+": "green", "-": "red", "@": "cyan"}.get(line[:1])
        click.secho(line, fg=colour if _is_coloured() else None)


def carry_out(
    project: Project,
    change: Change,
    dry_run: bool,
    as_json: bool,
    apply: Callable[[], object] | None = None,
    **fields: object,
) -> None:
    """The end of every command that writes: apply the change, or show it, and say so."""
    if not dry_run:
        with signals.postponed():
            apply() if apply else project.apply(change)
    files = [project.places.relative(edit.path) for edit in change.edits]
    if as_json:
        summary = {"title": change.title, "applied": not dry_run, "files": files, **fields}
        print_json({**summary, "notes": list(change.notes), "diff": project.diff(change)})
        return
    if dry_run:
        print_diff(project.diff(change))
    elif files:
        say(f"{change.title}: {', '.join(files)}")
    else:
        say(change.title if apply else "Nothing to change.")
    for note in change.notes:
        warn(note)


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """A callback that keeps one line up to date on a terminal, and is silent elsewhere."""

    def show(message: str) -> None:
        if sys.stderr.isatty():
            click.echo(f"\r\x1b[K{one_line(message)[:78]}", err=True, nl=False)

    try:
        yield show
    finally:
        show("")


def _is_coloured() -> bool:
    return not os.environ.get("NO_COLOR")
