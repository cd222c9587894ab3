"""When a rule was first written down, and when it got its check. A record is cut at both."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.git.commits import read_time
from garden_tui.git.process import PLAIN_DIFF
from garden_tui.project import Project
from garden_tui.rules.agreed import subject_of
from garden_tui.rules.hook.memory import CHECKS
from garden_tui.rules.stated import StatedRule, is_stated_in
from garden_tui.text.lines import BOM, lines_of

_MOST_VERSIONS = 20


def in_utc(seconds: float) -> str:
    """As transcripts give times, so that the two compare."""
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%S")


def of_rule(project: Project, rule: StatedRule) -> str:
    """In any wording. Empty if it is not committed, or has been there since the first commit."""
    with suppress(Refusal):
        head = project.git.head()
        return project.kept((of_rule, head, rule), lambda: _first_said(project, head, rule))
    return ""


def _first_said(project: Project, head: str, rule: StatedRule) -> str:
    """The first version of its file that states the check, or else the first of its line."""
    git, name = project.git, project.places.relative(rule.file.resolve())

    def oldest_first(*selection: str) -> list[list[str]]:
        log = git.run("log", "-s", "--format=%H %at %p", *PLAIN_DIFF, head, *selection)
        return [row.split() for row in reversed(log.split("\n")) if row]

    words = re.sub(r"[^\w -]", ".", subject_of(rule.check).strip("/*"))
    versions = oldest_first(f"-G{words or '.'}", "--", f":(literal){name}")[:_MOST_VERSIONS]
    is_yaml = rule.file.suffix != ".md"
    first = next(
        (v for v in versions if is_stated_in(git.read(v[0], name) or "", is_yaml, rule.check)), None
    )
    lines = [line.strip() for line in lines_of((git.read(head, name) or "").removeprefix(BOM))]
    if first is None and rule.text in lines:
        first = next(iter(oldest_first(f"-L{lines.index(rule.text) + 1},+1:{name}")), None)
    return in_utc(read_time(first[1])) if first and first[2:] else ""


def of_checks(project: Project, paths: Sequence[Path]) -> dict[Path | None, str]:
    """When each check was committed, or else written. In the file, a date would clash in merges."""
    times: dict[Path | None, str] = {path: in_utc(path.stat().st_mtime) for path in paths}
    with suppress(Refusal):
        options = ("--diff-filter=A", "--no-renames", "--name-only", "--format=%x00%at")
        log = project.git.run("log", *options, project.git.head(), "--", CHECKS) if paths else ""
        for time, *names in (commit.split("\n") for commit in reversed(log.split("\0"))):
            times |= {project.places.root / n: in_utc(read_time(time)) for n in names if n}
    return times
