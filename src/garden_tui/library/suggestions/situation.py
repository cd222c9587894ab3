"""Everything that a suggestion may rest on. Only the latest commits are read, to stay quick."""

import heapq
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from garden_tui.errors import Refusal
from garden_tui.git import roles
from garden_tui.git.checkout import working_files
from garden_tui.git.commits import recent_commits
from garden_tui.git.contents import Snapshot
from garden_tui.git.kinds import BULK, is_fix, is_ordinary
from garden_tui.host.agents import agent as agents
from garden_tui.host.agents.agent import Agent
from garden_tui.host.agents.roster import Roster, load_roster
from garden_tui.host.garden import load_garden
from garden_tui.host.instructions import placement
from garden_tui.host.instructions.file import InstructionFile
from garden_tui.host.instructions.imports import real
from garden_tui.host.instructions.loading import AGENTS_FILES, load_instructions
from garden_tui.host.part import Part
from garden_tui.host.transcripts.records import sessions_with_server
from garden_tui.host.transcripts.sessions import find_sessions
from garden_tui.host.transcripts.usage import Used, by_agent, by_part
from garden_tui.library import catalogue, stack
from garden_tui.library.sources import LibraryAgent
from garden_tui.library.stack import Stack
from garden_tui.project import Project
from garden_tui.queue import items
from garden_tui.queue.delta import SUBMITTED, Delta
from garden_tui.queue.details import Evidence, Saving, Suggestion
from garden_tui.store import files
from garden_tui.store.change import Draft
from garden_tui.text import frontmatter
from garden_tui.text.lines import lines_of
from garden_tui.text.secrets import mask
from garden_tui.text.wording import shorten, slug

SuggestionOrigin = Literal[
    "library",
    "generated",
    "custom",
    "update",
    "base",
    "reviewer",
    "other-stack",
    "unused",
    "section",
    "import",
]
_REVIEWER_NAME = re.compile(r"(^|-)(reviewer|auditor|review(-agent)?)$")
_REVIEWER_JOB = re.compile(
    r"(?i)\W*(use (this agent )?to )?reviews? [^.]{0,40}\b(code|diffs?|changes?|pull requests?)\b"
)

LEAST_SESSIONS = 10
"""A part counts as unused only after this many sessions without a call."""
_COMMITS = 100
_DIFFS = 25
_WRITE_UPS = 200
_LARGEST = 200_000


@dataclass(frozen=True)
class Work:
    """A recent commit, or what is not committed yet."""

    evidence: Evidence
    paths: tuple[str, ...]
    added: str = ""
    """Its new lines of code, if they were read."""
    is_fix: bool = False


@dataclass(frozen=True)
class Learning:
    """A write-up, or a lesson in the queue."""

    evidence: Evidence
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Situation:
    project: str
    root: Path
    agents: Sequence[Agent]
    catalogue: Sequence[LibraryAgent]
    stack: Stack
    work: Sequence[Work] = ()
    """Newest first."""
    learnings: Sequence[Learning] = ()
    files: Sequence[str] = ()
    instructions: Sequence[InstructionFile] = ()
    """Those that load at start."""
    root_instructions: Mapping[str, str] = field(default_factory=dict)
    """By name, the text of the root's files that only Claude Code reads."""
    calls: Mapping[str, int] = field(default_factory=dict)
    parts: Sequence[Part] = ()
    """Left out while there are too few sessions to call any unused."""
    used: Used = field(default_factory=dict)
    sessions_with: Callable[[Agent | Part], int] = lambda part: 0
    """How many of this project's sessions could have called it."""
    roster: Roster = field(default_factory=Roster)

    @cached_property
    def owned(self) -> list[Agent]:
        """The agents that the user has, including those that they switched off."""
        return [a for a in self.agents if a.scope != "plugin" or a.offered or a.denied_in]

    def covers(self, words: str) -> bool:
        """Whether the name of some agent speaks of this subject, given as a pattern."""
        return any(re.search(words, slug(agent.short_name, " ")) for agent in self.owned)


def gather(project: Project) -> Situation:
    root, paths = project.places.root, working_files(project.git)
    sessions = [_modified(session.files[0]) for session in find_sessions(project.places)]
    parts = load_garden(project).parts if len(sessions) >= LEAST_SESSIONS else ()
    roster = load_roster(project)

    def sessions_with(part: Agent | Part) -> int:
        enabled = (p.switched_in for p in roster.plugins if p.id == part.name and p.switched_in)
        since = max(map(_modified, (part.path, *enabled)))
        # The file of the user's servers is rewritten by every session, so its time says nothing.
        is_server = isinstance(part, Part) and part.kind == "server"
        shown = sessions_with_server(project, part.name) if is_server else 0
        return max(shown, sum(time >= since for time in sessions))

    return Situation(
        project=project.places.main_checkout.name,
        root=root,
        agents=roster.agents,
        catalogue=catalogue.catalogue(project),
        stack=stack.detect(root, paths),
        work=list(_work(project, frozenset(paths))),
        learnings=[*_write_ups(project, paths), *_lessons(project)],
        files=paths,
        instructions=load_instructions(project, start=root, subfolders=()).loading("start"),
        root_instructions=dict(_root_instructions(project)),
        calls={name: usage.calls for name, usage in by_agent(project).items()},
        parts=parts,
        used=by_part(project, parts) if parts else {},
        sessions_with=sessions_with,
        roster=roster,
    )


