"""Lines that say to run something before a commit, a push or the end, or after a change."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from garden_tui.queue.check import Moment, RunFirst
from garden_tui.rules.stated import phrases
from garden_tui.rules.stated.commands import commands_in, is_step
from garden_tui.rules.stated.phrases import CHANGING, HEDGE, LABEL, PATHS, PLEASE, STOP, StatedCheck
from garden_tui.rules.stated.sentences import Sentence

_SOME = r"(?:(?:an?|the|any|each|every|all|your|new) ){0,2}"
_WORK = rf"{_SOME}(?:code changes|changes?|code|work|tasks?|anything)"
_ACT = (
    r"(?:you |considering |marking |declaring |trying to )?"
    r"(?:(?:do|mak|creat|open|submitt?|rais|send)(?:e|ing)? )?"
    rf"{_SOME}(?:git )?(?:(?:commit(?:s|ting)?|push(?:ing)?|prs?|pull requests?|submitting"
    rf"|finish(?:ing)?|completing|handing (?:back|off))(?: {_WORK})?"
    rf"|{_WORK} (?:as |is )?(?:done|complete|finished))"
)
_ENDS = rf"(?:{STOP}|(?= (?:to (?:ensure|catch|check|verify|keep|avoid|make)|run|always|and fix) ))"
_BEFORE = re.compile(
    rf"\b(?:before|prior to) {_ACT}(?:(?: or | and | ?/ ?){_ACT})?{_ENDS}"
    r"|\bpre-(?:commit|push|pr) (?:check(?:list|s)?|steps|requirements|validation|verification)\b"
    r"|^definition of done$"
)
_AFTER_ANY = re.compile(rf"\bafter (?:making )?{_SOME}(?:changes?|edits?|modifications?){_ENDS}")
_AFTER_PATHS = re.compile(rf"{CHANGING}{PATHS}(?:{_ENDS}|(?= before ))")
_AFTER_SUBJECT = re.compile(
    rf"\b(?:after|when|whenever|if) (?:any |the )?(?:{PATHS}|(?P<topic>[a-z]{{2,20}}))"
    rf" (?:changes|(?:is|are) (?:changed|modified|edited)){_ENDS}"
)
_WITHOUT = re.compile(r"^(?:never|do not|don't) (commit|push)(?: code)? without running\b")

_COMMANDS = r"§(?:(?: \([^()§]{1,60}\))?(?:,? (?:and then|and|then|followed by) |, | [+→] )§){0,8}"
_CHORE = (
    r"(?:(?:the|all|full|unit|and|code|tests?|suite|checks?|lint\w{0,4}|format\w{0,4}|type\S{0,9})"
    r" ){1,5}(?:with|via|using) "
)
_ORDER = re.compile(
    rf"{LABEL}{PLEASE}"
    r"(?P<verb>(?:re-?)?(?:run|execute|do|use):? |(?:ensure|verify|make sure) (?:that )?"
    r"|(?:all )?(?:code|changes) must pass "
    rf"|regenerate (?:with|via|using) )?(?:{_CHORE})?(?P<commands>{_COMMANDS})"
    r"(?: locally| first| again| from the (?:\w{1,12} )?root){0,2}"
    r"(?P<passes>(?: (?:must|should|all|both)){0,2} (?:pass(?:es)?|succeeds?|be clean)\b)?"
    r"(?P<tail>$|[.;:!)]| [-—→(]| (?:to|so|and (?:fix|ensure|make sure|commit|confirm|verify)) )"
)
_DOUBT = re.compile(
    r"\b(?:or|not|never|don't|avoid|instead|before|after|one of|for \S{1,30} files|change[sd]|new"
    r"|slow\w*+|specific|single|individual\w*+|to fix|requires)\b|[-—(] ?for "
    r"|^(?:(?:auto-?)?fix|update|bump|add)\b"
)
_LANGUAGE = re.compile(r"\b(?:python|rust|go|java|swift|typescript|javascript)\b")
_WARNING = re.compile(r"[a-z ]{1,30} fails? if you (?:skip|don't)[a-z ]{0,30}:$")
_INTRODUCTION = re.compile(
    r"(?:(?:always|please|you|must|should|run|do|these|this|the|following|all|of|them|and|in|order"
    r"|commands?|checks?|checklist|steps?|quality|gates?|required|mandatory|important|critical"
    r"|verify|verification|validation|ensure|make|sure|that|they|pass(?:es)?|locally|code|ci|full"
    r"|pre-flight|unit|suite|tests?|testing|lint\w{0,4}|format\w{0,4}|workflow|to|\d{1,2})\b|\W){0,60}+"
)


class _Trigger(NamedTuple):
    rest: Sentence
    """The sentence without the words that say when."""
    before: Moment | Literal["pull-request"]
    paths: tuple[str, ...] = ()

    def check(self, command: str) -> RunFirst:
        if self.before == "pull-request":
            return RunFirst(command, self.paths, "push", pull_request=True)
        return RunFirst(command, self.paths, self.before)


def readings(sentence: Sentence, neighbours: Sequence[Sentence]) -> Iterator[StatedCheck]:
    """The occasion stands in the sentence, or else in the nearest lead that names one."""
    chain = (sentence, *sentence.leads)
    triggers = ((n, t) for n, one in enumerate(chain) if (t := _trigger(one, neighbours)))
    at, trigger = next(triggers, (0, None))
    if not trigger or phrases.is_taken_back(chain[at]) or phrases.is_taken_back(sentence):
        return
    order = sentence if at else trigger.rest
    if not (found := _ORDER.match(order.shape)):
        return
    is_listed = found["tail"].strip() in ("", ".", "-", "—", ":", "(", ")")
    if not (found["verb"] or found["passes"] or is_listed):
        return
    if at and not trigger.paths and not _INTRODUCTION.fullmatch(trigger.rest.shape):
        return
    near = [found["label"] or "", *(s.shape for s in chain[1:at] if not _WARNING.match(s.shape))]
    far = [lead.shape for lead in chain[at + 1 :] if not _trigger(lead, ())]
    said = [order.shape[found.start("commands") :], trigger.rest.shape if at else ""]
    if any(HEDGE.search(text) or _DOUBT.search(text) for text in (*said, *near)):
        return
    if "§" in "".join(near):  # a command above it, of which it lists the parts
        return
    if any(phrases.is_occasional(t) or phrases.FORBIDDING.search(t) for t in (*near, *far)):
        return
    above = " ".join((*near, *far[:-1]))
    if not trigger.paths and (phrases.AREA.search(above) or _LANGUAGE.search(above)):
        return
    for name in order.names_in(*found.span("commands")):
        for command in filter(is_step, commands_in(name.text)):
            if trigger.paths or "install" not in command.split():
                yield StatedCheck(trigger.check(command), name.line, not at)


def _trigger(sentence: Sentence, neighbours: Sequence[Sentence]) -> _Trigger | None:
    shape, paths = sentence.shape, tuple[str, ...]()
    if found := _WITHOUT.match(shape):
        return _Trigger(sentence.without(*found.span()), _moment(found[1]))
    if found := _AFTER_ANY.search(shape):
        return _Trigger(sentence.without(*found.span()), "finish")
    if found := _AFTER_PATHS.search(shape) or _AFTER_SUBJECT.search(shape):
        topic = found.groupdict().get("topic")
        # "Schema changes" are those to the file of a neighbouring item "Schema: `a.graphqls`".
        labelled = (one.names[0].text for one in neighbours if one.shape == f"{topic}: §")
        paths = tuple(labelled) if topic else phrases.paths_in(sentence, found)
        if not paths:
            return None
        sentence = sentence.without(*found.span())
    if found := _BEFORE.search(sentence.shape):
        return _Trigger(sentence.without(*found.span()), _moment(found[0]), paths)
    return _Trigger(sentence, "finish", paths) if paths else None


def _moment(words: str) -> Moment | Literal["pull-request"]:
    if "commit" in words:
        return "commit"
    if "push" in words:
        return "push"
    return "pull-request" if re.search(r"\bprs?\b|pull|submit", words) else "finish"
