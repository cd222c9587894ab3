"""Whether a text means a name as true today, as far as the words around it tell."""

import re
from functools import lru_cache
from itertools import takewhile
from typing import Literal

from garden_tui.doctor.stale.sources import Source
from garden_tui.text import markdown, outline

Stance = Literal["current", "denied", "aside"]
"""A prohibition stays true after its subject is gone. An aside is an example, a file that is yet
to be written or may be missing, or about the past."""

_REACH = 400
"""How many characters on either side of a name can hold its cue."""
_NAME = re.compile(r"`[^`]*+`|(?<![\w./-])[\w-]*+(?:[./]++[\w*-]++)++/?|(?<![\w./-])[\w-]++/")
_ABBREVIATION = re.compile(r"\b(e\.g|i\.e|vs)\.", re.I)
_BRACKETS = re.compile(r"\([^()]*+\)")
_NEW_BLOCK = re.compile(r"\s*+(?:$|[-*+] |\d++[.)] |[#|<]|```|~~~|[\w-]++:(?: |$))")
_ENDS_BLOCK = re.compile(r"\s*+(?:$|[#|]|```|~~~|---)")
_SENTENCE_END = re.compile(r"[.!?][*_\"']{0,3} |; ")
_CLAUSE_END = re.compile(
    r"[:,] | [-\N{EN DASH}\N{EM DASH}|] |\N{EM DASH}|\b(?:but|instead(?! of))\b"
)

# These read a sentence in which `@` stands for the name in question, and `§` for any other.
_ENDED = "removed|deleted|dropped|renamed|moved|replaced|migrated|retired|superseded|gone"
_PAST = re.compile(
    r"\b(was|were|had|formerly|previously|originally|no longer|deprecated|obsolete"
    r"|historical(ly)?(?! (context|data))"
    r"|(does not|doesn't|do not|don't) exist)\b"
    r"|(?<!is )(?<!are )(?<!be )\bused to\b"
    rf"|\b({_ENDED})(\W{{0,9}}$| (in|from|to|by|with)\b|\W{{1,9}}(\w++\W{{1,9}}){{0,2}}[§@])"
    rf"|[§@]\W{{1,9}}((is|are|has been|have been|got) )?({_ENDED})\b"
    r"|\b(old|legacy|former|replaces|removing|before:)\W{1,9}(\w++\W{1,9}){0,2}@"
    r"|@[^§]{0,30}\b(legacy|fallback)\b|@ ?(→|->) ?§|^\W{0,9}(added|updated|created) @",
    re.I,
)
_EXAMPLE = re.compile(
    r"\b(eg|for example|for instance|such as|imagine|suppose|something like)\b"
    r"|\bex(amples?)?\W{0,2}:",
    re.I,
)
_OTHERS = r"(?:§[,/ ]{1,3}(?:(?:and|or) )?){0,6}"
_OUTPUT = re.compile(
    r"(?:\b(?:creates?|creating|generates?|writes?|produces?|outputs?|emits?|saves?|touch|tee"
    r"|mkdir(?: -p)?|scaffolds?|new file)(?: (?:an?|the|new|file|folder|directory)){0,3}"
    r"|\b(?:sav(?:e|es|ed)|writ(?:e|es|ten)|outputs?|export|append)\b[^§@]{0,50} (?:to|as|at|into)"
    r"|\b(?:flag|log|note|record) (?:it|them|this) in"
    r"|\S >>?|\s-o|--out[\w-]{0,12})"
    rf"[\s:*=\"'|]{{1,8}}{_OTHERS}@",
    re.I,
)
_OPTIONAL = re.compile(
    r"\b(if|when|whether|unless)\b[^.]{0,80}\b(exists?|present|available|missing|found|absent)\b"
    r"|\b(if (any|there is)|(check|look|search|scan)(s|ing)? for|optional(ly)?|consider)\b"
    r"|(\[|\btest) (! )?-[defs] ",
    re.I,
)
_TO_DO = re.compile(
    r"\b(add|create|define|declare|implement|introduce|write|put|place|register|extract|move|rename"
    r"|use|call|wrap|set up|new|planned|todo|will|should|must|needs?)\b",
    re.I,
)
_REJECTED = re.compile(r"\b(not|instead of|rather than) [\"'*]{0,2}@", re.I)
_DENIAL = re.compile(r"\b(not|no|never|avoid|without)\b|n't|❌", re.I)
_ASIDE = re.compile(
    r"(?<![a-z])(examples?|samples?|demo|evidence|changelog|recent.changes|anti.patterns?)(?![a-z])"
    r"|\b(achievements|accomplishments)\b"
    r"|^\W*+(before|bad|wrong|stability|((change|version).)?history)\W*+$",
    re.I,
)
_BEFORE_COLUMN = re.compile(r"\|[ *]{0,9}(old|before|legacy|previous(ly)?|former(ly)?)\b", re.I)
_DISOWNED = re.compile(
    r"(?<![a-z])(evidence|changelog|recent.changes|anti.patterns?|bad|wrong|incorrect)(?![a-z])"
    r"|^\W*+(before|old|avoid|don't|never|stability|((change|version).)?history)\b|❌",
    re.I,
)
_SETTLED = re.compile(r"\W*+status: \W*+(resolved|fixed|closed|done|removed)", re.I)
# The note that a repair leaves concerns only the name just before it.
_NOTE = re.compile(r" \(removed in (?:[0-9a-f]{7}|the working tree)\)")


