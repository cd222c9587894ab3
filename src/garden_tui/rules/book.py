"""Compiles checks into the plain data that the referee works from.

All that is slow happens here, once: reading the tasks and git hooks, and translating the globs.
"""

import os
import posixpath
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypedDict

from garden_tui.errors import Refusal
from garden_tui.git.checkout import hooks_folder, working_files
from garden_tui.project import Project
from garden_tui.queue.check import (
    MOMENTS,
    ChangeWith,
    Check,
    NeverEdit,
    NeverRun,
    RunFirst,
    kind_of,
)
from garden_tui.rules import agreed
from garden_tui.rules.agreed import Agreement
from garden_tui.rules.hook import memory, spelling
from garden_tui.rules.hook.spelling import Spelling, covers
from garden_tui.store import files
from garden_tui.tasks import git_hooks, inclusion
from garden_tui.tasks.catalogue import TaskCatalogue
from garden_tui.tasks.manifests import FORMATS
from garden_tui.text import globs
from garden_tui.text.shell import SimpleCommand, simple_commands
from garden_tui.text.wording import one_line

CompiledGlobs = list[tuple[str, str, bool]]
"""For each glob: text that every match holds, its expression, and whether it takes a path in."""

_RUNNERS = [runner for runner in FORMATS if runner != "compose"]
_MOST_PARTS = 8
_CHATTER = ("echo", "printf", "set", "cd", "true", "exit")


class CompiledCheck(TypedDict):
    id: str
    kind: str
    advice: str
    """What the agent is told. A NUL stands for the file that it edited."""
    folder: str
    before: str
    paths: CompiledGlobs
    also: CompiledGlobs
    only_new: bool
    parts: list[list[Spelling]]
    """For each thing that the command does, the commands that do it."""
    by_git: list[int]
    """The parts that a git hook does."""
    forbidden: list[Spelling]
    allowed: list[Spelling]
    """Commands that keep the check, whatever else they match."""
    innocent: list[Spelling]
    """Commands that keep it unless they are forbidden, as `git push` does beside `--force`."""


class Book(TypedDict):
    checks: list[CompiledCheck]
    packages: list[str]
    """The folders that have tasks of their own."""
    ignored: CompiledGlobs
    """What the root's `.gitignore` keeps out of any commit."""


def compile_for_hook(root: str) -> tuple[Book, dict[str, int]]:
    """With the stamp of each file that went into it, this module too."""
    project = Project.open(Path(root), readonly=True)
    folder, git_dir = Path(root, memory.CHECKS), project.places.git_common_dir
    sources = [
        Path(__file__),
        folder,
        *folder.iterdir(),
        *([git_dir / "config"] if git_dir else []),
    ]
    stamps = {str(path): memory.stamp(str(path)) for path in sources}
    compiler = _Compiler(project, Path(root), trusts_git_hooks=False)
    book = compiler.book({agreed.id_of(a): a for a in agreed.read(Path(root))[0].values()})
    return book, stamps | compiler.stamps


def compile_for_replay(project: Project, agreements: Mapping[str, Agreement]) -> Book:
    """A past session may have had any git hook that the project offers."""
    return _Compiler(project, project.places.root, trusts_git_hooks=True).book(agreements)


def compiled_globs(patterns: Iterable[str]) -> CompiledGlobs:
    def literal(glob: str) -> str:
        fixed = re.split(r"[*?!\\/\s]|\[.*", glob.removeprefix("./"))
        return str(max(fixed, key=len))

    return [(literal(glob), *found) for glob in patterns for found in globs.expressions([glob])]


