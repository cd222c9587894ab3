"""Lines that forbid a command, or an edit by hand."""

import re
from collections.abc import Iterator
from dataclasses import replace

from garden_tui.queue.check import NeverEdit, NeverRun
from garden_tui.rules.stated import phrases
from garden_tui.rules.stated.commands import commands_in
from garden_tui.rules.stated.phrases import HEDGE, LABEL, PATHS, PLEASE, StatedCheck
from garden_tui.rules.stated.sentences import Sentence

_NOT = r"(?:you )?(?:(?:never|do not|don't|must not|must never|should never):? ){1,2}(?:ever )?"
_BANNED = r"(?P<banned>§(?:(?:,? (?:or|nor) |, | ?/ ?)§){0,8})"
_PLAINLY = (
    r"(?: (?:directly|manually|by hand|yourself|either|commands?|flag|here"
    r"|in this (?:repo|repository|project|codebase))){0,3}"
    r"(?=$|[.;:!)]| [-—→(]|,? (?:because|since|as it) |, (?:always|use|run|instead|it|they)\b)"
)
_NEVER_RUN = re.compile(rf"{LABEL}{_NOT}(?:run|use|call|invoke|execute) {_BANNED}{_PLAINLY}")
_SWAP = re.compile(
    rf"{LABEL}{PLEASE}(?:(?:we |this \w{{1,10}} )?(?:only )?uses? |package manager is )?§"
    r"(?: only| exclusively| in this \w{1,10}"
    r"| (?:for|as) (?:all |the )?(?:package|dependenc)\w{0,3}(?: \w{1,12})?)?"
    rf"(?:(?:,| —| -|;)? \(?(?:not|never(?: use)?)| instead of) {_BANNED}{_PLAINLY}"
)
_FORCE_PUSH = re.compile(rf"{LABEL}{_NOT}force[ -]push{_PLAINLY}")
_EDIT = r"(?:manually |directly |hand[ -])?(?:edit|modify|change|touch)"
_NEVER_EDIT = re.compile(rf"(?:^{LABEL}|\(){_NOT}{_EDIT} {PATHS}{_PLAINLY}")
_GENERATED = re.compile(
    rf"{LABEL}{PATHS}(?:(?: is| are| —| -|:| \() ?(?:auto-?|automatically )?generated\b"
    r"(?: \w{1,12}){0,2}?(?: (?:by|from|via|with) (?:§|[\w-]{1,20}))?\W{1,4}"
    r"|(?: [-—]|:)(?: [\w-]{1,20}){1,3} \()"
    rf"(?:so |and )?(?:{_NOT}{_EDIT}|(?:should|must) (?:not|never) be (?:edited|modified))"
    rf"(?: it| them| th[eo]se(?: files)?| this file)?{_PLAINLY}"
)
_LIST_OF_BANS = re.compile(r"(?:you must )?(?:never|do not|don'?ts?)(?: do)?(?P<verb> \w{1,8})?:?")
_REMEDY = re.compile(r"\b(?:uses?|run|rerun|(?:re)?generated?(?: \w{1,12})? (?:by|with|via)) §")
_NARROWED = re.compile(r"\b(?:specif\w++|single|full|entire|whole|bare|flags?|arguments?|pass)\b")
_ASIDE = re.compile(r"\W{1,4}(?:in|on|to|for) | \((?!it|they|too|this|use|run|auto|gen|see|§)")
_VAGUE = frozenset(["bash", "git", "gh", "go", "just", "make", "node", "rm", "sh", "task"])
_SETTINGS = re.compile(r"^(?:\w++=\S*+ )++")
_SPELLED_OUT = {"--no-verify": "git commit --no-verify"}


def readings(sentence: Sentence) -> Iterator[StatedCheck]:
    if sentence.is_script or phrases.is_taken_back(sentence):
        return
    if sentence.shape.endswith(":"):  # what follows may well say when
        return
    leads = [lead.shape for lead in sentence.leads]
    if leads and (listed := _LIST_OF_BANS.fullmatch(leads[0])):
        sentence = replace(sentence, shape=f"never{listed['verb'] or ''} {sentence.shape}")
    if any(map(phrases.is_occasional, leads)):
        return
    after = sentence.after or Sentence("", ())
    shape = f"{sentence.shape} {after.shape}".rstrip()
    whole = replace(sentence, shape=shape, names=sentence.names + after.names)
    yield from _never_edit(whole, len(sentence.shape))
    if not any(map(phrases.AREA.search, leads[:-1])):
        yield from _never_run(whole, any(map(phrases.FORBIDDING.search, leads)))


def _never_run(sentence: Sentence, is_among_faults: bool) -> Iterator[StatedCheck]:
    shape = sentence.shape
    if (found := _FORCE_PUSH.match(shape)) and _is_firm(found):
        yield StatedCheck(NeverRun("git push --force"), sentence.line)
    found = _NEVER_RUN.match(shape) or (None if is_among_faults else _SWAP.match(shape))
    if not found or not _is_firm(found) or _NARROWED.search(shape, found.end()):
        return
    if phrases.AREA.search(label := found["label"] or "") or label in ("ci", "docker"):
        return
    is_swap = found.re is _SWAP
    instead = _command(sentence.names[0].text) if is_swap else _remedy(sentence, found.end())
    banned = sentence.names_in(*found.span("banned"))
    offered = [_SETTINGS.sub("", n.text).split() for n in sentence.names if n not in banned]
    for name in banned if instead or not is_swap else ():
        words = _command(_SPELLED_OUT.get(name.text, name.text)).split()
        # A check on `git push` would also stop the `git push -u` that the line asks for.
        is_wider = any(one[:1] == words[:1] and set(words) <= set(one) for one in offered)
        if words and name.text not in _VAGUE and not is_wider:
            yield StatedCheck(NeverRun(" ".join(words), instead), name.line)


def _never_edit(sentence: Sentence, length: int) -> Iterator[StatedCheck]:
    shape = sentence.shape
    found = _NEVER_EDIT.search(shape) or _GENERATED.match(shape)
    if not found or found.start() >= length or not _is_firm(found) or HEDGE.search(shape):
        return
    # "Add a new one instead" forbids only edits of the files that are there.
    if (paths := phrases.paths_in(sentence, found)) and not re.search(r"\b(?:new|create)\b", shape):
        line = sentence.names_in(*found.span("paths"))[0].line
        yield StatedCheck(NeverEdit(paths, _remedy(sentence, found.end("paths"))), line)


def _is_firm(found: re.Match[str]) -> bool:
    rest = found.string[found.end() :]
    is_hedged = HEDGE.search(rest) or _ASIDE.match(rest)
    return not (is_hedged or phrases.is_occasional(found["label"] or ""))


def _remedy(sentence: Sentence, start: int) -> str:
    found = _REMEDY.search(sentence.shape, start)
    if not found or phrases.FORBIDDING.search(sentence.shape, found.start() - 8, found.start()):
        return ""
    return _command(sentence.names_in(*found.span())[0].text)


def _command(span: str) -> str:
    found = commands_in(span)
    return found[0] if len(found) == 1 else ""
