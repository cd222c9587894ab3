"""The `experts` commands that make and reshape teams."""

import click

COMMANDS: tuple[click.Command, ...] = ()
