"""Writes users' files: journalled first, applied whole or not at all, and undone exactly."""

import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from garden_tui.errors import BadFile, BadText, Refusal, Vanished
from garden_tui.git.index import current_branch
from garden_tui.git.process import Git
from garden_tui.places import Places
from garden_tui.store import files, team_files
from garden_tui.store.change import Change, Edit
from garden_tui.store.journal import Journal, Record, Step
from garden_tui.store.queue import Decision
from garden_tui.store.safeguards import Safeguards
from garden_tui.text import diffs, json_edit, yaml

_PARSERS = {".json": json_edit.load, ".yaml": yaml.load, ".yml": yaml.load}


class Door:
    def __init__(self, journal: Journal, places: Places, git: Git) -> None:
        self._journal, self._places, self._git = journal, places, git
        self._lock = journal.database.path.with_name("write.lock")
        self.safeguards = Safeguards(places, git)

    def apply(self, change: Change, decisions: Sequence[Decision] = ()) -> None:
        with self._locked():
            steps = [self._prepare(edit) for edit in change.edits]
            is_here = any(step.path.is_relative_to(self._places.root) for step in steps)
            branch = current_branch(self._git) if is_here else ""
            number = self._journal.start(change, branch, steps, decisions)
            try:
                self._write_all(steps)
                self._journal.finish(number, "applied", decisions)
            except BaseException:
                with suppress(Refusal):  # if this fails too, it is reported as interrupted
                    self._take_back(self._undoable(number))
                raise

    def plan_undo(self, number: int | None = None, forget: bool = False) -> Change:
        record = self._undoable(number)
        return _forgetting(record) if forget else _undoing(record, self._reversed(record))

    def undo(self, number: int | None = None, forget: bool = False) -> Change:
        """Take back the last change, or the one numbered, keeping edits made since."""
        with self._locked():
            record = self._undoable(number)
            if not forget:
                return self._take_back(record)
            self._journal.finish(record.id, "forgotten", _reopened(record))
            return _forgetting(record)

    def interrupted(self) -> list[Record]:
        """The changes whose process died halfway. They stay as they are until a person decides."""
        if not any(record.state == "started" for record in self._journal.records()):
            return []
        with self._locked():  # a write that is still under way has ended by now
            return [record for record in self._journal.records() if record.state == "started"]

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout  # slow to import, and looking needs no lock

        try:
            self._lock.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with FileLock(self._lock, timeout=30):
                yield
        except Timeout as error:
            raise Refusal("another garden-tui is writing; try again when it is done") from error
        except OSError as error:
            path = Path(error.filename or self._lock)
            raise BadFile(path, error.strerror or str(error)) from error

    def _prepare(self, edit: Edit) -> Step:
        self.safeguards.check(edit)
        path, mode, link = edit.path, edit.mode, None
        if edit.before is not None and os.path.exists(path):
            mode = stat.S_IMODE(path.stat().st_mode)
            if not mode & 0o222 or not os.access(path, os.W_OK):
                raise BadFile(path, "the file is read-only")
        if edit.after is None and path.is_symlink():
            link = os.readlink(path)
        new_folders = sum(not os.path.lexists(folder) for folder in path.parents)
        return Step(path, edit.before, edit.after, mode, link, new_folders)

    def _undoable(self, number: int | None) -> Record:
        for record in (r for r in self._journal.records() if r.state in ("started", "applied")):
            if record.id == number or (number is None and not record.worktree):
                return record
        raise Refusal("nothing to undo" if number is None else f"no change {number} to undo")

    def _reversed(self, record: Record) -> list[Step]:
        made = self._journal.steps(record.id)[::-1]
        if record.state == "started":  # what it never wrote, or someone has built on, stays
            made = [step for step in made if _holds(step.path, step.after)]
        if made:
            self._ensure_here(record)
        steps = [step for step in map(_backwards, made) if step.before != step.after]
        folder = self._places.root / team_files.FOLDER  # `git stash` leaves a new record behind
        main = {step.path for step in made if not step.path.is_relative_to(folder)}
        if made and not any(step.path in main or not main for step in steps):
            raise Vanished(record.title, record.id)
        for step in (step for step in steps if step.after is not None):  # deleting needs no check
            self.safeguards.check(Edit(step.path, step.before, step.after))
        return steps

    def _ensure_here(self, record: Record) -> None:
        """A branch that is gone was merged or renamed, and its change may well be here."""
        if record.worktree and any(f.is_relative_to(record.worktree) for f in record.files):
            raise Refusal(f"“{record.title}” was made in {record.worktree}; undo it there")
        is_elsewhere = record.branch and record.branch != current_branch(self._git)
        if is_elsewhere and self._git.resolve(f"refs/heads/{record.branch}"):
            raise Refusal(f"“{record.title}” was made on the branch {record.branch}; undo it there")

    def _take_back(self, record: Record) -> Change:
        self._write_all(steps := self._reversed(record))
        for step in self._journal.steps(record.id)[::-1] if record.state == "started" else ():
            with suppress(OSError):
                files.scratch_for(step.path).unlink()
            _prune(step.path, step.new_folders)
        self._journal.finish(record.id, "undone", _reopened(record))
        return _undoing(record, steps)

    def _write_all(self, steps: Sequence[Step]) -> None:
        for step in steps:
            _ensure_unchanged(step)
        for done, step in enumerate(steps):
            try:
                self._write(step)
            except BadFile:
                for made in reversed(steps[:done]):
                    self._write(replace(made, before=made.after, after=made.before))
                raise

    def _write(self, step: Step) -> None:
        try:
            if step.after is None:
                _ensure_unchanged(step)
                step.path.unlink()
                made_with_it = (past.new_folders for past in self._journal.past(step.path))
                _prune(step.path, max([step.new_folders, *made_with_it]))
            elif step.link and step.before is None:
                step.path.parent.mkdir(parents=True, exist_ok=True)
                step.path.symlink_to(step.link)
            else:
                files.replace(step.path, step.after, step.mode, lambda: _ensure_unchanged(step))
        except OSError as error:
            raise BadFile(step.path, f"cannot write: {error.strerror}") from error


