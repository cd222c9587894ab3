"""Reading a commit's body: its sentences, and the one that says why."""

import re
from functools import lru_cache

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
    r"(?i)\b(because|otherwise|caus(e[sd]?|ing)|due to|which (broke|breaks|meant|made)|deprecated"
    r"|broken?|breaks|fail(s|ed)|crash\w*|leak\w*|silently)\b|^since\b|[,;] (so|since) "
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


def cause(body: str) -> str | None:
    """The first sentence that says why."""
    return next(filter(_CAUSE.search, quotable(body)), None)


@lru_cache(maxsize=10_000)
def quotable(body: str) -> tuple[str, ...]:
    """The sentences that can be quoted alone. Of a long squash merge, the first commit's."""
    if len(starts := [found.start() for found in re.finditer(f"(?m){_SQUASHED}", body)]) > 2:
        body = body[: starts[1]]
    blocks = _BREAK.split(_NOT_PROSE.sub("\n\n", body[:4000]))
    prose = (_LABEL.sub("", s) for block in blocks for s in _SENTENCE_END.split(one_line(block)))
    return tuple(s if s[-1] in ".!?" else f"{s}." for s in prose if _stands_alone(s))


def _stands_alone(sentence: str) -> bool:
    is_sized = len(sentence.split()) > weights.FRAGMENT and len(sentence) < LONGEST_QUOTE
    return is_sized and not (
        _STORY.search(sentence) or _REFERS_BACK.match(sentence) or _UNFINISHED.search(sentence)
    )
