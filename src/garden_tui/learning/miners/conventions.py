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
from garden_tui.host.instructions import rule_paths
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate, Revision, change, cite, drop
from garden_tui.learning.material import Material
from garden_tui.learning.miners.miner import Miner
from garden_tui.learning.miners.phrases import code, listing
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Convention

NAME = "conventions"

_BRANCH = re.compile(r"Merge (?:pull request #\d+ from [^/\s]+/|branch ')([^\s']+)")
_SUBJECT_FORMS: dict[str, Callable[[str], object]] = {
    "typed": conventional_type,
    "lower-case": re.compile(r"[a-z][^\s:]*( |$)").match,
}


def _usage_updates(typed: Sequence[tuple[Commit, str]], material: Material) -> Iterator[Candidate]:
    """For each `observed_usage` that no longer fits `typed`: the latest commits and their types."""
    counts = Counter(name for _, name in typed)
    shares = {name: round(100 * n / len(typed)) for name, n in counts.most_common()}
    documents = ((e, d) for e in material.experts for d in e.documents if d.is_yaml)
    for expert, document in documents:
        for entry in (e for e in document.entries if "observed_usage" in e.text):
            old = yaml_revisions.fields(document.text, entry).get("observed_usage", "")
            stated = _stated(old, [t for t in shares if re.search(rf"\b{t}\b", entry.text)])
            is_off = any(
                abs(shares[name] - share) >= weights.USAGE_DRIFT for name, share in stated.items()
            )
            if is_off and "commit" in f"{entry.topic} {entry.text}".lower():
                mix = ", ".join(f"{name} {shares[name]}%" for name in stated)
                cited = (cite(commit) for commit, name in typed if name in stated)
                yield Candidate(
                    "update",
                    NAME,
                    f"{NAME}:usage:{entry.id}:{old}",
                    f"observed_usage: {mix} of the last {len(typed)} commits",
                    f"It still says: {old}",
                    domain=expert.domain,
                    section=entry.section,
                    confidence=weights.USAGE_RANK,
                    evidence=tuple(cited)[: weights.MOST_EVIDENCE],
                    support=f"counted in the last {len(typed)} commits",
                    entries=(entry.id,),
                    checked=True,
                    is_routine=True,
                )


def _stated(usage: str, types: Sequence[str]) -> dict[str, int]:
    """The shares in "feat 40%, fix 25%", in "40% feat", or in a bare "40%" about one type."""
    shares = re.findall(r"(?<!\d)(\d+) ?%", usage)
    named = [word for word in re.findall(r"\w+", usage) if word in types] or types
    return dict(zip(named, map(int, shares), strict=True)) if len(named) == len(shares) else {}


class Habit(NamedTuple):
    name: str
    text: str
    why: str
    cases: list[tuple[Commit, bool]]
    """Newest first: the commits that could have kept it, and whether they did."""
    worth: float
    subjects: tuple[str, ...]
    paths: tuple[str, ...] = ()
    triggers: tuple[str, ...] = ()
    """Files of which one is touched whenever it applies."""


def _typed_subjects(traces: Traces) -> Iterator[Habit]:
    cases = _subject_cases("typed", traces)
    found = [parse_subject(commit.subject) for commit, is_typed in cases if is_typed]
    commonest = Counter(subject.type for subject in found).most_common(weights.MOST_TYPES)
    if types := [name for name, n in commonest if n > 1]:
        is_scoped = sum(bool(f.scope) for f in found) > weights.SCOPED_SHARE * len(found)
        form = "type(scope): summary" if is_scoped else "type: summary"
        kinds = listing(types, "or")
        text = f"When you commit, write the subject as `{form}`, with a type such as {kinds}."
        why = "The log is kept in Conventional Commits, so that it can be filtered by type."
        yield Habit("typed", text, why, cases, weights.NAMING_RANK, ("commit", "feat", "fix"))


def _plain_subjects(traces: Traces) -> Iterator[Habit]:
    text = "When you commit, write the subject in lower case, with no `type:` prefix."
    cases = _subject_cases("lower-case", traces)
    why = "The log is kept in plain subjects, among which a `feat:` or `fix:` would stand out."
    yield Habit("lower-case", text, why, cases, weights.NAMING_RANK, ("commit", "lower"))


def _subject_cases(form: str, traces: Traces) -> list[tuple[Commit, bool]]:
    commits = (trace.commit for trace in traces.ordinary[::-1][: weights.HABIT_SAMPLE])
    return [(commit, bool(_SUBJECT_FORMS[form](commit.subject))) for commit in commits]


