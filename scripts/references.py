"""Rewrites the tables in docs/keys.md and docs/commands.md from the code. A test checks them."""

from collections.abc import Iterator
from pathlib import Path

import click

from garden_tui.cli import main
from garden_tui.tui.keymap import ALL_PANES
from garden_tui.tui.keys import ACTIONS

DOCS = Path(__file__).parents[1] / "docs"
MARK = "<!-- From here on, scripts/references.py writes this page. -->\n"
_EVERYWHERE = {"--json", "--dry-run"}


def keys() -> Iterator[str]:
    for pane in (None, *ALL_PANES):
        yield from ("", f"## {(pane or 'everywhere').title()}", "")
        yield from ("| Keys | Does | Action |", "| --- | --- | --- |")
        for action in (action for action in ACTIONS if action.pane == pane):
            labels = " ".join(f"`{label}`" for label in action.labels) or "palette"
            yield f"| {labels} | {action.summary} | `{action.id}` |"


def commands() -> Iterator[str]:
    yield from ("", "## All commands", "", "| Command | Does |", "| --- | --- |")
    yield from _rows(main, "")


def _rows(group: click.Group, prefix: str) -> Iterator[str]:
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from _rows(command, f"{prefix}{name} ")
        elif command:
            words = [prefix + name, *filter(None, (_usage(p, context) for p in command.params))]
            summary = " ".join((command.help or "").strip().split("\n\n")[0].split())
            yield "| `{}` | {} |".format(" ".join(words).replace("|", r"\|"), summary)


def _usage(parameter: click.Parameter, context: click.Context) -> str:
    if not isinstance(parameter, click.Option):
        return parameter.make_metavar(context)
    value = "" if parameter.is_flag else " " + parameter.make_metavar(context).strip("[]")
    return "" if parameter.opts[0] in _EVERYWHERE else f"[{parameter.opts[0]}{value}]"


def pages() -> dict[Path, str]:
    tables = {DOCS / "keys.md": keys(), DOCS / "commands.md": commands()}
    return {
        path: path.read_text("utf-8").partition(MARK)[0] + MARK + "\n".join(lines) + "\n"
        for path, lines in tables.items()
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
