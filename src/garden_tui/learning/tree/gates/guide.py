"""What the contributors' guide says to run before a pull request. Claude does not load it."""

import re
from collections.abc import Iterator, Sequence

from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate
from garden_tui.learning.miners.phrases import listing
from garden_tui.learning.tree.gates.lesson import Setting, defined, lesson
from garden_tui.learning.tree.gates.workshop import Run, Workshop
from garden_tui.queue.check import RunFirst
from garden_tui.queue.details import Evidence
from garden_tui.rules.stated import run_first, sentences
from garden_tui.text.shell import simple_commands

_GUIDES = re.compile(r"(?i)(\.github/|docs/)?(contributing|pull_request_template)\.md")
_USUAL = re.compile(r"(npm|pnpm|yarn) test")


def lessons(setting: Setting, others: Sequence[Candidate]) -> Iterator[Candidate]:
    """Only the project's own tasks, and none that another lesson has in some form."""
    workshop = setting.workshop
    subjects = [subject for other in others if not other.lead for subject in other.subjects]
    taken = [run for subject in subjects for run in _runs(subject, workshop)]
    wanted: list[tuple[Run, Evidence]] = []
    for command, evidence in _asked(workshop):
        for run in _runs(command, workshop):
            is_own = run.task and run.kind and not run.reaches_out
            is_taken = any(
                run.command == t.command or run.includes(t) or t.includes(run) for t in taken
            )
            if is_own and not (is_taken or _USUAL.fullmatch(run.command) or setting.is_told(run)):
                wanted.append((run, evidence))
                taken.append(run)
    if 0 < len(wanted) <= weights.GATE_COMMANDS:
        commands = [run.command for run, _ in wanted]
        yield lesson(
            "guide",
            f"Before opening a pull request, run {listing(commands)}.",
            f"`{wanted[0][1].path}` asks for it, and Claude does not load that file.",
            weights.GUIDE_RANK,
            [one for run, evidence in wanted for one in (evidence, *defined(run))],
            commands,
            check=RunFirst(commands[0], before="push", pull_request=True),
        )


def _asked(workshop: Workshop) -> Iterator[tuple[str, Evidence]]:
    for path in filter(_GUIDES.fullmatch, workshop.files):
        for sentence in sentences.read(workshop.read(path), is_yaml=False):
            for check, line, *_ in run_first.readings(sentence, ()):
                if isinstance(check, RunFirst) and not check.paths and check.before != "finish":
                    yield check.command, Evidence(f"line {line} asks for it", path=path)


def _runs(command: str, workshop: Workshop) -> Iterator[Run]:
    return filter(None, (workshop.run(one, "") for one in simple_commands(command)))
