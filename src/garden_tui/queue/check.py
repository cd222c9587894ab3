"""A check: the part of a rule that a program can test. It is stored as JSON, tagged by `kind`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from garden_tui.errors import Refusal
from garden_tui.text import globs

Command = Annotated[str, Meta(pattern=r"\S", max_length=300)]
Globs = Annotated[tuple[Command, ...], Meta(max_length=50)]
SomeGlobs = Annotated[tuple[Command, ...], Meta(min_length=1, max_length=50)]
Moment = Literal["commit", "push", "finish"]


class _Check(Struct, frozen=True, tag_field="kind", omit_defaults=True, forbid_unknown_fields=True):
    """Globs are as in a `.gitignore` at the project's root."""

    def __post_init__(self) -> None:
        # Only the default object itself is omitted, and a copy would change the check's id.
        for field in structs.fields(self):
            if getattr(self, field.name) == field.default:
                structs.force_setattr(self, field.name, field.default)


class RunFirst(_Check, frozen=True, tag="run-first"):
    """The command has succeeded since the last edit under `paths`, if given, or anywhere."""

    command: Command
    paths: Globs = ()
    before: Moment = "commit"
    pull_request: bool = False
    """Of all pushes, only the opening of a pull request counts."""

    @property
    def moment(self) -> str:
        return "pull-request" if self.pull_request and self.before == "push" else self.before


class NeverRun(_Check, frozen=True, tag="never-run"):
    command: Command
    instead: str = ""
    """The command to run in its place."""


class NeverEdit(_Check, frozen=True, tag="never-edit"):
    paths: SomeGlobs
    generator: str = ""
    """The command that writes these files."""


class ChangeWith(_Check, frozen=True, tag="change-with"):
    """A commit that adds or changes a file under `paths` also changes one under `also`."""

    paths: SomeGlobs
    also: SomeGlobs
    when: Literal["changed", "added"] = "changed"


Check = RunFirst | NeverRun | NeverEdit | ChangeWith

MOMENTS = {
    "commit": "a commit",
    "push": "a push",
    "pull-request": "a pull request",
    "finish": "the end of a turn",
}


def kind_of(check: Check) -> str:
    return str(check.__struct_config__.tag)


def ensure_sound(check: Check) -> None:
    """Refuses a check that could never be met, never be broken, or would stop more than it says."""
    from garden_tui.text.shell import simple_commands  # slow to import

    lists = (getattr(check, "paths", ()), getattr(check, "also", ()))
    for patterns in filter(None, lists):
        if not any(is_in for _, is_in in globs.expressions(patterns)):
            raise Refusal(f"{', '.join(patterns)} can match no file")
    script = getattr(check, "command", None)
    commands = simple_commands(script) if script else []
    if script and all(command.program == "cd" for command in commands):
        raise Refusal(f"`{script}` runs no program")
    if isinstance(check, NeverRun) and (commands[1:] or commands[0].output):
        raise Refusal(f"a ban is on one command, with no pipe, chain or redirection: `{script}`")


def described(check: Check) -> str:
    match check:
        case RunFirst(command, paths):
            after = f", after edits to {', '.join(paths)}" if paths else ""
            return f"run `{command}` before {MOMENTS[check.moment]}{after}"
        case NeverRun(command, instead):
            return f"never run `{command}`" + (f", but `{instead}`" if instead else "")
        case NeverEdit(paths, generator):
            run = f", but run `{generator}`" if generator else ""
            return f"never edit {', '.join(paths)} by hand{run}"
        case ChangeWith(paths, also, when):
            verb = "adding" if when == "added" else "changing"
            return f"{verb} {', '.join(paths)} goes with {' or '.join(also)}"
