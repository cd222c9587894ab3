"""Follows a session step by step, and says where it keeps or breaks a check.

The hook and the replay of transcripts share it, so a record shows what the hook would have done.
"""

import re

from garden_tui.rules.hook.spelling import covers
from garden_tui.rules.hook.steps import AgentStep, EditStep, MomentStep, RunStep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import TypedDict

    from garden_tui.rules.book import Book, CompiledCheck, CompiledGlobs

    class Debt(TypedDict, total=False):
        """What a session's edits since the last commit, push or turn ask for."""

        file: str
        """The last of those edits."""
        parts: list[int]
        """Which of the check's parts are still to be done."""
        told: str
        """The attempt that was refused for it."""


class Ruling:
    def __init__(self, check: "CompiledCheck", is_kept: bool, file: str = "") -> None:
        self.check, self.is_kept = check, is_kept
        self.file = file
        """The edit that it is about, if any."""


class Referee:
    """For one checkout. The steps' paths are from its root."""

    def __init__(self, book: "Book", debts: "dict[str, Debt]") -> None:
        self._book, self._checks, self.debts = book, book["checks"], debts

    def foresee(self, steps: "Sequence[AgentStep]") -> list[Ruling]:
        """What a call would break if all of it went well."""
        debts = {id: debt.copy() for id, debt in self.debts.items()}
        trial = Referee(self._book, debts)
        return [ruling for ruling in trial.follow(steps) if not ruling.is_kept]

    def follow(self, steps: "Sequence[AgentStep]", has_failed: bool = False) -> list[Ruling]:
        if has_failed:
            steps = self._surely_done(steps)
        rulings: list[Ruling] = []
        for step in steps:
            if isinstance(step, EditStep):
                rulings += self._edit(step)
            elif isinstance(step, RunStep):
                rulings += self._run(step)
            elif isinstance(step, MomentStep):
                rulings += self._moment(step)
        return rulings

    def _surely_done(self, steps: "Sequence[AgentStep]") -> list[AgentStep]:
        """A failed call does not say where it failed. The last command asked for is blamed."""
        asked = [
            at
            for at, step in enumerate(steps)
            if isinstance(step, RunStep) and any(self._parts_run(c, step) for c in self._checks)
        ]
        done = steps[: asked[-1]] if asked else steps
        return [step for step in done if not isinstance(step, MomentStep)]

    def _edit(self, step: EditStep) -> "Iterator[Ruling]":
        is_scratch = _is_inside(step.path, ".git") or is_among(self._book["ignored"], step.path)
        for check in self._checks:
            id, kind = check["id"], check["kind"]
            if is_scratch and kind != "never-edit":
                continue
            if kind == "change-with" and is_among(check["also"], step.path):
                self.debts.setdefault(id, {})["parts"] = []
            elif kind == "never-run" or not is_among(check["paths"], step.path):
                continue
            elif kind == "run-first":
                self.debts[id] = {"file": step.path, "parts": list(range(len(check["parts"])))}
            elif kind == "never-edit":
                yield Ruling(check, False, step.path)
            elif step.is_new or not check["only_new"]:
                self.debts.setdefault(id, {"parts": [0]})["file"] = step.path

    def _run(self, step: RunStep) -> "Iterator[Ruling]":
        for check in self._checks:
            if check["kind"] == "run-first":
                if (debt := self.debts.get(check["id"])) and (done := self._parts_run(check, step)):
                    debt["parts"] = [part for part in debt["parts"] if part not in done]
            elif not _is_inside(step.path, check["folder"]):
                continue
            elif _any_covers(step.exact, check["allowed"]):
                yield Ruling(check, True)
            elif _any_covers(step.exact, check["forbidden"]):
                yield Ruling(check, False)
            elif _any_covers(step.exact, check["innocent"]):
                yield Ruling(check, True)

    def _moment(self, step: MomentStep) -> "Iterator[Ruling]":
        for check in self._checks:
            if check["before"] == step.moment and (debt := self.debts.pop(check["id"], None)):
                by_git = check["by_git"] if step.runs_git_hooks else []
                if "file" in debt:
                    yield Ruling(check, set(debt["parts"]) <= set(by_git), debt["file"])

    def _parts_run(self, check: "CompiledCheck", step: RunStep) -> list[int]:
        done = [n for n, ways in enumerate(check["parts"]) if _any_covers(step.loose, ways)]
        return done if done and self._reaches(step.path, check["folder"]) else []

    def _reaches(self, cwd: str, folder: str) -> bool:
        """Another package's `lint` is not this one's."""
        package = max(
            (p for p in self._book["packages"] if _is_inside(cwd, p)), key=len, default=""
        )
        return _is_inside(folder, package) or _is_inside(package, folder)


def is_among(globs: "CompiledGlobs", path: str) -> bool:
    for literal, expression, is_in in reversed(globs):
        if literal in path and re.search(expression, path):  # compiling is slow, so it comes last
            return is_in
    return False


def _any_covers(ran: list[list[str]], asked: list[list[str]]) -> bool:
    return any(one[0] == way[0] and covers(one, way) for way in asked for one in ran)


def _is_inside(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")