def stance(source: Source, line: int, start: int) -> Stance:
    """Of the name that starts in this column. Lines count from 1."""
    if line - 1 in _asides(source):
        return "aside"
    before, after = _around(source, line - 1, start)
    if _NOTE.match(after):
        return "aside"
    before = _SENTENCE_END.split(_BRACKETS.sub("", _prose(before)))[-1]
    after = _SENTENCE_END.split(_prose(after))[0]
    sentence = f"{before}@{after}"
    cues = (_PAST, _OUTPUT, _OPTIONAL, _REJECTED)
    if _EXAMPLE.search(before) or any(cue.search(sentence) for cue in cues):
        return "aside"
    clause = _CLAUSE_END.split(re.sub(r"§, (?:or |and )?", "", before))[-1]
    return "denied" if _DENIAL.search(clause) else "current"


def is_to_do(source: Source, line: int, start: int) -> bool:
    """Whether its sentence asks for a change, after which the name may well be there."""
    before, _ = _around(source, line - 1, start)
    return bool(_TO_DO.search(_SENTENCE_END.split(_prose(before))[-1]))


def is_disowned(source: Source, line: int, start: int) -> bool:
    """Whether it is shown as wrong or past. For names that even an example must get right."""
    if line - 1 in _asides(source, with_examples=False):
        return True
    before, after = _around(source, line - 1, start)
    if line - 1 in source.fenced:  # a comment above, such as "// Wrong", covers its paragraph
        above = takewhile(str.strip, source.lines[max(line - 6, 0) : line][::-1])
        if any(_DISOWNED.search(text[:_REACH]) for text in above):
            return True
    sentence = f"{_prose(before)}@{_prose(after)}"
    return bool(_NOTE.match(after) or _PAST.search(sentence) or _REJECTED.search(sentence))


def _around(source: Source, number: int, start: int) -> tuple[str, str]:
    """The text on either side of a name, with the neighbouring lines where the text is wrapped."""
    lines, code = source.lines, source.fenced
    before, rest = lines[number][:start], lines[number][start:]
    if number not in code and before.count("`") % 2:
        before, _, lead = before.rpartition("`")
        inside, _, after = rest.partition("`")
        before += lead  # a command's own words are cues too, as `>` is
        after = after if " " not in inside else f" {inside.partition(' ')[2]}{after}"
    else:
        after = rest[len(re.split(r"[\s,;)]|\.(?: |$)", rest, maxsplit=1)[0]) :]

    def continues(n: int) -> bool:
        is_text = 0 < n < len(lines) and code.isdisjoint((n - 1, n))
        return is_text and not _NEW_BLOCK.match(lines[n]) and not _ENDS_BLOCK.match(lines[n - 1])

    if continues(number):
        before = f"{lines[number - 1].rstrip()} {before.lstrip()}"
    if continues(number + 1):
        after = f"{after.rstrip()} {lines[number + 1].lstrip()}"
    return before[-_REACH:], after[:_REACH]


def _prose(text: str) -> str:
    """With `§` for each name, so that the words in a name are no cues."""
    text = _ABBREVIATION.sub(lambda found: found[1].replace(".", ""), _NOTE.sub("", text))
    text = text.replace("2>/dev/null", "optional")  # a command that is allowed to fail
    return _NAME.sub("§", text.replace("@", ""))


@lru_cache(maxsize=256)
def _asides(source: Source, with_examples: bool = True) -> frozenset[int]:
    """The lines, from 0, that a heading, a key or an introduction calls an example or the past."""
    cue = _ASIDE if with_examples else _DISOWNED
    is_page = source.is_markdown
    return frozenset(_markdown_asides(source, cue) if is_page else _yaml_asides(source.lines, cue))


def _yaml_asides(lines: list[str], cue: re.Pattern[str]) -> set[int]:
    def is_aside(node: outline.Node) -> bool:
        is_settled = any(_SETTLED.match(lines[child.start]) for child in node.children)
        return is_settled or bool(node.key and " " not in node.key and cue.search(node.key))

    nodes = filter(is_aside, outline.parse(lines).walk())
    return {number for node in nodes for number in range(node.start, node.stop)}


def _markdown_asides(source: Source, cue: re.Pattern[str]) -> set[int]:
    page, introduction = markdown.parse(source.text), ""
    sections = (h for h in page.headings if cue.search(_prose(h.name[:_REACH])))
    asides = {number for heading in sections for number in range(heading.start, heading.stop)}
    asides.update(*(t for t in page.tables if _BEFORE_COLUMN.search(page.lines[t.start])))
    is_sample = False
    for number, line in enumerate(source.lines):
        is_item = line.lstrip().startswith(("- ", "* "))
        if number in page.code or (is_item and is_sample and introduction.endswith(":")):
            if is_sample:
                asides.add(number)
        elif line.strip():
            introduction = _SENTENCE_END.split(_prose(line.strip(" *_")[-_REACH:]))[-1]
            is_example = cue is _ASIDE and _EXAMPLE.search(introduction)
            is_sample = bool(is_example or cue.search(introduction))
    return asides
