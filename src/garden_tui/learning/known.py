"""Whether the experts, or any instructions that Claude loads here, already say a lesson."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from garden_tui.experts.model import Entry, Expert
from garden_tui.git import roles
from garden_tui.git.rules import Rule
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate, Revision, drop
from garden_tui.learning.material import Material
from garden_tui.queue.check import NeverEdit, RunFirst
from garden_tui.queue.details import Convention
from garden_tui.text import meaning
from garden_tui.text.wording import one_line
from garden_tui.text.words import keywords

# These sections list files, which does not say that they change together.
_INVENTORIES = ("overview", "core_implementation")
_ADVISES = re.compile(
    r"\b(add|updat|regist|sync|keep|chang|edit|touch|us(e|ing)|prefer|must|should|need|always|never"
    r"|also|too|together|follow|format|regenerat|generat|bump|list|requir|writ|nam(e|ing)|convention"
    r"|run|put|go(es)?\b|wire|mirror)"
)
_HANDS_OFF = re.compile(r"generat|\b(not|n't|never) (\S+ )?(hand.)?(edit|modify|touch)")
_TYPED = re.compile(r"conventional.commit|type>?\(<?scope|commitlint|\bfeat[:(`]")
_LAUNCHER = re.compile(r"\b(?:(?:uv|poetry|pdm) run|bundle exec|npx|bunx|pnpm exec|python3? -m) ")
_RUN = re.compile(r"\b(npm|pnpm|yarn|bun|mise) (?:run|r) ")


class Passage(NamedTuple):
    expert: Expert
    entry: Entry
    text: str
    """In lower case, and on one line."""
    context: str
    """The same with its heading and the entries just before it, such as a list's earlier steps."""


def drop_known(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    passages = [p for expert in (*material.experts, *material.private) for p in _passages(expert)]
    for candidate in (i for i in candidates if i.kind == "add" and i.checked and passages):
        for expert, entry, _, _ in filter(_recogniser(candidate), passages):
            if not meaning.contradicts(candidate.text, entry.statement):
                yield drop(candidate, f"{expert.domain} already says so, at line {entry.line}")
                break


def _passages(expert: Expert) -> Iterator[Passage]:
    for section in expert.sections:
        texts = [_plain(entry.text) for entry in section.entries]
        for n, entry in enumerate(section.entries):
            steps = texts[max(n - weights.STEPS, 0) : n + 1]
            context = " ".join([f"{section.name} {entry.topic}".lower(), *steps])
            yield Passage(expert, entry, texts[n], context)


def _recogniser(candidate: Candidate) -> Callable[[Passage], bool]:
    own, lesson = meaning.semantic_hash(candidate.text), keywords(candidate.text)
    says_the_same = _by_subjects(candidate)

    def says(passage: Passage) -> bool:
        if own in meaning.semantic_hash(passage.entry.text) or says_the_same(passage):
            return True
        is_quoted = candidate.is_mined and not candidate.subjects
        return is_quoted and len(lesson & keywords(passage.text)) >= weights.RETOLD * len(lesson)

    return says


def _by_subjects(candidate: Candidate) -> Callable[[Passage], bool]:
    if links := [(_short(_place(r.when)), _mentions(_place(r.then))) for r in candidate.rules]:
        wider = [pair for rule in candidate.rules if (pair := _for_the_parent(rule))]
        return lambda passage: (
            any(_tells_link(passage, *link) for link in links)
            or any(
                all(p.search(passage.text) for p in pair) and _advises(passage) for pair in wider
            )
        )
    if candidate.details == Convention("typed"):
        return lambda passage: bool(_TYPED.search(passage.text))
    check, subjects = candidate.check, candidate.subjects
    if isinstance(check, RunFirst):
        runs = [_command(command) for command in (check.command, *filter(_is_command, subjects))]
        return lambda passage: any(run.search(passage.text) for run in runs)
    commands = [_command(subject) for subject in subjects if _is_command(subject)]
    names = [_short(subject) for subject in subjects if not _is_command(subject)]
    outputs = [_short(_place(p)) for p in check.paths] if isinstance(check, NeverEdit) else []

    def says(passage: Passage) -> bool:
        text = passage.text
        if any(output in text for output in outputs if output) and _HANDS_OFF.search(text):
            return True
        is_named = all(name in text for name in names) and all(c.search(text) for c in commands)
        return is_named and bool(commands or (names and _advises(passage)))

    return says


def _tells_link(passage: Passage, when: str, thens: Sequence[str]) -> bool:
    if "generat" in passage.text and any(then in passage.text for then in thens):
        return True  # a generator writes the rule's target
    is_named = when in passage.context and thens[0] in passage.context
    return is_named and (when in passage.text or thens[0] in passage.text) and _advises(passage)


def _for_the_parent(rule: Rule) -> tuple[re.Pattern[str], re.Pattern[str]] | None:
    """How an entry names a folder above the trigger, and the target or the folder of its kind."""
    above = roles.folders(_place(rule.when).rstrip("/"))[-2:]
    if not (parents := [f for f in above if roles.name(f[:-1]) not in roles.CONTAINERS]):
        return None
    homes = [f for f in roles.folders(rule.then)[-1:] if f not in roles.folders(rule.when)]
    whole = r"(?![\w.-]*\w)"  # and not on the way to another file
    when = "|".join(re.escape(_short(folder)) + whole for folder in parents)
    then = [re.escape(_short(rule.then)), *(re.escape(_short(home)) + whole for home in homes)]
    return re.compile(when), re.compile("|".join(then))


def _advises(passage: Passage) -> bool:
    return passage.entry.section not in _INVENTORIES and bool(_ADVISES.search(passage.text))


def _is_command(subject: str) -> bool:
    return " " in subject or subject.startswith("./")


def _command(command: str) -> re.Pattern[str]:
    """Whole words only: `make test` is not `make test-e2e`."""
    return re.compile(rf"(?<![\w-]){re.escape(_plain(command).removeprefix('./'))}(?![\w-]|:\w)")


@lru_cache(maxsize=20_000)
def _plain(text: str) -> str:
    """With one spelling for each command: `pnpm run lint` is `pnpm lint`."""
    return _RUN.sub(r"\1 ", _LAUNCHER.sub("", one_line(text).lower()))


def _place(pattern: str) -> str:
    """The file, or the folder that holds all that the pattern matches, or else its ending."""
    before, star, _ = pattern.lstrip("/").partition("*")
    return (roles.folder(before) or pattern.rpartition("*")[2]) if star else before


def _short(subject: str) -> str:
    """The part of a path that an entry would mention: people rarely write all of it."""
    parts = subject.lower().rstrip("/").split("/")
    if subject.endswith("/"):
        return "/".join(parts[-2:]) if len(parts) > 2 else subject.lower()
    return parts[-1] if parts[-1].startswith(roles.stem(subject)) else "/".join(parts[-2:])


def _mentions(path: str) -> list[str]:
    """How prose may name a file: `route_table.py` is also "the route table"."""
    words = roles.name(path).lower().partition(".")[0].replace("_", " ")
    return [_short(path), words] if " " in words else [_short(path)]
