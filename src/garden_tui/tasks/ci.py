"""The jobs of CI that can fail an ordinary change, with their steps. Nothing is run."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice, product
from typing import Any

from garden_tui.errors import BadText
from garden_tui.tasks.ci_expressions import Values, filled, holds
from garden_tui.tasks.values import items, table, texts
from garden_tui.text import yaml

ReadMany = Callable[[Iterable[str]], Mapping[str, str]]
"""The texts of those paths that exist."""

_GITLAB = ".gitlab-ci.yml"
_FILES = re.compile(r"(\.github/(workflows/[^/]*|.*/action)|\.gitlab-ci)\.ya?ml$")
_EVENTS = ("pull_request", "pull_request_target", "merge_group", "push")
_TRUNKS = {"main", "master", "develop", "dev", "trunk", "next", "*", "**"}
_OTHER_PLATFORM = re.compile(r"(?i)windows|macos|freebsd")
_SHIPS = re.compile(r"(?i)(?<![a-z])(releas|deploy|publish|nightly|backport|bench)")
_PULL_REQUEST = {
    "github.ref": "refs/pull/1/merge",
    "github.ref_type": "branch",
    "github.actor": "someone",
    "github.event.pull_request.user.login": "someone",
    "github.event.pull_request.draft": "false",
    "github.event.pull_request.labels.*.name": "",
    "github.event.label.name": "",
}
_MOST_CELLS, _MOST_DEPTH = 24, 3


@dataclass(frozen=True)
class JobStep:
    file: str
    line: int
    name: str = ""
    script: str = ""
    """What it runs. An expression that only CI can work out stays as `${{ … }}`."""
    folder: str = ""
    """Where it runs, from the repository's root."""
    action: str = ""
    """The action that it uses in place of a script, without its version."""
    inputs: Mapping[str, str] = field(default_factory=dict, compare=False)
    variables: Mapping[str, str] = field(default_factory=dict, compare=False)
    """Its environment: the workflow's, the job's and its own."""
    condition: str = ""
    """Its `if`, where it cannot be told whether that holds."""


@dataclass(frozen=True)
class Job:
    file: str
    name: str
    steps: tuple[JobStep, ...]
    """In order. A step that differs between the cells of a matrix is there once for each."""
    paths: tuple[str, ...] = ()
    """It runs only when one of these globs changes. Empty if it always runs."""
    condition: str = ""
    has_services: bool = False
    on_pull_request: bool = True


def gating_jobs(
    paths: Collection[str], read: ReadMany, notes: list[str] | None = None
) -> list[Job]:
    """Those that run on Linux for a pull request or a push, and neither ship nor may fail.

    `notes` gains a line for each file that could not be read.
    """
    files = _Files(read(path for path in paths if _FILES.match(path)))
    jobs: list[Job] = []
    for path, text in sorted(files.sources.items()):
        if "/workflows/" not in path or not re.search("pull_request|push|merge_group", text):
            continue
        if _SHIPS.search(posixpath.basename(path)):
            continue
        if trigger := _trigger(files.load(path).get("on")):
            event, globs = trigger
            values = {"github.event_name": event, "runner.os": "Linux", "inputs.*": ""}
            values |= _PULL_REQUEST if event != "push" else {}
            found = files.jobs(path, values, _MOST_DEPTH)
            jobs += [replace(job, paths=globs, on_pull_request=event != "push") for job in found]
    jobs += _gitlab_jobs(files)
    if notes is not None:
        notes += files.faults
    return jobs


