"""What recipes and co-change share: candidates that link files by rules, and how they merge."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from statistics import median

from garden_tui.git.cochange import Traces
from garden_tui.git.roles import SAMPLES, folder, is_under, role
from garden_tui.git.rules import Rule, Tally, tally
from garden_tui.groups import grouped
from garden_tui.learning.candidate import Candidate, Revision, cite, drop
from garden_tui.queue.details import Evidence, LinkedFiles

Draft = Callable[[Sequence[Rule], Traces], Candidate]

MOST_NAMES = 5
"""A rule that names more files than this is no longer read."""
RECENT = 8
"""The latest trials, which show whether a habit has lasted."""


def linked(
    origin: str, rules: Sequence[Rule], text: str, obvious: str, traces: Traces
) -> Candidate:
    record = tally(rules, traces)
    names = sorted({name for rule in rules for name in (rule.when, rule.then)})
    places = [place(name) for name in (*triggers(rules), *targets(rules))]
    return Candidate(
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
        details=LinkedFiles(tuple(sorted(rules))),
        subjects=tuple(dict.fromkeys(places)),
        obvious=obvious,
        facts=record,
    )


def confirm(candidate: Candidate, worth: float, traces: Traces) -> Revision:
    record = candidate.fact(Tally)
    rank = record.bound * worth * (0.6 if is_under(candidate.subjects[0], SAMPLES) else 1)
    files = tuple(Evidence("is there today", path=p) for p in candidate.paths if p in traces.files)
    tested = replace(candidate, checked=True, rank=rank, evidence=candidate.evidence + files)
    return Revision((candidate,), (tested,), f"stands up to its counter-examples: {record}")


def bystanders(candidate: Candidate, traces: Traces) -> float:
    """How many other files a joint commit usually has."""
    sizes = [len(t.paths) for t in islice(traces.newest_first(candidate.fact(Tally).held), RECENT)]
    return max(median(sizes or [0]) - len(candidate.subjects), 0)


def refute(candidate: Candidate, why: str) -> Revision:
    """A merged claim that falls gives way to the parts that it was made of."""
    if not candidate.parts:
        return drop(candidate, why)
    parts = tuple(replace(part, is_final=True) for part in candidate.parts)
    return Revision((candidate,), parts, f"narrowed again, since the wider rule fails: {why}")


def widen(parts: Sequence[Candidate], wider: Candidate) -> Revision:
    obvious = parts[0].obvious if all(part.obvious for part in parts) else wider.obvious
    new = replace(wider, parts=tuple(parts), obvious=obvious)
    return Revision(tuple(parts), (new,), f"one general rule in place of {len(parts)}")


def bundle(candidates: Iterable[Candidate], draft: Draft, traces: Traces) -> Iterator[Revision]:
    """Links with one trigger become one rule, and so do like triggers that ask for the same."""
    loose = [i for i in candidates if len(i.rules) == 1 and not (i.obvious or i.is_bundled)]
    fans = grouped(loose, lambda candidate: candidate.rules[0].when).values()
    circles = grouped(fans, lambda fan: frozenset(s for i in fan for s in i.subjects))
    alone = [circle[0] for circle in circles.values() if len(circle) == 1]
    funnels = grouped(alone, lambda fan: (_family(fan[0]), *sorted(i.rules[0].then for i in fan)))
    for group in [*(c for c in circles.values() if len(c) > 1), *funnels.values()]:
        parts = tuple(replace(candidate, is_bundled=True) for fan in group for candidate in fan)
        rules = [part.rules[0] for part in parts]
        if len(parts) > 1 and max(len(triggers(rules)), len(targets(rules))) <= MOST_NAMES:
            whole = replace(draft(rules, traces), parts=parts, is_final=True)
            yield Revision(parts, (whole,), f"{len(parts)} related rules said as one")


def _family(candidate: Candidate) -> str:
    """Triggers are named in one breath only if they lie near each other, and are of one kind."""
    when = candidate.rules[0].when
    return folder(folder(when)[:-1]) + role(when)


def triggers(rules: Iterable[Rule]) -> list[str]:
    return sorted({rule.when for rule in rules})


def targets(rules: Iterable[Rule]) -> list[str]:
    return sorted({rule.then for rule in rules})


def place(pattern: str) -> str:
    """The file, or the folder that holds all that the pattern matches."""
    return folder(pattern.partition("*")[0]) if "*" in pattern else pattern
