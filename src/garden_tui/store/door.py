"""Writes users' files: journalled first, applied whole or not at all, and undone exactly."""

import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from garden_tui.errors import BadFile, BadText, Refusal
from garden_tui.places import EXPERTISE_FILE, Places, is_instructions
from garden_tui.store import files
from garden_tui.store.change import Change, Edit
from garden_tui.store.journal import Journal, Record, Step
from garden_tui.store.queue import Decision
from garden_tui.text import diffs, frontmatter, json_edit, markdown, yaml
from garden_tui.text.wording import one_line, printable, slug

_PARSERS = {".json": json_edit.load, ".yaml": yaml.load, ".yml": yaml.load}


class Door:
    def __init__(self, journal: Journal, places: Places) -> None:
        self._journal, self._places = journal, places

    def apply(self, change: Change, decisions: Sequence[Decision] = ()) -> None:
        with self._locked():
            steps = [self._prepare(edit) for edit in change.edits]
            title, reason = one_line(change.title), printable(change.reason)
            number = self._journal.start(title, reason, steps, decisions)
            try:
                self._write_all(steps)
                self._journal.finish(number, "applied", decisions)
            except BaseException:
                with suppress(Refusal):  # if this fails too, the next write rolls it back
                    self._roll_back(number)
                raise

    def plan_undo(self, number: int | None = None) -> Change:
        record = self._undoable(number)
        return _undoing(record, self._reversed(record))

    def undo(self, number: int | None = None) -> Change:
        """Take back the last change, or the one numbered, keeping edits made since."""
        with self._locked() as interrupted:
            if interrupted and number in (None, interrupted[0].id):
                return _undoing(interrupted[0], ())
            record = self._undoable(number)
            self._write_all(steps := self._reversed(record))
            reopened = [Decision(item, "pending") for item in record.items]
            self._journal.finish(record.id, "undone", reopened)
            return _undoing(record, steps)

    @contextmanager
    def _locked(self) -> Iterator[list[Record]]:
        """Takes the write lock, then rolls back and yields any change that was interrupted."""
        lock = self._journal.database.path.with_name("write.lock")
        try:
            lock.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with FileLock(lock, timeout=30):
                interrupted = [r for r in self._journal.records() if r.state == "started"]
                for record in interrupted:
                    self._roll_back(record.id)
                yield interrupted
        except Timeout as error:
            raise Refusal("another garden-tui is writing; try again when it is done") from error
        except OSError as error:
            raise BadFile(Path(error.filename or lock), error.strerror or str(error)) from error

    def _prepare(self, edit: Edit) -> Step:
        ensure_confined(self._places, edit)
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
        for record in self._journal.records():
            if record.state != "undone" and number in (None, record.id):
                return record
        raise Refusal("nothing to undo" if number is None else f"no change {number} to undo")

    def _reversed(self, record: Record) -> list[Step]:
        steps = [_backwards(step) for step in reversed(self._journal.steps(record.id))]
        for step in (step for step in steps if step.after is not None):  # deleting needs no check
            ensure_confined(self._places, Edit(step.path, step.before, step.after))
        return [step for step in steps if step.before != step.after]

    def _roll_back(self, number: int) -> None:
        """Put back what an unfinished change wrote, except in files that were edited since."""
        for step in reversed(self._journal.steps(number)):
            with suppress(OSError):
                files.scratch_for(step.path).unlink()
            if _holds(step.path, step.after):
                self._write(replace(step, before=step.after, after=step.before))
            _prune(step.path, step.new_folders)
        self._journal.finish(number, "undone")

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


def ensure_confined(places: Places, edit: Edit) -> None:
    """Refuses an edit that `..` or a project's symlink would send to an unrelated file."""
    path = edit.path
    if ".." in path.parts or not path.is_absolute():
        raise BadFile(path, "the path leads out of its folder")
    is_users = path.is_relative_to(places.host) or path.is_relative_to(places.config)
    roots = [r for r in (places.root, places.main_checkout) if path.is_relative_to(r)]
    if is_users or not roots:  # links there are the user's own, as dotfiles often are
        return
    real = Path(os.path.realpath(path))
    if edit.after is None or (edit.before is None and not path.is_symlink()):
        real = Path(os.path.realpath(path.parent), path.name)  # deleting takes only the link
    if real == path or _is_agent_or_expert(real):
        return
    if real.is_relative_to(roots[0]) and _is_same_kind(path, real.relative_to(roots[0])):
        return
    raise BadFile(path, f"a symlink leads to {real}, which is no agent or expert; nothing written")


def _undoing(record: Record, steps: Sequence[Step]) -> Change:
    title = f"Undo{' (it was interrupted)' * (record.state == 'started')}: {record.title}"
    return Change(
        title, tuple(Edit(step.path, step.before, step.after) for step in steps), is_undo=True
    )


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


def _is_agent_or_expert(real: Path) -> bool:
    text = files.read(real)
    if text is None or real.suffix != ".md":
        return text is not None and real.name == EXPERTISE_FILE
    is_agent = {"name", "description"} <= frontmatter.parse(text).keys.keys()
    return is_agent or any(slug(h.title) == "expertise" for h in markdown.parse(text).headings)


def _is_same_kind(path: Path, target: Path) -> bool:
    """Inside the project: `CLAUDE.md` to `AGENTS.md`, or a linked folder of such files."""
    if ".git" in target.parts:
        return False
    if is_instructions(path) and is_instructions(target):
        return True
    is_new = not os.path.lexists(path)
    return target.name == path.name and (is_new or "claude" in target.parent.as_posix().lower())
