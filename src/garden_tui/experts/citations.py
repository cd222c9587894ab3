"""The files, folders and symbols that an expert cites, and whether it means them as current."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from garden_tui.experts.model import Document
from garden_tui.text import comments, markdown, outline
from garden_tui.text.lines import lines_of

_URL = re.compile(r"\b\w+://\S+")
_FOLDER = r"(?:[\w.][\w.@+-]{0,255}+|\[[\w.]+\]|\(\w+\))/"
_PATH = re.compile(
    r"`(?P<quoted>[A-Z][a-z]+file|(?:[\w.-]+/)+[\w-]+(?: [\w/-]+)+\.\w+)`"
    r"|(?:(?<![\w./~<>{}$*\\-])|(?<=_DIR/)|(?<=_DIR}/))(?:\./)?"
    rf"(?P<name>(?:{_FOLDER}){{1,40}}(?:[\w.][\w.@+-]{{0,255}}\w)?"
    r"|\.?\w[\w.-]*\.[A-Za-z]\w*)(?![\w<{])"
)
_SYMBOL = re.compile(
    r"`(?:\w+\.)?(?P<name>[A-Za-z_][\w-]{4,})(?:\([^`]*\))?`"
    r"|(?<![\w.`])(?P<bare>[A-Za-z_]\w{4,}(?=\(\))|mcp__[\w-]+\w)"
)
_COMPOUND = re.compile(r"(?>\w*?([a-z][A-Z]|[^\W_]_[^\W_]))\w*|mcp__.*")
# `_PAST` looks at a line in which each citation is replaced by `§`.
_ENDED = "removed|deleted|dropped|renamed|moved|replaced|migrated|retired|superseded|gone"
_PAST = re.compile(
    r"\b(was|were|had|formerly|previously|originally|no longer|deprecated|obsolete|until)\b"
    rf"|(?<!is )(?<!are )(?<!be )\bused to\b"
    rf"|\b({_ENDED})(\W*$| (in|from|to|by|with)\b|\W+(\w+\W+)?§)"
    rf"|§[^\w§]*\W((is|has been|got) )?({_ENDED})\b|\b(old|legacy|former|replaces)\W+§",
    re.I,
)
# The first release's note on a removal concerns only the name just before it, not the whole line.
_NOTED = re.compile(r" \(removed in [0-9a-f]{7}\)")
_NOTED_NEXT = re.compile(rf"(?:[^`]*`|\S*?){_NOTED.pattern}")
_REJECTED = re.compile(r"\b(not|instead of|rather than) [`\"']?$", re.I)
_DENIAL = re.compile(r"(\b(not|no|never|avoid)\b|n't)(?:(?![;,:.] ).){0,80}$", re.I)
_EXAMPLE = re.compile(r"\be\.g\.|\b(for example|for instance|examples?:|such as|imagine)", re.I)
_ASIDE = re.compile(
    r"(?<![a-z])(examples?|samples?|demo|evidence|changelog|recent.changes|anti.patterns?)(?![a-z])"
    r"|^\W*(before|bad|wrong|stability|((change|version).)?history)\W*$",
    re.I,
)
_SETTLED = re.compile(r"^[^\S\n]*status: \W*(resolved|fixed|closed|done|removed)", re.I | re.M)


@dataclass(frozen=True)
class Citation:
    kind: Literal["path", "symbol"]
    name: str
    line: int
    start: int
    stop: int
    is_current: bool
    """False in an example, and in text that speaks of the past."""
    is_denied: bool
    """In a prohibition, such as "never use x", which stays true after x is deleted."""


@lru_cache(maxsize=256)
def citations(document: Document) -> tuple[Citation, ...]:
    lines = lines_of(document.text)
    if not document.is_yaml:
        lines = comments.blanked(lines, markdown.parse(document.text).comments, " ")
    asides = _yaml_asides(lines) if document.is_yaml else _markdown_asides(document.text)
    found: list[Citation] = []
    for entry in document.entries:
        is_aside = any(map(_ASIDE.search, (entry.section, entry.topic)))
        is_aside = is_aside or bool(_SETTLED.search(entry.text))
        for number in range(entry.line, entry.end_line + 1):
            found += _on_line(lines[number - 1], number, is_aside or number - 1 in asides)
    return tuple(found)


def _has_note(line: str, stop: int) -> bool:
    """Whether the first release marked the name that ends here as removed."""
    return bool(_NOTED_NEXT.match(line, stop))


def _on_line(line: str, number: int, is_aside: bool) -> Iterator[Citation]:
    line = _URL.sub(lambda url: " " * len(url[0]), line[:2000])
    prose = _SYMBOL.sub("§", _PATH.sub("§", _NOTED.sub(" ", line)))
    is_aside = is_aside or bool(_PAST.search(prose))
    example = _EXAMPLE.search(line)
    for found in (*_PATH.finditer(line), *_SYMBOL.finditer(line)):
        group = found.lastgroup or "name"
        if found.re is _PATH or _COMPOUND.fullmatch(found[group]) or "(" in found[0]:
            is_example = example and example.start() <= found.start()
            is_noted = _has_note(line, found.end(group))
            before = line[max(found.start() - 80, 0) : found.start()]
            is_current = not (is_aside or is_example or is_noted or _REJECTED.search(before))
            kind: Literal["path", "symbol"] = "path" if found.re is _PATH else "symbol"
            is_denied = bool(_DENIAL.search(before))
            yield Citation(kind, found[group], number, *found.span(group), is_current, is_denied)


def _yaml_asides(lines: list[str]) -> set[int]:
    nodes = (node for node in outline.parse(lines).walk() if _ASIDE.search(node.key or ""))
    return {n for node in nodes if " " not in str(node.key) for n in range(node.start, node.stop)}


def _markdown_asides(text: str) -> set[int]:
    """The lines of code that the sentence before it calls an example."""
    page, asides, introduction = markdown.parse(text), set(), ""
    for number, line in enumerate(page.lines):
        if number not in page.code:
            introduction = line.strip() or introduction
        elif _ASIDE.search(introduction) or _EXAMPLE.search(introduction):
            asides.add(number)
    return asides
