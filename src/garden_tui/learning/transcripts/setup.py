"""Set-up errors that recur: the command that cured one, a flag that is gone, a missing setting."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from garden_tui.groups import grouped
from garden_tui.host.transcripts.calls import ToolCall
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate
from garden_tui.learning.transcripts import commands
from garden_tui.learning.transcripts.commands import CommandRun, Cure, head_of, job_of
from garden_tui.learning.transcripts.sightings import (
    ORIGIN,
    SessionGround,
    Sighting,
    in_sessions,
    sessions_in,
)
from garden_tui.queue.check import NeverRun
from garden_tui.tasks.calls import task_calls
from garden_tui.tasks.inclusion import started_by
from garden_tui.text.secrets import mask
from garden_tui.text.shell import simple_commands
from garden_tui.text.wording import shorten

_TRIES = 4
"""How many commands after a failure may still be attempts at the same thing."""
_MOST_WORDS = 4
_NO_SUCH_FLAG = re.compile(
    r"(?i)(?:unknown|unrecognized|unexpected|no such) (?:flag|option|arguments?)"
    r":? ['\"`]?(--[\w-]+)"
)
_LOADS_SETTINGS = re.compile(r"\b(?:dotenvx?|env-cmd|(?:doppler|infisical|op) run)\b|--env-file")
_SKIPS = re.compile(r"(?i)--?(?:exclude|skip|deselect|no-verify|force|k |\w{0,12}ignore)")
_INSTALL = re.compile(r"\S+ (?:install|sync|ci)(?: --[\w-]+)*")


class _Attempt(NamedTuple):
    at: Sighting
    run: CommandRun
    cure: Cure | None


def lessons(ground: SessionGround) -> Iterator[Candidate]:
    attempts = sorted(_attempts(ground), key=lambda attempt: attempt.at.time)
    yield from _cures(ground, attempts)
    yield from _lost_flags(ground, attempts)
    yield from _settings(ground, attempts)


def _attempts(ground: SessionGround) -> Iterator[_Attempt]:
    for session, events in ground.conversations:
        stretches: list[list[tuple[str, CommandRun]]] = [[]]
        for call in events:
            if not isinstance(call, ToolCall) or call.is_edit:
                stretches.append([])
            elif call.command and call.outcome != "refused" and not call.is_in_background:
                command = commands.bare(ground.portable(call.command, session))
                error = commands.error_among(call.complaints) if command else ""
                error, is_at_root = ground.portable(error, session), call.cwd == str(session.root)
                run = CommandRun(command, error, call.outcome == "done", is_at_root)
                stretches[-1] += [(call.time, run)] if command else []
        for stretch in stretches:
            for number, (time, run) in enumerate(stretch, 1):
                later = [run for _, run in stretch[number : number + _TRIES]]
                cure = commands.cure_of(run, later) if run.error else None
                quote = f"`{run.command}` failed with “{run.error}”"
                yield _Attempt(Sighting(session, time, quote), run, cure)


def _cures(ground: SessionGround, attempts: Sequence[_Attempt]) -> Iterator[Candidate]:
    cured = [(attempt, _general(ground, attempt.cure)) for attempt in attempts if attempt.cure]
    for key, same in grouped(cured, lambda pair: _key(pair[1])).items():
        failures, cure = [attempt for attempt, _ in same], same[-1][1]
        place = _place(ground, failures) if cure.kind == "flag" else ""
        if cure.kind != "first" and _has_worked_since(cure, place, failures[-1], attempts):
            continue  # the fault was in the machine
        seen = [a.at._replace(quote=f"{a.at.quote}, and `{c.right}` cured it") for a, c in same]
        error = _gist(failures[-1].run.error)
        lead = "only one session shows it" if sessions_in(seen) < weights.RECURRING else ""
        if lead and max(len(cure.wrong.split()), len(cure.right.split())) > _MOST_WORDS:
            continue  # it was made for the moment
        yield ground.lesson(
            key,
            _advice(cure, place, error),
            f"That cured a failure {in_sessions(seen)}, such as “{error}”",
            seen,
            weights.CURE_RANK,
            subjects=(cure.right, "fresh") if cure.kind == "first" else (cure.right,),
            lead=lead or _doubt(ground, cure),
        )


def _general(ground: SessionGround, cure: Cure) -> Cure:
    """A step for one package of a workspace stands for the root's task of that name."""
    if cure.kind == "first" and (task := ground.task_of(cure.right)):
        program = head_of(cure.right).split()[0]
        return cure._replace(right=f"{program}{' run' * (' run ' in cure.right)} {task}")
    if cure.right.endswith(cure.wrong):
        wrong = _without_path(ground, cure.wrong)
        return Cure(cure.kind, wrong, cure.right.removesuffix(cure.wrong) + wrong)
    return cure._replace(wrong=_without_path(ground, cure.wrong)) if cure.kind == "flag" else cure


