"""One lesson for each folder on what to run for formatting, lint and types."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from garden_tui.groups import grouped
from garden_tui.host.instructions import rule_paths
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate
from garden_tui.learning.miners.phrases import code, listing
from garden_tui.learning.tree.gates import demands
from garden_tui.learning.tree.gates.demands import Demand
from garden_tui.learning.tree.gates.lesson import Setting, defined, lesson
from garden_tui.learning.tree.gates.workshop import Run, Workshop
from garden_tui.queue.check import RunFirst
from garden_tui.tasks.tools import HOOK_RUNNERS

_KINDS = ("format", "lint", "types")
_CHECKERS = r".*(lint|fmt|format|check|type|clippy|style|mypy|pyright|prettier|fix).*"
_DECISIVE = re.compile(
    r"-D.*|--deny.*|--all-features|--all-targets|--workspace|--(build-)?tags.*|--max-warnings.*"
    r"|--strict|--error-on-warnings"
)
_ROUTINE = {"go vet", "gofmt", "go fmt", "cargo fmt"}
_NOT_EVERYDAY = re.compile(r"[$<>]|/tmp|--target\b|--new-from|--from-ref|\.github/|^xargs")


def lessons(setting: Setting) -> Iterator[Candidate]:
    wanted = _usable(setting.demands) or _usable(list(demands.of_hooks(setting.workshop)))
    areas = grouped(_localised(wanted, setting.workshop), _area)
    ordered = sorted(areas, key=lambda area: (bool(area), -len(areas[area])))
    for area in ordered[: weights.GATE_AREAS]:
        found = areas[area]
        gates = _distinct([gate for gate in found if gate.run.folder == found[0].run.folder])
        gates = _foremost(gates, setting.workshop)
        if _is_particular(gates):
            yield _lesson(area, gates, setting)


def _is_particular(gates: Sequence[Demand]) -> bool:
    return any(gate.run.task or gate.run.names - _ROUTINE for gate in gates)


def _usable(found: Sequence[Demand]) -> list[Demand]:
    """A task that is only called "check…" may need anything, unless that is all of its name."""
    return [
        demand
        for demand in found
        if demand.run.kind in _KINDS
        and (demand.run.names or not demand.run.is_named("checks?") or _is_plain(demand.run))
    ]


def _is_plain(run: Run) -> bool:
    is_check = run.task.rpartition("/")[2] == "check"
    return is_check or run.is_named("lint|fmt|format|types?|prettier")


def _localised(wanted: Sequence[Demand], workshop: Workshop) -> Iterator[Demand]:
    """A bare tool gives way to the task that runs it, and most of the others."""
    for demand in wanted:
        run = demand.run
        if not run.is_task:
            own = [*workshop.tasks(run.folder, _CHECKERS), *workshop.scripts("lint|check")]
            fitting = [task for task in own if _stands_for(task, run)]
            run = min(fitting, key=lambda task: _misfit(task, wanted), default=run)
        is_whole = run.is_task or not run.task or run.command.endswith(run.task)
        is_short = len(run.command) <= weights.GATE_LENGTH
        if is_whole and is_short and not _NOT_EVERYDAY.search(run.command):
            yield replace(demand, run=run)


def _stands_for(task: Run, run: Run) -> bool:
    has_flags = _decisive(run.inner[0]) <= _decisive([w for words in task.inner for w in words])
    is_alike = task.kind in _KINDS and task.writes == run.writes and not task.reaches_out
    return is_alike and has_flags and task.includes(run)


def _decisive(words: Sequence[str]) -> set[str]:
    return {re.sub("^(-D|--deny).*", "-D", word) for word in words if _DECISIVE.fullmatch(word)}


def _misfit(task: Run, wanted: Sequence[Demand]) -> tuple[int, ...]:
    extra = task.names.difference(*(demand.run.names for demand in wanted))
    covered = sum(task.includes(demand.run) for demand in wanted)
    return len(extra), -covered, len(task.inner), len(task.task)


def _area(demand: Demand) -> str:
    """The folder in which it runs, or else the one that holds all that it waits for."""
    watched = [glob for glob in demand.paths if not glob.startswith((".github", "!"))]
    tops = {glob.partition("/")[0] if "/" in glob else "*" for glob in watched}
    top = tops.pop() if len(tops) == 1 else ""
    return demand.run.folder or ("" if re.search(r"[*?\[{]", top) else top)


def _distinct(gates: Sequence[Demand]) -> list[Demand]:
    """Tasks before bare tools, and nothing that another includes."""
    kept: list[Demand] = []
    for gate in sorted(gates, key=lambda g: (not g.run.task, -len(g.run.names), -_reach(g.run))):
        if not any(other.run.includes(gate.run) for other in kept):
            kept = [*(other for other in kept if not gate.run.includes(other.run)), gate]
    return kept


def _foremost(gates: Sequence[Demand], workshop: Workshop) -> list[Demand]:
    """Of too many, the tasks and the tools for the main language."""
    if len(gates) > weights.GATE_COMMANDS:
        endings = Counter(f"*.{path.rpartition('.')[2]}" for path in workshop.files)
        sizes = [sum(endings[glob] for glob in _files(gate.run)) for gate in gates]
        pairs = zip(gates, sizes, strict=True)
        gates = [gate for gate, size in pairs if gate.run.task or size == max(sizes)]
    return sorted(gates[: weights.GATE_COMMANDS], key=lambda g: _KINDS.index(str(g.run.kind)))


def _reach(run: Run) -> int:
    return len(_decisive(run.inner[0])) + run.is_named("all|full")


def _lesson(area: str, gates: Sequence[Demand], setting: Setting) -> Candidate:
    untold = [gate for gate in gates if not setting.is_told(gate.run)]
    is_known = setting.leaves_lint_to_hooks or not _is_particular(untold)
    shown = gates if is_known else untold
    runs = [gate.run for gate in shown]
    is_slow = any(tool.is_slow for run in runs for tool in run.tools)
    commands = [run.command for run in runs]
    text = f"Before {'pushing' if is_slow else 'committing'}"
    text += f" changes in {code(f'{area}/')}" if area else ""
    text += f", {'also ' * (len(shown) < len(gates))}run {listing(commands)}"
    text += " there" if runs[0].folder else ""
    if fixers := _fixers(runs, setting.workshop):
        is_format = all(tool.kind == "format" for fixer in fixers for tool in fixer.tools)
        what = "the formatting" if is_format else "what you can"
        text += f"; fix {what} with {listing(fixer.command for fixer in fixers)}"
    main = min(runs, key=lambda run: (not run.task, run.kind != "lint"))
    scope = (rule_paths.for_path(f"{area}/"),) if area else ()
    command = f"cd {main.folder} && {main.command}" if main.folder else main.command
    return lesson(
        # A gate that CI gains later is a new lesson, though the first was accepted.
        f"lint:{area}" + f" {commands}" * (len(shown) < len(gates)),
        f"{text}.",
        _why(shown),
        weights.AREA_GATE_RANK if area else weights.GATE_RANK,
        [*(gate.evidence for gate in shown), *(e for run in runs for e in defined(run))],
        commands,
        is_known=is_known,
        check=RunFirst(command, scope or _files(main), "push" if is_slow else "commit"),
        scope=scope,
    )


def _fixers(runs: Sequence[Run], workshop: Workshop) -> list[Run]:
    """The one or two tasks that mend the most of what these report."""
    left = {name for run in runs if not run.writes for name in run.names}
    tasks = workshop.tasks(runs[0].folder, r".*(fix|fmt|format|write).*")
    fixers = [t for t in tasks if t.writes and t.kind in _KINDS and not t.reaches_out]
    chosen = []
    for task in sorted(fixers, key=lambda task: (-len(_mended(task) & left), len(task.task))):
        if _mended(task) & left:
            chosen.append(task)
            left -= _mended(task)
    return chosen[:2]


def _mended(task: Run) -> set[str]:
    return {tool.name for tool in task.tools if tool.writes}


def _files(run: Run) -> tuple[str, ...]:
    lists = [tool.files for tool in run.tools]
    return tuple(dict.fromkeys(glob for one in lists for glob in one)) if all(lists) else ()


def _why(gates: Sequence[Demand]) -> str:
    who = "CI" if gates[0].by == "CI" else f"The {gates[0].by} hook"
    hidden = [
        tool.name
        for gate in gates
        for tool in gate.run.tools
        if tool.kind in _KINDS and tool.name not in HOOK_RUNNERS
    ]
    them = "any of them" if gates[2:] else "either" if gates[1:] else "it"
    if hidden and all(g.run.names and (g.run.task or g.run.runs_hooks) for g in gates):
        them = listing(dict.fromkeys(hidden), "or")
    return f"{who} rejects a change that fails {them}, even if its tests pass."
