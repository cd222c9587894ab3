"""The short start: how to set up and build a project that has no instructions."""

import re
from collections.abc import Iterator

from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate
from garden_tui.learning.miners.phrases import code, listing
from garden_tui.learning.tree.gates.lesson import Setting, defined, lesson
from garden_tui.learning.tree.gates.testing import what_it_adds
from garden_tui.learning.tree.gates.workshop import LOCKS
from garden_tui.queue.details import Evidence
from garden_tui.tasks.tools import launched

_INSTALLS = re.compile(
    r"uv sync|uv pip install|(poetry|pdm|bundle|npm|pnpm|yarn|bun|pre-commit|lefthook) install"
    r"|npm ci|go mod download"
)
_GLOBAL = re.compile(r"curl|wget|(go|cargo|pipx|\w++ tool) install|.* (-g|--global)\b")
_REWRITES = re.compile(r"--(snapshot-update|update-?[sS]napshots?|accept|inline-snapshot=fix.*)|-u")
_REWRITES_OTHER = re.compile(r"--?update(?:-(examples|goldens?))?")
_PYTHON_LOCKS = {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm"}


def lessons(setting: Setting) -> Iterator[Candidate]:
    if not setting.has_instructions:
        for part in (_package_manager, _setup, _build, _expected_output):
            yield from part(setting)


def _package_manager(setting: Setting) -> Iterator[Candidate]:
    files, manager = setting.workshop.files, setting.workshop.package_manager("")
    lock = next((lock for lock, name in LOCKS.items() if name == manager and lock in files), "")
    has_tasks = any(demand.run.command.startswith(manager) for demand in setting.demands)
    if lock and has_tasks and "package-lock.json" not in files:
        yield lesson(
            "package-manager",
            f"Install dependencies and run scripts with {code(manager)}, not `npm`.",
            f"Versions are locked in {code(lock)}, which `npm install` does not keep.",
            weights.START_RANK,
            [Evidence("is the lock file", path=lock)],
            [manager],
        )


def _setup(setting: Setting) -> Iterator[Candidate]:
    """A task that installs the project's dependencies, and nothing on the machine."""
    for task in setting.workshop.tasks("", r"install|setup|install-dev|dev-setup|deps"):
        lines = [" ".join(launched(words)) for words in task.inner[1:]]
        installs = [found[0] for line in lines if (found := _INSTALLS.match(line))]
        is_global = any(map(_GLOBAL.match, lines))
        if installs[1:] and not task.reaches_out and not is_global and task.file != "package.json":
            steps = list(dict.fromkeys(installs))
            if steps[1:]:
                yield lesson(
                    "setup",
                    f"Set up a checkout with {code(task.command)}.",
                    f"It also runs {listing(steps[1:])}, which {code(steps[0])} alone misses.",
                    weights.START_RANK,
                    defined(task),
                    [task.command],
                )
                return
    for lock, manager in _PYTHON_LOCKS.items():
        uses = [d for d in setting.demands if d.run.command.startswith(f"{manager} run")]
        if lock in setting.workshop.files and any("pytest" in d.run.names for d in uses):
            yield lesson(
                "setup",
                f"Run Python and its tools through {code(f'{manager} run')},"
                f" as in {code(f'{manager} run pytest')}.",
                f"A bare `python` or `pip` misses the environment that {code(lock)} pins.",
                weights.START_RANK,
                [Evidence("is the lock file", path=lock), uses[0].evidence],
                [f"{manager} run"],
            )
            return


def _build(setting: Setting) -> Iterator[Candidate]:
    for task in setting.workshop.tasks("", "build"):
        if not task.reaches_out and (why := what_it_adds(task, setting)):
            text = f"Build with {code(task.command)}."
            yield lesson("build", text, why, weights.START_RANK, defined(task), [task.command])
            return


def _expected_output(setting: Setting) -> Iterator[Candidate]:
    for task in setting.workshop.tasks("", r".*(snap|update|golden).*"):
        flags = [flag for tool in task.tools if tool.kind == "test" for flag in tool.arguments]
        other = next(filter(None, map(_REWRITES_OTHER.fullmatch, flags)), None)
        if (other or any(map(_REWRITES.fullmatch, flags))) and not task.reaches_out:
            noun = "expected output" if other else "snapshots"
            what = "the docs' examples" if other and other[1] == "examples" else f"test {noun}"
            yield lesson(
                "snapshots",
                f"After an intended change of output, update {what} with {code(task.command)},"
                " and review the diff.",
                "The tests compare against recorded output, which is easy to get wrong by hand.",
                weights.START_RANK,
                defined(task),
                [task.command],
            )
            return
