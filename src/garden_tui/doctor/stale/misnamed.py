"""Classes and variables that no code has, but that are named like a family of the project's."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from garden_tui.doctor.stale import cues
from garden_tui.doctor.stale.claim import FalseClaim
from garden_tui.doctor.stale.definitions import Name
from garden_tui.doctor.stale.removals import Codebase
from garden_tui.doctor.stale.sources import Source
from garden_tui.git import roles
from garden_tui.text import markdown

_CLASS = re.compile(r"^\s*+[-*] (?:[^`()]*+\()?`((?:[A-Z][a-z]++){3,}+)`(?:\)\s*+$|:| - )")
"""An item of an inventory: the name leads it, or ends it in brackets."""
_VARIABLE = re.compile(r"`([A-Z]++(?:_[A-Z]++){2})[`=]")
_NEIGHBOUR = re.compile(r"(?<=[`.])[a-z]++(?:[A-Z_][a-z]++){2,}+(?=`)")
_PART = re.compile(r"[A-Z]?[a-z]++")
_SMALLEST_FAMILY = 4


class _Stranger(NamedTuple):
    source: Source
    line: int
    found: re.Match[str]


def check(sources: Sequence[Source], code: Codebase) -> Iterator[FalseClaim]:
    cited = [name for source in sources if source.is_markdown for name in _cited(source)]
    missing = code.missing({Name(name.found[1]) for name in cited})
    claims = []
    for source, line, found in (name for name in cited if Name(name.found[1]) in missing):
        word, start = found[1], found.start(1)
        if cues.stance(source, line, start) != "current" or cues.is_to_do(source, line, start):
            continue
        if real := _variable(word, found.string, code) if word.isupper() else _class(word, code):
            place = (source.path, line, *found.span(1))
            truth = f"no code has {word}; the nearest name is {real}"
            claims.append(
                FalseClaim("stale-symbol", *place, word, truth, f"symbol {word}", lives_on=True)
            )
    if claims:  # a test or a setting may still show that a dependency has it
        wanted = (f"-e{claim.subject}" for claim in claims)
        grep = ("grep", "-IohF", "--untracked", *wanted, "--", ":!*.md", ":!*.mdx")
        used = code.checkout.project.git.run(*grep, ok=(0, 1)).split()
        yield from (claim for claim in claims if claim.subject not in used)


def _cited(source: Source) -> Iterator[_Stranger]:
    """Skills and agents often list the classes of an imagined project, so theirs do not count."""
    fenced = markdown.fenced(source.text)
    is_about_here = source.kind in ("instructions", "expert", "memory")
    for number, line in enumerate(source.lines):
        if "`" in line and number not in fenced:
            if is_about_here and (found := _CLASS.match(line)):
                yield _Stranger(source, number + 1, found)
            if "_" in line and _NEIGHBOUR.search(line):
                yield from (_Stranger(source, number + 1, v) for v in _VARIABLE.finditer(line))


def _class(word: str, code: Codebase) -> str:
    """Among the classes with the same last word, each in a file that is named after it."""
    *parts, suffix = _parts(word)
    alike = (path for path in code.paths if roles.stem(path).lower().endswith(suffix.lower()))
    spelt = {path: _parts(roles.stem(path)) for path in alike}
    family = [
        own[:-1]
        for path, own in spelt.items()
        if own[1:] and own[-1] == suffix and Name("".join(own)).definition(code.text(path))
    ]
    close = [own for own in family if 2 * len({*own} & {*parts}) >= len(own)]
    if len(family) < _SMALLEST_FAMILY or not close:
        return ""
    return "".join(min(close, key=lambda own: (len({*own} - {*parts}), -len(own)))) + suffix


def _parts(name: str) -> list[str]:
    return [part.title() for part in _PART.findall(name)]


def _variable(word: str, line: str, code: Codebase) -> str:
    """The only one that differs in its middle word, in the files with the line's other name."""
    first, _, last = word.split("_")
    sibling = re.compile(rf"\b{first}_[A-Z]++_{last}\b")
    neighbours = _NEIGHBOUR.findall(line)
    texts = (text for text in map(code.text, code.paths) if any(n in text for n in neighbours))
    real: set[str] = {name for text in texts for name in sibling.findall(text)}
    return real.pop() if len(real) == 1 else ""
