"""The screens that every candidate passes: proved, not obvious, undecided and not yet known."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from garden_tui.experts.model import Entry
from garden_tui.git import roles
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate, Revision, drop
from garden_tui.learning.material import Material
from garden_tui.text import meaning
from garden_tui.text.wording import one_line
from garden_tui.text.words import keywords

_TICKET = re.compile(r"#\d+")
# These sections list files, which does not say that they change together.
_INVENTORIES = ("overview", "core_implementation")
_ADVISES = re.compile(
    r"\b(add|updat|regist|sync|keep|chang|edit|touch|us(e|ing)|prefer|must|should|need|always|never"
    r"|also|too|together|follow|format|regenerat|generat|bump|list|requir|writ|nam(e|ing)|convention)"
)


def drop_known(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    entries = [(expert, entry) for expert in material.experts for entry in expert.entries]
    for candidate in (i for i in candidates if i.kind == "add" and i.checked and entries):
        says = _recogniser(candidate)
        for expert, entry in entries:
            if says(entry) and not meaning.contradicts(candidate.text, entry.statement):
                yield drop(candidate, f"{expert.domain} already says so, at line {entry.line}")
                break


def _recogniser(candidate: Candidate) -> Callable[[Entry], bool]:
    own = meaning.semantic_hash(candidate.text)
    names = [_short(subject) for subject in candidate.subjects]
    is_from_one_commit = candidate.is_mined and not names
    lesson = keywords(f"{candidate.text} {candidate.why}")
    files = [_short(path) for path in candidate.paths]
    outputs = [n for rule in candidate.rules if "*" not in rule.then for n in _mentions(rule.then)]
    sources = {*candidate.commits, *_TICKET.findall(" ".join(e.note for e in candidate.evidence))}

    def says(entry: Entry) -> bool:
        text, words, keywords, cited = _reading(entry.text)
        if own in words:
            return True
        if is_from_one_commit:
            is_from_there = bool(sources & cited) and any(file in text for file in files)
            return is_from_there or len(lesson & keywords) >= weights.RETOLD * len(lesson)
        if "generat" in text and any(output in text for output in outputs):
            return True  # the entry says that a generator writes the rule's target
        is_named = bool(names) and all(name in text for name in names)
        return is_named and entry.section not in _INVENTORIES and bool(_ADVISES.search(text))

    return says


def _short(subject: str) -> str:
    """The part of a path that an entry would mention: people rarely write all of it."""
    parts = subject.lower().rstrip("/").split("/")
    if subject.endswith("/"):
        return "/".join(parts[1:3]) if len(parts) > 2 else subject.lower()
    return parts[-1] if parts[-1].startswith(roles.stem(subject)) else "/".join(parts[-2:])


def _mentions(path: str) -> list[str]:
    """How prose may name a file: `route_table.py` is also "the route table"."""
    words = roles.name(path).lower().partition(".")[0].replace("_", " ")
    return [_short(path), words] if " " in words else [_short(path)]


@lru_cache(maxsize=20_000)
def _reading(text: str) -> tuple[str, str, set[str], set[str]]:
    cited = {*_TICKET.findall(text), *re.findall(r"\b[0-9a-f]{7}", text)}
    return one_line(text).lower(), meaning.semantic_hash(text), keywords(text), cited


def verify(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    """Drop what has no evidence, or cites a commit or path that the repository lacks."""
    history = material.history
    for candidate in candidates:
        commits = [e.commit for e in (*candidate.evidence, *candidate.counter) if e.commit]
        paths = [e.path for e in candidate.evidence if e.path and not e.commit]
        if not candidate.evidence:
            yield drop(candidate, "it has no evidence")
        elif unknown := [sha for sha in commits if not history.has(sha)]:
            yield drop(candidate, f"it cites {unknown[0]}, which is no commit of this history")
        elif candidate.kind == "add" and (gone := [p for p in paths if not history.tracks(p)]):
            yield drop(candidate, f"it cites {gone[0]}, which is not in the repository")


def drop_obvious(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    return (drop(i, f"goes without saying: {i.obvious}") for i in candidates if i.obvious)


def drop_decided(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    """Before the cap, so that they use none of it. Regrouping a decided rule does not renew it."""
    by_id = {verdict.delta.id: verdict for verdict in material.verdicts}
    by_rule = {rule: id for id, verdict in by_id.items() for rule in verdict.delta.rules}
    for candidate in (i for i in candidates if by_id and i.checked):
        earlier = by_id.get(candidate.id)
        is_regrouped = any(by_rule[r] != candidate.id for r in candidate.rules if r in by_rule)
        needed = earlier.delta.confidence + weights.STRONGER if earlier else 0
        if (
            (is_regrouped and candidate.kind == "add")
            or (candidate.is_routine and candidate.confidence < needed)
            or (earlier is not None and earlier.holds_back(candidate))
        ):
            yield drop(candidate, "decided before, and nothing new speaks for it")


SCREENS = (verify, drop_obvious, drop_decided, drop_known)
