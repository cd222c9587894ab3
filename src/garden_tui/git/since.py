"""Which commits a user means by "since"."""

import os
import re
from contextlib import suppress
from datetime import datetime

from garden_tui.errors import Refusal
from garden_tui.git.commits import History, read_time
from garden_tui.git.process import Git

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