def _gitlab_jobs(files: "_Files") -> Iterator[Job]:
    """Only those that plainly always run: rules and inherited keys are not followed."""
    doubts = {"rules", "only", "except", "when", "extends", "<<", "environment", "allow_failure"}
    for name, job in files.load(_GITLAB).items():
        job, text = table(job), files.sources[_GITLAB]
        ships = _SHIPS.search(f"{name} {job.get('stage')}")
        if "script" in job and not (doubts & job.keys() or ships or name.startswith(".")):
            line = text.count("\n", 0, text.find(f"\n{name}:") + 1) + 1
            script = "\n".join([*texts(job.get("before_script")), *texts(job["script"])])
            step = JobStep(_GITLAB, line, name, script)
            yield Job(_GITLAB, name, (step,), has_services="services" in job)


def _trigger(on: Any) -> tuple[str, tuple[str, ...]] | None:
    """The event that an ordinary change sets off, and the paths that it waits for."""
    events = on if isinstance(on, dict) else dict.fromkeys(texts(on))
    for event in (event for event in _EVENTS if event in events):
        filters = table(events[event])
        types, branches = texts(filters.get("types")), texts(filters.get("branches"))
        is_ordinary = not types or {"opened", "synchronize", "checks_requested"} & set(types)
        if is_ordinary and (_TRUNKS & set(branches) if branches else "tags" not in filters):
            return event, tuple(texts(filters.get("paths")))
    return None


class _Files:
    def __init__(self, sources: Mapping[str, str]) -> None:
        self.sources = sources
        self.faults: list[str] = []
        self._loaded: dict[str, dict[str, Any]] = {}

    def load(self, path: str) -> dict[str, Any]:
        if path not in self._loaded:
            self._loaded[path] = {}
            try:
                self._loaded[path] = table(yaml.load(self.sources.get(path, "")))
            except BadText as error:
                self.faults.append(f"{path}:{error.line} was not read: {error.cause}")
        return self._loaded[path]

    def jobs(self, path: str, values: Values, depth: int) -> Iterator[Job]:
        workflow = self.load(path)
        for name, job in table(workflow.get("jobs")).items():
            job = table(job)
            if _SHIPS.match(name) or "environment" in job:
                continue
            cells = [cell for cell in _cells(job, values) if _counts(job, cell)]
            cells = [c for c in cells if not _OTHER_PLATFORM.search(_platform(job, c))]
            if not cells or _is_about_another_project(job):
                continue
            condition = _open_condition(job, cells[0])
            if called := _local(job.get("uses")):
                on = table(table(self.load(called).get("on")).get("workflow_call"))
                inner = _with_inputs(on, job, cells[0])
                for found in self.jobs(called, inner, depth - 1) if depth else ():
                    yield replace(found, condition=f"{condition} {found.condition}".strip())
                continue
            start = re.search(rf"(?m)^ ++{re.escape(name)}:\s*?$", self.sources[path])
            steps: list[JobStep] = []
            for cell in cells:
                outer = JobStep(path, 1, folder=filled(_folder(job) or _folder(workflow), cell))
                outer = replace(outer, variables=_filled(cell, workflow.get("env"), job.get("env")))
                steps += self._steps(job, outer, cell, start.end() if start else 0, _MOST_DEPTH)
            distinct = {(step, *step.inputs.values()): step for step in steps}
            yield Job(path, name, tuple(distinct.values()), (), condition, "services" in job)

    def _steps(
        self, job: Any, outer: JobStep, values: Values, at: int, depth: int
    ) -> Iterator[JobStep]:
        text = self.sources[outer.file]
        groups = (table(item).get("parallel", item) for item in items(table(job).get("steps")))
        for raw in (table(item) for group in groups for item in items(group)):
            written = _text(raw.get("run") or raw.get("uses")).strip()
            at = max(at, text.find(written.partition("\n")[0], at))
            if not _counts(raw, values) or raw.get("shell") in ("pwsh", "powershell", "cmd"):
                continue
            variables = {**outer.variables, **_filled(values, raw.get("env"))}
            known = {**values, **{f"env.{name}": value for name, value in variables.items()}}
            known |= {"github.workspace": "."}
            folder = filled(_text(raw.get("working-directory")), known) or outer.folder
            step = JobStep(
                outer.file,
                text.count("\n", 0, at) + 1,
                filled(_text(raw.get("name")), known),
                filled(_text(raw.get("run")), known),
                posixpath.normpath(f"/{folder}").lstrip("/"),
                _text(raw.get("uses")).partition("@")[0],
                _filled(known, raw.get("with")),
                variables,
                _open_condition(raw, known) or outer.condition,
            )
            places = (f"{_local(step.action)}/action.{end}" for end in ("yml", "yaml"))
            if depth and (file := next((p for p in places if p in self.sources), "")):
                action, inner = self.load(file), replace(step, file=file, folder="")
                given = _with_inputs(action, raw, known)
                yield from self._steps(action.get("runs"), inner, given, 0, depth - 1)
            else:
                yield step


