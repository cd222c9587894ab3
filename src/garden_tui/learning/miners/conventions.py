"""Conventions: how commits, branches, changelogs and releases are made. Only strong habits."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from garden_tui.experts.formats import yaml_revisions
from garden_tui.git import roles
from garden_tui.git.cochange import Trace, Traces
from garden_tui.git.commits import Commit
from garden_tui.git.kinds import conventional_type, is_bot, is_release, parse_subject
from garden_tui.learning.candidate import Candidate, Revision, Strength, change, cite, drop
from garden_tui.learning.material import Material
from garden_tui.learning.miners.miner import Miner
from garden_tui.learning.miners.phrases import code, listing
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Convention

DRIFT = 10
"""The percentage points by which a stated share must be off."""

NAME = "conventions"
SAMPLE = 100
STRONG = 0.8
LEAST_TYPED = 20

_BRANCH = re.compile(r"Merge (?:pull request #\d+ from [^/\s]+/|branch ')([^\s']+)")
_SUBJECT_FORMS: dict[str, Callable[[str], object]] = {
    "typed": conventional_type,
    "lower-case": re.compile(r"[a-z][^\s:]*( |$)").match,
}


def refreshed(
    origin: str, typed: Sequence[tuple[Commit, str]], material: Material
) -> Iterator[Candidate]:
    """`typed` holds the latest commits that have a type, each with that type."""
    shares = {
        name: round(100 * n / len(typed)) for name, n in Counter(t for _, t in typed).most_common()
    }
    documents = ((e, d) for e in material.experts for d in e.documents if d.is_yaml)
    for expert, document in documents:
        for entry in (e for e in document.entries if "observed_usage" in e.text):
            old = yaml_revisions.fields(document.text, entry).get("observed_usage", "")
            stated = _stated(old, [t for t in shares if re.search(rf"\b{t}\b", entry.text)])
            is_off = any(abs(shares[name] - share) >= DRIFT for name, share in stated.items())
            if is_off and "commit" in f"{entry.topic} {entry.text}".lower():
                mix = ", ".join(f"{name} {shares[name]}%" for name in stated)
                yield Candidate(
                    "update",
                    origin,
                    f"{origin}:usage:{entry.id}:{old}",
                    f"observed_usage: {mix} of the last {len(typed)} commits",
                    f"It still says: {old}",
                    domain=expert.domain,
                    section=entry.section,
                    confidence=0.6,
                    evidence=tuple(cite(commit) for commit, name in typed if name in stated)[:8],
                    support=f"counted in the last {len(typed)} commits",
                    entries=(entry.id,),
                    checked=True,
                    is_routine=True,
                )


def _stated(usage: str, types: Sequence[str]) -> dict[str, int]:
    """The shares in "feat 40%, fix 25%", in "40% feat", or in a bare "40%" about one type."""
    shares = re.findall(r"(\d+) ?%", usage)
    named = [word for word in re.findall(r"\w+", usage) if word in types] or types
    return dict(zip(named, map(int, shares), strict=True)) if len(named) == len(shares) else {}


class Habit(NamedTuple):
    name: str
    text: str
    why: str
    cases: list[tuple[Commit, bool]]
    """Newest first: the commits that could have kept it, and whether they did."""
    least_cases: int
    worth: float
    subjects: tuple[str, ...]
    paths: tuple[str, ...] = ()
    strong: float = STRONG


def _typed_subjects(traces: Traces) -> Iterator[Habit]:
    cases = _subject_cases("typed", traces)
    found = [parse_subject(commit.subject) for commit, is_typed in cases if is_typed]
    if types := [name for name, n in Counter(f.type for f in found).most_common(6) if n > 1]:
        form = (
            "type(scope): summary"
            if sum(bool(f.scope) for f in found) > len(found) / 3
            else "type: summary"
        )
        kinds = listing(types, "or")
        text = f"When you commit, write the subject as `{form}`, with a type such as {kinds}."
        why = "The log is kept in Conventional Commits, so that it can be filtered by type."
        yield Habit("typed", text, why, cases, LEAST_TYPED, 0.55, ("commit", "feat", "fix"))


def _plain_subjects(traces: Traces) -> Iterator[Habit]:
    text = "When you commit, write the subject in lower case, with no `type:` prefix."
    cases = _subject_cases("lower-case", traces)
    why = "The log is kept in plain subjects, among which a `feat:` or `fix:` would stand out."
    yield Habit("lower-case", text, why, cases, 50, 0.55, ("commit", "lower"))


def _subject_cases(form: str, traces: Traces) -> list[tuple[Commit, bool]]:
    commits = (trace.commit for trace in traces.ordinary[::-1][:SAMPLE])
    return [(commit, bool(_SUBJECT_FORMS[form](commit.subject))) for commit in commits]


def _branch_names(traces: Traces) -> Iterator[Habit]:
    merges = (t.commit for t in traces.every[::-1][: 5 * SAMPLE] if t.commit.is_merge)
    branches = [(c, found[1]) for c in merges if (found := _BRANCH.match(c.subject))][:SAMPLE]
    prefixes = Counter(name.partition("/")[0] for _, name in branches if "/" in name)
    if usual := [p for p, n in prefixes.most_common(5) if n > 2 and p != "dependabot"]:
        starts = tuple(f"{prefix}/" for prefix in usual)
        text = f"When you start a branch, begin its name with {listing(starts, 'or')}."
        cases = [(commit, name.startswith(starts)) for commit, name in branches]
        why = "Merged branches are named by kind of work."
        yield Habit("branches", text, why, cases, 15, 0.55, ("branch", starts[0]))


def _changelog(traces: Traces) -> Iterator[Habit]:
    """A commit that changes both code and tests is taken for a change in behaviour.

    Many of those are invisible to users, so a lower share counts as strong.
    """
    changes = [t for t in traces.ordinary[::-1][: 10 * SAMPLE] if _changes_behaviour(t)][:SAMPLE]
    logs = [{_log_of(p, t) for p in t.paths if roles.role(p) == "changelog"} for t in changes]
    for log, _ in Counter(log for some in logs for log in sorted(some)).most_common(1):
        entry = f"a file under {code(log)}" if log.endswith("/") else f"an entry to {code(log)}"
        text = f"When you change behaviour that users can see, add {entry} in the same commit."
        cases = [(trace.commit, log in some) for trace, some in zip(changes, logs, strict=True)]
        why = "The changelog is written change by change, so one without an entry goes unannounced."
        yield Habit("changelog", text, why, cases, 10, 0.9, (log,), (log,), strong=0.6)


def _changes_behaviour(trace: Trace) -> bool:
    return {"code", "test"} <= set(map(roles.role, trace.paths))


def _log_of(path: str, trace: Trace) -> str:
    return roles.folder(path) or path if path in trace.added else path


def _releases(traces: Traces) -> Iterator[Habit]:
    releases = [t for t in traces.every[::-1] if t.paths and is_release(t.commit)][:10]
    if any(is_bot(trace.commit) for trace in releases[:3]):
        return  # a tool cuts the releases
    counts = Counter(path for trace in releases for path in trace.paths if path in traces.files)
    usual = [path for path, n in counts.items() if n >= STRONG * len(releases)]
    if 1 < len(paths := sorted(p for p in usual if roles.role(p) != "lock")) <= 6:
        text = f"When you cut a release, update {listing(paths)} in one commit."
        cases = [(trace.commit, set(paths) <= set(trace.paths)) for trace in releases]
        why = "Each carries the version or its notes, and one left out would show the old release."
        yield Habit("releases", text, why, cases, 4, 0.7, tuple(paths), tuple(paths))


_HABITS = (_typed_subjects, _plain_subjects, _branch_names, _changelog, _releases)


def _mine(material: Material) -> Iterator[Candidate]:
    latest = (commit for commit, _ in _subject_cases("typed", material.traces))
    typed = [(commit, name) for commit in latest if (name := conventional_type(commit.subject))]
    if len(typed) >= LEAST_TYPED:
        yield from refreshed(NAME, typed, material)
    for habit in (habit for find in _HABITS for habit in find(material.traces)):
        kept = [commit for commit, is_kept in habit.cases if is_kept]
        if len(habit.cases) >= habit.least_cases and len(kept) >= len(habit.cases) / 2:
            share = len(kept) / len(habit.cases)
            yield Candidate(
                "add",
                NAME,
                f"{NAME}:{habit.name}",
                habit.text,
                habit.why,
                section="best_practices",
                confidence=round(share, 3),
                evidence=tuple(map(cite, kept[:8])),
                counter=tuple(cite(commit) for commit, is_kept in habit.cases if not is_kept)[:4],
                support=f"held in {len(kept)} of the last {len(habit.cases)} commits of its kind",
                paths=habit.paths,
                rank=share * habit.worth,
                details=Convention(habit.name),
                subjects=habit.subjects,
                facts=Strength(habit.strong),
                is_routine=True,
            )


def _check(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    for candidate in candidates:
        if candidate.confidence < candidate.fact(Strength).needed:
            yield drop(candidate, f"a tendency, not a rule: {candidate.support}")
        elif gone := [path for path in candidate.paths if not material.history.tracks(path)]:
            yield drop(candidate, f"{gone[0]} is gone")
        else:
            yield change(candidate, f"a strong habit: {candidate.support}", checked=True)


def _judge(delta: Delta, commits: Sequence[Commit], material: Material) -> Iterator[bool | None]:
    habits = (habit for find in _HABITS for habit in find(material.traces))
    cases = next((habit.cases for habit in habits if Convention(habit.name) == delta.details), [])
    outcomes = {commit.sha: is_kept for commit, is_kept in cases}
    return (outcomes.get(commit.sha) for commit in commits)


MINER = Miner(NAME, _mine, _check, judge=_judge)
