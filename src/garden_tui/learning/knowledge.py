"""Whether the experts or the instructions already say what an insight says."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from garden_tui.expertise import meaning
from garden_tui.learning import roles
from garden_tui.learning.insight import Insight, Revision, drop
from garden_tui.learning.material import Material

RETOLD = 0.7
"""An entry with this share of a lesson's keywords tells the same lesson."""


def drop_known(insights: Sequence[Insight], material: Material) -> Iterator[Revision]:
    entries = [(expert, entry) for expert in material.experts for entry in expert.entries]
    for insight in (i for i in insights if i.kind == "add" and i.checked and entries):
        own = meaning.semantic_hash(insight.text)
        names = [_short(subject) for subject in insight.subjects]
        is_quoted = insight.is_mined and not names
        lesson = meaning.keywords(f"{insight.text} {insight.why}") if is_quoted else None
        for expert, entry in entries:
            text, words, keywords = _reading(entry.text)
            if (
                own in words
                or (names and all(name in text for name in names))
                or (lesson and len(lesson & keywords) >= RETOLD * len(lesson))
            ) and not meaning.contradicts(insight.text, entry.statement):
                yield drop(insight, f"{expert.domain} already says so, at line {entry.line}")
                break


def _short(subject: str) -> str:
    """People often leave out the start of a path."""
    parts = subject.lower().rstrip("/").split("/")
    if subject.endswith("/"):
        return "/".join(parts[-2:]) if len(parts) > 1 else subject.lower()
    return parts[-1] if parts[-1].startswith(roles.stem(subject)) else "/".join(parts[-2:])


@lru_cache(maxsize=20_000)
def _reading(text: str) -> tuple[str, str, set[str]]:
    return text.lower(), meaning.semantic_hash(text), meaning.keywords(text)
