"""What recipes and co-change share: insights that link files by rules, and how they merge."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from statistics import median
from typing import TypeVar

from garden_tui.learning.delta import Evidence
from garden_tui.learning.insight import Insight, Revision, cite, drop
from garden_tui.learning.roles import folder, is_aside, role
from garden_tui.learning.rules import Rule, Tally, tally
from garden_tui.learning.traces import Traces

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)
Draft = Callable[[Sequence[Rule], Traces], Insight]

MOST_NAMES = 5
"""A rule that names more files than this is no longer read."""
RECENT = 8
"""The latest trials, which show whether a habit has lasted."""


def linked(origin: str, rules: Sequence[Rule], text: str, obvious: str, traces: Traces) -> Insight:
    record = tally(rules, traces)
    names = sorted({name for rule in rules for name in (rule.when, rule.then)})
    places = [place(name) for name in (*triggers(rules), *targets(rules))]
    return Insight(
        "add",
        origin,
        f"{origin}:{' '.join(names)}",
        text,
        section="best_practices",
        confidence=round(record.bound, 3),
        evidence=tuple(cite(t.commit) for t in islice(traces.newest_first(record.held), 8)),
        counter=tuple(cite(t.commit) for t in islice(traces.newest_first(record.broken), 4)),
        support=str(record),
        paths=tuple(dict.fromkeys(filter(None, places))),
        rules=tuple(sorted(rules)),
        subjects=tuple(dict.fromkeys(places)),
        obvious=obvious,
        facts=record,
    )


def confirm(insight: Insight, worth: float, traces: Traces) -> Revision:
    record: Tally = insight.facts
    rank = record.bound * worth * (0.6 if is_aside(insight.subjects[0]) else 1)
    files = tuple(Evidence("is there today", path=p) for p in insight.paths if p in traces.files)
    tested = replace(insight, checked=True, rank=rank, evidence=insight.evidence + files)
    return Revision((insight,), (tested,), f"stands up to its counter-examples: {record}")


def bystanders(insight: Insight, traces: Traces) -> float:
    """How many other files a joint commit usually has."""
    sizes = [len(t.paths) for t in islice(traces.newest_first(insight.facts.held), RECENT)]
    return max(median(sizes or [0]) - len(insight.subjects), 0)


def refute(insight: Insight, why: str) -> Revision:
    """A merged claim that falls gives way to the parts that it was made of."""
    if not insight.parts:
        return drop(insight, why)
    parts = tuple(replace(part, is_final=True) for part in insight.parts)
    return Revision((insight,), parts, f"narrowed again, since the wider rule fails: {why}")


def widen(parts: Sequence[Insight], wider: Insight) -> Revision:
    obvious = parts[0].obvious if all(part.obvious for part in parts) else wider.obvious
    new = replace(wider, parts=tuple(parts), obvious=obvious)
    return Revision(tuple(parts), (new,), f"one general rule in place of {len(parts)}")


def bundle(insights: Iterable[Insight], draft: Draft, traces: Traces) -> Iterator[Revision]:
    """Links with one trigger become one rule, and so do like triggers that ask for the same."""
    loose = [i for i in insights if len(i.rules) == 1 and not (i.obvious or i.is_bundled)]
    fans = grouped(loose, lambda insight: insight.rules[0].when).values()
    circles = grouped(fans, lambda fan: frozenset(s for i in fan for s in i.subjects))
    alone = [circle[0] for circle in circles.values() if len(circle) == 1]
    funnels = grouped(alone, lambda fan: (_family(fan[0]), *sorted(i.rules[0].then for i in fan)))
    for group in [*(c for c in circles.values() if len(c) > 1), *funnels.values()]:
        parts = tuple(replace(insight, is_bundled=True) for fan in group for insight in fan)
        rules = [part.rules[0] for part in parts]
        if len(parts) > 1 and max(len(triggers(rules)), len(targets(rules))) <= MOST_NAMES:
            whole = replace(draft(rules, traces), parts=parts, is_final=True)
            yield Revision(parts, (whole,), f"{len(parts)} related rules said as one")


def _family(insight: Insight) -> str:
    """Triggers are named in one breath only if they lie near each other, and are of one kind."""
    when = insight.rules[0].when
    return folder(folder(when)[:-1]) + role(when)


def grouped(items: Iterable[T], key: Callable[[T], K | None]) -> dict[K, list[T]]:
    """Without the items whose key is None."""
    groups = defaultdict(list)
    for item in items:
        if (found := key(item)) is not None:
            groups[found].append(item)
    return groups


def triggers(rules: Iterable[Rule]) -> list[str]:
    return sorted({rule.when for rule in rules})


def targets(rules: Iterable[Rule]) -> list[str]:
    return sorted({rule.then for rule in rules})


def place(pattern: str) -> str:
    """The file, or the folder that holds all that the pattern matches."""
    return folder(pattern.partition("*")[0]) if "*" in pattern else pattern
