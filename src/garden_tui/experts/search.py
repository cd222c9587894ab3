"""Questions about entries: what the experts say, and where an entry came from."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass

from garden_tui.errors import Refusal
from garden_tui.experts.discovery import find_expert, find_experts
from garden_tui.experts.model import Entry, Expert
from garden_tui.git.commits import Commit
from garden_tui.git.search import introduction
from garden_tui.project import Project
from garden_tui.text.lines import lines_of
from garden_tui.text.words import terms


@dataclass(frozen=True)
class Answer:
    domain: str
    entry: Entry
    score: float


def search(experts: Sequence[Expert], question: str, limit: int) -> list[Answer]:
    """Best first. A question is only words: FTS5's own syntax in it means nothing."""
    words = terms(question)
    entries = [(expert.domain, entry) for expert in experts for entry in expert.entries]
    if not words or not entries:
        return []
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE entries USING fts5(place, claim, text)")
        for domain, entry in entries:
            columns = f"{domain} {entry.section} {entry.topic}", entry.statement, entry.text
            stems = [" ".join(terms(column)) for column in columns]
            db.execute("INSERT INTO entries VALUES (?, ?, ?)", stems)
        found = db.execute(
            """SELECT rowid, -bm25(entries, 0.5, 1.5, 1.0) AS score FROM entries
               WHERE entries MATCH ? ORDER BY score DESC, rowid LIMIT ?""",
            (" OR ".join(f'"{word}"' for word in words), limit),
        ).fetchall()
    return [Answer(entries[row - 1][0], entries[row - 1][1], score) for row, score in found]


def ask(
    project: Project, question: str, domain: str | None = None, limit: int = 10
) -> list[Answer]:
    experts = [find_expert(project, domain)] if domain else find_experts(project)
    return search(experts, question, limit)


def introduced_by(project: Project, expert: Expert, entry: Entry) -> Commit | None:
    """None if the entry is not committed yet."""
    first_line = lines_of(expert.document(entry.file).text)[entry.line - 1].strip()
    with suppress(Refusal):
        history = project.history()
        sha = introduction(project.git, project.places.relative(entry.file), first_line[:200])
        return history.by_sha.get(sha or "")
    return None
