"""Conventions: how commits, branches, changelogs and releases are made. Only strong habits."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from garden_tui.history.commits import Commit
from garden_tui.learning import roles
from garden_tui.learning.delta import Delta
from garden_tui.learning.insight import Insight, Revision, change, cite, drop
from garden_tui.learning.material import Material
from garden_tui.learning.miners import usage
from garden_tui.learning.miners.miner import Miner
from garden_tui.learning.phrases import code, listing
from garden_tui.learning.traces import Trace, Traces, is_bot, is_release

NAME = "conventions"
SAMPLE = 100
STRONG = 0.8
LEAST_TYPED = 20

_TYPED = re.compile(r"(feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(\(.+?\))?!?: ")
_BRANCH = re.compile(r"Merge (?:pull request #\d+ from [^/\s]+/|branch ')([^\s']+)")
_SUBJECT_FORMS: dict[str, Callable[[str], object]] = {
    "typed": _TYPED.match,
    "lower-case": re.compile(r"[a-z][^\s:]*( |$)").match,
}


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
    found = [typed for commit, _ in cases if (typed := _TYPED.match(commit.subject))]
    if types := [name for name, n in Counter(f[1] for f in found).most_common(6) if n > 1]:
        form = (
            "type(scope): summary"
            if sum(bool(f[2]) for f in found) > len(found) / 3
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


def _mine(material: Material) -> Iterator[Insight]:
    latest = (commit for commit, _ in _subject_cases("typed", material.traces))
    typed = [(commit, found[1]) for commit in latest if (found := _TYPED.match(commit.subject))]
    if len(typed) >= LEAST_TYPED:
        yield from usage.refreshed(NAME, typed, material)
    for habit in (habit for find in _HABITS for habit in find(material.traces)):
        kept = [commit for commit, is_kept in habit.cases if is_kept]
        if len(habit.cases) >= habit.least_cases and len(kept) >= len(habit.cases) / 2:
            share = len(kept) / len(habit.cases)
            yield Insight(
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
                details={"habit": habit.name},
                subjects=habit.subjects,
                facts=habit,
                is_routine=True,
            )


def _check(insights: Sequence[Insight], material: Material) -> Iterator[Revision]:
    for insight in insights:
        if insight.confidence < insight.facts.strong:
            yield drop(insight, f"a tendency, not a rule: {insight.support}")
        elif gone := [path for path in insight.paths if not material.history.tracks(path)]:
            yield drop(insight, f"{gone[0]} is gone")
        else:
            yield change(insight, f"a strong habit: {insight.support}", checked=True)


def _judge(delta: Delta, commits: Sequence[Commit], material: Material) -> Iterator[bool | None]:
    habits = (habit for find in _HABITS for habit in find(material.traces))
    cases = next((habit.cases for habit in habits if habit.name == delta.details["habit"]), [])
    outcomes = {commit.sha: is_kept for commit, is_kept in cases}
    return (outcomes.get(commit.sha) for commit in commits)


MINER = Miner(NAME, _mine, _check, judge=_judge)
