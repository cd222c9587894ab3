"""What the commits and the reflog show, as figures that each keep the commits they count."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from garden_tui.git.cochange import Traces, in_last_names
from garden_tui.git.commits import Commit, History, day_of, read_time
from garden_tui.git.kinds import conventional_type, is_fix, parse_subject
from garden_tui.git.process import Git
from garden_tui.groups import grouped

_MOST_PUSHES = 30

RECENT = 2000
"""Hot spots and pairs come from this many of the latest commits."""
_TOP = 10

_VAGUE = (
    r"wip|fix(e[sd])?|fixup|bug ?fix|bugs?|updat(e[sd]?|ing)|chang(es?|ed)|stuff|misc|minor|small"
    r"|tmp|temp|tests?|testing|clean ?up|tweaks?|typos?|oops|more|some|work|progress|in|again|it"
    r"|commit|save|code|files?|things?|various|asdf|done|edits?|quick|final"
)
_GENERIC = re.compile(rf"\W*(({_VAGUE})\b\W*){{0,4}}", re.I)
_SQUASHED = re.compile(r"\([#!]\d+\)\s*$|^Merged PR \d+")
_PULL_REQUEST = re.compile(
    r"^Merge pull request #\d+|^See merge request |\(pull request #\d+", re.M
)

Commits = tuple[Commit, ...]


@dataclass(frozen=True)
class Rewrite:
    kind: Literal["reset", "forced"]
    sha: str
    """Where the ref went."""
    day: date
    note: str


@dataclass(frozen=True)
class HotSpot:
    path: str
    commits: Commits
    fixes: int


@dataclass(frozen=True)
class Pair:
    paths: tuple[str, str]
    commits: Commits


@dataclass(frozen=True)
class Statistics:
    """Commits are newest first."""

    commits: Commits
    conventional: Commits
    generic: Commits
    merged_by_pr: Commits
    """Squashed from a pull request, or on the branch that one merged."""
    direct: Commits
    merges: Commits
    types: dict[str, Commits]
    months: dict[str, Commits]
    """Oldest first."""
    hot_spots: tuple[HotSpot, ...]
    pairs: tuple[Pair, ...]


def statistics(history: History, concerns: Callable[[str], bool] | None = None) -> Statistics:
    """For the whole repository, or for the commits that touch a path that `concerns` accepts."""
    commits = tuple(
        commit
        for commit in reversed(history.commits)
        if concerns is None or any(concerns(change.path) for change in commit.changes)
    )
    kinds = _grouped(commits, lambda commit: conventional_type(commit.subject))
    reviewed = _from_pull_requests(history)
    plain = [commit for commit in commits if not commit.is_merge]
    traces = Traces(in_last_names(plain[:RECENT][::-1]), history.files)
    paths = [p for p in traces.under("") if p in history.files and (not concerns or concerns(p))]
    return Statistics(
        commits=commits,
        conventional=tuple(commit for commit in commits if conventional_type(commit.subject)),
        generic=tuple(commit for commit in plain if _is_generic(commit.subject)),
        merged_by_pr=tuple(commit for commit in plain if commit.sha in reviewed),
        direct=tuple(commit for commit in plain if commit.sha not in reviewed),
        merges=tuple(commit for commit in commits if commit.is_merge),
        types=dict(sorted(kinds.items(), key=lambda kind: (-len(kind[1]), kind[0]))),
        months=dict(sorted(_grouped(commits, lambda c: c.day.isoformat()[:7]).items())),
        hot_spots=_hot_spots(traces, paths),
        pairs=_pairs(traces, paths),
    )


def rewrites(git: Git) -> list[Rewrite]:
    """The resets and forced pushes in the reflog, newest first."""
    fields = "--format=%H%x00%gD%x00%gs"
    output = git.run("log", "-g", "--date=unix", fields, "HEAD", "--remotes", "--", ok=(0, 128))
    found, pushes = [], 0
    newer: dict[str, tuple[str, date, str]] = {}
    for row in filter(None, output.split("\n")):
        sha, selector, message = row.split("\0", 2)
        ref, _, time = selector.rstrip("}").rpartition("@{")
        day, name = day_of(read_time(time)), ref.removeprefix("refs/remotes/")
        if ref == "HEAD" and re.match(r"reset: moving to (?!HEAD$)", message):  # not by `stash`
            found.append(Rewrite("reset", sha, day, message))
        elif message.endswith("forced-update"):
            found.append(Rewrite("forced", sha, day, f"{name}: {message}"))
        # Git logs a forced push like any other, so see whether it kept what was there.
        after, when, action = newer.get(ref, ("", day, ""))
        if action == "update by push" and (pushes := pushes + 1) <= _MOST_PUSHES:
            base = git.run("merge-base", sha, after, ok=(0, 1, 128)).strip()
            found += [Rewrite("forced", after, when, f"{name}: forced push")] if base != sha else []
        newer[ref] = sha, day, message
    return sorted(found, key=lambda rewrite: rewrite.day, reverse=True)


def _is_generic(subject: str) -> bool:
    parts = parse_subject(subject)
    rest = parts.summary if parts.is_conventional else subject
    return len(rest) < 60 and bool(_GENERIC.fullmatch(rest))


def _grouped(commits: Commits, name: Callable[[Commit], str | None]) -> dict[str, Commits]:
    return {key: tuple(group) for key, group in grouped(commits, name).items()}


def _from_pull_requests(history: History) -> set[str]:
    """Walks first parents before the others, so a branch holds only what its merge brought."""
    reviewed: set[str] = set()
    seen: set[str] = set()
    stack = [(history.head, False)]
    while stack:
        sha, is_in_request = stack.pop()
        if sha in seen or (commit := history.by_sha.get(sha)) is None:
            continue
        seen.add(sha)
        is_request = _SQUASHED.search(commit.subject) or _PULL_REQUEST.search(
            f"{commit.subject}\n{commit.body}" if commit.is_merge else commit.subject
        )
        if is_in_request or is_request:
            reviewed.add(sha)
        stack += [(parent, sha in reviewed) for parent in commit.parents[1:]]
        stack += [(parent, is_in_request) for parent in commit.parents[:1]]
    return reviewed


def _hot_spots(traces: Traces, paths: Sequence[str]) -> tuple[HotSpot, ...]:
    changes = ((path, traces.commits(traces.changed[path])) for path in paths)
    spots = [
        HotSpot(path, commits, sum(is_fix(commit.subject) for commit in commits))
        for path, commits in changes
        if len(commits) > 1
    ]
    return tuple(sorted(spots, key=lambda s: (-s.fixes, -len(s.commits), s.path))[:_TOP])


def _pairs(traces: Traces, paths: Sequence[str]) -> tuple[Pair, ...]:
    """Files that nearly always change together rank above files that merely change often."""
    changed = {path: traces.changed[path] for path in paths}
    together = {
        (one, other): changed[one] & changed[other]
        for one in paths
        for other, times in traces.companions(one).items()
        if times >= 3 and one < other and other in changed
    }

    def strength(pair: tuple[str, str]) -> float:
        return together[pair].bit_count() ** 2 / (changed[pair[0]] | changed[pair[1]]).bit_count()

    best = sorted(together, key=lambda pair: (-strength(pair), pair))[:_TOP]
    return tuple(Pair(pair, traces.commits(together[pair])) for pair in best)
