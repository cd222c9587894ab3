"""The lines that people have already written and that a program can test."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from garden_tui.experts.discovery import own_experts
from garden_tui.project import Project
from garden_tui.queue.check import Check, Moment, RunFirst
from garden_tui.rules.stated import sentences
from garden_tui.rules.stated.commands import commands_in, is_step
from garden_tui.rules.stated.sentences import Sentence
from garden_tui.text.lines import lines_of

_MOMENT = re.compile(r"\bbefore (?:\w++ ){0,2}(?:(commit)|push|pr\b|pull request)")
_ORDER = re.compile(r"^§(?: -|$)|^(?:always )?run §|^§ must pass")
_DOUBT = re.compile(r"\b(?:if|when|unless|or|only|optional|not|never)\b")


@dataclass(frozen=True)
class StatedRule:
    file: Path
    line: int
    text: str
    check: Check


def stated_rules(project: Project) -> list[StatedRule]:
    found: dict[tuple[Path, Check], StatedRule] = {}
    for document in (d for expert in own_experts(project) for d in expert.documents):
        path, lines = document.path, lines_of(document.text)
        read = partial(sentences.read, document.text, document.is_yaml)
        for sentence in project.cached(path, read, Sentence):
            for check in _checks(sentence):
                line = sentence.names[0].line
                rule = StatedRule(path, line, lines[line - 1].strip(), check)
                found.setdefault((path.parent, check), rule)
    return list(found.values())


def checks_in(sentence: str) -> list[Check]:
    return [check for one in sentences.sentences_of(sentence) for check in _checks(one)]


def _checks(sentence: Sentence) -> list[Check]:
    moment = _MOMENT.search(" ".join(s.shape for s in (sentence, *sentence.leads)))
    if not moment or not _ORDER.match(sentence.shape) or _DOUBT.search(sentence.shape):
        return []
    before: Moment = "commit" if moment[1] else "push"
    return [RunFirst(c, (), before) for c in commands_in(sentence.names[0].text) if is_step(c)]
