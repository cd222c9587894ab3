"""Conventions: how subjects and changelogs are written, where the team still keeps to it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from garden_tui.experts.formats import yaml_revisions
from garden_tui.git import roles
from garden_tui.git.cochange import Trace, Traces
from garden_tui.git.commits import Commit
from garden_tui.git.contents import Snapshot
from garden_tui.git.kinds import conventional_type, parse_subject
from garden_tui.groups import grouped
from garden_tui.host.instructions import rule_paths
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate, Revision, change, cite, drop
from garden_tui.learning.material import Material
from garden_tui.learning.miners.miner import Miner
from garden_tui.learning.miners.phrases import code, listing
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Convention

NAME = "conventions"

_PULL_REQUEST = re.compile(r"\(#\d+\)$")
_SET_UP = re.compile(r"package\.json|pyproject\.toml|\.github/workflows/[^/]+|\.pre-commit.*")
_RELEASES = "takes the next version and its notes from the types, and skips other subjects."
_READERS = {
    "release-please": f"release-please {_RELEASES}",
    r"semantic[-_]release|\.releaserc": f"semantic-release {_RELEASES}",
    r"git-cliff|cliff\.toml": "git-cliff sorts commits into the changelog by their type.",
    "commitlint": "commitlint rejects a subject in any other form.",
}
_SUBJECT_FORMS: dict[str, Callable[[str], object]] = {
    "typed": conventional_type,
    "lower-case": re.compile(r"[a-z][^\s:]*( |$)").match,  # no longer proposed, but still judged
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
    share: float = weights.HABIT_SHARE
    """Of its cases must keep it."""
    lead: str = ""


def _typed_subjects(material: Material) -> Iterator[Habit]:
    cases = _subject_cases("typed", material.traces)
    found = [parse_subject(commit.subject) for commit, is_typed in cases if is_typed]
    commonest = Counter(subject.type for subject in found).most_common(weights.MOST_TYPES)
    if types := [name for name, n in commonest if n > 1]:
        is_scoped = sum(bool(f.scope) for f in found) > weights.SCOPED_SHARE * len(found)
        is_squashed = sum(bool(_PULL_REQUEST.search(f.summary)) for f in found) > len(found) / 2
        form = "type(scope): summary" if is_scoped else "type: summary"
        what = "commit subjects and pull request titles" if is_squashed else "commit subjects"
        text = f"Write {what} as `{form}`, with a type such as {listing(types, 'or')}."
        why = _reader_of_subjects(material.snapshot)
        habit = Habit("typed", text, why, cases, weights.NAMING_RANK, ("commit", "feat", "fix"))
        yield habit if why else habit._replace(why="Most do.", lead="no tool reads the subjects")


def _reader_of_subjects(snapshot: Snapshot) -> str:
    """What a tool that is set up here does with them."""
    names = [p for p in snapshot.blobs if roles.folder(p) in ("", ".github/", ".config/")]
    wanted = (p for p in snapshot.blobs if _SET_UP.fullmatch(p))
    set_up = "\n".join([*names, *snapshot.read(wanted).values()])
    return next((why for sign, why in _READERS.items() if re.search(sign, set_up)), "")


def _folder_prefixes(traces: Traces) -> Iterator[Habit]:
    """A prefix of the project's own, on the commits that keep to one top folder."""
    latest = traces.ordinary[::-1][: weights.HABIT_WINDOW]
    for folder, own in grouped(latest, _only_folder).items():
        commits = [trace.commit for trace in own[: weights.HABIT_SAMPLE]]
        types = [parse_subject(commit.subject).type for commit in commits]
        ((prefix, _),) = Counter(types).most_common(1)
        if prefix and not conventional_type(f"{prefix}: x"):
            text = f"When a commit changes only {code(folder)}, start its subject with `{prefix}:`."
            why = "These commits go by a prefix of their own, so `feat:` or `fix:` would be wrong."
            cases = [(commit, kind == prefix) for commit, kind in zip(commits, types, strict=True)]
            name, paths = f"prefix {folder}", (folder,)
            yield Habit(name, text, why, cases, weights.PREFIX_RANK, (f"{prefix}:",), paths, paths)


def _only_folder(trace: Trace) -> str | None:
    tops = {"".join(path.partition("/")[:2]) for path in trace.paths}
    return top if len(tops) == 1 and (top := min(tops)).endswith("/") else None


