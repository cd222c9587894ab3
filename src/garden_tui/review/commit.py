"""Accepting and committing in one step, with the report as the message."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from garden_tui.errors import BadFile, Refusal
from garden_tui.project import Project
from garden_tui.queue.delta import Delta
from garden_tui.review import decisions
from garden_tui.review.report import sections
from garden_tui.store import files, team_files
from garden_tui.store.change import Edit
from garden_tui.store.journal import Record, Step
from garden_tui.text.lines import encode
from garden_tui.text.wording import one_line

Steps = Callable[[int], list[Step]]
"""The steps of a change. Cache it, since one change may hold many files."""
TRAILER = "Expertise-Reason"
# A commit would fail, end these early, or be lost when they are aborted.
_UNDER_WAY = {
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase or `git am`",
    "MERGE_HEAD": "a merge",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
}


def accept_and_commit(project: Project, plan: decisions.Plan, reason: str = "") -> None:
    """Commits the files that the plan edits, and leaves whatever else is staged as it is."""
    ensure_possible(project, ", or accept without a commit")
    plan = decisions.recorded(project, plan)
    edits, _ = committable(project, plan.change.edits)
    steps = cache(project.journal.steps)
    earlier = [r for name, edit in edits.items() for r in own_changes(project, name, edit, steps)]
    edits, tracked = committable(project, [*_records_of(project, earlier), *plan.change.edits])
    reasons = [plan.change.reason, *(past.reason for past in earlier)]
    decisions.accept(project, plan, reason)
    if plan.change.edits and not edits:
        raise Refusal("accepted, but not committed: git tracks none of its files")
    try:
        if edits:
            commit_files(project, edits, tracked, message(project, plan.deltas, reasons))
    except Refusal as error:
        raise Refusal(f"accepted, but not committed. {error}") from error


def ensure_possible(project: Project, otherwise: str = "") -> None:
    if project.places.git_dir is None:
        raise Refusal(f"{project.git.root} is not in a git repository, so nothing was changed")
    for marker, operation in _UNDER_WAY.items():
        if os.path.exists(project.places.git_dir / marker):
            raise Refusal(f"{operation} is under way. Finish it{otherwise}")


def commit_files(project: Project, names: Collection[str], tracked: set[str], text: str) -> None:
    """If it fails, the index is as it was."""
    git, new = project.git, sorted(set(names) - tracked)
    try:
        if new:
            git.run_as_user("add", "--intent-to-add", "--", *literal(new))
        options = ("--quiet", "--only", "--cleanup=whitespace", "--file=-")
        git.run_as_user("commit", *options, "--", *literal(names), stdin=encode(text))
    except BaseException:
        with suppress(Refusal):
            git.run("update-index", "--force-remove", "--", *new)
        raise


def committable(project: Project, edits: Iterable[Edit]) -> tuple[dict[str, Edit], set[str]]:
    """By name, the edits that belong in a commit; and the names that the index has already."""
    root, named = project.places.root, {}
    for edit in edits:
        real = Path(os.path.realpath(edit.path))
        if real.is_relative_to(root) and ".git" not in real.relative_to(root).parts:
            inner = real.parents[: len(real.relative_to(root).parts) - 1]
            if any(os.path.exists(folder / ".git") for folder in inner):
                cause = "is in a submodule or a nested repository. Accept without a commit"
                raise BadFile(edit.path, cause)
            named[project.places.relative(real)] = edit
    tracked = set(project.git.stream("ls-files", "-z", "--", *literal(named))) & named.keys()
    untracked = sorted(named.keys() - tracked)
    personal = {name for name in untracked if ".local." in Path(name).name}
    left_out = personal | project.git.ignored(untracked)
    left_out |= {name for name in untracked if named[name].after is None}
    return {name: edit for name, edit in named.items() if name not in left_out}, tracked


def _records_of(project: Project, changes: Iterable[Record]) -> Iterator[Edit]:
    """The commit takes these changes along, so it takes what the team's record says of them."""
    folder = project.places.root / team_files.FOLDER
    for step in (step for change in changes for step in project.journal.steps(change.id)):
        if step.path.is_relative_to(folder) and files.read_if_possible(step.path) == step.after:
            yield Edit(step.path, step.before, step.after)


def own_changes(project: Project, name: str, edit: Edit, steps: Steps) -> list[Record]:
    """garden-tui's own uncommitted changes to the file.

    Any other edit is refused, whether it is staged or not: the commit would take it, or drop it.
    """
    committed, texts, changes = _versions(project, "HEAD", name), [edit.before], []
    records = (
        r for r in project.journal.records() if r.state == "applied" and edit.path in r.files
    )
    while texts[-1] not in committed and (record := next(records, None)):
        for step in steps(record.id):
            if step.path == edit.path and step.after == texts[-1]:
                texts.append(step.before)
                changes.append(record)
    is_ours = texts[-1] in committed and not _versions(project, "", name).isdisjoint(texts)
    if not is_ours or _has_new_mode(project, name):
        raise BadFile(edit.path, "has uncommitted edits. Commit them, or accept without a commit")
    return changes


def _versions(project: Project, commit: str, name: str) -> set[str | None]:
    """A file as git holds it, and as git would check it out, which may change its line ends."""
    if (text := project.git.read(commit, name)) is None:
        return {None}
    return {text, project.git.run_as_user("cat-file", "--filters", f"{commit}:{name}")}


def _has_new_mode(project: Project, name: str) -> bool:
    changes = (
        project.git.run_as_user("diff", "--raw", *side, "--", *literal([name])).split()
        for side in ((), ("--cached",))
    )
    return any({raw[0][1:], raw[1]} == {"100644", "100755"} for raw in changes if raw)


def literal(names: Iterable[str]) -> list[str]:
    return [f":(literal){name}" for name in names]


def message(
    project: Project, deltas: Sequence[Delta], reasons: Iterable[str], others: Sequence[str] = ()
) -> str:
    """`others` are the titles of the changes that go along, such as a refusal's record."""
    domains = ", ".join(dict.fromkeys(one_line(d.domain) for d in deltas))
    is_named = 0 < len(domains) < 40 and all(delta.domain for delta in deltas)
    subject = f"docs: update the {domains + ' ' if is_named else ''}expertise"
    if all(delta.kind == "agent" for delta in deltas):
        subject = f"chore: update the {'Claude Code set-up' if deltas else 'record of decisions'}"
    why = one_line("; ".join(dict.fromkeys(filter(None, reasons))))
    parts = (f"{subject}\n", sections(project, deltas, others), why and f"{TRAILER}: {why}\n")
    return "\n".join(filter(None, parts))
