"""What was decided in the queue and is not yet committed, and the one commit that takes it."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from pathlib import Path

from garden_tui.errors import BadFile, Refusal
from garden_tui.git.index import current_branch
from garden_tui.project import Project
from garden_tui.queue import items
from garden_tui.review import commit
from garden_tui.rules import installation
from garden_tui.store import files, team_files
from garden_tui.store.change import Change, Edit
from garden_tui.store.journal import Record, Step
from garden_tui.text import diffs
from garden_tui.text.lines import decode
from garden_tui.text.wording import count


@dataclass(frozen=True)
class Batch:
    change: Change
    """From HEAD to the files as they are."""
    message: str


def plan(project: Project) -> Batch:
    """A change goes in whole or waits, and so does every change that shares a file with it."""
    commit.ensure_possible(project)
    records = [r for r in project.journal.records()[::-1] if r.state == "applied"]
    records = [record for record in records if not record.worktree]
    edits = _differing(project, {path for record in records for path in record.files})
    steps = cache(project.journal.steps)
    makers: dict[Path, list[Record]] = {}
    for path, edit in edits.items():
        with suppress(BadFile):
            now = replace(edit, before=edit.after)
            makers[path] = commit.own_changes(
                project, project.places.relative(path.resolve()), now, steps
            )
    made = {record for chain in makers.values() for record in chain}
    branch = current_branch(project.git)
    decided = [record for record in records if _is_for_the_team(project, record)]
    by_hand = edits.keys() - makers.keys()
    doubtful = made | {r for r in decided if r.branch == branch and by_hand.intersection(r.files)}
    lacking = {record: set(_lacking(project, record, makers)) for record in doubtful}
    waiting = _with_neighbours({record for record in made if lacking[record]}, makers)
    taken = _with_neighbours(made.intersection(decided), makers) - waiting
    mixed = sorted(by_hand & {path for record in decided for path in lacking.get(record, ())})
    notes = [
        f"{project.places.relative(path)} has edits by hand too, so it is left out, with all that"
        " was accepted together with it"
        for path in mixed
    ]
    if not taken:
        raise Refusal("; ".join(notes) or "nothing that was accepted is waiting for a commit")
    chosen = tuple(edits[path] for path in sorted(makers) if taken.intersection(makers[path]))
    change = Change(f"Commit {count(len(chosen), 'file')}", chosen, tuple(notes))
    return Batch(change, _message(project, [record for record in records if record in taken]))


def carry_out(project: Project, batch: Batch) -> None:
    """Commits exactly what was shown."""
    project.ensure_writable()
    if not batch.message.strip():
        raise Refusal("the message is empty, so nothing was committed")
    if plan(project).change.edits != batch.change.edits:
        raise Refusal("the files changed meanwhile, so nothing was committed. Try again")
    commit.commit_files(project, *commit.committable(project, batch.change.edits), batch.message)


def _is_for_the_team(project: Project, record: Record) -> bool:
    """A decision, a change to the team's record, or the hook that its checks need."""
    folder = project.places.root / team_files.FOLDER
    is_recorded = any(path.is_relative_to(folder) for path in record.files)
    is_hook = record.title in (installation.INSTALL, installation.REMOVE)
    return bool(record.items) or is_recorded or is_hook


def _differing(project: Project, paths: Collection[Path]) -> dict[Path, Edit]:
    """Those that belong in a commit, and are not as HEAD has them."""
    inside = (path for path in paths if path.resolve().is_relative_to(project.places.root))
    named = {project.places.relative(path.resolve()): path for path in sorted(inside)}
    git, edits = project.git, list[Edit]()
    listing = ("ls-tree", "-r", "-z", "--name-only", "HEAD", "--", *commit.literal(named))
    present = git.stream(*listing) if named and git.resolve("HEAD") else ()
    known = [f"HEAD:{name}" for name in present]
    held = {name: decode(data) for name, data in git.read_each(known, files.MAX_BYTES)}
    for name, path in named.items():
        with suppress(BadFile):
            edit = Edit(path, held.get(f"HEAD:{name}"), files.read(path))
            if edit.before != edit.after:
                edits += commit.committable(project, [edit])[0].values()
    return {edit.path: edit for edit in edits}


def _lacking(project: Project, record: Record, makers: dict[Path, list[Record]]) -> Iterator[Path]:
    """The files whose part in this change is not committed, and could not be committed alone."""
    for step in project.journal.steps(record.id):
        if record not in makers.get(step.path, ()):
            with suppress(BadFile):
                for name in commit.committable(project, [Edit(step.path, None, "")])[0]:
                    if not _is_committed(project, name, step, record):
                        yield step.path


def _is_committed(project: Project, name: str, step: Step, record: Record) -> bool:
    texts = step.before, step.after, project.git.read("HEAD", name)
    before, after, head = ((text or "").replace("\r\n", "\n") for text in texts)
    if head in (before, after):
        return head == after
    with suppress(Refusal):  # its lines may have been reworded on the way into a commit
        last = project.git.run("log", "-1", "--format=%ct", "--", *commit.literal([name]))
        if int(last or 0) > datetime.fromisoformat(record.time).timestamp():
            return True
    return diffs.merge(before, after, head) == head


def _with_neighbours(records: set[Record], makers: dict[Path, list[Record]]) -> set[Record]:
    while more := {r for chain in makers.values() if records & {*chain} for r in chain} - records:
        records = records | more
    return records


def _message(project: Project, changes: Sequence[Record]) -> str:
    accepted = {item.delta.id: item.delta for item in items.own(project, status="accepted")}
    ids = dict.fromkeys(id for change in changes for id in change.items if id in accepted)
    others = [change.title for change in changes if ids.keys().isdisjoint(change.items)]
    reasons = [change.reason for change in changes]
    return commit.message(project, [accepted[id] for id in ids], reasons, others)
