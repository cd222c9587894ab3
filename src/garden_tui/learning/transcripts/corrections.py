"""Finds lasting rules in what a person typed, as against orders for one task. English only."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from garden_tui.text.words import tokens

# fmt: off
_TOOLS = frozenset((
    "biome", "black", "bun", "bundle", "cargo", "conda", "deno", "docker", "eslint", "gradle",
    "jest", "just", "make", "maven", "minitest", "mocha", "mypy", "node", "npm", "npx", "pip",
    "pipenv", "pnpm", "podman", "poetry", "prettier", "pyright", "pytest", "rspec", "ruff",
    "unittest", "uv", "vitest", "yarn",
))
# fmt: on
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|\n+")
_PASTED = re.compile(r"(?ms)```.*?(?:```|\Z)|^(?:>|\s{4}|\t)[^\n]*")
_LEAD_IN = re.compile(
    r"(?i)^(?:(?:no+|nope|wait|stop|wrong|actually|also|and|but|ok|okay|hey|again|sorry)\b\s*"
    r"[,.!:;—–-]+\s*|(?:no|and|but|also|please|remember to|you (?:should|must|need to))\s+"
    r"(?=(?:always|never|use|do|don['’]?t|please)\b)|please\s+|(?:remember|note)[:,]\s*|[-*] )+"
)
_STANDING = re.compile(
    r"(?i)(?:,\s*|(?<!\s)\s+)?\b(?:from now on|going forward|in (?:the )?future"
    r"|in (?:this|our) (?:repo|repository|project|codebase))\b,?"
)
_WE = re.compile(
    r"(?i)^we (?:should |must )?(?=(?:always |never |only |don['’]?t |do not )?use\b)"
    r"|^we (?:should|must) (?=always|never)"
)
# "never works" and "always returned null" report a fault; they order nothing.
_ABSOLUTE = re.compile(
    r"(?i)(?:always|never|(?:do not|don['’]?t) ever) "
    r"(?!mind\b|(?:the|an?|got|gotten|seen|saw|heard|been|had|ran|thought|knew|said|did|went|took"
    r"|made|good|nice|true|false|null|empty|zero)\b|\w+(?:[^su\W]s|[^e\W]ed|ing)\b)[a-z]+ \S"
)
_ORDER = re.compile(
    r"(?i)(?:do not|don['’]?t|only|stop|avoid|prefer|use|run|keep|put|write|name)\s"
)
_CHOICE = re.compile(
    r"(?i)(?:use|prefer) (\S+)(?: \S+){0,2}? (?:and )?(?:not|never|instead of|rather than|over) "
    r"(\S+)|(?:do not|don['’]?t|never|stop) us(?:e|ing) (\S+)(?: \S+){0,2}? (?:we )?use (\S+)"
)
_FOR_NOW = re.compile(
    r"(?i)\b(?:this|these|those|there|yet|now|today|again|above|below|line \d+)\b"
    r"|^(?:do not|\S+) (?:\S+ )?(?:it|that|them)\b|\bthat(?: one\b|$)"
)
_BECAUSE = re.compile(r"(?i),? (?:because|since) ")


class Said(NamedTuple):
    rule: str
    why: str
    is_standing: bool
    """Whether it was meant to last. If not, it counts only once it has been repeated."""


def rules_in(words: str, programs: Container[str]) -> Iterator[Said]:
    """`programs` are those that the project's sessions have run."""
    for sentence in _SENTENCE_END.split(_PASTED.sub("", words)):
        if sentence.rstrip().endswith("?"):
            continue
        sentence, markers = _STANDING.subn("", sentence)
        sentence, is_ours = _WE.subn("", _LEAD_IN.sub("", sentence.strip()))
        rule, *why = _BECAUSE.split(sentence.strip(" .!,"), maxsplit=1)
        rule = re.sub(r"(?i),? (?:please|thanks)$", "", rule)
        if not _is_order(rule):
            continue
        is_about_project = bool(markers or is_ours or _chooses_a_tool(rule, programs))
        if "here" in tokens(rule) and not is_about_project:  # then it means this piece of code
            continue
        is_standing = is_about_project or bool(_ABSOLUTE.match(rule))
        if is_standing or _is_corrective(rule):
            yield Said(rule[0].upper() + rule[1:], "".join(why), is_standing)


def _is_order(rule: str) -> bool:
    """An instruction that makes sense without the conversation round it."""
    commands = _ABSOLUTE.match(rule) or _ORDER.match(rule)
    return bool(commands) and not _FOR_NOW.search(rule) and len(rule.split()) <= 30


def _chooses_a_tool(rule: str, programs: Container[str]) -> bool:
    """A rule like "use uv, not pip" holds for later tasks too; "use red, not blue" does not."""
    choice = _CHOICE.match(rule)
    names = tokens(" ".join(filter(None, choice.groups()))) if choice else ()
    return any(name in _TOOLS or name in programs for name in names)


def _is_corrective(rule: str) -> bool:
    """Repeating is not enough: "run the tests" is typed every day, and corrects nothing."""
    return len(tokens(rule)) > 2 and bool({"not", "instead", "rather"} & set(tokens(rule)))
