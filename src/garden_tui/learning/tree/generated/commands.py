"""The commands that a project has and that could generate a file: tasks, scripts, CI's steps."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from garden_tui.git import roles
from garden_tui.git.contents import FoundLine, Snapshot
from garden_tui.groups import grouped
from garden_tui.learning.tree.gates.workshop import Workshop
from garden_tui.learning.tree.generated.marks import Marks, forbids_edits, is_ours
from garden_tui.tasks.catalogue import TaskCatalogue
from garden_tui.tasks.ci import Job
from garden_tui.tasks.inclusion import all_started_by
from garden_tui.tasks.model import Runner
from garden_tui.text.shell import SimpleCommand, simple_commands

Kind = Literal["task", "directive", "ci", "script"]
KINDS: tuple[Kind, ...] = ("task", "directive", "ci", "script")
"""Those that people would rather be told come first."""

GENERATES = re.compile(
    r"(?i)(?<![a-z])((re|code|auto|doc)?gen(erate[sd]?|erator)?|render)(?![a-z])"
)
_HAS_OTHER_ENDS = re.compile(
    r"(?i)(?<![a-z])((pre|post)?(install|release|publish|version|pack)|setup|bootstrap|init|clean"
    r"|deploy|bump|dev|start|serve|watch|check|verify|validate|lint|tests?|fmt|format|ci|reset"
    r"|bench|new|create|migrate|migrations?)(?![a-z])"
)
_ONLY_COMPARES = re.compile(r" (--mode[ =])?(?:--)?(check|verify|dry-run)$")
_RUNNERS: dict[Runner, str] = {
    "make": "make",
    "just": "just",
    "mise": "mise run",
    "task": "task",
    "npm": "npm run",
}
_SCRIPTS = (".sh", ".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".rb", ".pl", ".go", ".php")
_INTERPRETER = re.compile(r"node|tsx|ts-node|bun|deno|(ba|z)?sh|python[\d.]*+|ruby|perl|php|run")
_MADE_BY = re.compile(r"\b(?:by|with|using|run) [`'\"]?([\w./-]{1,200}\w)")
_TOOL_FOLDERS = ("scripts", "script", "tools", "bin", "hack", "build", "dev", "ci")
_MOST_HOMES, _MOST_SCRIPTS = 40, 30


@dataclass(frozen=True, eq=False)
class Command:
    text: str
    """As a person types it in `folder`. For a script that nothing runs, its path."""
    kind: Kind
    file: str
    """The file that defines it."""
    folder: str = ""
    script: str = ""
    name: str = ""
    needs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    """As its task declares them, from the root."""

    @cached_property
    def steps(self) -> list[SimpleCommand]:
        lines = self.script.replace("$@", self.name).split("\n")
        return simple_commands("\n".join(line.lstrip("@") for line in lines))

    @property
    def says_it_generates(self) -> bool:
        return self.kind == "directive" or bool(GENERATES.search(self.name))

    def place(self, word: str, step: SimpleCommand) -> str:
        """The path from the root that a step's word stands for."""
        moves = (move.text for move in step.moves)
        return posixpath.normpath(posixpath.join(self.folder, *moves, word))