class _Compiler:
    def __init__(self, project: Project, root: Path, trusts_git_hooks: bool) -> None:
        self._project, self._root, self._trusts_git_hooks = project, root, trusts_git_hooks
        self.stamps: dict[str, int] = {}
        self._catalogue = TaskCatalogue(frozenset(working_files(project.git)), self._read)
        self._tasks, self._by_git = cache(self._tasks_in), cache(self._run_by_git)

    def book(self, agreements: Mapping[str, Agreement]) -> Book:
        checks = []
        for id, agreement in agreements.items():
            with suppress(Refusal):  # a glob that is none, which the doctor reports
                checks.append(self._compiled(id, agreement))
        homes = {home for runner in _RUNNERS for home in self._catalogue.homes(runner)}
        ignored: CompiledGlobs = []
        for line in self._read(".gitignore").splitlines():
            with suppress(Refusal):
                ignored += compiled_globs([line])
        return {"checks": checks, "packages": sorted(homes), "ignored": ignored}

    def _compiled(self, id: str, agreement: Agreement) -> CompiledCheck:
        check, folder = agreement.check, agreement.folder
        compiled = CompiledCheck(
            id=id, kind=kind_of(check), folder=folder, before="",
            advice=f"{_advice(check)} The rule is in {one_line(agreement.file)}.",
            paths=compiled_globs(agreement.paths), also=[], only_new=False,
            parts=[], by_git=[], forbidden=[], allowed=[], innocent=[],
        )  # fmt: skip
        match check:
            case RunFirst(command, paths):
                folder = _common_folder(paths) or folder
                compiled["folder"], compiled["before"] = folder, check.moment
                compiled["parts"] = parts = self._parts(command, agreement.folder, folder)
                by_git = self._by_git(check.before)
                compiled["by_git"] = [n for n, ways in enumerate(parts) if _does(by_git, ways)]
            case NeverRun(command, instead):
                compiled["forbidden"] = forbidden = _exactly(command)
                compiled["allowed"] = [a for a in _exactly(instead) if not _does(forbidden, [a])]
                plain = ([word for word in way if word[0] != "-"] for way in forbidden)
                compiled["innocent"] = [way[:2] for way in plain if way[0] == "git" and way[1:]]
            case NeverEdit(_, generator):
                compiled["allowed"] = _exactly(generator)
            case ChangeWith(_, also, when):
                compiled["before"], compiled["also"] = "commit", compiled_globs(also)
                compiled["only_new"] = when == "added"
        return compiled

    def _parts(self, script: str, *folders: str) -> list[list[Spelling]]:
        """A task is done when all its commands are: one by one, or by any task that has them."""
        commands = [c for c in simple_commands(script) if c.program not in _CHATTER]
        parts = [part for command in commands for part in self._leaves(command, folders[0], [])]
        if len(parts) > _MOST_PARTS:
            parts = [_asked(command)[:1] for command in commands]
        tasks = [task for folder in {"", *folders} for task in self._tasks(folder)]
        return [
            [*ways, *(call for call, ran in tasks if call not in ways and _does(ran, ways))]
            for ways in parts
        ]

    def _leaves(
        self, command: SimpleCommand, folder: str, callers: list[Spelling]
    ) -> list[list[Spelling]]:
        asked = _asked(command)
        steps = inclusion.started_by(self._catalogue, command, folder)
        steps = [step for step in steps if step.program not in _CHATTER]
        if len(asked) > 1 or not steps or len(steps) > _MOST_PARTS or asked[0] in callers:
            return [[way, *callers] for way in asked]
        return [part for step in steps for part in self._leaves(step, folder, [*asked, *callers])]

    def _tasks_in(self, folder: str) -> list[tuple[Spelling, list[Spelling]]]:
        """How each task is called, and all that it runs."""
        return [
            ([runner, "run", name], self._all_run(inclusion.call_of(runner, name), folder))
            for runner in _RUNNERS
            for name in inclusion.tasks_at(self._catalogue, runner, folder)
        ]

    def _run_by_git(self, moment: str) -> list[Spelling]:
        if moment == "finish" or self._project.places.git_dir is None:
            return []
        commands = []
        # What ran before the last commit has also run before the push that follows it.
        for hook in dict.fromkeys(("pre-commit", f"pre-{moment}")):
            path = hooks_folder(self._project.git) / hook
            script = self._read(str(path))
            commands += git_hooks.installed(hook, script * os.access(path, os.X_OK), self._read)
            commands += git_hooks.declared(hook, self._read) if self._trusts_git_hooks else []
        return self._all_run(commands, "")

    def _all_run(self, commands: list[SimpleCommand], folder: str) -> list[Spelling]:
        started = inclusion.all_started_by(self._catalogue, commands, folder)
        return [one for command in started for one in spelling.loose(command)]

    def _read(self, name: str) -> str:
        path = self._root / name
        self.stamps.setdefault(str(path), memory.stamp(str(path)))
        return files.read_if_possible(path)


def _asked(command: SimpleCommand) -> list[Spelling]:
    """One for each task that it names. A tool that is asked for on `.` may be run on some files."""
    found = spelling.loose(command)
    same = [one for one in found if one[0] == found[0][0]]
    return [[one[0], *(word for word in one[1:] if word != ".")] for one in same]


def _exactly(script: str) -> list[Spelling]:
    commands = simple_commands(script)
    return [spelling.exact(command)[0] for command in commands if command.program != "cd"]


def _does(ran: Iterable[Spelling], ways: list[Spelling]) -> bool:
    return any(covers(one, way) for one in ran for way in ways)


def _common_folder(patterns: Iterable[str]) -> str:
    starts = (
        re.split(r"[*?\[{]", p.removeprefix("./").lstrip("/"))[0] for p in patterns if p[0] != "!"
    )
    return posixpath.commonpath([posixpath.dirname(start) for start in starts] or [""])


def _advice(check: Check) -> str:
    match check:
        case RunFirst(command):
            why = "it has not passed since \0 was edited"
            return f"Run `{one_line(command)}` before {MOMENTS[check.moment]}: {why}."
        case NeverRun(command, instead):
            return f"Do not run `{one_line(command)}` here." + _instead(instead)
        case NeverEdit(_, generator):
            return "Do not edit \0 by hand." + _instead(generator, "Change its source, and run")
        case ChangeWith(_, also):
            others = one_line(" or ".join(also))
            return f"A change to \0 goes with one to {others}. Add it if it is needed."


def _instead(command: str, verb: str = "Use") -> str:
    return f" {verb} `{one_line(command)}`." if command else ""
