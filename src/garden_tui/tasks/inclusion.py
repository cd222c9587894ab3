"""What running a task really runs: its own commands, and those of the tasks that it starts."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from garden_tui.tasks.calls import task_calls
from garden_tui.tasks.catalogue import TaskCatalogue
from garden_tui.tasks.model import Runner, Task
from garden_tui.text.shell import SimpleCommand, simple_commands

_SEQUENCERS = ("run-s", "run-p", "npm-run-all")
_SHORTHAND = re.compile(r"^(?:p?npm|yarn|bun):")
_MOST_COMMANDS = 200


def tasks_at(catalogue: TaskCatalogue, runner: Runner, folder: str) -> list[str]:
    """The names of the tasks that the runner finds from this folder."""
    files = catalogue.files(runner, _home(catalogue, runner, folder))
    return [f.prefix + t.name for f in files for t in f.manifest.tasks if "*" not in t.name]


def call_of(runner: Runner, name: str) -> list[SimpleCommand]:
    verb = "run " if runner in ("npm", "mise") else ""
    return simple_commands(f"{runner} {verb}'{name}'")[:1]


def started_by(
    catalogue: TaskCatalogue, command: SimpleCommand, folder: str
) -> list[SimpleCommand]:
    """The commands that it starts directly. Empty unless it calls a task that is known."""
    if command.program in _SEQUENCERS:
        patterns = [word.text for word in command.words[1:]]
        names = tasks_at(catalogue, "npm", folder)
        wanted = (name for name in names if any(fnmatchcase(name, p) for p in patterns))
        return [call for name in wanted for call in call_of("npm", name)]
    if command.program == "concurrently":  # to which `npm:lint` is short for `npm run lint`
        scripts = (_SHORTHAND.sub("run-s ", word.text) for word in command.words[1:])
        return [c for script in scripts if " " in script for c in simple_commands(script)]
    found: list[SimpleCommand] = []
    for call in task_calls(command):
        home = _home(
            catalogue, call.runner, posixpath.normpath(posixpath.join(folder, call.folder))
        )
        if not call.package and (task := catalogue.task(call.runner, home, call.name.text)):
            found += _steps(catalogue, call.runner, home, task)
    return found


def all_started_by(
    catalogue: TaskCatalogue, commands: list[SimpleCommand], folder: str
) -> list[SimpleCommand]:
    """These commands, and all that they start in turn."""
    found, seen = [], set()
    waiting = list(commands)
    for command in waiting:
        if (key := tuple(word.text for word in command.words)) not in seen:
            seen.add(key)
            found.append(command)
            waiting += started_by(catalogue, command, folder) if len(seen) < _MOST_COMMANDS else []
    return found


def _steps(
    catalogue: TaskCatalogue, runner: Runner, home: str, task: Task
) -> Iterator[SimpleCommand]:
    for need in task.needs:
        names = tasks_at(catalogue, runner, home) if "*" in need and need != "*" else [need]
        for name in names:
            if fnmatchcase(name, need) and catalogue.task(runner, home, name):
                yield from call_of(runner, name)
    script = task.script.replace("$$", "$") if runner == "make" else task.script
    lines = script.replace("$(MAKE)", "make").replace("${MAKE}", "make").split("\n")
    yield from simple_commands("\n".join(line.lstrip("@") for line in lines))


def _home(catalogue: TaskCatalogue, runner: Runner, folder: str) -> str:
    while folder and folder not in catalogue.homes(runner):
        folder = posixpath.dirname(folder).strip("/")
    return folder