def _branch_names(traces: Traces) -> Iterator[Habit]:
    merges = (t.commit for t in traces.every[::-1][: weights.BRANCH_WINDOW] if t.commit.is_merge)
    named = [(commit, found[1]) for commit in merges if (found := _BRANCH.match(commit.subject))]
    branches = named[: weights.HABIT_SAMPLE]
    prefixes = Counter(name.partition("/")[0] for _, name in branches if "/" in name)
    commonest = prefixes.most_common(weights.MOST_PREFIXES)
    if starts := tuple(f"{p}/" for p, n in commonest if n >= weights.SUPPORT and p != "dependabot"):
        text = f"When you start a branch, begin its name with {listing(starts, 'or')}."
        cases = [(commit, name.startswith(starts)) for commit, name in branches]
        why = "Merged branches are named by kind of work."
        yield Habit("branches", text, why, cases, weights.NAMING_RANK, ("branch", starts[0]))


def _changelog(traces: Traces) -> Iterator[Habit]:
    """A commit that changes both code and tests is taken for a change in behaviour."""
    latest = traces.ordinary[::-1][: weights.CHANGELOG_WINDOW]
    changes = list(filter(_changes_behaviour, latest))[: weights.HABIT_SAMPLE]
    logs = [{_log_of(p, t) for p in t.paths if roles.role(p) == "changelog"} for t in changes]
    for log, _ in Counter(log for some in logs for log in sorted(some)).most_common(1):
        entry = f"a file under {code(log)}" if log.endswith("/") else f"an entry to {code(log)}"
        text = f"When you change behaviour that users can see, add {entry} in the same commit."
        cases = [(trace.commit, log in some) for trace, some in zip(changes, logs, strict=True)]
        why = "The changelog is written change by change, so one without an entry goes unannounced."
        yield Habit("changelog", text, why, cases, weights.CHANGELOG_RANK, (log,), (log,))


def _changes_behaviour(trace: Trace) -> bool:
    return {"code", "test"} <= set(map(roles.role, trace.paths))


def _log_of(path: str, trace: Trace) -> str:
    return roles.folder(path) or path if path in trace.added else path


def _releases(traces: Traces) -> Iterator[Habit]:
    every = [trace for trace in traces.every[::-1] if trace.paths and is_release(trace.commit)]
    releases = every[: weights.RELEASE_SAMPLE]
    if any(is_bot(trace.commit) for trace in releases[: weights.BOT_RELEASES]):
        return  # a tool cuts the releases
    counts = Counter(path for trace in releases for path in trace.paths if path in traces.files)
    usual = [path for path, n in counts.items() if n >= weights.HABIT_SHARE * len(releases)]
    if (
        1
        < len(paths := sorted(p for p in usual if roles.role(p) != "lock"))
        <= weights.RELEASE_FILES
    ):
        text = f"When you cut a release, update {listing(paths)} in one commit."
        cases = [(trace.commit, set(paths) <= set(trace.paths)) for trace in releases]
        why = "Each carries the version or its notes, and one left out would show the old release."
        files = tuple(paths)
        yield Habit("releases", text, why, cases, weights.RELEASE_RANK, files, files, files)


_HABITS = (_typed_subjects, _plain_subjects, _branch_names, _changelog, _releases)


def _mine(material: Material) -> Iterator[Candidate]:
    latest = (commit for commit, _ in _subject_cases("typed", material.traces))
    typed = [(commit, name) for commit in latest if (name := conventional_type(commit.subject))]
    if len(typed) >= weights.HABIT_CASES["typed"]:
        yield from _usage_updates(typed, material)
    for habit in (habit for find in _HABITS for habit in find(material.traces)):
        kept = [commit for commit, is_kept in habit.cases if is_kept]
        broken = [commit for commit, is_kept in habit.cases if not is_kept]
        if len(habit.cases) >= weights.HABIT_CASES[habit.name] and len(kept) >= len(broken):
            share = len(kept) / len(habit.cases)
            yield Candidate(
                "add",
                NAME,
                f"{NAME}:{habit.name}",
                habit.text,
                habit.why,
                section="best_practices",
                confidence=round(share, 3),
                evidence=tuple(map(cite, kept[: weights.MOST_EVIDENCE])),
                counter=tuple(map(cite, broken[: weights.MOST_COUNTER])),
                support=f"held in {len(kept)} of the last {len(habit.cases)} commits of its kind",
                paths=habit.paths,
                scope=tuple(map(rule_paths.for_path, habit.triggers)),
                rank=share * habit.worth,
                details=Convention(habit.name),
                subjects=habit.subjects,
                is_routine=True,
            )


def _check(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    for candidate in candidates:
        is_changelog = candidate.details == Convention("changelog")
        if candidate.confidence < (
            weights.CHANGELOG_SHARE if is_changelog else weights.HABIT_SHARE
        ):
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
