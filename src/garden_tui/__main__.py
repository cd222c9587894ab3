"""The program's start, and how it ends when it is interrupted or cannot print."""

import gc
import os
import sys


def main() -> None:
    if sys.argv[1:] == ["rules", "hook"]:  # on every tool call, so it cannot wait for click
        from garden_tui.rules.hook import answer

        answer.main()
    try:
        _run()
    except KeyboardInterrupt:  # click says the same, but only once it is imported
        sys.exit("\nAborted!")


def _run() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # it was closed, as by `>&-`
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    from garden_tui.errors import Refusal, as_refusal

    try:
        _start()
    except BrokenPipeError:
        sys.exit(1)
    except (Refusal, OSError) as error:  # outside a command, as in printing the help
        if not isinstance(refusal := as_refusal(error), Refusal):
            raise
        sys.exit(f"Error: {refusal}")
    finally:
        gc.freeze()  # so that Python does not search all objects for cycles as it exits
        try:
            sys.stdout.flush()
        except OSError:  # reported already; Python would try again as it exits
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _start() -> None:
    """A bare `garden-tui` has no arguments to parse, so its first frame does not wait for click."""
    is_completing = "_GARDEN_TUI_COMPLETE" in os.environ
    if sys.argv[1:] or is_completing or not (sys.stdin.isatty() and sys.stdout.isatty()):
        gc.set_threshold(100_000)  # a command is short, and most of what it makes it keeps
        from garden_tui import cli

        cli.main()
    else:
        from pathlib import Path

        from garden_tui import tui
        from garden_tui.project import Project

        sys.exit(tui.run(Project.open(Path())))


if __name__ == "__main__":
    main()
