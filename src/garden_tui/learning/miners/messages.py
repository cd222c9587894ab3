"""Reading a commit's body: its sentences, and the one that says why."""

import re
from functools import lru_cache
from typing import NamedTuple

from garden_tui.git.kinds import LONGEST_QUOTE, PREFIX
from garden_tui.learning import weights
from garden_tui.text.wording import one_line

_SQUASHED = rf"^\* {PREFIX}"
"""A subject in the list that a squash merge makes."""
_NOT_PROSE = re.compile(
    r"(?is)```.*?(```|$)|<!--.*?(-->|$)"
    r"|(?m:^(#+ |    |\t|\$ |[\w-]+-by:|change-id:|>|\||-{3}"
    r"|\W{0,80}(generated with|\[[ x]\]))[^\n]*)"
    r"|(?m:^\W{0,80}(fix(es)?|close[sd]?|resolves?|refs?|see|reverts):? (?=\S*[#/]\d)\S*$)"
    rf"|(?m:{_SQUASHED}[^\n]*|^\W{{0,80}}revert \"[^\n]*)"
    r"|this reverts commit \w+\.?"
)
_BREAK = re.compile(r"\n\s*\n|\n\s*(?:[-*•]|\d+[.)]) |\n(?=[A-Z][\w ]{2,12}: )")
_SENTENCE_END = re.compile(r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<=[.!?]) (?=[A-Z`\"(])")
_LABEL = re.compile(
    r"(?i)^[-* ]*(\**(the )?(root cause|cause|problem|reason|why|solution|fix)\**:\**)? *"
)
_CAUSE = re.compile(
    r"(?i)\b(because|otherwise|caused?|causes|causing|due to|which (broke|breaks|meant|made))\b"
    r"|^\W*(the )?(root cause|cause|reason)\b|^since\b|[,;] (so|since|leading to|resulting in) "
)
_CONSTRAINT = re.compile(
    r"(?i)\b(requires?|must|cannot|can't|(does|do|is|are)(n't| not)|only (works|supports|accepts)"
    r"|never|always|expects|rejects|returns|treats)\b"
)
_HARM = re.compile(
    r"(?i)\b(broken?|break(s|ing|age)?|regress\w*|fail(s|ed|ing)|crash\w*|slow\w*|leak\w*|hangs|flak\w*"
    r"|deadlock\w*|incompatible|corrupt\w*|confus\w*|wrong\w*|stale|silently)\b"
)
_STORY = re.compile(
    r"(?i)\b(I|I'm|I've|my|^we|PR|this (commit|patch|branch)|(previous|next) commits?)\b"
    r"|://|#\d|\b(?=\w*\d)[0-9a-f]{7,}\b"
)
_REFERS_BACK = re.compile(
    r"(?i)^(this|that|these|those|its?|they|but"
    r"|however|so|also|and|as a result|there|then|otherwise|instead)\b"
)
_UNFINISHED = re.compile(r"(?i)([:,]|\b(an?|the|and|but|or|of|which|because|since))$")
_TELLS_THE_CURE = re.compile(
    r"(?i)(fix|resolve|add|remove|update|use|make|move|replace|improve)(e?[sd])?\b"
    r"|.*\bnow\b"
)
_CODE_NAME = re.compile(r"`[^`]+`|\b\w+(?:_|\.|::)\w\w+|\b[A-Za-z][a-z]+[A-Z]\w+|\w\(\)")


class Cause(NamedTuple):
    quote: str
    weight: float
    """How good a reason it is: about 1 for a plain cause."""

    @property
    def tells_of_harm(self) -> bool:
        return bool(_HARM.search(self.quote))


@lru_cache(maxsize=10_000)
def sentences(body: str) -> tuple[str, ...]:
    """Of a long squash merge, only the first commit's: the others may be about anything."""
    if len(starts := [found.start() for found in re.finditer(f"(?m){_SQUASHED}", body)]) > 2:
        body = body[: starts[1]]
    blocks = _BREAK.split(_NOT_PROSE.sub("\n\n", body[:4000]))
    return tuple(s for block in blocks for s in _SENTENCE_END.split(one_line(block)) if s)


@lru_cache(maxsize=10_000)
def cause(body: str) -> Cause | None:
    """The one or two sentences that best say why, and make sense when quoted alone."""
    found, prose = [], sentences(body)[: weights.CAUSE_SENTENCES]
    for number, sentence in enumerate(prose):
        is_causal = _CAUSE.search(sentence)
        if not (is_causal or _CONSTRAINT.search(sentence) or _HARM.search(sentence)):
            continue
        before = prose[number - 1 : number]
        follows_harm = before and _HARM.search(before[0])
        explains = follows_harm and not (is_causal or _HARM.search(sentence))
        parts = (*before, sentence) if explains or _REFERS_BACK.match(sentence) else (sentence,)
        if quote := _joined(parts):
            found.append(Cause(quote, _weight(quote) * (1 if is_causal else weights.IMPLIED)))
    return max(found, key=lambda cause: cause.weight, default=None)


def is_quotable(sentence: str) -> bool:
    return _joined((sentence,)) == sentence and not _STORY.search(sentence)


def unlabelled(sentence: str) -> str:
    return _LABEL.sub("", sentence)


def _joined(prose: tuple[str, ...]) -> str | None:
    parts = [unlabelled(sentence) for sentence in prose]
    is_whole = all(len(p.split()) > weights.FRAGMENT and not _UNFINISHED.search(p) for p in parts)
    if not is_whole or (len(parts) > 1 and _REFERS_BACK.match(parts[0])):
        return None
    quote = " ".join(part if part[-1] in ".!?" else f"{part}." for part in parts)
    return quote if len(quote) <= LONGEST_QUOTE else None


def _weight(quote: str) -> float:
    weight = weights.CONSTRAINT if _CONSTRAINT.search(quote) else 1.0
    weight *= 1.0 if len(quote.split()) > weights.TERSE_WORDS else weights.TERSE
    weight *= 1.0 if _CODE_NAME.search(quote) else weights.NO_CODE_NAME
    weight *= (
        weights.INCOMPLETE if _REFERS_BACK.match(quote) or _TELLS_THE_CURE.match(quote) else 1.0
    )
    return weight * (weights.STORY if _STORY.search(quote) else 1.0)