def _subject_cases(form: str, traces: Traces) -> list[tuple[Commit, bool]]:
    commits = (trace.commit for trace in traces.ordinary[::-1][: weights.HABIT_SAMPLE])
    return [(commit, bool(_SUBJECT_FORMS[form](commit.subject))) for commit in commits]


def _changelog(traces: Traces) -> Iterator[Habit]:
    """A commit that changes both code and tests is taken for a change in behaviour."""
    latest = traces.ordinary[::-1][: weights.HABIT_WINDOW]
    changes = list(filter(_changes_behaviour, latest))[: weights.HABIT_SAMPLE]
    logs = [{_log_of(p, t) for p in t.paths if roles.role(p) == "changelog"} for t in changes]
    for log, _ in Counter(log for some in logs for log in sorted(some)).most_common(1):
        entry = f"a file under {code(log)}" if log.endswith("/") else f"an entry to {code(log)}"
        text = f"When you change behaviour that users can see, add {entry} in the same commit."
        cases = [(trace.commit, log in some) for trace, some in zip(changes, logs, strict=True)]
        why = "The changelog is written change by change, so one without an entry goes unannounced."
        rank, share = weights.CHANGELOG_RANK, weights.CHANGELOG_SHARE
        name = roles.name(log.rstrip("/")).lstrip(".").lower()
        subject = name.partition(".")[0] if name.startswith(("changelog", "changeset")) else name
        yield Habit("changelog", text, why, cases, rank, (subject,), (log,), share=share)


def _changes_behaviour(trace: Trace) -> bool:
    return {"code", "test"} <= set(map(roles.role, trace.paths))


def _log_of(path: str, trace: Trace) -> str:
    return roles.folder(path) or path if path in trace.added else path


def _habits(material: Material) -> Iterator[Habit]:
    traces = material.traces
    return chain(_typed_subjects(material), _folder_prefixes(traces), _changelog(traces))


def _mine(material: Material) -> Iterator[Candidate]:
    latest = (commit for commit, _ in _subject_cases("typed", material.traces))
    typed = [(commit, name) for commit in latest if (name := conventional_type(commit.subject))]
    if len(typed) >= weights.HABIT_CASES:
        yield from _usage_updates(typed, material)
    for habit in _habits(material):
        kept = [commit for commit, is_kept in habit.cases if is_kept]
        broken = [commit for commit, is_kept in habit.cases if not is_kept]
        if len(habit.cases) >= weights.HABIT_CASES and len(kept) >= len(broken):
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
                lead=habit.lead,
                is_routine=True,
            )


def _check(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    habits = {f"{NAME}:{habit.name}": habit for habit in _habits(material)}
    for candidate in candidates:
        if doubt := _doubt(habits[candidate.key], material):
            yield drop(candidate, doubt)
        else:
            yield change(candidate, f"a strong habit: {candidate.support}", checked=True)


def _doubt(habit: Habit, material: Material) -> str:
    def holds(cases: Sequence[tuple[Commit, bool]]) -> bool:
        return sum(is_kept for _, is_kept in cases) >= habit.share * len(cases)

    ((busiest, _),) = Counter(commit.author for commit, _ in habit.cases).most_common(1)
    others = [case for case in habit.cases if case[0].author != busiest]
    if not holds(habit.cases):
        return "a tendency, not a rule"
    if not holds(habit.cases[: weights.HABIT_CASES]):
        return "the habit has faded"
    if len(others) >= weights.SUPPORT and not holds(others):
        return "one person's habit, which the others do not share"
    gone = [path for path in habit.paths if not material.history.tracks(path)]
    return f"{gone[0]} is gone" if gone else ""


def _judge(delta: Delta, commits: Sequence[Commit], material: Material) -> Iterator[bool | None]:
    name = delta.details.habit if isinstance(delta.details, Convention) else ""
    if name in _SUBJECT_FORMS:
        cases = _subject_cases(name, material.traces)
    else:
        cases = next((habit.cases for habit in _habits(material) if habit.name == name), [])
    outcomes = {commit.sha: is_kept for commit, is_kept in cases}
    return (outcomes.get(commit.sha) for commit in commits)


MINER = Miner(NAME, _mine, _check, judge=_judge)
