"""How the tests are run here, where that is not how an agent would run them unasked."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate
from garden_tui.learning.miners.phrases import code, listing
from garden_tui.learning.tree.gates.demands import Demand
from garden_tui.learning.tree.gates.lesson import Setting, defined, lesson
from garden_tui.learning.tree.gates.workshop import Run, Words
from garden_tui.queue.check import RunFirst
from garden_tui.queue.details import Evidence
from garden_tui.tasks.tools import Tool

_TELLING = re.compile(
    r"(?<!\S)(-race|-short|--all-features|--workspace|--doctest-modules"
    r"|(-tags|--features|--preload|-n|--dist)[ =][\w,./-]++)(?!\S)"
)
_SUITE = "tests?|specs?|unit|e2e|integration"
_NOT_A_SUITE = "cov|coverage|docs?|report|smoke|watch|install|setup|build|update"
_GO_COMMAND = re.compile(r"\bgo (?:build|test|vet) [^\n]*+")
_GO_TAGS = re.compile(r"""-tags[ =]["']?+([\w,]++)""")


def lessons(setting: Setting) -> Iterator[Candidate]:
    suites = [
        demand
        for demand in setting.demands
        if demand.run.kind == "test" and demand.run.is_task
        if not demand.run.folder and demand.run.is_named(_SUITE)
        if not demand.run.is_named(_NOT_A_SUITE)
    ]
    tasks = [task for task in setting.workshop.tasks("", "test|tests|spec") if not task.reaches_out]
    main = next((demand.run for demand in suites if demand.run.task in ("test", "spec")), None)
    if main := main or next(iter(tasks), None):
        yield from _main_task(main, suites, setting)
    else:
        yield from _bare_runner(setting)
    yield from _further_suites(main, suites, setting)
    yield from _build_tag(setting)


def _main_task(main: Run, suites: Sequence[Demand], setting: Setting) -> Iterator[Candidate]:
    cited = [demand.evidence for demand in suites if demand.run.command == main.command]
    text, why = f"Run the tests with {code(main.command)}", what_it_adds(main, setting)
    if main.command == "bun run test" and "bun test" not in main.names:
        text += ", not `bun test`"
        why = "`bun test` starts Bun's own runner, and skips the project's script."
    elif setting.has_instructions and setting.is_said("test", "tests") and not cited:
        return
    parts = _parts(main, setting)
    if len(parts) == 2:
        text = f"Run the unit tests with {code(parts[0].command)}, and the"
        text += f" {_suite(parts[1])} tests with {code(parts[1].command)}"
        text += f"; {code(main.command)} runs both"
        why = what_it_adds(parts[0], setting).replace("It ", "The first ", 1)
        why = why or "Each suite has its own runner or settings, which only its task knows."
    if why:
        is_checked = cited and not parts and not re.search("e2e|integration", str(main.inner))
        yield lesson(
            "test",
            f"{text}.",
            why,
            weights.TEST_GATE_RANK,
            [*defined(main), *cited],
            [main.command],
            is_known=setting.is_said(main.command, *(part.command for part in parts))
            or ("bun test" not in why and setting.is_told(main)),
            check=RunFirst(main.command, before="push") if is_checked else None,
        )


def _bare_runner(setting: Setting) -> Iterator[Candidate]:
    """With no task for it: CI's only command, where the default would leave tests out."""
    found = [d for d in setting.demands if d.run.kind == "test" and not d.run.folder]
    if len(found) != 1 or len((run := found[0].run).tools) != 1 or "$" in run.command:
        return
    flags = re.findall(r"--all-features|(?:--features|-tags)[ =][\w,-]++", run.command)
    if flags and len(run.command) <= weights.GATE_LENGTH and not setting.is_told(run):
        yield lesson(
            "test",
            f"Run the tests with {code(run.command)}.",
            f"CI passes {code(' '.join(flags))}, without which some code is not even compiled.",
            weights.TEST_GATE_RANK,
            [found[0].evidence],
            [run.command],
        )


def _parts(main: Run, setting: Setting) -> list[Run]:
    """The quick suite and the slow one that it is made of."""
    names = (r".*\bunit\b.*", r".*\b(e2e|integration)\b.*")
    found = ([t for t in setting.workshop.tasks("", name) if main.calls(t)] for name in names)
    parts = [tasks[0] for tasks in found if tasks]
    return parts if len(parts) == len(names) else []


def _suite(task: Run) -> str:
    return "end-to-end" if task.is_named("e2e") else "integration"


