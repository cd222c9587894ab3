"""Tells a command that is wrong for this project from one that rightly failed, and its cure."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

_WRONG_CALL = re.compile(
    r": (?:command )?not found|command not found: |is not recognized as|can't open file"
    r"|no module named|cannot find (?:module|package) '[^./]|could not locate executable"
    r"|missing script|script not found|command \"\S+\" not found|no rule to make target"
    r"|no (?:such|configuration file) (?:sub)?(?:command|option|provided)"
    r"|(?:unknown|unrecognized|invalid|unexpected) (?:sub)?(?:command|option|flag|argument)"
    r"|externally-managed-environment|could not (?:find|locate|read) `?(?:cargo.toml|gemfile"
    r"|package.json)|go.mod file not found|already activated|don't know how to build task"
    r"|build constraints exclude|requires the features|no matching files found"
    r"|sh: (?:line \d+: )?\S+: (?:permission denied|no such file)"
)
UNSET = re.compile(
    r"(?:(?i:missing|keyerror:|variable not found:) (?:[a-z]+:? ){,3}['\"`]?([A-Z]+_[A-Z_]+)\b"
    r"|\b([A-Z]+_[A-Z_]+)['\"`]? (?:[a-z]+ ){,2}(?:is not set|must be set|is required))"
)
_SOURCE_LINE = re.compile(r"\b(?:throw|raise|return|assert|expect)\b")
_LOOKING = re.compile(
    r"(?:ls|cat|head|tail|grep|rg|find|fd|sed|awk|echo|printf|pwd|which|type|command|test|tree"
    r"|wc|file|stat|cd|mkdir|touch|cp|mv|rm|chmod|git|gh|curl|wget|jq|sleep|for|if|#)(?: |$)"
    r"|.* (?:--version|--help|-h|show|list)(?: |$)|\S+ -[ce] "
)
_PLUMBING = re.compile(
    r"^cd \"?\./?\"? *&& *|^time |(?:(?<! ) +)?(?:2>&1|2>/dev/null|\| *(?:head|tail|grep)\b.*)"
)
_CHANGE_FOLDER = re.compile(r"^cd \S+ *&& *")
_PATH_OR_FLAG = re.compile(r"-.*|(?>.*?(?:/|::)).*|\S*\.\w*")
_HEAD = re.compile(r"\S+(?: -m| run| exec)?(?: [a-z][\w:-]*(?= |$))?")
_JOBS = {
    "install dependencies": r"install|add|sync",
    "run the tests": r"\w*tests?|r?spec|jest|mocha",
    "lint": r"\w*lint|clippy|rubocop|flake8",
    "check types": r"typecheck|tsc|mypy|pyright",
    "format the code": r"fmt|format|prettier|black",
    "migrate the database": r"migrate",
    "build": r"build|compile",
    "generate code": r"generate|codegen",
}
_PREPARING = ("install dependencies", "build", "generate code")


class CommandRun(NamedTuple):
    command: str
    """Without what only trims its output."""
    error: str
    """The line that says that the command or its set-up was wrong, if one does."""
    has_passed: bool
    is_at_root: bool = True


class Cure(NamedTuple):
    kind: Literal["first", "flag", "instead"]
    """Another command comes first, a flag is added, or another command takes its place."""
    wrong: str
    right: str


def cure_of(failed: CommandRun, later: Sequence[CommandRun]) -> Cure | None:
    """From the commands that came next, with no edit or person between."""
    for number, run in enumerate(later):
        if run.error:
            continue
        if run.command == failed.command:
            steps = [r.command for r in later[:number] if job_of(r.command) in _PREPARING]
            return Cure("first", head_of(run.command), steps[-1]) if steps else None
        if _CHANGE_FOLDER.match(run.command) and not failed.is_at_root:
            return None  # it was only in the wrong folder
        if cure := _added(failed.command, run.command):
            return cure
        if run.has_passed and (cure := _replaced(failed.command, run.command)):
            return cure
    return None


def bare(command: str) -> str:
    """Without what only trims its output. Empty for a script, or one that only looks around."""
    if len(command) > 400 or re.search(r"[\n`]|<<", command := _PLUMBING.sub("", command.strip())):
        return ""
    own = _CHANGE_FOLDER.sub("", command)
    return "" if not own or _LOOKING.match(own) else " ".join(command.split())


def error_among(lines: Iterable[str]) -> str:
    errors = (line for line in lines if _WRONG_CALL.search(line.lower()) or UNSET.search(line))
    return next((line.strip() for line in errors if not _SOURCE_LINE.search(line)), "")


def head_of(command: str) -> str:
    """Its program and subcommand, such as `go test`."""
    found = _HEAD.match(_CHANGE_FOLDER.sub("", command))
    return found[0] if found else command


def job_of(command: str) -> str:
    words = re.findall(r"[a-z0-9]+", _CHANGE_FOLDER.sub("", command).lower())
    named = (job for job, names in _JOBS.items() if any(re.fullmatch(names, w) for w in words))
    return next(named, "")


def _added(failed: str, worked: str) -> Cure | None:
    """The same command, with a flag or with something in front of it."""
    right = worked.split()
    changes = [
        c for c in SequenceMatcher(None, failed.split(), right).get_opcodes() if c[0] != "equal"
    ]
    if len(changes) != 1 or changes[0][0] != "insert":
        return None
    start, stop = changes[0][3:]
    added, head = " ".join(right[start:stop]), head_of(failed)
    if start == 0:
        return Cure("instead", head, f"{added} {head}")
    is_one_flag = re.fullmatch(r"--?\w[\w-]*(?:[ =][^\s-]\S*)?", added)
    return Cure("flag", head, added) if is_one_flag and f" {added} " not in f" {failed} " else None


def _replaced(failed: str, worked: str) -> Cure | None:
    """The second command must do the first one's job, and differ by more than a path."""
    job = job_of(failed)
    if _shape(failed) == _shape(worked) or job != job_of(worked) or re.search("[;&]", failed):
        return None
    if not job and not worked.endswith(" " + (failed.partition(" ")[2] or failed)):
        return None
    wrong, right = failed.split(), worked.split()
    while min(len(wrong), len(right)) > 1 and _is_detail(wrong, right, job):
        del wrong[-1], right[-1]
    return Cure("instead", " ".join(wrong), " ".join(right))


def _shape(command: str) -> list[str]:
    program, *arguments = command.split()
    return [program, *(a for a in arguments if a[0] == "-" or not _PATH_OR_FLAG.fullmatch(a))]


def _is_detail(wrong: list[str], right: list[str], job: str) -> bool:
    """Whether both end in the same file, flag or package, which the rule does not depend on."""
    is_package = job == "install dependencies" and job_of(" ".join(wrong[:-1])) == job
    is_needed = wrong[-2] in ("-m", "-r")
    is_argument = is_package or bool(_PATH_OR_FLAG.fullmatch(wrong[-1]))
    return wrong[-1] == right[-1] and is_argument and not is_needed
