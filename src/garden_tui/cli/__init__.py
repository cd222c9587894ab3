"""The command line. Each command's module is imported only when the command runs."""

import importlib
import io
import os
import sys
from pathlib import Path
from typing import Any

import click

from garden_tui.errors import Refusal, as_refusal
from garden_tui.text.wording import is_unicode, printable

__all__ = ["main"]

# A command is the function of that name in its module.
_MODULES = {
    "agents": ("agents",),
    "context": ("context",),
    "experts": ("experts", "ask", "route"),
    "entries": ("entries",),
    "insights": ("insights",),
    "reflect": ("reflect", "iterations", "rescue", "backtest", "domains", "hook"),
    "queue": ("queue", "report"),
    "rules": ("rules",),
    "suggest": ("stack", "suggest", "stats"),
    "library": ("library",),
    "seed": ("seed",),
    "share": ("share",),
    "undo": ("undo", "log"),
    "doctor": ("doctor", "dismiss", "undismiss", "guard"),
    "workbench": ("demo",),
}
_COMMANDS = {command: module for module, commands in _MODULES.items() for command in commands}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = importlib.import_module(f"{__name__}.{_COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        for word in args:
            if not is_unicode(word) and not os.path.exists(word):  # a file's name is any bytes
                ctx.fail(f"“{printable(word)}” is not UTF-8 text")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (Refusal, OSError) as error:
            if not isinstance(refusal := as_refusal(error), Refusal):
                raise
            raise click.ClickException(printable(str(refusal))) from error


@click.group(
    "garden-tui",
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option(
    "-C",
    "folder",
    metavar="DIR",
    default=".",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Start in this folder.",
)
@click.option("--readonly", is_flag=True, help="Change nothing, whatever is pressed or typed.")
@click.version_option(package_name="garden-tui")
@click.pass_context
def main(context: click.Context, folder: Path, readonly: bool) -> None:
    """Tend your Claude Code agents, and keep what they know true.

    With no command, this opens the workbench.

    \b
    Example: garden-tui -C ~/code/shop agents list --command review
    """
    from garden_tui.project import Project

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pipe on Windows lacks most characters
    context.obj = Project.open(folder, readonly)
    if context.invoked_subcommand is None:
        from garden_tui.cli.workbench import open_workbench

        open_workbench(context.obj)
