"""Accepting and committing in one step, with the report as the message."""

import os
from collections.abc import Iterator
from pathlib import Path

from garden_tui.errors import BadFile, Refusal
from garden_tui.project import Project
from garden_tui.review import decisions
from garden_tui.review.report import sections
from garden_tui.store.change import Edit
from garden_tui.store.files import encode
from garden_tui.text.lines import lines_of
from garden_tui.text.wording import one_line

TRAILER = "Expertise-Reason"


def accept_and_commit(project: Project, plan: decisions.Plan, reason: str = "") -> None:
    """Commits the files that the plan edits, and leaves whatever else is staged as it is."""
    root = project.places.root
    if project.places.git_dir is None:
        raise Refusal(f"{root} is not in a git repository, so nothing was accepted")
    earlier = [why for edit in plan.change.edits for why in _uncommitted_reasons(project, edit)]
    reasons = "; ".join(dict.fromkeys(filter(None, [plan.change.reason, *earlier])))
    decisions.accept(project, plan, reason)
    paths = (Path(os.path.realpath(edit.path)) for edit in plan.change.edits)
    names = [path.relative_to(root).as_posix() for path in paths if path.is_relative_to(root)]
    if not names:
        return
    literal = [f":(literal){name}" for name in names]
    try:
        project.git.run_as_user("add", "--intent-to-add", "--", *literal)
        options = ("--quiet", "--only", "--cleanup=whitespace", "--file=-")
        project.git.run_as_user(
            "commit", *options, "--", *literal, stdin=encode(_message(project, plan, reasons))
        )
    except Refusal as refusal:
        raise Refusal(f"accepted, but not committed. {refusal}") from refusal


def _uncommitted_reasons(project: Project, edit: Edit) -> Iterator[str]:
    """The reasons for garden-tui's uncommitted changes to the file.

    Anyone else's edits are refused, since the commit's trailer would excuse them too.
    """
    name = project.places.relative(Path(os.path.realpath(edit.path)))
    committed, text = project.git.read("HEAD", name), edit.before
    records = (
        r for r in project.journal.records() if r.state == "applied" and edit.path in r.files
    )
    while committed is not None and lines_of(text or "") != lines_of(committed):
        record = next(records, None)
        steps = project.journal.steps(record.id) if record else []
        step = next((s for s in steps if s.path == edit.path and s.after == text), None)
        if record is None or step is None:
            raise BadFile(
                edit.path, "has uncommitted edits. Commit them, or accept without a commit"
            )
        text = step.before
        yield record.reason


def _message(project: Project, plan: decisions.Plan, reasons: str) -> str:
    domains = ", ".join(dict.fromkeys(one_line(d.domain) for d in plan.deltas if d.domain))
    subject = f"docs: update the {domains + ' ' if 0 < len(domains) < 40 else ''}expertise"
    trailer = f"\n{TRAILER}: {one_line(reasons)}\n" if reasons else ""
    return f"{subject}\n\n{sections(project, plan.deltas)}{trailer}"
