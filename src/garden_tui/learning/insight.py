"""A candidate lesson, and the one thing that can happen to it: a revision."""

from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from garden_tui.history.commits import Commit
from garden_tui.learning.delta import Delta, Evidence
from garden_tui.learning.rules import Rule


@dataclass(frozen=True)
class Insight(Delta):
    """A delta in the making."""

    rules: tuple[Rule, ...] = ()
    """What it predicts about later commits, if anything."""
    checked: bool = False
    """Whether its miner has tested this claim. A merged or narrowed one starts untested."""
    parts: tuple["Insight", ...] = ()
    """What it was generalised from, which comes back if it proves too general."""
    is_final: bool = False
    """Not to be generalised again."""
    is_mined: bool = True
    """False for what came ready-made or from the model."""
    is_routine: bool = False
    """Nearly every commit bears it out, so one more is no new evidence."""
    is_bundled: bool = False
    """Not to be joined with related rules again."""
    is_reworded: bool = False
    """The model has worded it, and the miner no longer does."""
    obvious: str = ""
    """Why it goes without saying, if it does."""
    subjects: tuple[str, ...] = ()
    """The names that an entry must mention to be saying the same."""
    facts: Any = None
    """What its miner needs to test it."""

    @property
    def claim(self) -> tuple[str, tuple[Rule, ...]]:
        """What tells it from the others: one key covers a pair of files in both directions."""
        return self.key, self.rules

    @classmethod
    def of(cls, delta: Delta) -> "Insight":
        return cls(**_delta_fields(delta), checked=True, is_mined=False)

    def delta(self) -> Delta:
        delta = Delta(**_delta_fields(self))
        if not self.rules:
            return delta
        return replace(
            delta, details={**self.details, "rules": msgspec.to_builtins(list(self.rules))}
        )


class Revision(NamedTuple):
    """`old` gives way to `new`: a drop, a change, a merge, a split or an addition."""

    old: tuple[Insight, ...]
    new: tuple[Insight, ...]
    why: str


def drop(insight: Insight, why: str) -> Revision:
    return Revision((insight,), (), why)


def change(insight: Insight, why: str, /, **changes: Any) -> Revision:
    return Revision((insight,), (replace(insight, **changes),), why)


def rules_of(delta: Delta) -> tuple[Rule, ...]:
    """The rules of a delta that has been through the queue."""
    return msgspec.convert(delta.details.get("rules", ()), tuple[Rule, ...])


def cite(commit: Commit) -> Evidence:
    return _evidence(commit.subject, commit.sha)


_evidence = lru_cache(maxsize=20_000)(Evidence)


def _delta_fields(delta: Delta) -> dict[str, Any]:
    return {field.name: getattr(delta, field.name) for field in fields(Delta)}
