"""Lines that say which files change together."""

import re
from collections.abc import Iterator
from typing import Literal

from garden_tui.queue.check import ChangeWith
from garden_tui.rules.stated import phrases
from garden_tui.rules.stated.phrases import CHANGING, LABEL, PATHS, PLEASE, STOP, StatedCheck
from garden_tui.rules.stated.sentences import Sentence

_CAUSE = re.compile(
    rf"(?:{CHANGING}|(?P<added>\b(?:after|when|whenever|if) (?:you )?(?:add|creat)(?:e|ing)? ))"
    rf"{PATHS}(?:{STOP}|(?= (?:also|update|you) ))"
)
_EFFECT = re.compile(
    rf"{LABEL}{PLEASE}(?:update|(?:add|register|list|export) (?:it|them) (?:to|in|from)) "
    r"(?P<also>§(?:(?:,? (?:or|and) |, )§){0,4})"
    r"(?: too| as well| accordingly| to match| in the same (?:commit|change))?(?=$|[.!]| [-—(])"
)


def readings(sentence: Sentence) -> Iterator[StatedCheck]:
    cause = _CAUSE.search(sentence.shape)
    if not cause or not (paths := phrases.paths_in(sentence, cause)):
        return
    rest = sentence.without(*cause.span())
    effect = _EFFECT.match(rest.shape)
    if not effect or phrases.HEDGE.search(rest.shape) or phrases.is_taken_back(sentence):
        return
    if any(phrases.HEDGE.search(s.shape) or phrases.FORBIDDING.search(s.shape) for s in rest.leads):
        return
    when: Literal["added", "changed"] = "added" if cause["added"] else "changed"
    also = tuple(name.text for name in rest.names_in(*effect.span("also")))
    for choice in [also] if " or " in effect["also"] else [(path,) for path in also]:
        yield StatedCheck(ChangeWith(paths, choice, when), sentence.names[0].line)
