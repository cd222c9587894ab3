"""What CI and the git hooks run on a change, as commands that work on a person's machine."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from garden_tui.learning.tree.gates.workshop import Run, Workshop, inside
from garden_tui.queue.details import Evidence
from garden_tui.tasks import git_hooks
from garden_tui.tasks.ci import Job, JobStep
from garden_tui.text.shell import SimpleCommand, simple_commands

_FRAMEWORK = ".pre-commit-config.yaml"
_ACTIONS = {
    "golangci/golangci-lint-action": "golangci-lint run {args}",
    "pre-commit/action": "pre-commit run --all-files",
    "j178/prek-action": "prek run --all-files",
    "crate-ci/typos": "typos",
    "dprint/check": "dprint check",
}
_WORTH_PARSING = re.compile(
    r"\b(make|just|task|rake|mise|npm|npx|pnpm|yarn|bunx?|deno|uvx?|poetry|pdm|hatch|tox|nox|go"
    r"|cargo|bundle|mix|dotnet|dart|flutter|zig)\b|lint|check|fmt|format|test|black|mypy|ruff"
    r"|flake8|pyright|rubocop|rspec|pre-commit|prek|php|turbo|^(\./|scripts?/|bin/)"
)
_FOR_CI_ONLY = re.compile(
    r"--(no-sync|frozen|no-default-groups|show-diff-on-failure|verbose|no-progress|yes"
    r"|(colou?r|timeout|out(put)?-format|message-format|reporter)=.*+)"
)
_REPORTS = ("--output-format", "--out-format", "--message-format", "--color", "--timeout")
_BRANCHES = re.compile(
    r"(?ms)^( *+)(?:if|case) (?:[^\n]*; *+(?:fi|esac)$|.{0,4000}?^\1(?:fi|esac)\b)"
)
_DENIES = re.compile(r"(-D|--deny)[ =]?warnings")
_CHORES = r"install\w*|set-?up|prepare|deps|build|gen\w*|update|sync|download|clean|init|ci|report"
_ON_ITS_OWN_OUTPUT = re.compile(
    r"git (checkout --|restore) |changeset version|towncrier build|git[ -]cliff"
)
"""Such a step checks what it has just written, and not the change."""
_LOGGED = re.compile(r"(?: 2>&1)? *+\| *+tee ")  # and then the status is that of `tee`
_SECRET = re.compile(r"secrets\.(?!GITHUB_TOKEN|TURBO|NX_|CODECOV)")


@dataclass(frozen=True)
class Demand:
    run: Run
    evidence: Evidence
    by: str = "CI"
    paths: tuple[str, ...] = ()
    """It is made only when one of these globs changes."""


def of_ci(jobs: Sequence[Job], workshop: Workshop) -> list[Demand]:
    found: dict[tuple[str, str], Demand] = {}
    for job in (job for job in jobs if not any(map(_commits_fixes, job.steps))):
        is_linting = bool(re.search("lint|style|format|fmt|quality", job.name))
        for step in dict.fromkeys(job.steps):
            evidence = Evidence(f"line {step.line} runs it in CI", path=step.file)
            runs = (one for run in _runs(step, job, workshop) for one in _unfolded(run, workshop))
            for run in runs:
                one = run if run.kind or not is_linting else _presumed_check(run, step)
                if one.kind:
                    demand = Demand(_as_strict(one, step), evidence, "CI", job.paths)
                    found.setdefault((one.command, one.folder), demand)
    is_run = any(demand.run.runs_hooks for demand in found.values())
    if not is_run and not any(demand.run.kind == "lint" for demand in found.values()):
        return [*found.values(), *_of_hook_service(workshop)]
    return list(found.values())


def _of_hook_service(workshop: Workshop) -> Iterator[Demand]:
    """pre-commit.ci needs no workflow: its settings in the hooks' own file show it."""
    if re.search(r"(?m)^ci:", workshop.read(_FRAMEWORK)):
        evidence = Evidence("has pre-commit.ci run these hooks", path=_FRAMEWORK)
        if run := workshop.run(simple_commands(_ACTIONS["pre-commit/action"])[0], ""):
            yield from (Demand(one, evidence) for one in _unfolded(run, workshop))


def _presumed_check(run: Run, step: JobStep) -> Run:
    """The project's own script, alone in a step of a job that lints, if it can refuse."""
    is_alone = bool(run.task) and step.script.split() == [run.command] and not step.condition
    refuses = any(words[0] in ("!", "grep", "rg") or words == ("exit", "1") for words in run.inner)
    return (
        replace(run, presumed="lint") if is_alone and refuses and not run.is_named(_CHORES) else run
    )