def _without_path(ground: SessionGround, head: str) -> str:
    """In `pytest tests`, the second word is no subcommand."""
    program, _, last = head.partition(" ")
    is_folder = ground.tracks(last) and not re.fullmatch("test|build|run|lint|check", last)
    return program if is_folder and not ground.task_of(head) else head


def _key(cure: Cure) -> str:
    wrong = "" if cure.kind == "first" else cure.wrong
    return mask(f"{ORIGIN} {cure.kind} {wrong} {cure.right.replace('=', ' ')}")


def _advice(cure: Cure, place: str, error: str) -> str:
    job = job_of(cure.right if cure.kind == "first" else cure.wrong)
    if cure.kind == "flag":
        return f"Pass `{cure.right}` to `{cure.wrong}`" + (f" for `{place}`" if place else "")
    if cure.kind == "instead":
        return f"{f'To {job}, use' if job else 'Use'} `{cure.right}`, not `{cure.wrong}`"
    if job == "install dependencies":
        return f"In a fresh checkout or worktree, run `{cure.right}` before any other task"
    module = re.search(r"(?i)(?:module|package)(?: named)? '([^']+)'", error)
    needing = f"anything that imports `{module[1]}`" if module else f"`{cure.wrong}`"
    return f"In a fresh checkout or worktree, run `{cure.right}` before you run {needing}"


def _doubt(ground: SessionGround, cure: Cure) -> str:
    """Why the cure may not hold for everyone today."""
    if cure.kind == "first" and not (ground.task_of(cure.right) or _INSTALL.fullmatch(cure.right)):
        return "its cure is no task of the project"
    is_install = cure.kind == "first" and job_of(cure.right) == "install dependencies"
    if is_install and head_of(cure.right) in ground.instructions:
        return "the instructions name it"
    if cure.kind == "instead" and _is_prescribed_wrapper(ground, cure):
        return "the fault is in a wrapper that the instructions prescribe"
    if cure.kind == "flag" and _SKIPS.match(cure.right):
        return "its cure only skips what failed"
    if re.search(r"(?:^|[ =])[~/]|\[secret\]", mask(cure.right)):
        return "its cure fits one machine"
    command = cure.wrong if cure.kind == "flag" else cure.right
    for simple in simple_commands(command):
        names = [word.text.removeprefix("./") for word in simple.words]
        places = names[1:] if simple.program == "cd" else [name for name in names if "/" in name]
        if gone := [name for name in places if not ground.tracks(name.removesuffix("/..."))]:
            return f"{gone[0]} is not in the repository"
        if any(not call.may_be_binary for call in task_calls(simple)) or ground.task_of(command):
            return "" if ground.task_of(command) else "its cure is no task of the project"
        if not (places or simple.moves or ground.uses(simple.program)):
            return f"nothing shows that the project uses {simple.program}"
    return ""


def _is_prescribed_wrapper(ground: SessionGround, cure: Cure) -> bool:
    """Whether the cure takes away a program that stood in front of its own."""
    (wrapper, *wrapped), (program, *_) = cure.wrong.split(), cure.right.split()
    is_named = re.search(rf"(?<![\w-]){re.escape(wrapper)}(?![\w-])", ground.instructions)
    return wrapper != program and program in wrapped and bool(is_named)


