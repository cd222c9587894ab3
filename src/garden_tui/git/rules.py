"""Rules that a commit can keep or break, and how far their record can be trusted."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from garden_tui.git.cochange import Traces, union
from garden_tui.git.roles import is_test

_Z = 1.645  # one-sided, 95%


@dataclass(frozen=True, order=True)
class Rule:
    """A commit that changes (or adds) `when` also changes `then`.

    `when` may hold one `*`, for part of a name, or `**`, which spans folders. The same in `then`
    stands for the same text. A `then` that ends in `/` is any file in that folder.
    """

    when: str
    then: str
    on: Literal["change", "add"] = "change"

    def target(self, path: str) -> str | None:
        """What the rule asks of a commit that has this path, if anything."""
        stem = stem_in(self.when, path)
        if stem is None or path == self.then:
            return None
        if stem and is_test(path) and not is_test(self.when):
            return None  # in some languages, tests lie among the files that they test
        return self.then.replace("**", "*").replace("*", stem)


class Tally(NamedTuple):
    """Sets of commits, as `Traces` counts them."""

    met: int
    broken: int

    @property
    def held(self) -> int:
        return self.met & ~self.broken

    @property
    def hits(self) -> int:
        return self.held.bit_count()

    @property
    def trials(self) -> int:
        return self.met.bit_count()

    @property
    def share(self) -> float:
        return self.hits / self.trials if self.met else 0.0

    @property
    def bound(self) -> float:
        """Wilson's lower bound on the share. It is higher for 9 of 10 than for 3 of 3."""
        if not (n := self.trials):
            return 0.0
        p, z2 = self.share, _Z * _Z
        return (p + z2 / (2 * n) - _Z * math.sqrt((p * (1 - p) + z2 / (4 * n)) / n)) / (1 + z2 / n)

    def latest(self, trials: int) -> "Tally":
        older = self.met
        for _ in range(min(trials, self.trials)):
            older ^= 1 << older.bit_length() - 1
        return Tally(self.met ^ older, self.broken & ~older)

    def __str__(self) -> str:
        return f"held in {self.hits:,} of {self.trials:,} commits"


def stem_in(pattern: str, path: str) -> str | None:
    """What the pattern's stars stand for in this path; None if it does not match."""
    if "*" not in pattern:
        return "" if path == pattern else None
    prefix, suffix = pattern[: pattern.index("*")], pattern[pattern.rindex("*") + 1 :]
    if not (path.startswith(prefix) and path.endswith(suffix)):
        return None
    stem = path[len(prefix) : len(path) - len(suffix)]
    return stem if stem and ("**" in pattern or "/" not in stem) else None


def tally(rules: Iterable[Rule], traces: Traces) -> Tally:
    """The commits that meet any of the rules, and those among them that break one."""
    met = broken = 0
    for rule in rules:
        for trigger, target in _cases(rule, traces):
            if target.endswith("/"):
                done = union(traces.changed[path] for path in traces.under(target))
            else:
                done = traces.changed.get(target, 0)
                trigger &= traces.lifetime(target)
            met, broken = met | trigger, broken | trigger & ~done
    return Tally(met, broken)


def _cases(rule: Rule, traces: Traces) -> Iterator[tuple[int, str]]:
    index = traces.added if rule.on == "add" else traces.changed
    if "*" not in rule.when:
        yield index.get(rule.when, 0), rule.then
        return
    triggers: dict[str, int] = {}
    for path in traces.under(rule.when.partition("*")[0]):
        if path in index and (target := rule.target(path)):
            triggers[target] = triggers.get(target, 0) | index[path]
    yield from ((commits, target) for target, commits in triggers.items())
