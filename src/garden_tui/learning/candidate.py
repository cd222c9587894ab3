"""A candidate is a lesson under test. A revision adds, changes, merges or drops candidates."""

from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from garden_tui.git.commits import Commit
from garden_tui.git.rules import Rule, Tally
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Evidence
from garden_tui.store.item_body import item_id

Fact = TypeVar("Fact", Tally, Commit, int)


@dataclass(frozen=True)
class Candidate(Delta):
    """A delta, and what the reflector needs to know while testing it."""

    checked: bool = False
    """Whether its miner has tested this claim. A merged or narrowed one starts untested."""
    parts: tuple["Candidate", ...] = ()
    """What it was generalised from, which comes back if it proves too general."""
    is_final: bool = False
    """Not to be generalised again."""
    is_mined: bool = True
    """False for what came ready-made or from the model."""
    is_routine: bool = False
    """A habit that most commits follow, so one more such commit is no new evidence."""
    obvious: str = ""
    """Why it goes without saying, if it does."""
    lead: str = ""
    """Why it is only a lead for a model, and no proposal, if it is."""
    subjects: tuple[str, ...] = ()
    """The names that an entry must mention to be saying the same."""
    facts: Tally | Commit | int | None = None
    """What its miner needs to test it: a link's record, a commit, or a count of converted uses."""

    @property
    def claim(self) -> tuple[str, tuple[Rule, ...]]:
        """Its identity. The key is not enough: both directions of a pair of files share one."""
        return self.key, self.rules

    @classmethod
    def of(cls, delta: Delta) -> "Candidate":
        if isinstance(delta, Candidate):
            return delta
        return cls(**_delta_fields(delta), checked=True, is_mined=False)

    def delta(self) -> Delta:
        return Delta(**_delta_fields(self))

    def fact(self, kind: type[Fact]) -> Fact:
        """`facts`, as the type that its miner stored."""
        assert isinstance(self.facts, kind)
        return self.facts


class Revision(NamedTuple):
    """`old` gives way to `new`: a drop, a change, a merge, a split or an addition."""

    old: tuple[Candidate, ...]
    new: tuple[Candidate, ...]
    why: str


def mark_of(delta: Delta) -> str:
    """Unlike its id, it changes with the wording."""
    return item_id(f"{delta.key}\n{delta.text}")


def drop(candidate: Candidate, why: str) -> Revision:
    return Revision((candidate,), (), why)


def change(candidate: Candidate, why: str, /, **changes: Any) -> Revision:
    return Revision((candidate,), (replace(candidate, **changes),), why)


def cite(commit: Commit) -> Evidence:
    return _evidence(commit.subject, commit.sha)


_evidence = lru_cache(maxsize=20_000)(Evidence)


def _delta_fields(delta: Delta) -> dict[str, Any]:
    return {field.name: getattr(delta, field.name) for field in fields(Delta)}