def _cells(job: dict[str, Any], values: Values) -> Iterator[Values]:
    """The values for each cell of its matrix. Without one, there is one cell."""
    matrix = table(job.get("strategy")).get("matrix")
    axes = {k: v for k, v in table(matrix).items() if k not in ("include", "exclude")}
    if not isinstance(matrix, dict) or not all(isinstance(axis, list) for axis in axes.values()):
        yield values
        return
    rows = islice(product(*axes.values()), _MOST_CELLS) if axes else ()
    cells = [dict(zip(axes, row, strict=True)) for row in rows]
    for gone in filter(None, map(table, items(matrix.get("exclude")))):
        cells = [cell for cell in cells if any(cell.get(k) != v for k, v in gone.items())]
    added = []
    for extra in filter(None, map(table, items(matrix.get("include"))[:_MOST_CELLS])):
        fitting = [c for c in cells if all(c[k] == v for k, v in extra.items() if k in axes)]
        for cell in fitting:
            cell.update(extra)
        added += [] if fitting else [extra]
    for cell in [*cells, *added] or [{}]:
        flat = {f"{k}.{part}": v for k in cell for part, v in table(cell[k]).items()} | cell
        named = {f"matrix.{name}": _text(value) for name, value in flat.items()}
        yield {**values, **named, **({"matrix.*": ""} if cell else {})}


def _counts(part: dict[str, Any], values: Values) -> bool:
    """Whether a job or a step may run, and its failure is one."""
    may_fail = holds(_text(part.get("continue-on-error", False)), values)
    return may_fail is False and holds(_text(part.get("if", True)), values) is not False


def _is_about_another_project(job: dict[str, Any]) -> bool:
    """It checks out another repository where this one would be."""
    inputs = (table(table(step).get("with")) for step in items(job.get("steps")))
    others = (given for given in inputs if "path" not in given)
    return any(re.fullmatch(r"[\w.-]++/[\w.-]++", _text(i.get("repository"))) for i in others)


def _open_condition(part: dict[str, Any], values: Values) -> str:
    condition = _text(part.get("if", True))
    return "" if holds(condition, values) else condition


def _with_inputs(called: dict[str, Any], caller: dict[str, Any], values: Values) -> Values:
    declared = table(called.get("inputs"))
    defaults = {name: table(value).get("default") for name, value in declared.items()}
    given = _filled(values, defaults, caller.get("with"))
    inherited = {k: v for k, v in values.items() if k.startswith(("github.", "runner."))}
    return inherited | {f"inputs.{k}": v for k, v in given.items() if "${{" not in v}


def _platform(job: dict[str, Any], values: Values) -> str:
    return filled(str(job.get("runs-on", "")), values)


def _folder(part: dict[str, Any]) -> str:
    return _text(table(table(part.get("defaults")).get("run")).get("working-directory"))


def _local(uses: Any) -> str:
    return posixpath.normpath(uses[2:]) if _text(uses).startswith(("./", "$/")) else ""


def _filled(values: Values, *tables: Any) -> dict[str, str]:
    return {k: filled(_text(v), values) for one in tables for k, v in table(one).items()}


def _text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)
