"""Whether the experts or the instructions already say what an insight says."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from garden_tui.expertise import meaning
from garden_tui.expertise.model import Entry
from garden_tui.learning import roles
from garden_tui.learning.insight import Insight, Revision, drop
from garden_tui.learning.material import Material
from garden_tui.text.wording import one_line

RETOLD = 0.7
"""An entry with this share of a lesson's keywords tells the same lesson."""

_TICKET = re.compile(r"#\d+")
# To list two files is not yet to say that they belong together.
_INVENTORIES = ("overview", "core_implementation")
_ADVISES = re.compile(
    r"\b(add|updat|regist|sync|keep|chang|edit|touch|us(e|ing)|prefer|must|should|need|always|never"
    r"|also|too|together|follow|format|regenerat|generat|bump|list|requir|writ|nam(e|ing)|convention)"
)


def drop_known(insights: Sequence[Insight], material: Material) -> Iterator[Revision]:
    entries = [(expert, entry) for expert in material.experts for entry in expert.entries]
    for insight in (i for i in insights if i.kind == "add" and i.checked and entries):
        says = _recogniser(insight)
        for expert, entry in entries:
            if says(entry) and not meaning.contradicts(insight.text, entry.statement):
                yield drop(insight, f"{expert.domain} already says so, at line {entry.line}")
                break


def _recogniser(insight: Insight) -> Callable[[Entry], bool]:
    own = meaning.semantic_hash(insight.text)
    names = [_short(subject) for subject in insight.subjects]
    is_one_story = insight.is_mined and not names
    lesson = meaning.keywords(f"{insight.text} {insight.why}")
    files = [_short(path) for path in insight.paths]
    outputs = [_spoken(rule.then) for rule in insight.rules if "*" not in rule.then]
    sources = {*insight.commits, *_TICKET.findall(" ".join(e.note for e in insight.evidence))}

    def says(entry: Entry) -> bool:
        text, words, keywords, cited = _reading(entry.text)
        if own in words:
            return True
        if is_one_story:
            is_from_there = bool(sources & cited) and any(file in text for file in files)
            return is_from_there or len(lesson & keywords) >= RETOLD * len(lesson)
        if "generat" in text and any(output.search(text) for output in outputs):
            return True  # it names the tool that carries the rule out
        is_named = bool(names) and all(name in text for name in names)
        return is_named and entry.section not in _INVENTORIES and bool(_ADVISES.search(text))

    return says


def _short(subject: str) -> str:
    """People often leave out the start of a path, and speak of deep folders by a parent."""
    parts = subject.lower().rstrip("/").split("/")
    if subject.endswith("/"):
        return "/".join(parts[1:3]) if len(parts) > 2 else subject.lower()
    return parts[-1] if parts[-1].startswith(roles.stem(subject)) else "/".join(parts[-2:])


def _spoken(path: str) -> re.Pattern[str]:
    """A file by its name or, like `test_list.go` as "the test list", by the words of its name."""
    words = roles.name(path).lower().partition(".")[0].replace("_", " ")
    return re.compile("|".join(map(re.escape, [_short(path), *([words] if " " in words else [])])))


@lru_cache(maxsize=20_000)
def _reading(text: str) -> tuple[str, str, set[str], set[str]]:
    cited = {*_TICKET.findall(text), *re.findall(r"\b[0-9a-f]{7}", text)}
    return one_line(text).lower(), meaning.semantic_hash(text), meaning.keywords(text), cited
