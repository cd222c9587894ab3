"""Everything that a suggestion may rest on, and the shape that it takes in the queue."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from garden_tui.garden.agent import Agent
from garden_tui.growth.library import LibraryAgent
from garden_tui.growth.stack import Stack
from garden_tui.learning.delta import Delta, Evidence
from garden_tui.text.wording import slug

_REVIEWER_NAME = re.compile(r"(^|-)(reviewer|auditor|review(-agent)?)$")
_REVIEWER_JOB = re.compile(
    r"(?i)\W*(use (this agent )?to )?reviews? [^.]{0,40}\b(code|diffs?|changes?|pull requests?)\b"
)


@dataclass(frozen=True)
class Work:
    """A recent commit, or what is not committed yet."""

    evidence: Evidence
    paths: tuple[str, ...]
    added: str = ""
    """Its new lines of code, if they were read."""


@dataclass(frozen=True)
class Learning:
    """A write-up, or a lesson in the queue."""

    evidence: Evidence
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Situation:
    project: str
    agents: Sequence[Agent]
    catalogue: Sequence[LibraryAgent]
    stack: Stack
    work: Sequence[Work] = ()
    """Newest first."""
    learnings: Sequence[Learning] = ()
    calls: Mapping[str, int] = field(default_factory=dict)
    sessions_with: Callable[[Agent], int] = lambda agent: 0
    """How many of this project's sessions could have called an agent."""

    @cached_property
    def owned(self) -> list[Agent]:
        """An agent that was switched off counts: its owner knows of it."""
        return [a for a in self.agents if a.scope != "plugin" or a.offered or a.denied_in]

    def covers(self, words: str) -> bool:
        """Whether the name of some agent speaks of this subject, given as a pattern."""
        return any(re.search(words, slug(agent.short_name, " ")) for agent in self.owned)


def is_reviewer(agent: Agent) -> bool:
    evident = _REVIEWER_NAME.search(slug(agent.name)) or _REVIEWER_JOB.match(agent.description)
    return "review" in agent.commands or bool(evident)


def suggestion(
    origin: str,
    subject: str,
    text: str,
    why: str,
    confidence: float,
    evidence: Iterable[Evidence],
    **details: Any,
) -> Delta:
    """`subject` is what a refusal is about, and is the same in every project.

    The details hold the `action` to plan, the `name` that it concerns, and `more` to tell.
    """
    return Delta(
        kind="agent",
        origin=origin,
        key=f"{origin} {subject}",
        text=text,
        why=why,
        confidence=round(confidence, 3),
        evidence=tuple(evidence)[:8],
        details=details,
    )