def what_it_adds(task: Run, setting: Setting) -> str:
    """Why the task is better than the tool that it wraps. Empty if it is not."""
    if task.command in ("npm test", "pnpm test", "yarn test"):
        return ""
    tools = [tool for tool in task.tools if tool.kind == task.kind]
    if len(tools) == 1 and (flags := _telling(tools[0])):
        return f"It passes {code(flags)}, which a bare {code(tools[0].name)} leaves out."
    scripts = (words[0].removeprefix("./") for words in task.inner[1:])
    script = next((path for path in scripts if path in setting.workshop.files), "")
    if script and task.kind == "test":
        return f"It goes through {code(script)}, which calling the test runner directly skips."
    if task.kind == "test" and any(_builds(words) for words in task.inner[1:]):
        return "It builds the project first, which calling the test runner directly does not."
    return ""


def _builds(words: Words) -> bool:
    return words[-1] == "build"


def _telling(tool: Tool) -> str:
    return " ".join(found[1] for found in _TELLING.finditer(" ".join(tool.arguments)))


def _further_suites(
    main: Run | None, suites: Sequence[Demand], setting: Setting
) -> Iterator[Candidate]:
    """What CI runs that the usual task does not."""
    further = [demand for demand in suites if not (main and _covers(main, demand.run))]
    further = [demand for demand in further if not setting.is_said(demand.run.command)]
    if not main or not further or len(further) > weights.GATE_SUITES:
        return
    runs = [demand.run for demand in further]
    commands = [run.command for run in runs]
    why = f"CI runs {'them' if runs[1:] else 'it'}, and {code(main.command)} does not."
    check = None
    if not runs[1:] and (flags := _more_flags(runs[0], main)):
        text = f"Before pushing, run {code(commands[0])}, not only {code(main.command)}."
        why = f"CI runs the tests with {code(flags)}, which {code(main.command)} leaves out."
        check = RunFirst(commands[0], before="push")
    elif not runs[1:] and runs[0].is_named("pr"):
        text = f"Before opening a pull request, run {code(commands[0])}."
        why = "It is what CI runs on pull requests."
        check = RunFirst(commands[0], before="push", pull_request=True)
    elif runs[1:]:
        text = f"CI also runs {listing(commands)}: run those that cover your change."
    else:
        text = f"Run {code(commands[0])} too when your change touches what it tests."
    evidence = [*(demand.evidence for demand in further), *defined(runs[0])]
    is_sure = check is not None
    yield lesson(
        "suites",
        text,
        why,
        weights.TEST_GATE_RANK if is_sure else weights.SUITES_RANK,
        evidence,
        commands,
        check=check,
        lead="CI does not show when they matter" * (setting.has_instructions and not is_sure),
    )


def _covers(main: Run, run: Run) -> bool:
    """Or may cover: the same test runner, started again, often runs only a part."""
    is_same_runner = main.includes(run) and not _more_flags(run, main)
    return main.command == run.command or main.calls(run) or run.calls(main) or is_same_runner


def _more_flags(run: Run, main: Run) -> str:
    """Where it is the same test runner, with more switched on."""
    ours, theirs = ([t for t in one.tools if t.kind == "test"] for one in (run, main))
    is_same = len(ours) == len(theirs) == 1 and ours[0].name == theirs[0].name
    return _telling(ours[0]) if is_same and not _telling(theirs[0]) else ""


def _build_tag(setting: Setting) -> Iterator[Candidate]:
    """A tag that nearly every `go` command of CI is given, builds as well as tests."""
    steps = (step for job in setting.jobs for step in job.steps)
    lines = {
        line: step
        for step in steps
        for line in _GO_COMMAND.findall(step.script.replace("\\\n", " "))
    }
    tags = {line: ",".join(_GO_TAGS.findall(line)).split(",") for line in lines}
    counts = Counter(tag for found in tags.values() for tag in found if tag)
    for tag, times in counts.most_common(1):
        given = [line for line in lines if tag in tags[line]]
        is_usual = times >= max(weights.SUPPORT, weights.GATE_TAG_SHARE * len(lines))
        if is_usual and {"build", "test"} <= {line.split()[1] for line in given}:
            step = lines[given[0]]
            yield lesson(
                "build-tag",
                f"Pass {code(f'-tags {tag}')} when you run `go build` or `go test` directly.",
                "CI builds and tests with this tag, so without it you compile different code.",
                weights.GATE_RANK,
                [Evidence(f"line {step.line} passes it", path=step.file)],
                [tag],
                is_known=setting.is_said(tag),
            )
