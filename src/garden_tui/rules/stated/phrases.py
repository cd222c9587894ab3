"""The pieces of English that all kinds of rule share. In a shape, `§` stands for a name."""

import re
from typing import NamedTuple

from garden_tui.queue.check import Check
from garden_tui.rules.stated.sentences import Sentence
from garden_tui.text.words import stem

LABEL = r"(?:(?P<label>[^§:]{1,60}?)(?::| —| -) )?"
PLEASE = (
    r"(?:(?:always|please|also|then|and|just|first|finally|you|must|should|need to|remember to"
    r"|(?:make|be) sure(?: to| you)?|ensure you),? ){0,4}"
)
STOP = r"(?=$|[.,;:!)]| [-—→(])"
PATHS = (
    r"(?:(?:the|an?|any|new|generated|auto-generated) ){0,3}"
    r"(?:(?P<noun>[a-z]{1,20}(?: [a-z]{1,20})?) (?:(?:in|under|inside|to) (?:the )?|\())?"
    r"(?P<paths>§(?:(?:,? (?:or|and) |, | ?/ ?)§){0,8})"
    r"(?: (?:files?|folders?|director(?:y|ies)))?"
)
CHANGING = (
    r"\b(?:after|when|whenever|if|any time) (?:you(?:'ve| have)? )?"
    r"(?:(?:add|creat|remov)(?:e|ed|ing)?(?:,? or |, |/)){0,2}"
    r"(?:(?:mak(?:e|ing) )?(?:any )?(?:changes?|edits?) (?:to|in|under)"
    r"|(?:chang|edit|modif|updat|touch)[a-z]{0,4}) "
)

HEDGE = re.compile(
    r"\b(?:if|when|whenever|unless|except|exceptions?|only|optional(?:ly)?|either|alternativ\w++"
    r"|until|without|while|during|depending|where|applicable|relevant|affected|appropriate|needed"
    r"|necessary|recommended|consider|prefer\w*+|ideally|may|might|can|could|usually|skip|e\.g"
    r"|examples?|sparingly|ask(?:ed|ing)?|permission|approval|confirmation|explicit(?:ly)?"
    r"|(?:fine|ok|okay) to)\b"
)
FORBIDDING = re.compile(r"\b(?:never|don'?ts?|do not|avoid|forbidden|anti.?patterns?|mistakes)\b")
AREA = re.compile(
    r"\b(?:front-?end|back-?end|client|server|web|mobile|ios|android|desktop|docs|documentation"
    r"|ui|api|database|e2e)\b"
)
_OCCASION = re.compile(
    r"^(?:for|in|on) |\b(?:releas\w++|deploy\w*+|publishing|troubleshooting|debugging|upgrading"
    r"|hotfix|adding|creating|updating|modifying|changing|fixing|working (?:on|with|in)|hooks?"
    r"|husky|automatic\w*+|bad|wrong|legacy|deprecated|humans?|sandbox|cloud|windows|production"
    r"|old|obsolete|outdated|former|superseded|no longer|myths?)\b"
)
_LIMIT = re.compile(
    r"\b(?:unless|except|exceptions?|optional|skip|permission|approval|is (?:fine|ok)|allowed"
    r"|(?:fine|ok|okay) to"
    r"|not (?:needed|required|necessary))\b"
    r"|^(?:only|or|but|however|alternatively|for|if you|otherwise)\b"
)
_ANYTHING = re.compile(r"(?:source |any )?(?:files?|anything|code|contents?)")


class StatedCheck(NamedTuple):
    """A check with its paths as they are written, and the line that names its subject."""

    check: Check
    line: int
    is_outright: bool = True
    """The sentence says it all, with no help from a heading."""


def is_occasional(text: str) -> bool:
    """Whether a heading or a label keeps what follows to some occasion."""
    return bool(HEDGE.search(text) or _OCCASION.search(text))


def is_taken_back(sentence: Sentence) -> bool:
    return bool(sentence.after and _LIMIT.search(sentence.after.shape))


def paths_in(sentence: Sentence, found: re.Match[str]) -> tuple[str, ...]:
    """Those that `PATHS` matched. "The schema in" a file is all of it only if it is named so."""
    paths = tuple(name.text for name in sentence.names_in(*found.span("paths")))
    noun = _ANYTHING.sub("", found["noun"] or "").split()
    is_whole = all(stem(word) in path.lower() for word in noun for path in paths)
    return paths if is_whole else ()
