"""Asking before acting: a form to fill in, and a diff to say yes to."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from garden_tui.errors import Refusal
from garden_tui.store.change import Change
from garden_tui.text.wording import count
from garden_tui.tui import paragraphs
from garden_tui.tui.content import Page, prose
from garden_tui.tui.dialogs.form import Field, Form
from garden_tui.tui.dialogs.sheet import Sheet
from garden_tui.tui.jobs import WRITES
from garden_tui.tui.session import Session, Then

T = TypeVar("T")


def confirm(
    session: Session,
    change: Change,
    then: Then | None = None,
    apply: Callable[[], object] | None = None,
) -> None:
    """What is applied is exactly the change that was shown: by `apply`, if that is given."""

    def work() -> Change:
        apply() if apply else session.project.apply(change)
        return change

    files = prose(count(len(change.edits), "file"), "dim")
    body = [*files, *paragraphs.change(session.project, session.reworded(change))]
    sheet = Sheet(Page(change.title, body), "apply", lambda: session.write(work, then))
    session.open(sheet)


def fill_in(
    session: Session,
    title: str,
    fields: Sequence[Field],
    plan: Callable[..., T],
    planned: Callable[[T], object],
) -> None:
    """`plan` gets the values, in a worker. If it refuses, the form stays as it was typed."""

    def submit(form: Form, *values: str) -> None:
        def failed(error: Exception) -> None:
            if not isinstance(error, Refusal):
                raise error
            form.complain(Refusal(session.shortened(error)))

        def done(result: T) -> None:
            form.conclude(lambda: planned(result))

        session.jobs.start(WRITES, lambda: plan(*values), done, failed=failed)

    session.project.ensure_writable()
    session.open(Form(title, fields, submit))
