"""Symbols that a text places in a named file which does not have them."""

import re
from collections.abc import Iterator, Sequence

from garden_tui.doctor.stale import cues
from garden_tui.doctor.stale.checkout import named
from garden_tui.doctor.stale.claim import FalseClaim
from garden_tui.doctor.stale.definitions import Name, can_define
from garden_tui.doctor.stale.line_numbers import cited_file
from garden_tui.doctor.stale.removals import Codebase
from garden_tui.doctor.stale.sources import Source
from garden_tui.git.commits import Commit
from garden_tui.text import markdown

_SPAN = re.compile(r"`([^`\n]++)`")
_FILE = re.compile(r"`([\w@.-]++(?:/[\w@.-]++)++)`")
_SYMBOL = re.compile(r"([A-Za-z_]\w++)(?:\(\))?")
_COMPOUND = re.compile(r"[a-z][A-Z]|[^\W_]_[^\W_]")
_INSIDE = re.compile(r"`(\w++)(?:\(\))?`(?: (?:function|method|class|type))? \(?(?:defined )?in $")
_OPENS_LIST = re.compile(r"(?::|\s-|[\N{EN DASH}\N{EM DASH}])\s{0,9}$")
_NEXT_ITEM = re.compile(r"(?: \([^()]*+\))?(?:,\s++(?:and )?|\s++and\s++)")
_PASSAGE_END = re.compile(r"[.;!?]\s|\||\n[ \t]*+(?:\n|[-*+#] |\d++[.)] |```)")
_PASSES_ON = re.compile(r"export \*|import \*|pub use [\w:]++\*")
_UNCLEAR = re.compile(r"`[\w@/-]++\.[\w./-]++`|\b(?:not|no|never|without|lacks)\b|n't")
"""A second file or a denial, with which a list need not say what the file holds."""
_REACH = 400
_LONGEST_LINE = 2000
_LINES = 4
"""How far a wrapped sentence is followed."""
_VERSIONS = 40
"""How many of a file's latest versions are searched for the name."""


def check(sources: Sequence[Source], code: Codebase) -> Iterator[FalseClaim]:
    for source in (source for source in sources if source.is_markdown):
        fenced = markdown.parse(source.text).code
        for number, line in enumerate(source.lines):
            if "/" not in line or number in fenced:
                continue
            for file in _FILE.finditer(line, 0, _LONGEST_LINE):
                yield from _around(source, number, file, code)


def _around(
    source: Source, number: int, file: re.Match[str], code: Codebase
) -> Iterator[FalseClaim]:
    """The name just before a file's path, and the list after it."""
    text = "\n".join(line.rstrip() for line in source.lines[number : number + _LINES])
    end = _PASSAGE_END.search(text, file.end())
    spans = list(_SPAN.finditer(text, file.end(), end.start() if end else len(text)))
    inside = _INSIDE.search(text, max(file.start() - 120, 0), file.start())
    above = source.lines[number - 1].rstrip() if number else ""
    lead = _PASSAGE_END.split(f"{above}\n{text[: file.start()]}"[-_REACH:])[-1]
    sentence = lead + text[file.end() : end.start() if end else len(text)]
    listed = [] if _UNCLEAR.search(sentence) else list(_listed(spans, file.end()))
    if not (inside or listed) or not can_define(file[1]):
        return
    path = cited_file(file[1], source, code.checkout)
    if not path or not (content := code.text(path)) or _PASSES_ON.search(content):
        return
    # A list is about this file only if the file has some name of the sentence.
    if not any(_word(span) and _word(span) in content for span in spans):
        listed = []
    spelt = f"{path} {content}".lower().replace("_", "").replace("-", "")
    for span in filter(None, (inside, *listed)):
        word, before = _word(span), text[: span.start(1)]
        if not word or word.lower().replace("_", "") in spelt:
            continue
        line, start = number + 1 + before.count("\n"), len(before.rpartition("\n")[2])
        if cues.stance(source, line, start) != "current" or cues.is_to_do(source, line, start):
            continue
        homes, commit = code.homes(Name(word)), _loss(word, path, code)
        if span is inside and not (commit or len(homes) == 1):
            continue  # nothing shows that it is the project's own
        truth = f"{word} left {path} in {named(commit)}" if commit else f"{word} is not in {path}"
        truth += f"; {homes[0]} defines that name" if len(homes) == 1 else ""
        place = (source.path, line, start, start + len(word))
        yield FalseClaim(
            "stale-symbol", *place, word, truth, f"symbol {word}", commit, lives_on=True
        )


def _word(span: re.Match[str]) -> str:
    """Empty unless it can only be a name in code."""
    symbol = _SYMBOL.fullmatch(span[1])
    return symbol[1] if symbol and _COMPOUND.search(symbol[1]) else ""


def _listed(spans: list[re.Match[str]], start: int) -> Iterator[re.Match[str]]:
    """The items of the first enumeration after a colon or a dash."""
    items: list[re.Match[str]] = []
    for span in spans:
        gap, start = span.string[start : span.start()], span.end()
        if not _SYMBOL.fullmatch(span[1]):
            break
        if items and _NEXT_ITEM.fullmatch(gap):
            items.append(span)
        elif len(items) > 1:
            break
        else:
            items = [span] if _OPENS_LIST.search(gap) else []
    yield from items if len(items) > 1 else ()


def _loss(word: str, path: str, code: Codebase) -> Commit | None:
    """The change that took the word out of the file."""
    edits = code.versions.edits(path)[::-1][:_VERSIONS]
    for newer, older in zip((None, *edits), edits, strict=False):
        if (text := code.versions.text(older)) is None:
            break
        if Name(word).is_in(path, text):
            checkout = code.checkout
            return checkout.history.by_sha[newer.commit] if newer else checkout.uncommitted
    return None
