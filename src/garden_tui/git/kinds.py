"""Kinds of commit, as their author, subject and size tell them apart."""

import re
from functools import lru_cache
from typing import NamedTuple

from garden_tui.git.commits import Commit
from garden_tui.text.wording import one_line

BULK = 30
"""A commit that touches more files than this is a sweep, and says nothing about any pair."""

_BOT = re.compile(
    r"(?i)[\[(]bot[\])]|\bbot$|^\S{4,}bot(app)?$|\b(releaser|automation|ci)$"
    r"|^(dependabot|renovate|github.actions?|pre-commit.ci|semantic.release|jenkins|weblate)"
)
_BY_A_TOOL = re.compile(
    r"(?i)\d{4}-\d\d-\d\d[ T]\d\d:\d\d\S{0,20}$|\bnew crowdin\b|^translated using weblate"
)
"""Subjects that a program writes under its user's name."""
_RELEASE = re.compile(
    r"(?i)^(?:(?:chore|build|ci)(?:\([\w./-]*\))?: |\[[\w -]+\] )?(?:"
    r"(?:(?:released?|prepare|preparing|cut|start|bump(?:ed)?|uprev|publish)"
    r"(?: (?:for|to|the|up|version|release))*[: ]+|version )?v?\d+\.\d+"
    r"|(?:(?:prepare (?:for )?)?release|publish|uprev|version packages)(?: \(.*\))?$"
    r"|bump (?:the )?version|version bump)"
    r"|^(?:chore\(release\)|release:|\[(?:maven|gradle).release.plugin\])"
)

PREFIX = r"(\w+)(?:\(([^()\n]*)\))?!?: "
"""A conventional commit's `type(scope)!: `, for use within other patterns."""
_PREFIXED = re.compile(rf"{PREFIX}(\S.*)", re.S)
_GIT_REVERT = re.compile(r'(?i)revert "(?!revert)(.+)"')
_TYPES = (
    "feat",
    "fix",
    "docs",
    "style",
    "refactor",
    "perf",
    "test",
    "build",
    "ci",
    "chore",
    "revert",
)
_FIX = re.compile(
    r"(?i)^\W*(\w+: )?((hot|bug)?fix|bug|avoid|prevent|don't|do not|never|always|ensure|guard"
    r"|work ?around)"
)
TRIVIAL = re.compile(
    r"(?i)^(refactor|style|perf)\b"
    r"|\b(typos?|spelling|lint|format(ting)?|links?|comments?|wording|changelog)\b"
)

LONGEST_QUOTE = 320

_DECORATION = re.compile(
    r"^(\s*(\[[^\]]*\]:?|[\w./-]+(\([^)]*\))?!?:(?!:)|#?\d+ -))+\s*"
    r"|(\s?\((\w+ )?#\d[^)]{0,300}+\)|\s?\[(ci skip|skip ci)\]| #\d+|\.){1,40}$"
)


class Subject(NamedTuple):
    """The parts of `fix(db): round once`. Without such a prefix, all of it is the summary."""

    type: str
    scope: str
    summary: str

    @property
    def is_conventional(self) -> bool:
        return self.type in _TYPES


def parse_subject(subject: str) -> Subject:
    found = _PREFIXED.match(subject)
    return (
        Subject(found[1].lower(), found[2] or "", found[3]) if found else Subject("", "", subject)
    )


def conventional_type(subject: str) -> str | None:
    parts = parse_subject(subject)
    return parts.type if parts.is_conventional else None


def reverted_subject(subject: str) -> str:
    """What `Revert "…"` or `revert: …` took back. Empty for any other subject."""
    if found := _GIT_REVERT.match(subject):
        return found[1]
    parts = parse_subject(subject)
    return parts.summary.removeprefix('"').partition('"')[0] if parts.type == "revert" else ""


def is_bot(commit: Commit) -> bool:
    return _matches(_BOT, commit.author) or _matches(_BY_A_TOOL, commit.subject)


def is_release(commit: Commit) -> bool:
    return _matches(_RELEASE, commit.subject)


def is_ordinary(commit: Commit) -> bool:
    is_sized = 0 < len(commit.changes) <= BULK
    return is_sized and not (commit.is_merge or is_bot(commit) or is_release(commit))


@lru_cache(maxsize=20_000)
def _matches(pattern: re.Pattern[str], text: str) -> bool:
    return bool(pattern.search(text))


@lru_cache(maxsize=10_000)
def is_fix(subject: str) -> bool:
    return bool(_FIX.match(subject)) and not TRIVIAL.search(subject)


@lru_cache(maxsize=10_000)
def gist(subject: str) -> str:
    """Without its type, scope, ticket or pull request."""
    return _DECORATION.sub("", one_line(subject[:LONGEST_QUOTE]))
