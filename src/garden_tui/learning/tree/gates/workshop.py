"""The project's own tasks, and what a command comes down to once they are followed."""

import json
import posixpath
import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from garden_tui.errors import BadText
from garden_tui.git.contents import Snapshot
from garden_tui.tasks import git_hooks
from garden_tui.tasks.calls import task_calls
from garden_tui.tasks.catalogue import TaskCatalogue
from garden_tui.tasks.inclusion import started_by
from garden_tui.tasks.model import Runner
from garden_tui.tasks.tools import HOOK_RUNNERS, Kind, Tool, launched, tool_of
from garden_tui.tasks.values import table
from garden_tui.text import yaml
from garden_tui.text.shell import SimpleCommand, simple_commands

Words = tuple[str, ...]

LOCKS = {"pnpm-lock.yaml": "pnpm", "bun.lock": "bun", "bun.lockb": "bun", "yarn.lock": "yarn"}
_RUNNERS: tuple[Runner, ...] = ("just", "mise", "task", "make", "npm", "rake")
_SESSION = re.compile(
    r"(tox|nox|turbo)(?: run| r)?(?: -[efmst]| --sessions?)? ((?:\w[\w:,-]*+ ?){1,4}+)"
)
_SESSION_FILES = {
    "tox": ("tox.ini", "tox.toml", "pyproject.toml"),
    "nox": ("noxfile.py",),
    "turbo": ("turbo.json", "turbo.jsonc"),
}
_SCRIPT = re.compile(r"(?:scripts?|bin)/([\w-]++)(?:\.sh)?")
_SHEBANG = re.compile(r"#!.{0,40}\b(ba)?sh\b")
_MOST_COMMANDS = 150
_KINDS: tuple[tuple[Kind, str], ...] = (
    ("test", r"tests?|specs?|unit|e2e"),
    ("types", r"type-?checks?|check[:-]?types|typing|tsc|mypy|pyright"),
    ("lint", r"lint|clippy|style|checks?"),
    ("format", r"fmt|format|prettier"),
    ("build", r"build"),
)
_CHECKS: tuple[Kind, ...] = ("lint", "types", "format", "prose")
_REACHES_OUT = re.compile(
    r"(apt|apt-get|brew|dnf|yum|apk|doppler|op|vault|aws|gcloud|kubectl|helm|terraform|ssh|gh) "
    r"|git (push|commit|reset|clean|stash|checkout) |\S++ (\S++ )?(publish|deploy|push|login) "
)


@dataclass(frozen=True)
class Run:
    """A command that a person could type."""

    command: str
    folder: str
    inner: tuple[Words, ...]
    """Itself, and all that it starts through tasks and the project's shell scripts."""
    task: str = ""
    """The task or script that it calls."""
    file: str = ""
    """Where that is defined."""
    presumed: Kind | None = None
    """Its kind, if neither its name nor its tools show one."""
    unheeded: frozenset[Words] = frozenset()
    """Those of `inner` that start a tool which cannot make it fail."""

    @cached_property
    def tools(self) -> tuple[Tool, ...]:
        return tuple(filter(None, (tool_of(one) for one in self.inner if one not in self.unheeded)))

    @property
    def can_fail(self) -> bool:
        return bool(self.tools or not self.unheeded)

    @property
    def is_task(self) -> bool:
        """And neither a script nor a bare tool."""
        return self.task != self.file

    @property
    def names(self) -> set[str]:
        """Of its tools."""
        return {tool.name for tool in self.tools if tool.kind != "build"}

    @cached_property
    def kind(self) -> Kind | None:
        kinds = {tool.kind for tool in self.tools}
        named = next((kind for kind, words in _KINDS if self.is_named(words)), None)
        if self.runs_hooks:
            return "lint"
        if kinds and "test" not in kinds and self.is_named("^test[:-](types?|lint|format)$"):
            named = None
        if "test" in kinds or named in ("test", "build"):
            return "test" if "test" in kinds else named
        return next((kind for kind in _CHECKS if kind in kinds), named or self.presumed)

    @property
    def runs_hooks(self) -> bool:
        return bool(self.names & HOOK_RUNNERS)

    @property
    def writes(self) -> bool:
        """It is there to mend files. A check that mends some as it goes is still a check."""
        is_check = self.runs_hooks or self.is_named("lint|check")
        return self.is_named("fix|write") or (not is_check and any(t.writes for t in self.tools))

    @property
    def reaches_out(self) -> bool:
        """It changes the machine or the history, ships something, or needs an account."""
        lines = (" ".join(launched(words)) + " " for words in self.inner)
        ships = self.is_named("deploy|publish|release|bootstrap|upload|bench|benchmarks?|perf")
        return ships or any(map(_REACHES_OUT.match, lines))

    def is_named(self, words: str) -> bool:
        name = posixpath.basename(self.task).lower()
        return bool(re.search(rf"(?<![a-z0-9])({words})(?![a-z0-9])", name))

    def calls(self, task: "Run") -> bool:
        calls = (words for words in self.inner[1:] if not tool_of(words))
        return bool(task.task) and any(task.task in words[1:] for words in calls)

    def includes(self, other: "Run") -> bool:
        """By calling it, or by running the same tools."""
        has_tools = bool(other.names) and other.names <= self.names
        has_script = bool(other.task) and set(other.inner[1:] or other.inner) <= set(self.inner)
        return self.folder == other.folder and (has_tools or has_script or self.calls(other))


