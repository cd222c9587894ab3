"""Chores that people keep asking for: a check to run, or a page to keep up to date."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from garden_tui.git import roles
from garden_tui.host.transcripts.calls import ToolCall
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate
from garden_tui.learning.transcripts.corrections import sentences_in
from garden_tui.learning.transcripts.sightings import (
    ORIGIN,
    SessionGround,
    Sighting,
    in_sessions,
    sessions_in,
)
from garden_tui.queue.check import RunFirst

_ASKING = r"(?i)(?:^|\b(?:and|then|also|please|now|you|let's) |, )"
_RUN = re.compile(
    _ASKING
    + r"(?:re-?)?run [`\"']?((?:npm|pnpm|yarn|bun|make|just|task|mise|rake)(?: run)? [\w:-]+)"
)
_UPDATE = re.compile(_ASKING + r"(?:update|add .{1,80}? (?:to|in)) (?:the |our )?[`@]?(.{3,80})")
_CHECKS = re.compile(r"verify|check|lint|test|validate|fmt|format|\bci\b|pre-?commit")
_COSTLY = re.compile(r"e2e|live|watch|prod|deploy|release|publish")
_MOMENTS = {
    "before you open a pull request": r"prs?|pull requests?",
    "before you push": r"push(?:ing)?",
    "before you commit": r"commit(?:s|ting)?",
}
_NEWS = re.compile(r"(?i)change|release|news|history")
# Asked for because of the task in hand, and not as a chore.
_NO_CHORE = re.compile(r"(?i)readme|claude|agents|gemini|skill|index|plan|todo|task|spec|doc|test")


class _Request(NamedTuple):
    at: Sighting
    subject: str
    follows_edits: bool
    """Then Claude had left it out."""


def lessons(ground: SessionGround) -> Iterator[Candidate]:
    runs, updates = defaultdict(list), defaultdict(list)
    pages = _pages(ground)
    for at, sentence, follows_edits in _sentences(ground):
        if (run := _RUN.search(sentence)) and (task := ground.task_of(run[1])):
            runs[task].append(_Request(at, run[1], follows_edits))
        if (update := _UPDATE.search(sentence)) and (page := _page_named(update[1], pages)):
            updates[page].append(_Request(at, page, follows_edits))
    for task, asked in runs.items():
        command = max((request.subject for request in asked), key=len)
        is_check = _CHECKS.search(task) and not _COSTLY.search(task)
        is_said = any(request.subject in ground.instructions for request in asked)
        lead = "the instructions name it" if is_said else "" if is_check else "it is no plain check"
        text, check = _advice(command, asked) if is_check else (f"People ask for `{command}`", None)
        yield from _lesson(ground, f"run {task}", text, asked, lead, command, check)
    for page, asked in updates.items():
        is_news = _NEWS.search(roles.name(page))
        what = "fixes and other changes that users will notice" if is_news else "the code"
        text = f"Keep `{page}` up to date with {what}"
        lead = "it is generated" if roles.is_generated(ground.material.snapshot.text(page)) else ""
        yield from _lesson(ground, f"update {page}", text, asked, lead, page)


def _advice(command: str, asked: list[_Request]) -> tuple[str, RunFirst | None]:
    """It has a moment, and so a check, only if the requests name one."""
    for moment, words in _MOMENTS.items():
        sign = rf"(?i)(?:\bbefore|\brun .{{1,80}}\b(?:and|then)) (?:\w+ ){{0,3}}(?:{words})\b"
        if sessions_in(r.at for r in asked if re.search(sign, r.at.quote)) >= weights.RECURRING:
            # A check for pull requests would stop each push too.
            checks = {"push": RunFirst(command, before="push"), "commit": RunFirst(command)}
            check = checks.get(moment.split()[-1])
            return f"Run `{command}` {moment}", check
    return f"Check your changes with `{command}`", None


def _lesson(
    ground: SessionGround,
    key: str,
    text: str,
    asked: list[_Request],
    lead: str,
    subject: str,
    check: RunFirst | None = None,
) -> Iterator[Candidate]:
    if sessions_in(seen := [request.at for request in asked]) >= weights.HABITUAL:
        is_forgotten = any(request.follows_edits for request in asked)
        yield ground.lesson(
            f"{ORIGIN} {key}",
            text,
            f"Claude had to be asked for this {in_sessions(seen)}",
            seen,
            weights.REQUEST_RANK,
            subjects=(subject,),
            check=check,
            lead=lead or ("" if is_forgotten else "it never followed an edit"),
        )


def _sentences(ground: SessionGround) -> Iterator[tuple[Sighting, str, bool]]:
    for session, events in ground.conversations:
        has_edited = False
        for event in events:
            if isinstance(event, ToolCall):
                has_edited |= event.is_edit
                continue
            for sentence in sentences_in(event.words):
                if not re.search(r"(?i)\b(?:not|never|don['’]?t|why|when|if|did)\b", sentence):
                    yield Sighting(session, event.time, f"“{sentence}”"), sentence, has_edited


def _pages(ground: SessionGround) -> dict[str, str]:
    """By its name as people type it, each page whose name is its own. One at the root wins."""
    named = defaultdict(list)
    for path in ground.material.history.files:
        if path.endswith((".md", ".mdx", ".rst")) and not _NO_CHORE.search(roles.name(path)):
            named[_squashed(roles.name(path).rpartition(".")[0])].append(path)
    tops = {name: [p for p in paths if "/" not in p] or paths for name, paths in named.items()}
    return {name: paths[0] for name, paths in tops.items() if len(paths) == 1}


def _page_named(words: str, pages: dict[str, str]) -> str:
    """A plain word, such as "config", means a page only if that is at the root and is news."""
    first, second, *_ = (*words.split(), "", "")
    name, dot, _ = roles.name(first).partition(".md")
    for spelling in (name, name + second):
        if (page := pages.get(_squashed(spelling))) and (
            dot or ("/" not in page and _NEWS.match(page))
        ):
            return page
    return ""


def _squashed(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
