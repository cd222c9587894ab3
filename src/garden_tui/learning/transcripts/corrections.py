"""Finds lasting rules in what a person typed, as against orders for one task. English only."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from garden_tui.host.transcripts.remarks import Remark
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate
from garden_tui.learning.conditions import scope_named
from garden_tui.learning.transcripts.sightings import (
    SessionGround,
    Sighting,
    in_sessions,
    sessions_in,
)
from garden_tui.text.meaning import contradicts, semantic_hash
from garden_tui.text.secrets import mask
from garden_tui.text.wording import shorten
from garden_tui.text.words import stem, tokens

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
    r"(?i)(?:do not|don['’]?t|only|stop|avoid|prefer|use|run|keep|put|write|name)\s(?!for\b|hook\b)"
)
_CHOICE = re.compile(
    r"(?i)(?:use|prefer) (\S+)(?: \S+){0,2}? (?:and )?(?:not|never|instead of|rather than|over) "
    r"(\S+)|(?:do not|don['’]?t|never|stop) us(?:e|ing) (\S+)(?: \S+){0,2}? (?:we )?use (\S+)"
)
_FOR_NOW = re.compile(
    r"(?i)\b(?:this|these|those|there|yet|now|today|again|above|below|line \d+"
    r"|anything|just|me|I)\b"
    r"|^(?:do not|\S+) (?:\S+ )?(?:it|that|them)\b|\bthat(?: one\b|$)|:$"
)
# "Always show the total" is about the product, and "always run the linter" about the work.
_ABOUT_WORK = re.compile(
    r"(?i)\b(?:commit\w*|push\w*|rebas\w+|amend|PRs?|pull requests?|tests?|lint\w*|by hand"
    r"|deploy|publish)\b"
)
_PATH = re.compile(r"\b\w[\w-]{0,255}+(?:(?:[./]\w[\w-]*)+|/)")
_LOCKS = {
    "npm": "package-lock.json",
    "pnpm": "pnpm-lock.yaml",
    "yarn": "yarn.lock",
    "bun": "bun.lock",
    "uv": "uv.lock",
    "poetry": "poetry.lock",
}
_QUALIFIES = re.compile(
    r"(?i)\W*+(?:but (?!always|never)|unless|except|only |i mean|actually|wait|well|however"
    r"|although|though|scratch|never ?mind|on second|at least|that is,|just (?:for|on|in) )"
)
"""A sentence that limits the one before it, or takes it back."""
_BRIEF = 300
"""In a longer turn, a rule is likely to be one point of that task's description."""
_BECAUSE = re.compile(r"(?i),? (?:because|since) ")


class _Said(NamedTuple):
    rule: str
    why: str
    is_standing: bool
    """Whether it was plainly meant to last. If not, it counts only once it has been repeated."""


def lessons(ground: SessionGround) -> Iterator[Candidate]:
    heard: dict[str, list[tuple[_Said, Sighting]]] = defaultdict(list)
    for session, events in ground.conversations:
        for remark in (e for e in events if isinstance(e, Remark) and e.answers):
            for said in _rules_in(ground.portable(remark.words, session)):
                words, answers = shorten(mask(remark.words), 300), mask(remark.answers)
                quote = f"“{words}”, in answer to “{shorten(answers, 120)}”"
                at = Sighting(session, remark.time, quote)
                heard[semantic_hash(mask(said.rule))].append((said, at))
    for same in heard.values():
        same.sort(key=lambda pair: pair[1].time)
    for key, same in heard.items():
        said = max((said for said, _ in same), key=lambda s: (s.is_standing, bool(s.why)))
        seen = [sighting for _, sighting in same]
        is_meant = said.is_standing or sessions_in(seen) >= weights.RECURRING
        if not (is_meant or _ABSOLUTE.match(said.rule)):
            continue
        paths = tuple(filter(ground.tracks, dict.fromkeys(_PATH.findall(said.rule))))
        rank = weights.STANDING_RANK if said.is_standing else weights.CORRECTION_RANK
        later = (other[-1][0] for other in heard.values() if other[-1][1].time > seen[-1].time)
        lead = "" if is_meant else "it was said only once"
        yield ground.lesson(
            key,
            said.rule,
            said.why or f"Claude had to be told this {in_sessions(seen)}",
            seen,
            rank + weights.WITH_REASON * bool(said.why),
            paths=paths,
            scope=scope_named(said.rule, paths),
            lead=lead or _reversed(said, later) or _outdated(ground, said.rule),
        )


def sentences_in(words: str) -> list[str]:
    """Those that are not quoted or pasted."""
    return [s.strip() for s in _SENTENCE_END.split(_PASTED.sub("", words)) if s.strip()]


def _rules_in(words: str) -> Iterator[_Said]:
    for sentence, after in pairwise([*sentences_in(words), ""]):
        if sentence.endswith("?") or _QUALIFIES.match(after):
            continue
        sentence, markers = _STANDING.subn("", sentence)
        sentence, is_ours = _WE.subn("", _LEAD_IN.sub("", sentence.strip()))
        rule, *why = _BECAUSE.split(sentence.strip(" .!,"), maxsplit=1)
        rule = re.sub(r"(?i),? (?:please|thanks)$", "", rule)
        if not _is_order(rule):
            continue
        is_about_project = bool(markers) or len(_TOOLS.intersection(_choice(rule))) == 2
        if "here" in tokens(rule) and not is_about_project:  # then it means this piece of code
            continue
        is_absolute = _ABSOLUTE.match(rule)
        is_standing = is_about_project or bool(is_absolute and _ABOUT_WORK.search(rule))
        if is_standing or is_absolute or is_ours or _choice(rule) or _is_corrective(rule):
            is_standing &= bool(markers) or len(words) <= _BRIEF
            yield _Said(rule[0].upper() + rule[1:], "".join(why), is_standing)


def _is_order(rule: str) -> bool:
    """An instruction that makes sense without the conversation round it."""
    commands = _ABSOLUTE.match(rule) or _ORDER.match(rule)
    return bool(commands) and not _FOR_NOW.search(rule) and len(rule.split()) <= 30


def _choice(rule: str) -> tuple[str, ...]:
    """What "use uv, not pip" chooses, and then what it rejects."""
    found = _CHOICE.match(rule)
    names = (found[1] or found[4], found[2] or found[3]) if found else ()
    return tuple(name.strip("`,.").lower() for name in names)


def _is_corrective(rule: str) -> bool:
    """Repeating is not enough: "run the tests" is typed every day, and corrects nothing."""
    return len(tokens(rule)) > 2 and bool({"not", "instead", "rather"} & set(tokens(rule)))


def _reversed(said: _Said, later: Iterable[_Said]) -> str:
    """The last word stands."""
    chosen = _choice(said.rule)[:1]
    for rule in (other.rule for other in later):
        is_rejected = chosen and chosen == _choice(rule)[1:]
        if is_rejected or contradicts(*(_stems(one) for one in (said.rule, rule))):
            return f"a later turn says “{shorten(mask(rule), 80)}”"
    return ""


def _stems(rule: str) -> str:
    return " ".join(map(stem, tokens(rule)))


def _outdated(ground: SessionGround, rule: str) -> str:
    """What speaks against the rule in today's files."""
    if gone := [p for p in _PATH.findall(rule) if "/" in p and not ground.tracks(p)]:
        return f"{gone[0]} is not in the repository"
    if choice := _choice(rule):
        has_chosen, has_rejected = (ground.tracks(_LOCKS.get(name, "?")) for name in choice)
        if has_rejected and not has_chosen:
            return f"the repository has {_LOCKS[choice[1]]}"
    return ""
