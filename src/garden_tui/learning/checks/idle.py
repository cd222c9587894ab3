"""An expert that was "improved" although nothing had happened to learn from."""

import re
from collections.abc import Iterator

from garden_tui.errors import Finding
from garden_tui.expertise.model import Document
from garden_tui.history.commits import Commit, History
from garden_tui.text.wording import count


def suspect(history: History, name: str) -> Commit | None:
    """The last commit to change this file, if no work was done since the one before it."""
    last = None
    for commit in reversed(history.commits):
        touches_it = any(change.path == name for change in commit.changes)
        if touches_it and last:
            return last if last.parents else None
        last = commit if touches_it else last
        if last and any(".claude/" not in change.path for change in commit.changes):
            return None
    return None


def check(history: History, commit: Commit, before: Document, after: Document) -> Iterator[Finding]:
    """Entries that cite a commit had something to learn from, however old."""
    known = {entry.id for entry in before.entries}
    unfounded = [
        entry
        for entry in after.entries
        if entry.id not in known
        and not any(map(history.find, re.findall(r"\b[0-9a-f]{7,40}\b", entry.text)))
    ]
    if unfounded and len(after.entries) > len(before.entries):
        added = count(len(unfounded), "entry", "entries")
        message = f"{commit.short} added {added}, though no code had changed since the last update"
        yield Finding("note", "idle-improvement", after.path, None, message, commit.short)
