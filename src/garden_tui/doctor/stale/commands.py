"""Commands that ask for a package script, a target or a task that is not there."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from garden_tui.doctor.stale.checkout import Checkout, named
from garden_tui.doctor.stale.claim import FalseClaim
from garden_tui.doctor.stale.cues import stance
from garden_tui.doctor.stale.lost_tasks import TaskLoss, Wanted, losses
from garden_tui.doctor.stale.snippets import Snippet, hook_snippets, snippets, working_folders
from garden_tui.doctor.stale.sources import Source
from garden_tui.git import roles
from garden_tui.tasks.calls import TaskCall, task_calls
from garden_tui.tasks.catalogue import TaskCatalogue, homes_among
from garden_tui.tasks.manifests import FORMATS
from garden_tui.tasks.model import Runner
from garden_tui.text.shell import SimpleCommand

_RUNNER = re.compile(r"\b(?:p?npm|yarn|bun|make|just|mise|task|rake|compose) ")
_NAME = re.compile(r"\w[\w:-]*+")
_PACKAGE_OF_BINARY = {"tsc": "typescript", "changeset": "@changesets/cli", "sb": "storybook"}
_NEARBY_LINES = 12
_PLACE = re.compile(  # a heading, a label, a path, a name in code, or "in the …"
    r"^\W{0,8}(?:#.*|[^:`]{1,40}:)|(?<![\w.-])[\w.-]++/[\w./-]*+|`[\w.-]++`"
    r"|\b(?:in|from|inside|under|for) (?:the )?[\w-]++",
    re.I,
)


@dataclass(frozen=True)
class _Miss:
    """A call that no manifest in its scope answers."""

    snippet: Snippet
    command: SimpleCommand
    call: TaskCall
    homes: list[str]
    """The folders whose manifests could have, nearest first."""
    is_placed: bool
    """The command itself says where it runs."""


def check(sources: Sequence[Source], checkout: Checkout) -> Iterator[FalseClaim]:
    scopes = _Scopes(checkout, TaskCatalogue(checkout.files, checkout.read))
    misses = [
        miss
        for snippet in chain(*map(snippets, sources), hook_snippets(checkout))
        if _RUNNER.search(snippet.text)
        for command in snippet.commands()
        for call in task_calls(command)
        if _NAME.fullmatch(call.name.text) and (miss := scopes.miss(snippet, command, call))
    ]
    wanted = [list(scopes.wanted(miss)) for miss in misses]
    lost = losses(checkout, {want for wants in wanted for want in wants})
    for miss, wants in zip(misses, wanted, strict=True):
        if found := {w: lost[w] for w in wants if w in lost} or scopes.lost_script(miss):
            yield _removed(miss, *next(iter(found.items())), scopes)
        else:
            yield from _near_miss(miss, scopes)


@dataclass(frozen=True)
class _Scopes:
    checkout: Checkout
    tasks: TaskCatalogue

    def miss(self, snippet: Snippet, command: SimpleCommand, call: TaskCall) -> _Miss | None:
        """None for what works, is not meant as true today, or runs nobody knows where."""
        folders, is_placed = self._folders(snippet, command, call)
        homes = list(dict.fromkeys(h for f in folders for h in self._homes(call, f, is_placed)))
        if not homes or any(self._works(call, home) for home in homes):
            return None
        if stance(snippet.source, *snippet.place(command.words[0].start)) != "current":
            return None
        miss = _Miss(snippet, command, call, homes, is_placed)
        return None if not is_placed and self._is_sent_elsewhere(miss) else miss

    def holders(self, call: TaskCall) -> list[str]:
        """The folders where it would work."""
        others = (*roles.VENDORED, *roles.FIXTURES)
        homes = (h for h in self.tasks.homes(call.runner) if not roles.is_under(f"{h}/", others))
        return [home for home in homes if self.tasks.task(call.runner, home, call.name.text)]

    def wanted(self, miss: _Miss) -> Iterator[Wanted]:
        """Where the task may once have been."""
        runner, name = miss.call.runner, miss.call.name.text
        for home in miss.homes:
            for file in self.tasks.files(runner, home):
                if name.startswith(file.prefix) and name != file.prefix:
                    yield Wanted(runner, file.path, name.removeprefix(file.prefix))
            yield from (Wanted(runner, path, name) for path in self._former[runner].get(home, ()))

    def lost_script(self, miss: _Miss) -> dict[Wanted, TaskLoss]:
        """A task of mise may be a file, which has left."""
        name = miss.call.name.text
        return {
            Wanted("mise", file.path, name): TaskLoss(left.commit, "")
            for home in (miss.homes if miss.call.runner == "mise" else ())
            for file in self._with_former_files.files("mise", home)
            if file.manifest.task(name) and (left := self.checkout.moves.departure(file.path))
        }

    def _folders(
        self, snippet: Snippet, command: SimpleCommand, call: TaskCall
    ) -> tuple[list[str], bool]:
        """Where it may be meant to run, and whether the command says so itself."""
        if call.is_at_root:
            return [""], True
        if call.package:
            return self._packages(call.package), True
        return working_folders(snippet, command, self.checkout, call.folder)

    def _packages(self, wanted: str) -> list[str]:
        homes = self.tasks.homes("npm")
        if wanted == "*":
            return list(homes)
        names = {home: self.tasks.files("npm", home)[0].manifest.package for home in homes}
        return [h for h, name in names.items() if name == wanted] or [
            h for h, name in names.items() if wanted.removeprefix("./") in (h, roles.name(name))
        ]

    def _homes(self, call: TaskCall, folder: str, is_placed: bool) -> list[str]:
        """Runners look upwards for a manifest. So does a reader, when a command names no folder."""
        now, former = self.tasks.homes(call.runner), self._former[call.runner]
        homes = [home for home in roles.upwards(folder) if home in now or home in former]
        if is_placed and call.runner == "make":
            return [folder] if folder in homes else []
        return [h for h in homes if h in now][:1] if is_placed and call.runner == "npm" else homes

    def _works(self, call: TaskCall, home: str) -> bool:
        name, root = call.name.text, self.checkout.project.places.root
        if self.tasks.task(call.runner, home, name):
            return True
        if call.runner == "make":  # its target may be a file, and its makefile generated
            has_none = home not in self.tasks.homes("make")
            files = (name, "CMakeLists.txt", "Makefile") if has_none else (name,)
            return any(os.path.isfile(root / home / file) for file in files)
        if not call.may_be_binary:
            return False
        packages = [file.manifest for h in (home, "") for file in self.tasks.files("npm", h)]
        words = {w for p in packages for d in p.dependencies for w in (d, *re.split("[@/]", d))}
        is_installed = any(
            os.path.exists(root / h / "node_modules/.bin" / name) for h in (home, "")
        )
        # Yarn runs a script with a colon in its name from any workspace.
        is_shared = ":" in name and ".yarnrc.yml" in self.checkout.files and self.holders(call)
        return _PACKAGE_OF_BINARY.get(name, name) in words or is_installed or bool(is_shared)

    def _is_sent_elsewhere(self, miss: _Miss) -> bool:
        """The lines up to it point at a folder where it works, or any before it go there."""
        line, _ = miss.snippet.place(miss.call.name.start)
        before = miss.snippet.source.lines[:line]
        visited = re.findall(r"\bcd ([\w./-]++)", " ".join(before))
        pointed = (m[0] for near in before[-_NEARBY_LINES:] for m in _PLACE.finditer(near))
        text = " ".join([*visited, *pointed])
        words = set(re.findall(r"[\w-]++", text.lower()))
        return any(roles.name(home).lower() in words for home in self.holders(miss.call))

    @cached_property
    def _former(self) -> dict[Runner, dict[str, list[str]]]:
        """The manifests that are gone, by their folder."""
        gone = [path for path in self.checkout.moves.once.files if path not in self.checkout.files]
        return {runner: homes_among(runner, gone) for runner in FORMATS}

    @cached_property
    def _with_former_files(self) -> TaskCatalogue:
        return TaskCatalogue(
            {*self.checkout.files, *self.checkout.moves.once.files}, self.checkout.read
        )


def _removed(miss: _Miss, want: Wanted, loss: TaskLoss, scopes: _Scopes) -> FalseClaim:
    call, when = miss.call, named(loss.commit)
    task = f"the {FORMATS[call.runner].noun} {call.name.text}"
    new = call.name.text.removesuffix(want.name) + loss.new_name if loss.new_name else ""
    if new and any(scopes.tasks.task(call.runner, home, new) for home in miss.homes):
        return _claim(miss, f"{task} became {new} in {when}", want.path, loss, new)
    truth = f"{task} was removed from {want.path} in {when}"
    holders = scopes.holders(call)
    claim = _claim(miss, truth + _elsewhere(holders), want.path, loss)
    return replace(claim, lives_on=bool(holders))


def _near_miss(miss: _Miss, scopes: _Scopes) -> Iterator[FalseClaim]:
    """The same name in one other folder, or here with other punctuation."""
    call = miss.call
    files = [file for home in miss.homes for file in scopes.tasks.files(call.runner, home)]
    if not files or call.runner in ("rake", "compose"):  # their tasks come from elsewhere too
        return
    lack = f"{files[0].path} has no {FORMATS[call.runner].noun} {call.name.text}"
    names = {file.prefix + task.name for file in files for task in file.manifest.tasks}
    alike = [name for name in names if _letters(name) == _letters(call.name.text)]
    if len(alike) == 1:
        yield _claim(miss, f"{lack}, but it has {alike[0]}", files[0].path, now=alike[0])
    elif miss.is_placed and len(holders := scopes.holders(call)) == 1:
        yield _claim(miss, lack + _elsewhere(holders), files[0].path)


def _elsewhere(holders: Sequence[str]) -> str:
    places = ", ".join(f"{home}/" if home else "the root" for home in holders)
    return f"; there is one in {places}" if 0 < len(holders) <= 3 else ""


def _letters(name: str) -> str:
    return re.sub(r"[-_:]", "", name).lower()


def _claim(
    miss: _Miss, truth: str, manifest: str, loss: TaskLoss | None = None, now: str = ""
) -> FalseClaim:
    name = miss.call.name
    line, start = miss.snippet.place(name.start)
    subject = " ".join(word.text for word in miss.command.words if word.start <= name.start)
    return FalseClaim(
        "stale-command",
        miss.snippet.source.path,
        line,
        start,
        start + name.stop - name.start,
        subject,
        truth,
        f"{loss.commit.sha if loss else name.text} tasks of {manifest}",
        loss.commit if loss else None,
        now,
    )