def _undoing(record: Record, steps: Sequence[Step]) -> Change:
    title = f"Undo{' (it was interrupted)' * (record.state == 'started')}: {record.title}"
    return Change(
        title, tuple(Edit(step.path, step.before, step.after) for step in steps), is_undo=True
    )


def _forgetting(record: Record) -> Change:
    return Change(f"Forget, and leave its files as they are: {record.title}", is_undo=True)


def _reopened(record: Record) -> list[Decision]:
    """An interrupted change had not yet decided its items."""
    return [Decision(item, "pending") for item in record.items if record.state == "applied"]


def _holds(path: Path, text: str | None) -> bool:
    with suppress(BadFile):
        return files.read(path) == text
    return False


def _ensure_unchanged(step: Step) -> None:
    if files.read(step.path) != step.before:
        raise BadFile(step.path, "changed since it was read, so nothing was written. Try again")


def _backwards(step: Step) -> Step:
    """The step that takes `step` back, starting from the file as it is now."""
    current = files.read(step.path)
    if current in (step.after, step.before):
        return replace(step, before=current, after=step.before)
    if current is None or step.before is None or step.after is None:
        raise BadFile(step.path, "cannot undo: the file was edited, made or deleted since")
    merged = diffs.merge(step.after, step.before, current)
    if merged is None or (_parses(step.path, step.before, current) > _parses(step.path, merged)):
        raise BadFile(step.path, "cannot undo: the same lines were edited since")
    return replace(step, before=current, after=merged)


def _parses(path: Path, *texts: str) -> bool:
    try:
        for text in texts:
            _PARSERS.get(path.suffix, str)(text)
    except BadText:
        return False
    return True


def _prune(path: Path, folders: int) -> None:
    """Remove the folders that were made for a file, as far as they are empty."""
    with suppress(OSError):
        for folder in path.parents[:folders]:
            folder.rmdir()
