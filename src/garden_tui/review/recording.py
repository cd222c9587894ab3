"""What accepting adds to the team's record: each lesson, and the reason for each removal."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from garden_tui.errors import Refusal
from garden_tui.experts import comparison, following, revised
from garden_tui.experts.discovery import READERS, own_experts
from garden_tui.experts.model import Entry
from garden_tui.host.instructions import placement
from garden_tui.project import Project
from garden_tui.queue import records
from garden_tui.queue.delta import Delta
from garden_tui.queue.records import Accepted
from garden_tui.store import files, team_files
from garden_tui.store.change import Change, Draft, Edit


def with_records(
    project: Project, change: Change, deltas: Sequence[Delta], touched: Sequence[Entry] = ()
) -> Change:
    """The change that accepts these deltas, with the files that tell the team of it."""
    draft, root = Draft(), project.places.root
    edits = [edit for edit in change.edits if is_the_teams(project, edit.path)]
    experts, after = own_experts(project), {edit.path: edit.after or "" for edit in edits}
    kinds = comparison.guarded(
        dict.fromkeys([*(path for expert in experts for path in expert.files), *after]),
        root,
        lambda path: after[path] if path in after else files.read_if_possible(path),
    )
    kinds |= {d.path: expert.kind for expert in experts for d in expert.documents}
    old = [entry for expert in experts for entry in expert.entries]
    new = [entry for entry in old if entry.file not in after]
    new += (e for p in after if p in kinds for e in READERS[kinds[p]](p, after[p]).entries)
    _record_lessons(project, draft, deltas, old, new)
    for revision in revised.of_edits(project, edits, kinds, change.reason or change.title, touched):
        add(project, draft, revised.KIND, str(revision.date), revision)
    ids = {delta.id for delta in deltas}
    for path in (path for path, refused in records.refusals(root).items() if refused.id in ids):
        with _if_possible(project, draft, path):
            draft.write(path, None)
    folders = {path.parent for path in draft.written()}
    if any(folder.name == revised.KIND or not folder.exists() for folder in folders):
        draft.notes.append(how_it_travels(project, next(iter(draft.written()))))
    added = draft.change("")
    return Change(
        change.title, (*change.edits, *added.edits), (*change.notes, *added.notes), change.reason
    )


def how_it_travels(project: Project, record: Path) -> str:
    if placement.is_ignored(project, record):
        return f"Git ignores {team_files.FOLDER}/, so your team will not get this record"
    return f"The new files under {team_files.FOLDER}/ belong in the commit, for your team"


def is_the_teams(project: Project, path: Path) -> bool:
    is_personal = ".local." in path.name or placement.is_ignored(project, path)
    return path.is_relative_to(project.places.root) and not is_personal


def add(project: Project, draft: Draft, kind: str, name: str, record: Struct) -> None:
    path = team_files.path_for(project.places.root, kind, name, record)
    with _if_possible(project, draft, path):
        team_files.write(draft, path, record)


@contextmanager
def _if_possible(project: Project, draft: Draft, path: Path) -> Iterator[None]:
    """A record that cannot be written must not stop the decision."""
    try:
        with draft.attempt():
            yield
            project.door.safeguards.check(Edit(path, files.read(path), draft.read(path)))
    except Refusal as refusal:
        cause = str(refusal).replace(f"{project.places.root}/", "")
        draft.notes.append(f"Left out of the team's record: {cause}")


def _record_lessons(
    project: Project, draft: Draft, deltas: Sequence[Delta], old: list[Entry], new: list[Entry]
) -> None:
    known = records.lessons(project.places.root)
    live = [lesson for lesson in known.values() if not lesson.retired]
    before, after = following.follow(live, old), following.follow(live, new)
    for path, lesson in known.items():
        if lesson in before and (now := _revised(lesson, before[lesson], deltas, lesson in after)):
            with _if_possible(project, draft, path):
                team_files.write(draft, path, now)
    standing, had = {lesson.id for lesson in after}, set(old)
    strangers = list(had - set(before.values()))
    for delta in (d for d in deltas if records.is_lesson(d) and d.id not in standing):
        homes = sorted(following.verbatim(delta.text, new), key=had.__contains__)
        if homes and is_the_teams(project, homes[0].file):
            lesson = Accepted.of(delta, project.today(), project.places.relative(homes[0].file))
            unlike = {entry.id for entry in following.resembling(lesson, strangers)} - {homes[0].id}
            lesson = replace(lesson, unlike=tuple(sorted(unlike)))
            add(project, draft, records.LESSONS, lesson.id, lesson)


def _revised(
    lesson: Accepted, entry: Entry, deltas: Sequence[Delta], is_found: bool
) -> Accepted | None:
    """The record of a lesson whose entry these deltas reword, replace or take away."""
    update = next((d for d in deltas if d.kind == "update" and entry.id in d.entries), None)
    if update and update.rules:
        return replace(lesson, retired=True)
    if is_found:
        return None
    return replace(lesson, text=update.masked().text) if update else replace(lesson, retired=True)