def is_reviewer(agent: Agent) -> bool:
    evident = _REVIEWER_NAME.search(slug(agent.name)) or _REVIEWER_JOB.match(agent.description)
    return "review" in agent.commands or bool(evident)


def suggestion(
    origin: SuggestionOrigin,
    subject: str,
    text: str,
    why: str,
    confidence: float,
    evidence: Iterable[Evidence],
    details: Suggestion,
    more: str,
) -> Delta:
    """`subject` identifies it in every project, so that "never" holds everywhere."""
    return Delta(
        kind="agent",
        origin=origin,
        key=f"{origin} {subject}",
        text=text,
        why=why,
        confidence=round(confidence, 3),
        evidence=tuple(evidence)[:8],
        details=details,
        more=more,
    )


def saving(
    origin: SuggestionOrigin,
    subject: str,
    action: str,
    tokens: int,
    why: str,
    evidence: Iterable[Evidence],
    details: Saving,
    more: str,
) -> Delta:
    """Ranks above any new agent, and below the repair of a broken file. The largest goes first."""
    text = f"{action}, to save about {tokens:,} tokens a request"
    confidence = 0.5 + min(tokens / 5000, 0.3)
    delta = suggestion(origin, subject, text, why, confidence, evidence, details, more)
    return replace(delta, rank=0.95 + 0.03 * tokens / (tokens + 1000))


def _root_instructions(project: Project) -> Iterator[tuple[str, str]]:
    """Other tools read `AGENTS.md` and not the rules, so nothing is moved out of it."""
    root = project.places.root
    shared = {real(root / name) for name in AGENTS_FILES}
    for path in placement.loaded_root_files(project, Draft()):
        if real(path) == path and path not in shared:
            yield project.places.relative(path), files.read_if_possible(path)


def _modified(path: Path) -> float:
    with suppress(OSError):
        return os.stat(path).st_mtime
    return 0.0


def _work(project: Project, present: frozenset[str]) -> Iterator[Work]:
    """What is not committed yet, then the commits. Without a history there is none."""
    with suppress(Refusal):
        commits = list(filter(is_ordinary, recent_commits(project.git, _COMMITS)))
        contents = project.contents
        if edits := _uncommitted(project.places.root, present, contents.at(project.git.head())):
            yield Work(Evidence("not committed yet"), tuple(edits), _code(edits.items()))
        latest = [commit.sha for commit in commits[:_DIFFS]]
        patches = dict(zip(latest, contents.patches(latest), strict=True))
        for commit in commits:
            yield Work(
                Evidence(_note(commit.subject), commit.sha),
                tuple(change.path for change in commit.changes if change.path in present),
                _code((hunk.path, hunk.added) for hunk in patches.get(commit.sha, ())),
                is_fix(commit.subject),
            )


def _uncommitted(root: Path, present: frozenset[str], head: Snapshot) -> dict[str, list[str]]:
    """The new lines of the files saved last. `git diff` could run a repository's own filter."""
    saved_last = heapq.nlargest(BULK, sorted(present), key=lambda path: _modified(root / path))
    committed, edits = head.read(saved_last), {}
    for path in (path for path in saved_last if not os.path.islink(root / path)):
        old = set(lines_of(committed.get(path, "")))
        text = files.read_if_possible(root / path, _LARGEST)
        if "\0" not in text and (new := [line for line in lines_of(text) if line not in old]):
            edits[path] = new
    return edits


def _code(added: Iterable[tuple[str, Sequence[str]]]) -> str:
    code = (lines for path, lines in added if roles.role(path) == "code")
    return "\n".join(line[:200] for lines in code for line in lines[:500])


def _write_ups(project: Project, paths: list[str]) -> Iterator[Learning]:
    root = project.places.root
    found = [p for p in paths if p.startswith("docs/solutions/") and p.endswith(".md")]
    for path in sorted(found, key=lambda path: -_modified(root / path))[:_WRITE_UPS]:
        keys = frontmatter.parse(files.read_if_possible(root / path)).keys
        title = str(keys.get("title") or slug(Path(path).stem, " "))
        tags = map(slug, (*agents.words(keys.get("tags")), *path.split("/")[2:-1]))
        yield Learning(Evidence(_note(title), path=path), tuple(dict.fromkeys(filter(None, tags))))


def _lessons(project: Project) -> Iterator[Learning]:
    """Those that a person accepted, or that a session has just submitted."""
    for item in reversed(items.items(project)):
        delta = item.delta
        is_fresh = item.status == "pending" and delta.origin == SUBMITTED
        is_written_up = any(path.startswith("docs/solutions/") for path in delta.paths)
        if delta.kind == "add" and (is_fresh or item.status == "accepted") and not is_written_up:
            yield Learning(Evidence(_note(delta.text)))


def _note(text: str) -> str:
    return shorten(mask(text), 200)
