"""What a tool call does, as the steps that a check can speak of."""

import os

from garden_tui.rules.hook import spelling
from garden_tui.tasks.calls import task_calls
from garden_tui.text.shell import SimpleCommand, simple_commands

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

EDITING_TOOLS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_TYPISTS = ("cat", "echo", "printf")
"""What these write to a file, the agent wrote by hand. Other programs generate it."""


class AgentStep:
    def __init__(self, path: str) -> None:
        self.path = path
        """The file, or the folder in which it happens. It is absolute until `placed`."""


class EditStep(AgentStep):
    def __init__(self, path: str, is_new: bool = False) -> None:
        super().__init__(path)
        self.is_new = is_new


class RunStep(AgentStep):
    def __init__(self, path: str, command: SimpleCommand) -> None:
        super().__init__(path)
        self.exact, self.loose = spelling.exact(command), spelling.loose(command)


class MomentStep(AgentStep):
    """A commit, a push, a pull request or the end of a turn."""

    def __init__(self, path: str, moment: str, runs_git_hooks: bool = False) -> None:
        super().__init__(path)
        self.moment, self.runs_git_hooks = moment, runs_git_hooks


def steps_of(
    tool: str, arguments: "Mapping[str, object]", cwd: str, is_new: bool
) -> list[AgentStep]:
    """`is_new` says that the call made its file."""
    if tool == "Bash" and isinstance(script := arguments.get("command"), str):
        return list(_script_steps(script, cwd))
    file = arguments.get("file_path") or arguments.get("notebook_path")
    if tool in EDITING_TOOLS and isinstance(file, str):
        return [EditStep(_joined(cwd, file), is_new)]
    return []


def _script_steps(script: str, cwd: str) -> "Iterator[AgentStep]":
    previous = ""
    for command in simple_commands(script):
        words = [word.text for word in command.words]
        moves = [move.text for move in command.moves]
        moves += [call.folder for call in task_calls(command)[:1]]
        moves += words[2:3] if words[:2] == ["git", "-C"] else []
        folder = _folder(cwd, moves)
        if command.program in ("bash", "sh", "zsh") and words[1:2] in (["-c"], ["-lc"]):
            yield from _script_steps("".join(words[2:3]), folder or cwd)
            continue
        run = RunStep(folder or cwd, command)
        yield run
        if not folder:  # it may be another repository, such as a test's, where no ban holds
            run.exact = []
        else:
            files = (file for file in _edited(command, words, previous) if _is_literal(file))
            yield from (EditStep(_joined(folder, file)) for file in files)
            yield from _moments(run, "HUSKY=0" in script)
        previous = command.program


def _moments(run: RunStep, skips_hooks: bool) -> "Iterator[MomentStep]":
    ran = run.exact[-1]
    for moment in ("commit", "push"):
        if spelling.covers(ran, ["git", moment]) and "--delete" not in ran:
            yield MomentStep(run.path, moment, not skips_hooks and "--no-verify" not in ran)
    if ran[:3] == ["gh", "pr", "create"] and "--help" not in ran:
        yield MomentStep(run.path, "push")  # it pushes too, if the branch is not there yet
        yield MomentStep(run.path, "pull-request", runs_git_hooks=True)


def _edited(command: SimpleCommand, words: list[str], previous: str) -> list[str]:
    plain = [word for word in words[1:] if word and word[0] != "-"]
    if command.program in ("sed", "perl") and any(w.startswith(("-i", "-pi")) for w in words):
        return plain[max(words.count("-e"), 1) :]
    if command.program == "tee" and previous in _TYPISTS:
        return plain
    return [command.output] if command.output and command.program in _TYPISTS else []


def _folder(cwd: str, moves: list[str]) -> str:
    """Empty where only the shell can tell."""
    folder = cwd
    for move in moves:
        if "--show-toplevel" in move or move.strip("${}") == "CLAUDE_PROJECT_DIR" or move == "-":
            folder = cwd
        elif not _is_literal(move):
            folder = ""
        elif folder or os.path.isabs(move):
            folder = _joined(folder, move)
    return folder


def _is_literal(word: str) -> bool:
    return set(word).isdisjoint("$`*{")


def _joined(folder: str, path: str) -> str:
    return os.path.normpath(os.path.join(folder, os.path.expanduser(path)))
