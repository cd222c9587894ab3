"""What became of each accepted lesson, on this branch. The files decide, and not the database."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.experts import following
from garden_tui.experts.curator.additions import says
from garden_tui.experts.discovery import find_experts
from garden_tui.experts.model import Entry
from garden_tui.project import Project
from garden_tui.queue import records
from garden_tui.queue.records import Accepted
from garden_tui.store import files, team_files
from garden_tui.store.journal import Record
from garden_tui.store.queue import Status

_MAY_BE_ESCAPED = re.compile(r"""["'\\\n@!<]""")


@dataclass(frozen=True)
class Standing:
    lesson: Accepted
    status: Status
    """Declined if a person deleted it, and pending if it never reached this branch."""
    domain: str = ""
    entry: Entry | None = None

    @property
    def is_reworded(self) -> bool:
        return self.entry is not None and not says(self.entry, self.lesson.text)


def standings(project: Project, own: Sequence[Accepted]) -> dict[str, Standing]:
    """By item id, for the team's lessons and for `own`, which the database calls accepted."""
    recorded = list(records.lessons(project.places.root).values())
    ids = {lesson.id for lesson in recorded}
    lessons = [*recorded, *(lesson for lesson in own if lesson.id not in ids)]
    if not lessons:
        return {}
    domains = {entry: e.domain for e in find_experts(project) for entry in e.entries}
    entries = _followed(tuple(lesson for lesson in lessons if not lesson.retired), tuple(domains))
    branch, found = _Branch(project), []
    for lesson in lessons:
        entry, is_recorded = entries.get(lesson), lesson.id in ids
        here = Standing(lesson, "accepted", domains[entry] if entry else "", entry)
        # Without its record, a neighbour that resembles it could pass for it.
        is_doubtful = not is_recorded and here.is_reworded and branch.had_a_record(lesson)
        is_settled = lesson.retired or (entry and not is_doubtful)
        found.append(here if is_settled else Standing(lesson, branch.fate(lesson, is_recorded)))
    found.sort(key=lambda s: (s.entry is not None, s.lesson.date))
    return {standing.lesson.id: standing for standing in found}


_followed = lru_cache(maxsize=2)(following.follow)


class _Branch:
    """Tells a lesson that was deleted from one that was never here."""

    def __init__(self, project: Project) -> None:
        self._project, self._root = project, project.places.root
        self._folder = team_files.folder(self._root, records.LESSONS)

    def had_a_record(self, lesson: Accepted) -> bool:
        change = self._changes.get(lesson.id)
        return any(self._is_record(path, lesson) for path in (change.files if change else ()))

    def fate(self, lesson: Accepted, is_recorded: bool) -> Status:
        change = self._changes.get(lesson.id)
        paths = [p for p in change.files if team_files.FOLDER not in p.as_posix()] if change else []
        words = max(_MAY_BE_ESCAPED.split(lesson.text), key=len)
        if change and change.worktree and any(words in files.read_if_possible(p) for p in paths):
            return "accepted"  # the worktrees share one queue, and that one is still at work
        if f"/{lesson.id}-" in self._log("--name-only", "HEAD", "--", str(self._folder)):
            return "declined"
        if change is None or (not is_recorded and self.had_a_record(lesson)):
            return "pending"
        base = change.worktree or self._root
        names = [p.relative_to(base).as_posix() for p in paths if p.is_relative_to(base)]
        if not (where := [f":(literal){name}" for name in (lesson.file, *names) if name]):
            return "declined"
        search = ("-1", "--name-only", "--no-textconv", f"-S{words}")
        is_elsewhere = self._log(*search, "--all", "--reflog", "--", *where)
        is_only_elsewhere = is_elsewhere and not self._log(*search, "HEAD", "--", *where)
        return "pending" if is_only_elsewhere else "declined"

    @staticmethod
    def _is_record(path: Path, lesson: Accepted) -> bool:
        return path.parent.name == records.LESSONS and path.name.startswith(lesson.id)

    @cached_property
    def _changes(self) -> Mapping[str, Record]:
        """By item id, the last change that decided it."""
        applied = (r for r in self._project.journal.records()[::-1] if r.state == "applied")
        return {id: record for record in applied for id in record.items}

    @cached_property
    def _head(self) -> str:
        with suppress(Refusal):
            return self._project.git.head()
        return ""

    def _log(self, *arguments: str) -> str:
        def ask() -> str:
            with suppress(Refusal, ValueError):  # a record's words may hold a null character
                return self._project.git.run("log", "--format=", "--no-renames", *arguments)
            return ""

        return self._head and self._project.kept(("log", self._head, arguments), ask)
