"""Questions about entries: what the experts say, and where an entry came from."""

import math
import re
import sqlite3
from collections import Counter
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
from garden_tui.text.words import stem, terms, words

_ENOUGH = 0.5
"""The share of a question, by the weight of its words, that an answer holds."""
_CHAT = frozenset(
    """again am another anybody anyone anything been best better could did done else explain get
    gets getting go goes going good got had happen happens he her here him his idea im just keep
    keeps know like lot lots many may maybe me mean means might much need needed needs normally ok
    okay other out ought over proper properly really remind right shall she some somebody someone
    something still supposed tell thanks them thing things think those through too try trying up us
    usually very want wants way ways were whats whether while wonder would""".split()  # noqa: SIM905
)
"""How people put a question, as opposed to what it is about."""
_IF_UNKNOWN = (
    (re.compile(r"(?i)\b(?:i|we|to) (\w+)"), 0.5),
    (re.compile(r"(?<=\w )([A-Z][a-z]\w*)"), 2.0),
)
"""What a word weighs that no entry has: a verb may have a synonym there, and a name has none."""


@dataclass(frozen=True)
class Answer:
    domain: str
    entry: Entry
    score: float


def search(experts: Sequence[Expert], question: str, limit: int) -> list[Answer]:
    """Best first, and none if no entry holds enough of the question.

    A question is only words: FTS5's own syntax in it means nothing.
    """
    asked = set(map(stem, _subjects(question)))
    entries = [(expert.domain, entry) for expert in experts for entry in expert.entries]
    if not asked or not entries:
        return []
    held = []
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE entries USING fts5(place, claim, text)")
        for domain, entry in entries:
            stems = _columns(domain, entry)
            db.execute("INSERT INTO entries VALUES (?, ?, ?)", stems)
            held.append(asked.intersection(" ".join(stems).split()))
        found = db.execute(
            """SELECT rowid, -bm25(entries, 0.5, 1.5, 1.0) AS score FROM entries
               WHERE entries MATCH ? ORDER BY score DESC, rowid""",
            (" OR ".join(f'"{word}"' for word in sorted(asked)),),
        ).fetchall()
    # Bare keywords that are all known are a search for any of them.
    is_search = len(words(question)) >= len(question.split()) and asked == set().union(*held)
    shares = _shares(question, asked, held)
    fitting = [(row - 1, score) for row, score in found if is_search or shares[row - 1] >= _ENOUGH]
    return [Answer(entries[row][0], entries[row][1], score) for row, score in fitting[:limit]]


def _subjects(question: str) -> list[str]:
    said = words(question)
    return [word for word in said if word not in _CHAT] or said


def _columns(domain: str, entry: Entry) -> list[str]:
    columns = f"{domain} {entry.section} {entry.topic}", entry.statement, entry.text
    return [" ".join(terms(column)) for column in columns]


def _shares(question: str, asked: set[str], held: Sequence[set[str]]) -> list[float]:
    """How much of the question each entry holds. The rarer a word, the more it weighs."""
    uses = Counter(word for some in held for word in some)
    weights = {word: math.log(1 + len(held) / max(uses[word], 1)) for word in asked}
    for pattern, factor in _IF_UNKNOWN:
        for word in asked.intersection(terms(" ".join(pattern.findall(question)))) - uses.keys():
            weights[word] *= factor
    whole = math.fsum(weights.values())
    return [math.fsum(weights[word] for word in some) / whole for some in held]


def ask(
    project: Project, question: str, domain: str | None = None, limit: int = 10
) -> list[Answer]:
    return search(_asked(project, domain), question, limit)


def unknown_words(project: Project, question: str, domain: str | None = None) -> list[str]:
    """Those that no entry has, so that the question can be put in others."""
    columns = (_columns(x.domain, entry) for x in _asked(project, domain) for entry in x.entries)
    known = {term for some in columns for term in " ".join(some).split()}
    return [word for word in dict.fromkeys(_subjects(question)) if stem(word) not in known]


def _asked(project: Project, domain: str | None) -> Sequence[Expert]:
    return [find_expert(project, domain)] if domain else find_experts(project)


def introduced_by(project: Project, expert: Expert, entry: Entry) -> Commit | None:
    """None if the entry is not committed yet."""
    first_line = lines_of(expert.document(entry.file).text)[entry.line - 1].strip()
    with suppress(Refusal):
        history = project.history()
        name = project.places.relative(entry.file.resolve())  # a link has no lines in git
        sha = introduction(project.git, name, first_line[:200])
        return history.by_sha.get(sha or "")
    return None
