"""Whether a rewrite still makes its proposal's claim. In doubt, it does not."""

import re
from typing import NamedTuple

from garden_tui.text.words import terms, tokens

_NAME = re.compile(
    r"`([^`]+)`"
    r"|(?<![\w/.*-])((?:[\w.*-]++/)++(?:[\w.*-]{0,99}\.[a-z]\w*|(?![\w*]))"  # a file, a folder
    r"|[\w-]{2,}\.[a-z]{2,5}\b|[A-Za-z]\w*_\w+|\w+\(\)|--[a-z][\w-]+)"
)
_LIST = re.compile(r"§\d+(?:, §\d+){0,20},? (and|or) §\d+")
_CLAUSE = re.compile(
    r"(?i)[;:()]|[.,] |(?=\b(?:when(?:ever)?|if|unless|after|before|instead of|rather than)\b)"
)
_CONDITION = re.compile(r"(?i)\s*(?:when(?:ever)?|if|unless|after|before)\b")
_PLACE = re.compile(r"(?i)\s*(?:in|under|for|to)\b")
_ALIKE = {
    "change": r"chang|edit|modif|touch|updat",
    "add": r"add|creat|new\b",
    "remove": r"remov|delet",
    "": r"(?:when(?:ever)?|if|after|in|under|for|to|of|file|files|any|every|each|you)\b",
}
_WIDENING = {*_ALIKE, "or", "unless", "not", "commit", "push"}


class _Use(NamedTuple):
    name: str
    is_condition: bool
    is_negated: bool


class _Reading(NamedTuple):
    uses: list[_Use]
    """Those of the condition first, since it may stand at either end."""
    condition: set[str]
    advice: list[str]
    is_negated: bool
    """By a "not" that stands before no name."""


def names_in(text: str) -> list[str]:
    """What stands in backticks, and what looks like a path or like code without them."""
    return list(dict.fromkeys(ticked.strip() or bare for ticked, bare in _NAME.findall(text)))


def is_same_claim(old: str, new: str) -> bool:
    """The same names in the same roles, the same polarity, and a condition that is no wider."""
    names = sorted({*names_in(old), *names_in(new)} - {""}, key=len, reverse=True)
    was, now = _read(old, names), _read(new, names)
    if was.uses != now.uses or was.is_negated != now.is_negated:
        return False
    if not was.condition <= now.condition:
        return False
    if was.condition and (now.condition - was.condition) & _WIDENING:
        return False
    fewer, more = sorted((was.advice, now.advice), key=len)
    return bool(names) or fewer == [word for word in more if word in fewer]


def _read(text: str, names: list[str]) -> _Reading:
    """Each name first gives way to a mark, so that its punctuation ends no clause."""
    for number, name in enumerate(names):
        text = re.sub(rf"`?(?<![\w/§-]){re.escape(name)}(?![\w/-])`?", f"§{number}", text)
    text = _LIST.sub(lambda m: f" {m[1]} ".join(sorted(re.findall(r"§\d+", m[0]))), text)
    uses, condition, advice, negations = [], set[str](), [], []
    clauses = [clause for clause in _CLAUSE.split(text) if clause.strip()]
    for position, clause in enumerate(clauses):
        is_opening = position == 0 and len(clauses) > 1 and bool(_PLACE.match(clause))
        is_condition = is_opening or bool(_CONDITION.match(clause))
        for mention in re.finditer(r"§(\d+)", clause):
            uses.append(_Use(mention[1], is_condition, _says_no(clause[: mention.start()])))
        plain = re.sub(r"§\d+", "", clause)
        if is_condition:
            condition.update(filter(None, map(_gist, tokens(plain))))
        else:
            advice += terms(plain)
            negations.append(_says_no(clause.rpartition("§")[2]))
    uses = sorted(dict.fromkeys(uses), key=lambda use: (not use.is_condition, use.is_negated))
    return _Reading(uses, condition, advice, any(negations))


def _says_no(words: str) -> bool:
    return bool(
        {"not", "without"} & set(tokens(words)) or re.search("instead of|rather than", words)
    )


def _gist(word: str) -> str:
    alike = (gist for gist, pattern in _ALIKE.items() if re.match(pattern, word))
    return next(alike, "".join(terms(word)) or word)