class Commands:
    def __init__(
        self,
        snapshot: Snapshot,
        tasks: TaskCatalogue,
        jobs: Sequence[Job],
        marks: Marks,
    ) -> None:
        self._snapshot, self._tasks, self._jobs = snapshot, tasks, jobs
        self.tasks = list(self._from_tasks())
        """Whatever their ends."""
        self.all = [
            *(task for task in self.tasks if not _HAS_OTHER_ENDS.search(task.name)),
            *map(_directive, marks.directives),
            *self._from_ci(),
            *self._scripts(marks),
        ]
        self.programs = {command: self.programs_of(command) for command in self.all}
        """The tracked files that each runs."""

    def started_by(self, script: str, folder: str) -> set[str]:
        """The text of each command in a script, and of all that they start."""
        steps = all_started_by(self._tasks, simple_commands(script), folder)
        return {plain(" ".join(word.text for word in step.words)) for step in steps}

    def compared_in(self, command: Command) -> str:
        """The workflow that runs it, and fails on a difference."""
        own = command.script.partition(">")[0].strip()
        found = (self._compared.get((plain(text), command.folder)) for text in (command.text, own))
        return next(filter(None, found), "")

    @cached_property
    def _compared(self) -> dict[tuple[str, str], str]:
        found: dict[tuple[str, str], str] = {}
        for job in self._jobs:
            for at, step in enumerate(job.steps):
                for before in job.steps[max(at - 2, 0) : at + 1] if _compares(step.script) else ():
                    started = self.started_by(before.script, before.folder)
                    found |= {(text, before.folder): before.file for text in started}
        return found

    def _from_tasks(self) -> Iterator[Command]:
        manager = Workshop(self._snapshot).package_manager
        for runner, call in _RUNNERS.items():
            homes = self._tasks.homes(runner)
            own = [h for h in homes if not any(map(roles.is_foreign, h.split("/")))]
            own = sorted(own, key=lambda home: home.count("/"))[:_MOST_HOMES]
            self._snapshot.read(path for home in own for path in homes[home])
            for home in own:
                start = f"{manager(home)} run" if runner == "npm" else call
                for path, prefix, manifest in self._tasks.files(runner, home):
                    for task in manifest.tasks:
                        name = prefix + task.name
                        if re.fullmatch(r"[a-zA-Z\d][\w:./-]*+", name):
                            is_code = roles.extension(path) in _SCRIPTS[1:]
                            script = "" if is_code else task.script
                            text = f"{start} {name}"
                            made = tuple(_from(home, output) for output in task.outputs)
                            yield Command(text, "task", path, home, script, name, task.needs, made)

    def _from_ci(self) -> Iterator[Command]:
        """Lines that say that they generate, or whose job looks for a difference."""
        for job in self._jobs:
            is_compared = any(_compares(step.script) for step in job.steps)
            for step in job.steps:
                line = _ONLY_COMPARES.sub("", step.script.strip())
                is_plain = re.fullmatch(r"[\w ./=>:@-]{1,150}", line)
                if is_plain and (GENERATES.search(line) or (is_compared and ">" in line)):
                    yield Command(line, "ci", step.file, step.folder, line, f"generate {line}")

    def _scripts(self, marks: Marks) -> Iterator[Command]:
        found = [
            path
            for path in self._snapshot.blobs
            if path.endswith(_SCRIPTS)
            and GENERATES.search(roles.name(path))
            and roles.is_under(path, _TOOL_FOLDERS)
            and not _HAS_OTHER_ENDS.search(roles.name(path))
            and is_ours(path)
        ]
        found = list(dict.fromkeys([*self._named_in_headers(marks), *found]))
        for path, text in self._snapshot.read(found[:_MOST_SCRIPTS]).items():
            if text.startswith("#!") or "__main__" in text:
                yield Command(path, "script", path, name=roles.name(path))

    def _named_in_headers(self, marks: Marks) -> Iterator[str]:
        for header, paths in grouped(marks.headers, marks.headers.get).items():
            for word in _MADE_BY.findall(" ".join(header)) if forbids_edits(header) else ():
                places = (_from(top, word) for top in roles.upwards(posixpath.dirname(paths[0])))
                yield from (p for p in places if p.endswith(_SCRIPTS) and p in self._snapshot.blobs)

    def programs_of(self, command: Command) -> list[str]:
        is_file = command.kind != "directive" and command.file.endswith(_SCRIPTS)
        found = [command.file] if is_file else []
        for step in command.steps:
            words = [word.text for word in step.words if not word.text.startswith("-")]
            for before, word in zip(["run", *words], words, strict=False):
                if (
                    _INTERPRETER.fullmatch(before)
                    or before.startswith("$")
                    or (word.endswith(_SCRIPTS) and before.endswith(".json"))
                ):
                    found += self._code_at(command.place(word, step), step.program)
                if GENERATES.search(word) and "-" in word:  # a subcommand of its own program
                    namesakes = self._by_stem.get(word.replace("-", "_"), [])
                    found += namesakes if len(namesakes) == 1 else []
                if step.program == "cargo" and "::" in word and GENERATES.search(word):
                    found += self._rust_test(word)
        if command.kind == "directive" and found:  # its `main` is often a few lines
            beside = self._by_folder[command.folder]
            found += [path for path in beside if GENERATES.match(roles.name(path))]
        return list(dict.fromkeys(found))

    def _rust_test(self, name: str) -> list[str]:
        module, *_, function = name.split("::")
        ends = (f"/{module}.rs", f"/{module}/mod.rs")
        texts = self._snapshot.read(path for path in self._snapshot.blobs if path.endswith(ends))
        return [path for path, text in texts.items() if f"fn {function}(" in text]

    def _code_at(self, path: str, program: str) -> list[str]:
        if path in self._snapshot.blobs:
            return [path] if roles.extension(path) in ("", *_SCRIPTS) else []
        if program == "go":
            return [p for p in self._by_folder.get(path, ()) if p.endswith(".go")]
        module = f"{path.replace('.', '/')}.py"
        return [module] if module in self._snapshot.blobs else []

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        return grouped(self._snapshot.blobs, lambda path: path.rpartition("/")[0])

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        return grouped(self._snapshot.blobs, lambda path: roles.name(path).partition(".")[0])


def plain(command: str) -> str:
    """So that `pnpm gen` and `npm run gen` are the same."""
    return re.sub(r"^(npm|pnpm|yarn|bun|mise)( run)? ", "run ", command).removeprefix("./")


def _from(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))


def _directive(line: FoundLine) -> Command:
    folder, script = posixpath.dirname(line.path), line.text.partition(" ")[2]
    return Command("go generate", "directive", line.path, folder, script)


def _compares(script: str) -> bool:
    """Whether it fails on a difference, and does not commit it."""
    if re.search(r"git (commit|push)|GITHUB_(OUTPUT|ENV)", script):
        return False
    is_asked = bool(re.search(r"git (diff|status)", script))
    return is_asked and bool(re.search(r"--exit-code|--quiet|exit 1|test -z", script))
