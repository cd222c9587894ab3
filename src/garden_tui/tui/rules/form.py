"""The form for a check: first its kind, then the two or three things that this kind needs."""

import re
from collections.abc import Callable
from typing import NamedTuple

from garden_tui.errors import Refusal
from garden_tui.queue.check import MOMENTS, Check, RunFirst, kind_of
from garden_tui.review.submissions import parse_check
from garden_tui.tui.dialogs.form import Field, Form
from garden_tui.tui.dialogs.picker import Choice, Picker
from garden_tui.tui.session import Session


class _CheckKind(NamedTuple):
    title: str
    about: str
    needs: dict[str, Field]
    takes: dict[str, Field]
    """Both are by the check's own name for the field. These may stay empty."""


_KINDS = {
    "run-first": _CheckKind(
        "Run a command first",
        "The hook stops a commit, a push or the end of a turn until the command has passed.",
        {
            "command": Field("Run", "make lint"),
            "before": Field("Before", value="commit", choices=tuple(MOMENTS)),
        },
        {"paths": Field("Edits to", "src/** *.py; any file if empty")},
    ),
    "never-run": _CheckKind(
        "Never run a command",
        "The hook refuses the command, and says what to run instead.",
        {"command": Field("Never run", "git push --force")},
        {"instead": Field("Instead", "the command to use, if there is one")},
    ),
    "never-edit": _CheckKind(
        "Never edit some files by hand",
        "The hook refuses the edit, and names the command that writes these files.",
        {"paths": Field("Never edit", "dist/** *.lock")},
        {"generator": Field("Made by", "the command that writes them, if there is one")},
    ),
    "change-with": _CheckKind(
        "Change some files together",
        "The hook only reminds Claude, at the commit.",
        {
            "paths": Field("These files", "db/schema.sql"),
            "also": Field("Go with", "db/migrations/**"),
            "when": Field("When", value="changed", choices=("changed", "added")),
        },
        {},
    ),
}
_GLOBS = ("paths", "also")


def ask(
    session: Session,
    old: Check | None,
    written: Callable[[Check], object],
    dropped: Callable[[], object] | None = None,
) -> None:
    """`written` gets a sound check. Dropping the old one is on offer if `dropped` is given."""

    def fill_in(name: str) -> None:
        def submit(form: Form, *values: str) -> None:
            check = _parsed(name, dict(zip(fields, values, strict=True)))
            form.conclude(lambda: written(check))

        fields = _KINDS[name].needs | _KINDS[name].takes
        filled = [_filled(field, old, key) for key, field in fields.items()]
        session.open(Form(_KINDS[name].title, filled, submit))

    session.project.ensure_writable()
    now = kind_of(old) if old else ""
    choices = [
        Choice(
            name, [(kind.title, "")], [("now  " * (name == now), "good"), (name, "dim")], kind.about
        )
        for name, kind in sorted(_KINDS.items(), key=lambda pair: pair[0] != now)
    ]
    if dropped:
        choices.append(
            Choice("", [("Drop the check", "warn")], about="The words stay as they are.")
        )
    session.open(
        Picker(
            "What should the check hold Claude to?",
            choices,
            lambda name: dropped() if dropped and not name else fill_in(name),
        )
    )


def _filled(field: Field, old: Check | None, name: str) -> Field:
    value = old.moment if isinstance(old, RunFirst) and name == "before" else getattr(old, name, "")
    if not isinstance(value, str):
        value = " ".join(glob.replace(" ", "\\ ") for glob in value)
    return Field(field.label, field.hint, value or field.value, field.choices)


def _parsed(kind: str, values: dict[str, str]) -> Check:
    for name, field in _KINDS[kind].needs.items():
        if not values[name]:
            raise Refusal(f"“{field.label}” is empty; write something like {field.hint}")
    data: dict[str, object] = {"kind": kind, **values}
    for name in values.keys() & _GLOBS:
        data[name] = [g.replace("\\ ", " ") for g in re.findall(r"(?:\\ |\S)+", values[name])]
    if values.get("before") == "pull-request":
        data |= {"before": "push", "pull_request": True}
    return parse_check(data)
