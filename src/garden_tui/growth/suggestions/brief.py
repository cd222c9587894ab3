"""What a suggested agent is made from, kept in its queue item until it is accepted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec

from garden_tui import seed
from garden_tui.growth import agent_files
from garden_tui.learning.delta import Delta, Evidence
from garden_tui.text.secrets import mask
from garden_tui.text.wording import one_line, shorten


@dataclass(frozen=True)
class Wording:
    """A one-sentence description that says when to call the agent, and what it must check."""

    description: str
    checks: tuple[str, ...]


@dataclass(frozen=True)
class Brief:
    """What a new agent is made from."""

    name: str
    project: str
    subject: str
    source: str
    wording: Wording
    evidence: tuple[Evidence, ...]
    paths: tuple[str, ...] = ()
    tech_stack: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        cited = (f"{(e.commit or '')[:7] or e.path or 'Noted'}: {e.note}" for e in self.evidence)
        body = seed.fill(
            "reviewer",
            project=self.project,
            subject=self.subject,
            checks=_bullets(self.wording.checks),
            evidence=_bullets([*cited, *(f"Often changed: `{path}`" for path in self.paths)]),
        )
        return agent_files.compose(
            body,
            name=self.name,
            description=self.wording.description,
            tools="Read, Glob, Grep, Bash",
            tech_stack=self.tech_stack,
            commands=["review"],
            source=self.source,
        )


def brief_of(delta: Delta) -> Brief:
    return msgspec.convert(delta.details["brief"], Brief)


def reworded(delta: Delta, wording: Wording) -> Delta:
    """The evidence stays as it was found, whoever words the agent."""
    if not (wording.description.strip() and wording.checks):
        return delta
    kept = Wording(shorten(wording.description, 300), wording.checks[:10])
    brief = msgspec.to_builtins(replace(brief_of(delta), wording=kept))
    return replace(delta, details={**delta.details, "brief": brief, "worded": True})


def _bullets(lines: Sequence[str]) -> str:
    return "\n".join(f"- {mask(one_line(line))}" for line in lines)
