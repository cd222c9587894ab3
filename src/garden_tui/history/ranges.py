"""Which commits a user means by "since"."""

import re
from contextlib import suppress
from datetime import datetime

from garden_tui.errors import Refusal
from garden_tui.history.commits import History
from garden_tui.history.git import Git

# Git takes any word for a date, so a mistyped branch would pass for one.
_RELATIVE_DATE = re.compile(r"yesterday|(last|\d+)[ .](hour|day|week|month|year)s?([ .]ago)?")


def commits_since(git: Git, history: History, start: str) -> frozenset[str]:
    """Those after a revision, or from a date such as `2026-03-01` or `2 weeks ago`."""
    if commit := git.resolve(start):
        return frozenset(git.run("rev-list", f"{commit}..{history.head}", "--").split())
    if _RELATIVE_DATE.fullmatch(start):
        return frozenset(git.run("rev-list", f"--since={start}", history.head, "--").split())
    with suppress(ValueError, OverflowError, OSError):
        time = datetime.fromisoformat(start).timestamp()
        return frozenset(commit.sha for commit in history.commits if commit.time >= time)
    raise Refusal(f"“{start}” is neither a revision nor a date such as 2026-03-01 or 2 weeks ago")