def _place(ground: SessionGround, failures: Sequence[_Attempt]) -> str:
    """The one path that all of the commands were given."""
    given = (
        {
            word.removeprefix("./").removesuffix("...").rstrip("/")
            for word in a.run.command.split()[2:]
        }
        for a in failures
    )
    return max(filter(ground.tracks, set.intersection(*given)), key=len, default="")


def _has_worked_since(cure: Cure, place: str, last: _Attempt, every: Sequence[_Attempt]) -> bool:
    cured = re.split("[ =]", cure.right)[0] if cure.kind == "flag" else f"{cure.right} "
    return any(
        f"{run.command} ".startswith(f"{cure.wrong} ") and place in run.command
        for at, run, _ in every
        if at.time > last.at.time and run.has_passed and not run.error
        if cured not in f"{run.command} "
    )


def _lost_flags(ground: SessionGround, attempts: Sequence[_Attempt]) -> Iterator[Candidate]:
    """Flags that Claude remembers from another version of one of the project's tools."""

    def refused(attempt: _Attempt) -> tuple[str, str]:
        flag = _NO_SUCH_FLAG.search(attempt.run.error)
        return _without_path(ground, head_of(attempt.run.command)), flag[1] if flag else ""

    for (head, flag), same in grouped((a for a in attempts if a.run.error), refused).items():
        uses = [a for a in attempts if flag and flag in re.split("[ =]", a.run.command)]
        seen = [attempt.at for attempt in same if attempt in uses]
        if sessions_in(seen) < weights.HABITUAL or not uses[-1].run.error:
            continue
        if ground.uses(program := head.split()[0]) and flag not in ground.set_up:
            yield ground.lesson(
                f"{ORIGIN} no flag {head} {flag}",
                f"Do not pass `{flag}` to `{head}`: the version used here has no such flag",
                f"It failed with “{_gist(same[-1].run.error)}” {in_sessions(seen)}",
                seen,
                weights.CURE_RANK,
                subjects=(program, flag),
                check=NeverRun(f"{head} {flag}"),
            )


def _settings(ground: SessionGround, attempts: Sequence[_Attempt]) -> Iterator[Candidate]:
    """Tests that lack a variable, where a task that loads the settings has run them well."""

    def unset(attempt: _Attempt) -> str:
        found = commands.UNSET.search(attempt.run.error)
        return found[1] or found[2] if found else ""

    tests = [attempt for attempt in attempts if job_of(attempt.run.command) == "run the tests"]
    for name, same in grouped(filter(unset, tests), unset).items():
        if sessions_in(seen := [attempt.at for attempt in same]) < weights.HABITUAL:
            continue
        passed = {a.run.command for a in tests if a.run.has_passed and not a.run.error}
        task = max((c for c in passed if _loads_settings(ground, c)), key=len, default="")
        plain = Counter(head_of(attempt.run.command) for attempt in same).most_common(1)[0][0]
        yield ground.lesson(
            f"{ORIGIN} setting {name}",
            f"Run the tests that need `{name}` with `{head_of(task)}`, not `{plain}`"
            if task
            else f"Some tests need `{name}`",
            f"They failed with “{_gist(same[-1].run.error)}” {in_sessions(seen)}",
            seen,
            weights.CURE_RANK,
            subjects=(ground.task_of(task),) if task else (name,),
            lead="" if task else "nothing shows where it comes from",
        )


def _loads_settings(ground: SessionGround, command: str) -> bool:
    steps = (s for call in simple_commands(command)[:1] for s in started_by(ground.tasks, call, ""))
    return any(_LOADS_SETTINGS.search(" ".join(word.text for word in s.words)) for s in steps)


def _gist(error: str) -> str:
    """Without the name of the package or file that a task runner puts in front."""
    return shorten(mask(re.sub(r"^.*?\S: (?=error\b|build constraints)", "", error)), 120)
