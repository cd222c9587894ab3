"""Which commits a user means by "since"."""

import os
import re
import shlex
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from garden_tui.errors import Refusal
from garden_tui.git.commits import Commit, History, changes_between, read_time
from garden_tui.git.process import INDEX, Git

# Git takes any word for a date, so a mistyped branch would pass for one.
_RELATIVE_DATE = re.compile(r"yesterday|(last|\d+)[ .](hour|day|week|month|year)s?([ .]ago)?")


def time_of(git: Git, start: str) -> float:
    """When a revision was committed, or a date such as `2026-03-01` or `2 weeks ago` began."""
    if os.path.exists(git.root / ".git") and (commit := git.resolve(start)):
        return read_time(git.run("log", "-1", "--format=%ct", commit, "--"))
    if _RELATIVE_DATE.fullmatch(start):
        return int(git.run("rev-parse", f"--since={start}").removeprefix("--max-age="))
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromisoformat(start).timestamp()
    raise Refusal(f"“{start}” is neither a revision nor a date such as 2026-03-01 or 2 weeks ago")


def commits_since(git: Git, history: History, start: str) -> frozenset[str]:
    """The commits that a revision does not contain, or those made since a date."""
    if commit := git.resolve(start):
        return frozenset(git.run("rev-list", f"{commit}..{history.head}", "--").split())
    time = time_of(git, start)
    return frozenset(commit.sha for commit in history.commits if commit.time >= time)


def fork_point(git: Git, history: History, revision: str) -> str:
    """Where HEAD left a revision; the revision itself, if a shallow clone does not reach there."""
    if not (commit := git.resolve(revision)):
        advice = f". If it is on a remote, fetch it: `{_fetching(git, history, revision)}`"
        raise Refusal(f"no commit is named {revision}{advice if git.run('remote') else ''}")
    base = git.run("merge-base", commit, history.head, ok=(0, 1)).strip()
    if not base and not history.boundary:
        raise Refusal(f"{revision} and HEAD have no commit in common")
    return base or commit


def bridged(git: Git, history: History, base: str, later: frozenset[str]) -> History:
    """A shallow history, as if what it lacks after `base` had been squashed into its cut ends."""
    ends = history.boundary & later
    commits = [
        replace(c, parents=(base,), changes=changes_between(git, base, c.sha))
        if c.sha in ends
        else c
        for c in history.commits
    ]
    commits.sort(key=lambda commit: commit.sha in later)
    boundary = history.boundary - ends
    if base not in history.by_sha:
        commits.insert(0, Commit(base, int(time_of(git, base)), (), "", "", "", ()))
        boundary |= {base}
    return replace(history, commits=tuple(commits), boundary=boundary)


def renames(git: Git, base: str) -> dict[str, str]:
    """From each name in the index to the one that its file had in `base`, if that was another."""
    return {c.path: c.old_path for c in changes_between(git, base, INDEX) if c.status == "R"}


def _fetching(git: Git, history: History, revision: str) -> str:
    fetch = ["git", "fetch", *(["--depth=1"] if history.boundary else [])]
    remotes = git.run("remote").split() or ["origin"]
    remote, _, branch = revision.partition("/")
    if re.search("[~^]", revision):
        return "git fetch --unshallow" if history.boundary else "git fetch"
    if branch and remote in remotes:
        return shlex.join([*fetch, remote, f"{branch}:refs/remotes/{revision}"])
    is_sha = re.fullmatch("[0-9a-f]{7,}", revision)
    return shlex.join([*fetch, remotes[0], revision if is_sha else f"{revision}:{revision}"])
