"""Ranked search over entries."""

import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from garden_tui.expertise.model import Entry, Expert
from garden_tui.text.wording import printable

_MOST_WORDS = 64
_QUESTION_WORDS = frozenset(
    """a an and are can do does for how i in is it my of on or our should the there this to
    we what when where which who why with""".split()  # noqa: SIM905
)
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]")


@dataclass(frozen=True)
class Answer:
    domain: str
    entry: Entry
    score: float


def search(experts: Sequence[Expert], question: str, limit: int) -> list[Answer]:
    """Best first. A question is only words: FTS5's own syntax in it means nothing."""
    words = re.findall(r"[^\W_]+", _spaced(question).lower())
    words = [word for word in words if word not in _QUESTION_WORDS] or words
    entries = [(expert.domain, entry) for expert in experts for entry in expert.entries]
    if not words or not entries:
        return []
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE entries USING fts5(place, claim, text, tokenize=porter)")
        db.executemany(
            "INSERT INTO entries VALUES (?, ?, ?)",
            (
                (_spaced(f"{domain} {e.section} {e.topic}"), _spaced(e.statement), _spaced(e.text))
                for domain, e in entries
            ),
        )
        found = db.execute(
            """SELECT rowid, -bm25(entries, 0.5, 1.5, 1.0) AS score FROM entries
               WHERE entries MATCH ? ORDER BY score DESC, rowid LIMIT ?""",
            (" OR ".join(f'"{word}"' for word in words[:_MOST_WORDS]), limit),
        ).fetchall()
    return [Answer(entries[row - 1][0], entries[row - 1][1], score) for row, score in found]


def _spaced(text: str) -> str:
    """Each part of `camelCase`, and each character of a script without spaces, is a word too."""
    names = re.findall(r"\b[A-Za-z][a-z\d]+[A-Z]\w*", text)
    parts = (re.sub(r"(?<=[a-z\d])(?=[A-Z])", " ", name) for name in names)
    return _UNSPACED.sub(r" \g<0> ", " ".join([printable(text), *parts]))
