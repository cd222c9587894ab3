"""Resets and forced updates, which only this clone's reflog remembers."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Literal

from garden_tui.history.git import Git

_MOST_PUSHES = 30


@dataclass(frozen=True)
class Rewrite:
    kind: Literal["reset", "forced"]
    sha: str
    """Where the ref went."""
    day: date
    note: str


def rewrites(git: Git) -> list[Rewrite]:
    """Newest first."""
    fields = "--format=%H%x00%gD%x00%gs"
    output = git.run("log", "-g", "--date=unix", fields, "HEAD", "--remotes", "--", ok=(0, 128))
    found, pushes = [], 0
    newer: dict[str, tuple[str, date, str]] = {}
    for row in filter(None, output.split("\n")):
        sha, selector, message = row.split("\0", 2)
        ref, _, time = selector.rstrip("}").rpartition("@{")
        day, name = datetime.fromtimestamp(int(time), UTC).date(), ref.removeprefix("refs/remotes/")
        if ref == "HEAD" and re.match(r"reset: moving to (?!HEAD$)", message):  # not a stash's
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
