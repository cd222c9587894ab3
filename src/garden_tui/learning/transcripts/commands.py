"""Finds commands that are wrong for this project, as against those that rightly failed."""

import re
from functools import lru_cache
from typing import NamedTuple

from garden_tui.host.transcripts.events import Retry
from garden_tui.text.secrets import mask
from garden_tui.text.wording import shorten

_WRONG_CALL = re.compile(
    r": (?:command )?not found|is not recognized as|can't open file|no module named"
    r"|missing script|script not found|command \"\S+\" not found|no rule to make target"
    r"|no (?:such|configuration file) (?:sub)?(?:command|option|provided)"
    r"|(?:unknown|unrecognized|invalid) (?:sub)?(?:command|option|flag|argument)"
    r"|externally-managed-environment|could not (?:find|locate|read) `?(?:cargo.toml|gemfile"
    r"|package.json)|go.mod file not found|already activated|don't know how to build task"
    r"|sh: (?:line \d+: )?\S+: (?:permission denied|no such file)"
)
_LOOKING = re.compile(
    r"(?:ls|cat|head|tail|grep|rg|find|fd|sed|awk|echo|printf|pwd|which|type|command|test|tree"
    r"|wc|file|stat|cd|mkdir|touch|cp|mv|rm|chmod|git|gh|curl|wget|jq|sleep)(?: |$)"
    r"|.* (?:--version|--help|-h|-c|-e|show|list)(?: |$)"
)
_PLUMBING = re.compile(
    r"^cd \"?\./?\"? *&& *|(?:(?<! ) +)?(?:2>&1|2>/dev/null|\| *(?:head|tail|grep)\b.*)"
)
_CHANGE_FOLDER = re.compile(r"^cd \S+ *&& *")
_PATH_OR_FLAG = re.compile(r"-.*|(?>.*?(?:/|::)).*|\S*\.\w*")
_TASKS = {
    "install dependencies": r"install|add|sync",
    "run the tests": r"\w*tests?|r?spec|jest|mocha",
    "lint": r"\w*lint|clippy|rubocop|flake8",
    "check types": r"typecheck|tsc|mypy|pyright",
    "format the code": r"fmt|format|prettier|black",
    "migrate the database": r"migrate",
    "build": r"build|compile",
}


class Cure(NamedTuple):
    wrong: str
    right: str
    task: str
    error: str


def cure_in(retry: Retry) -> Cure | None:
    """The second command must do the first one's job, and differ by more than a path."""
    error = _complaint(retry.error)
    if not error or _complaint(retry.output):  # a pipe hides the exit status
        return None
    failed, worked = bare(retry.failed), bare(retry.worked)
    if not (_is_plain(failed) and _is_plain(worked)) or _shape(failed) == _shape(worked):
        return None
    if _CHANGE_FOLDER.match(worked) and not retry.is_at_root:  # it was only in the wrong folder
        return None
    task = _task(failed)
    if task != _task(worked) or not (task or _keeps_arguments(failed, worked)):
        return None
    wrong, right = failed.split(), worked.split()
    while min(len(wrong), len(right)) > 1 and _is_detail(wrong, right, task):
        del wrong[-1], right[-1]
    return Cure(" ".join(wrong), " ".join(right), task, shorten(mask(error), 120))


def bare(command: str) -> str:
    """Without what only trims its output."""
    return _PLUMBING.sub("", command.strip())


def program_of(command: str) -> str:
    """The program that a command runs. Empty for general ones, such as `ls` and `git`."""
    command = _CHANGE_FOLDER.sub("", bare(command))
    return "" if not command or _LOOKING.match(command) else command.split()[0]


def kind_of(command: str) -> str:
    """Its program and subcommand, such as `git push`; empty if it has none."""
    found = re.match(r"[\w./-]+(?: run)? [a-z][\w:-]*(?= |$)", bare(command))
    return found[0] if found and not re.search(r"[;|&\n]", bare(command)) else ""


@lru_cache(maxsize=16)  # the same failure is passed in for each later command
def _complaint(output: str) -> str:
    """The line that says that the command itself was wrong."""
    return next((line for line in output.split("\n") if _WRONG_CALL.search(line.lower())), "")


def _is_plain(command: str) -> bool:
    return len(command) <= 160 and not re.search(r"[\n`]|<<", command) and bool(program_of(command))


def _shape(command: str) -> list[str]:
    program, *arguments = command.split()
    return [program, *(a for a in arguments if a[0] == "-" or not _PATH_OR_FLAG.fullmatch(a))]


def _task(command: str) -> str:
    words = re.findall(r"[a-z0-9]+", _CHANGE_FOLDER.sub("", command).lower())
    named = (task for task, names in _TASKS.items() if any(re.fullmatch(names, w) for w in words))
    return next(named, "")


def _keeps_arguments(failed: str, worked: str) -> bool:
    """Something was put in front of the command, or its program was swapped."""
    kept = failed.partition(" ")[2] or failed
    return worked.endswith((f" {kept}", f"/{kept}"))


def _is_detail(wrong: list[str], right: list[str], task: str) -> bool:
    """Whether both end in the same file, flag or package, which the rule does not depend on."""
    is_package = task == "install dependencies" and _task(" ".join(wrong[:-1])) == task
    is_needed = wrong[-2] in ("-m", "-r")
    is_argument = is_package or bool(_PATH_OR_FLAG.fullmatch(wrong[-1]))
    return wrong[-1] == right[-1] and is_argument and not is_needed
