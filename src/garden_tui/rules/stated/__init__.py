"""The lines that people have already written and that a program can test.

Each kind of rule has a closed grammar. A sentence that says more than it can hold gives no check.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.experts.discovery import own_experts
from garden_tui.experts.model import Document
from garden_tui.host.instructions.coverage import coverage_of
from garden_tui.host.instructions.loading import load_instructions
from garden_tui.host.instructions.survey import listed_once, survey
from garden_tui.project import Project
from garden_tui.queue.check import Check, NeverEdit, NeverRun, RunFirst
from garden_tui.rules.agreed import subject_of
from garden_tui.rules.stated import bans, change_with, run_first, sentences
from garden_tui.rules.stated.ground import Ground
from garden_tui.rules.stated.phrases import StatedCheck
from garden_tui.rules.stated.sentences import Sentence
from garden_tui.store import files
from garden_tui.tasks.catalogue import TaskCatalogue
from garden_tui.text.lines import BOM, lines_of


@dataclass(frozen=True)
class StatedRule:
    file: Path
    line: int
    text: str
    check: Check


def stated_rules(project: Project) -> list[StatedRule]:
    """By file and line. A check that is stated twice comes once, at its clearest line."""
    with listed_once(project):
        names, root = frozenset(survey(project).files), project.places.root
        tasks = TaskCatalogue(names, lambda name: files.read_if_possible(root / name))
        found = [pair for document in _loaded(project) for pair in _rules(project, document, tasks)]
    clearest: dict[object, StatedRule] = {}
    for _, rule in sorted(found, key=lambda pair: not pair[0].is_outright):
        clearest.setdefault(_gist(rule.check), rule)
    return sorted(clearest.values(), key=lambda rule: (rule.file, rule.line))


def checks_in(sentence: str) -> list[Check]:
    """With the paths as they are written, since no project is there to hold them to."""
    return [reading.check for reading in _readings(sentences.sentences_of(sentence))]


def is_stated_in(text: str, is_yaml: bool, check: Check) -> bool:
    """For an earlier version of a file, whose paths may be gone: only kind and command count."""
    found = (reading.check for reading in _readings(sentences.read(text, is_yaml)))
    return any(type(one) is type(check) and subject_of(one) == subject_of(check) for one in found)


def _loaded(project: Project) -> Iterator[Document]:
    instructions = load_instructions(project, start=project.places.root)
    for expert in own_experts(project):
        file = instructions.find(expert.path) if expert.kind == "instructions" else None
        if expert.kind != "instructions" or (file and file.loads != "never"):
            yield from expert.documents


def _rules(
    project: Project, document: Document, tasks: TaskCatalogue
) -> Iterator[tuple[StatedCheck, StatedRule]]:
    path = document.path
    if readings := project.cached(path, partial(_read, document), StatedCheck):
        ground = Ground(tasks, coverage_of(project, path))
        lines = lines_of(document.text.removeprefix(BOM))
        for reading in readings:
            with suppress(Refusal):  # a rule file's broken glob, which the doctor reports
                if check := ground.fitted(reading.check):
                    text = lines[reading.line - 1].strip()
                    yield reading, StatedRule(path, reading.line, text, check)


def _gist(check: Check) -> object:
    """The same for checks that stop the same things. `npm run test` is `npm test`."""
    if isinstance(check, RunFirst):
        return check.command.replace(" run ", " ", 1), check.paths, check.moment
    if isinstance(check, NeverRun):
        return check.command.replace(" run ", " ", 1)
    return frozenset(check.paths) if isinstance(check, NeverEdit) else check


def _read(document: Document) -> list[StatedCheck]:
    return list(_readings(sentences.read(document.text, document.is_yaml)))


def _readings(found: Sequence[Sentence]) -> Iterator[StatedCheck]:
    for _, group in groupby(found, lambda sentence: sentence.group):
        neighbours = list(group)
        for sentence in neighbours:
            if sentence.names:
                yield from run_first.readings(sentence, neighbours)
                yield from change_with.readings(sentence)
            yield from bans.readings(sentence)
