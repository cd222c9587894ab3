"""What the commits show, as figures that each keep the commits they count."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

from garden_tui.history.commits import Commit, History

RECENT = 2000
"""Hot spots and pairs come from this many of the latest commits."""
_BULK = 30
_TOP = 10

_TYPES = "feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert"
_CONVENTIONAL = re.compile(rf"({_TYPES})(\([^()]*\))?!?: \S", re.I)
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
_FIX = re.compile(r"\b(fix(e[sd])?|bug|hotfix|regression)\b", re.I)

Commits = tuple[Commit, ...]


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
    kinds = _grouped(commits, _conventional_type)
    reviewed = _from_pull_requests(history)
    plain = [commit for commit in commits if not commit.is_merge]
    by_file = _by_file(plain[:RECENT], history.files, concerns or (lambda path: True))
    return Statistics(
        commits=commits,
        conventional=tuple(commit for commit in commits if _conventional_type(commit)),
        generic=tuple(commit for commit in plain if _is_generic(commit.subject)),
        merged_by_pr=tuple(commit for commit in plain if commit.sha in reviewed),
        direct=tuple(commit for commit in plain if commit.sha not in reviewed),
        merges=tuple(commit for commit in commits if commit.is_merge),
        types=dict(sorted(kinds.items(), key=lambda kind: (-len(kind[1]), kind[0]))),
        months=dict(sorted(_grouped(commits, lambda c: c.day.isoformat()[:7]).items())),
        hot_spots=_hot_spots(by_file),
        pairs=_pairs(by_file),
    )


def _conventional_type(commit: Commit) -> str:
    found = _CONVENTIONAL.match(commit.subject)
    return found[1].lower() if found else ""


def _is_generic(subject: str) -> bool:
    prefix = _CONVENTIONAL.match(subject)
    rest = subject[prefix.end() - 1 :] if prefix else subject
    return len(rest) < 60 and bool(_GENERIC.fullmatch(rest))


def _grouped(commits: Commits, name: Callable[[Commit], str]) -> dict[str, Commits]:
    groups = defaultdict(list)
    for commit in commits:
        groups[name(commit)].append(commit)
    return {key: tuple(group) for key, group in groups.items() if key}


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


def _by_file(
    commits: Sequence[Commit], alive: frozenset[str], concerns: Callable[[str], bool]
) -> dict[str, list[Commit]]:
    """Under today's names. Bulk commits say nothing about any one file."""
    today: dict[str, str] = {}
    by_file = defaultdict(list)
    for commit in commits:
        for change in commit.changes:
            path = today.get(change.path, change.path)
            if change.old_path:
                today[change.old_path] = path
            if len(commit.changes) <= _BULK and path in alive and concerns(path):
                by_file[path].append(commit)
    return by_file


def _hot_spots(by_file: dict[str, list[Commit]]) -> tuple[HotSpot, ...]:
    spots = [
        HotSpot(path, tuple(commits), sum(bool(_FIX.search(c.subject)) for c in commits))
        for path, commits in by_file.items()
        if len(commits) > 1
    ]
    return tuple(sorted(spots, key=lambda s: (-s.fixes, -len(s.commits), s.path))[:_TOP])


def _pairs(by_file: dict[str, list[Commit]]) -> tuple[Pair, ...]:
    """Ranked so that two files that seldom part beat two that merely change a lot."""
    touched = defaultdict(list)
    for path, commits in sorted(by_file.items()):
        for commit in commits if len(commits) >= 3 else ():
            touched[commit.sha].append(path)
    together = Counter(pair for paths in touched.values() for pair in combinations(paths, 2))

    def strength(pair: tuple[str, str]) -> float:
        return together[pair] ** 2 / (sum(len(by_file[path]) for path in pair) - together[pair])

    best = sorted((p for p in together if together[p] >= 3), key=lambda p: (-strength(p), p))
    return tuple(
        Pair(pair, tuple(c for c in by_file[pair[0]] if pair[1] in touched[c.sha]))
        for pair in best[:_TOP]
    )