def _as_strict(run: Run, step: JobStep) -> Run:
    """With what the step's environment adds: without it, Clippy's warnings pass."""
    flags = step.variables.get("RUSTFLAGS", "") + " ".join(re.findall("RUSTFLAGS=.*", step.script))
    is_strict = _DENIES.search(flags) or step.variables.get("CARGO_BUILD_WARNINGS") == "deny"
    lines = "\n".join(map(" ".join, run.inner))
    if not is_strict or "cargo clippy" not in run.names or _DENIES.search(lines):
        return run
    if run.task or run.inner[1:]:
        return replace(run, command=f"RUSTFLAGS=-Dwarnings {run.command}")
    more = ("-D", "warnings") if "--" in run.inner[0] else ("--", "-D", "warnings")
    return replace(run, command=" ".join([run.command, *more]), inner=((*run.inner[0], *more),))


def of_hooks(workshop: Workshop) -> Iterator[Demand]:
    """Only tasks: a hook hands its tools the staged files, which a person would not type."""
    for hook in ("pre-commit", "pre-push"):
        for command in git_hooks.declared(hook, workshop.read):
            run = None if command.moves or command.may_fail else workshop.run(command, "")
            if run and run.task and run.can_fail and not run.reaches_out and not run.writes:
                yield Demand(run, Evidence(f"the {hook} hook runs it", path=run.file), hook)


def _commits_fixes(step: JobStep) -> bool:
    return bool(re.search("autofix|auto-commit|add-and-commit", step.action))


def _runs(step: JobStep, job: Job, workshop: Workshop) -> Iterator[Run]:
    script, folder = step.script, step.folder
    if step.action in _ACTIONS:
        script = _ACTIONS[step.action].format(args=step.inputs.get("args", ""))
        folder = inside(step.inputs.get("working-directory", ""))
    if not _WORTH_PARSING.search(script) or re.search(r"set \+e|exit 0", script):
        return
    if _ON_ITS_OWN_OUTPUT.search(script) or step.inputs.get("only-new-issues") == "true":
        return
    script = _BRANCHES.sub("", script)  # what stands outside them always runs
    if re.search(r"(?m)^ *+(if|case) ", script):
        return
    is_diffed = any(re.search("git diff.{0,80}--(exit-code|quiet)", s.script) for s in job.steps)
    needs_more = job.has_services or bool(step.condition)
    needs_more |= any(map(_SECRET.search, step.variables.values()))
    script = re.sub(r"\$\{\{[^{}]*+\}\}", "$CI", script).replace("\\\n", " ")
    for command in simple_commands(script):
        place = inside(folder, *(move.text for move in command.moves))
        if command.may_fail or (_LOGGED.match(command.rest) and "pipefail" not in script):
            continue
        if not (run := workshop.run(command, place)) or run.reaches_out or not run.can_fail:
            continue
        is_as_written = run.command == " ".join(run.inner[0])
        run = _as_typed(run, command, workshop) if is_as_written else run
        is_there = not place or any(path.startswith(f"{place}/") for path in workshop.files)
        is_checked = not run.writes or (is_diffed and run.kind == "format" and _is_whole(run))
        is_own_build = re.match(r"\.?/(?!node_modules)", run.command) and not run.task
        if is_there and is_checked and not is_own_build and not (needs_more and run.kind == "test"):
            yield run


def _is_whole(run: Run) -> bool:
    """A formatter that is given a few paths only tidies what a generator wrote."""
    return bool(run.task) or not re.search(r"\w/", run.command)


def _as_typed(run: Run, command: SimpleCommand, workshop: Workshop) -> Run:
    """Without the options that only shape CI's log or spare its cache."""
    words = [word.text for word in command.words]
    if words[0] in ("rubocop", "standardrb") and "Gemfile" in workshop.files:
        words = ["bundle", "exec", *words]
    spare = {n + offset for n, word in enumerate(words) if word in _REPORTS for offset in (0, 1)}
    spare |= {n for n, word in enumerate(words) if word == "--locked" and words[0] == "uv"}
    kept = (w for n, w in enumerate(words) if n not in spare and not _FOR_CI_ONLY.fullmatch(w))
    return replace(run, command=" ".join(w if "*" in w else shlex.quote(w) for w in kept))


def _unfolded(run: Run, workshop: Workshop) -> list[Run]:
    """Where pre-commit only hands over to the project's tasks, these are what to run."""
    if run.task or not run.runs_hooks:
        return [run]
    hooks = filter(None, (workshop.run(command, "") for command in workshop.hook_commands))
    checks = [h for h in hooks if h.kind in ("format", "lint", "types") and not h.runs_hooks]
    if checks and all(hook.task for hook in checks):
        return [hook for hook in checks if not hook.writes and not hook.reaches_out]
    return [run] if _FRAMEWORK in workshop.files else []