class Workshop:
    def __init__(self, snapshot: Snapshot) -> None:
        self.files, self.read = snapshot.blobs, snapshot.text
        self._catalogue = TaskCatalogue(self.files, self.read)
        self._started: dict[tuple[Words, str], list[SimpleCommand]] = {}

    @cached_property
    def hook_commands(self) -> list[SimpleCommand]:
        return git_hooks.declared("pre-commit", self.read)

    def settings(self, path: str, *keys: str) -> dict[str, Any]:
        """A table of a TOML, YAML or JSON file. Empty if it is not there, or cannot be read."""
        text, found = self.read(path), {}
        if text and all(key in text for key in keys):
            with suppress(BadText, ValueError, RecursionError):
                found = table(tomllib.loads(text) if path.endswith(".toml") else yaml.load(text))
        for key in keys:
            found = table(found.get(key))
        return found

    def package_manager(self, folder: str) -> str:
        for place in dict.fromkeys((folder, "")):
            package = {}
            with suppress(ValueError, RecursionError):
                package = table(json.loads(self.read(posixpath.join(place, "package.json"))))
            if (name := str(package.get("packageManager")).partition("@")[0]) in LOCKS.values():
                return name
            for lock, name in (LOCKS | {"package-lock.json": "npm"}).items():
                if posixpath.join(place, lock) in self.files:
                    return name
        return "npm"

    def tasks(self, folder: str, names: str) -> Iterator[Run]:
        """Those defined in this very folder, with a name that matches."""
        for runner in _RUNNERS:
            for file in self._catalogue.files(runner, folder):
                for task in file.manifest.tasks:
                    name = file.prefix + task.name
                    if re.fullmatch(r"[a-z][\w:-]*+", name) and re.fullmatch(names, name):
                        call = simple_commands(f"{self._launcher(runner, folder)} {name}")[0]
                        yield from filter(None, [self.run(call, folder)])

    def scripts(self, names: str) -> Iterator[Run]:
        """Those that stand in for tasks, in the usual folders."""
        for found in filter(None, map(_SCRIPT.fullmatch, self.files)):
            if re.fullmatch(names, found[1]):
                yield from filter(None, [self.run(simple_commands(found[0])[0], "")])

    def run(self, command: SimpleCommand, folder: str) -> Run | None:
        """None if it calls a task that is not there, or several."""
        words = tuple(word.text for word in command.words)
        is_tool = tool_of(words) and not started_by(self._catalogue, command, folder)
        calls = [] if is_tool else task_calls(command)
        if session := _SESSION.fullmatch(" ".join(launched(words))):
            places = (inside(folder, name) for name in _SESSION_FILES[session[1]])
            file = next((place for place in places if place in self.files), "")
            return Run(" ".join(words), folder, (words,), session[2], file) if file else None
        if not calls:
            script = self._script(words, folder)
            started, unheeded = self._inner(command, folder)
            return Run(" ".join(words), folder, started, script, script, unheeded=unheeded)
        call, home = calls[0], inside(folder, calls[0].folder)
        name = call.name.text
        files = self._catalogue.files(call.runner, home)
        own = (f for f in files if name.startswith(f.prefix))
        file = next((f.path for f in own if f.manifest.task(name.removeprefix(f.prefix))), "")
        if not file or call.package or calls[1:] or not re.fullmatch(r"[\w:.-]++", name):
            return None
        rest = words[command.words.index(call.name) + 1 :]
        flags = rest if call.runner == "npm" and "--check" in rest else ()
        text = " ".join([self._launcher(call.runner, home), name, *flags])
        text = re.sub(r"^(npm|pnpm|yarn) run test$", r"\1 test", text)
        (first, *inner), unheeded = self._inner(command, folder)
        started = (first, *((*one, *flags) for one in inner))
        return Run(text, home, started, name, file, unheeded=unheeded)

    def _launcher(self, runner: Runner, folder: str) -> str:
        if runner == "npm":
            return f"{self.package_manager(folder)} run"
        if runner == "rake" and posixpath.join(folder, "Gemfile") in self.files:
            return "bundle exec rake"
        return "mise run" if runner == "mise" else runner

    def _inner(
        self, command: SimpleCommand, folder: str
    ) -> tuple[tuple[Words, ...], frozenset[Words]]:
        """All that it starts, and the tools among those whose verdict is lost."""
        found: dict[Words, None] = {}
        waiting, unheeded = [(command, False)], set()
        for one, may_fail in waiting:
            words = tuple(word.text for word in one.words)
            if words not in found and len(found) < _MOST_COMMANDS:
                found[words] = None
                waiting += [(c, may_fail or c.may_fail) for c in self._starts(one, folder)]
                tool = tool_of((words[0].lstrip("-@"), *words[1:]))
                if tool and (tool.never_fails or (may_fail and not tool.writes)):
                    unheeded.add(words)
        return tuple(found), frozenset(unheeded)

    def _starts(self, command: SimpleCommand, folder: str) -> list[SimpleCommand]:
        words = tuple(word.text for word in command.words)
        if (words, folder) not in self._started:
            found = started_by(self._catalogue, command, folder)
            if not found and self._is_shell(script := self._script(words, folder)):
                found = simple_commands(self.read(script))
            elif (tool := tool_of(words)) and tool.name in HOOK_RUNNERS:
                found = self.hook_commands
            elif not found and "--" in words[1:-1] and not tool:  # a wrapper
                found = [SimpleCommand(command.words[words.index("--") + 1 :])]
            self._started[words, folder] = found
        return self._started[words, folder]

    def _is_shell(self, script: str) -> bool:
        return script.endswith(".sh") or bool(_SHEBANG.match(self.read(script)))

    def _script(self, words: Sequence[str], folder: str) -> str:
        program = words[1] if words[0] in ("bash", "sh") and words[1:] else words[0]
        path = inside(folder, program)
        return path if "/" in program and path in self.files and not tool_of(words) else ""


def inside(folder: str, *moves: str) -> str:
    path = posixpath.normpath(posixpath.join(folder, *moves))
    return "" if path == "." else path
