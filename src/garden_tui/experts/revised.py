"""The record of what an accepted item removed or rewrote, so that a teammate's guard passes it."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from garden_tui.errors import Refusal
from garden_tui.experts import comparison
from garden_tui.experts.discovery import READERS
from garden_tui.experts.model import Entry, ExpertKind
from garden_tui.findings import Finding
from garden_tui.project import Project
from garden_tui.store.change import Edit
from garden_tui.text import conflicts, meaning
from garden_tui.text.secrets import mask
from garden_tui.text.wording import shorten

KIND = "revisions"
_MOST = 40  # in one file, which keeps it under the record's limit
_WORDS = 300


class Changed(Struct, frozen=True, omit_defaults=True):
    code: str
    """What the guard would have called it; `curated` if it had no objection yet."""
    file: str
    subject: str
    """An entry's id, or a section's name."""
    was: str = ""

    def excuses(self, finding: Finding, name: str, entry: Entry | None) -> bool:
        """The guard's base may hold the entry as it was before an honest rewording."""
        if (self.code == "undated-entry") != (finding.code == "undated-entry") or self.file != name:
            return False
        if self.subject == finding.subject:
            return True
        return meaning.similarity(self.was, _words(entry) if entry else "") >= comparison.EDITED


class Revised(Struct, frozen=True):
    reason: str
    date: datetime.date
    head: str
    """The commit that it was made on, which tells it from an equal one."""
    changed: tuple[Changed, ...]


def of_edits(
    project: Project,
    edits: Sequence[Edit],
    kinds: Mapping[Path, ExpertKind],
    reason: str,
    touched: Sequence[Entry] = (),
) -> Iterator[Revised]:
    """What the guard would not pass, and `touched`: harmless steps can add up to a removal."""
    edits = [e for e in edits if e.path in kinds and not conflicts.first_line(e.before or "")]
    before, after = {e.path: e.before for e in edits}, {e.path: e.after for e in edits}
    kinds = {path: kinds[path] for path in before}
    found = comparison.compare(kinds, before.get, after.get)
    changed = []
    for finding in (f for f in found if f.code != "invalid-yaml"):
        old = READERS[kinds[finding.file]](finding.file, before[finding.file] or "")
        was = next((_words(e) for e in old.entries if e.id == finding.subject), "")
        name = project.places.relative(finding.file)
        changed.append(Changed(finding.code, name, finding.subject, was))
    named = {(change.file, change.subject) for change in changed}
    for entry in (entry for entry in touched if entry.file in before):
        if ((name := project.places.relative(entry.file)), entry.id) not in named:
            changed.append(Changed("curated", name, entry.id))
    head, why = "", shorten(mask(reason), 1000)
    with suppress(Refusal):
        head = project.git.head() if changed else ""
    for start in range(0, len(changed), _MOST):
        yield Revised(why, project.today(), head, tuple(changed[start : start + _MOST]))


def _words(entry: Entry) -> str:
    return shorten(mask(entry.statement), _WORDS)
