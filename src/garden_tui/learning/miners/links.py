"""What recipes and co-change share: candidates that link files by rules, and how they merge."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from garden_tui.git.cochange import Traces
from garden_tui.git.roles import folder, is_generated, is_schema, role
from garden_tui.git.rules import Rule, Tally, tally
from garden_tui.groups import grouped
from garden_tui.host.instructions import rule_paths
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate, Revision, cite, drop
from garden_tui.learning.material import Material
from garden_tui.queue.check import ChangeWith
from garden_tui.queue.details import Evidence, LinkedFiles

Draft = Callable[[Sequence[Rule], Traces], Candidate]

SCRIPTS = ("script", "scripts", "build", "tools", "bin", ".github")
_OUTPUT = re.compile(
    r"(?i)(?<![a-z])(snap(shot)?s?|golden|gen|(auto)?generated|openapi|swagger)(?![a-z])"
    r"|third.party|licen[cs]es|notices|schemas?(?![a-z]).{0,80}\.json$"
)
_STAMP = re.compile(
    r"(?im)generated[ _-]?(by|with|from|using)\b"
    r"|^\W{0,12}(x-generat\w{1,9}|[\w-]{1,40}-gen\.[\w.]{1,40}/version)\W{0,2}:"
)
"""What a generator leaves near the top of its output, in place of a warning."""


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
        evidence=_latest(record.held, weights.MOST_EVIDENCE, traces),
        counter=_latest(record.broken, weights.MOST_COUNTER, traces),
        support=str(record),
        paths=tuple(dict.fromkeys(filter(None, places))),
        scope=tuple(rule_paths.for_path(when, keep_stars=True) for when in triggers(rules)),
        details=LinkedFiles(tuple(sorted(rules))),
        check=check_for(rules),
        subjects=tuple(dict.fromkeys(places)),
        obvious=obvious,
        facts=record,
    )


def check_for(rules: Sequence[Rule]) -> ChangeWith | None:
    """A reminder when none of the targets changes. Files that call for each other get none."""
    paths, also = (
        tuple(rule_paths.for_path(name, keep_stars=True) for name in names)
        for names in (triggers(rules), targets(rules))
    )
    if not rules or set(paths) & set(also):
        return None
    return ChangeWith(paths, also, "added" if any(r.on == "add" for r in rules) else "changed")


def may_be_generated(path: str, text: str, material: Material) -> bool:
    """A sign is enough, since a rule that has an output edited by hand does harm."""
    has_signs = _OUTPUT.search(path) or is_generated(text) or is_schema(text)
    is_output = bool(has_signs or _STAMP.search(text[:1000]))
    return is_output or role(path) == "lock" or path in material.generators.outputs


def _latest(commits: int, most: int, traces: Traces) -> tuple[Evidence, ...]:
    return tuple(cite(trace.commit) for trace in islice(traces.newest_first(commits), most))


def confirm(candidate: Candidate, why: str, worth: float, traces: Traces) -> Revision:
    record = candidate.fact(Tally)
    confirmed = replace(with_files(candidate, traces), why=why, rank=record.bound * worth)
    return Revision((candidate,), (confirmed,), f"stands up to its counter-examples: {record}")


def with_files(candidate: Candidate, traces: Traces) -> Candidate:
    files = tuple(Evidence("is there today", path=p) for p in candidate.paths if p in traces.files)
    return replace(candidate, checked=True, evidence=candidate.evidence + files)


def refute(candidate: Candidate, why: str) -> Revision:
    """Drop it. If it was merged from other candidates, those come back."""
    if not candidate.parts:
        return drop(candidate, why)
    parts = tuple(replace(part, is_final=True) for part in candidate.parts)
    return Revision((candidate,), parts, f"narrowed again, since the wider rule fails: {why}")


def widen(parts: Sequence[Candidate], wider: Candidate) -> Revision:
    new = replace(wider, parts=tuple(parts))
    return Revision(tuple(parts), (new,), f"one general rule in place of {len(parts)}")


def bundle(candidates: Iterable[Candidate], draft: Draft, traces: Traces) -> Iterator[Revision]:
    """Join links that share a trigger, a set of files or, for nearby triggers, their targets."""
    loose = [i for i in candidates if len(i.rules) == 1 and not (i.obvious or i.lead)]
    fans = grouped(loose, lambda candidate: candidate.rules[0].when).values()
    circles = grouped(fans, lambda fan: frozenset(s for i in fan for s in i.subjects))
    alone = [circle[0] for circle in circles.values() if len(circle) == 1]
    funnels = grouped(alone, lambda fan: (_family(fan[0]), *sorted(i.rules[0].then for i in fan)))
    for group in [*(c for c in circles.values() if len(c) > 1), *funnels.values()]:
        parts = tuple(sorted((c for fan in group for c in fan), key=lambda c: -c.merit))
        if len(parts) > 1:
            whole = _as_one(parts, draft, traces)
            yield Revision(parts, (whole,), f"{len(parts)} related rules said as one")


def _as_one(parts: Sequence[Candidate], draft: Draft, traces: Traces) -> Candidate:
    """`parts` are tested, and the best comes first. A reason with an example stands for all."""
    best = list(dict.fromkeys(part.rules[0].then for part in parts))[: weights.MOST_NAMES]
    kept = [part for part in parts if part.rules[0].then in best]
    why = next((part.why for part in kept if "`" in part.why), kept[0].why)
    whole = draft([part.rules[0] for part in kept], traces)
    return with_files(replace(whole, why=why, rank=kept[0].merit, is_final=True), traces)


def _family(candidate: Candidate) -> str:
    """Triggers are joined only if they have the same role and the same grandparent folder."""
    when = candidate.rules[0].when
    return folder(folder(when)[:-1]) + role(when)


def triggers(rules: Iterable[Rule]) -> list[str]:
    return sorted({rule.when for rule in rules})


def targets(rules: Iterable[Rule]) -> list[str]:
    return sorted({rule.then for rule in rules})


def place(pattern: str) -> str:
    """The file, or the folder that holds all that the pattern matches."""
    return folder(pattern.partition("*")[0]) if "*" in pattern else pattern
