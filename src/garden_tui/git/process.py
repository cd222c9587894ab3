"""Runs git so that no configuration changes the answer or starts another program."""

import os
import subprocess
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain
from pathlib import Path
from threading import Thread
from typing import Any

from garden_tui.errors import Refusal
from garden_tui.text.lines import decode, encode

_SETTINGS = {
    "core.bigFileThreshold": "256k",  # no patches for files of data
    "core.fsmonitor": "false",
    "core.quotepath": "false",
    "color.ui": "never",
    "color.diff": "never",
    "color.grep": "never",
    "diff.algorithm": "myers",
    "diff.ignoreSubmodules": "all",
    "diff.interHunkContext": "0",
    "diff.mnemonicPrefix": "false",
    "diff.noprefix": "false",
    "diff.orderFile": os.devnull,
    "diff.relative": "false",
    "diff.renames": "true",
    "diff.renameLimit": "1000",
    "grep.column": "false",
    "grep.patternType": "basic",
    "i18n.logOutputEncoding": "utf-8",
    "log.follow": "false",
    "log.showRoot": "true",
    "log.showSignature": "false",
    "protocol.allow": "never",
}
_OPTIONS = ["--no-pager", *(word for pair in _SETTINGS.items() for word in ("-c", "=".join(pair)))]
_ENVIRONMENT = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_FLUSH": "0",  # or a log is written, and read, one commit at a time
}
INDEX = ""
"""Stands for the staged files, where a commit is asked for."""
PLAIN_DIFF = ("--no-ext-diff", "--no-textconv", "--no-color")
"""For every command that shows or searches a patch."""
Reader = Callable[[str], str | None]
"""The text of a blob, or of `commit:path`. Empty if there is none, None if it cannot be read."""
_MOST_FAILURES = 20


class NoHistory(Refusal):
    """There is no repository, no git, or no commit yet."""


class Git:
    """Arguments that come from a repository or a user go after `--` or `--end-of-options`."""

    def __init__(self, root: Path) -> None:
        os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")  # a missing git is reported below
        import git  # slow, and many commands never need it

        self.root = root
        self._git = git.Git(root)
        self._missing = git.GitCommandNotFound

    def run(self, *arguments: str, ok: tuple[int, ...] = (0,), stdin: bytes = b"") -> str:
        """The command's output. An exit status outside `ok` is a refusal in git's words."""
        return self._finish(self._start([*_OPTIONS, *arguments], _ENVIRONMENT), ok, stdin)

    def run_as_user(self, *arguments: str, stdin: bytes = b"") -> str:
        """With the user's own configuration and hooks, for a commit that they asked for."""
        return self._finish(self._start(list(arguments), {}), (0,), stdin)

    def stream(self, *arguments: str, separator: bytes = b"\0") -> Iterator[str]:
        """The output field by field. Closing the iterator stops git."""
        rest = b""
        with self._running(arguments) as command:
            while chunk := command.proc.stdout.read1(1 << 16):
                *fields, rest = (rest + chunk).split(separator)
                yield from map(decode, fields)
            self._finish(command, (0,), b"")
            if rest:
                yield decode(rest)

    def head(self) -> str:
        if not os.path.exists(self.root / ".git"):
            raise NoHistory("this folder is not in a git repository")
        if not (head := self.resolve("HEAD")):
            raise NoHistory("this repository has no commits yet")
        return head

    def branch(self) -> str:
        """Empty when HEAD is detached."""
        name = self.run("symbolic-ref", "--quiet", "HEAD", ok=(0, 1))
        return name.strip().removeprefix("refs/heads/")

    def resolve(self, revision: str) -> str | None:
        """The commit that a name stands for."""
        if "\0" in revision:
            return None
        name = f"{revision}^{{commit}}"
        return (
            self.run("rev-parse", "-q", "--verify", "--end-of-options", name, ok=(0, 1)).strip()
            or None
        )

    def files(self, commit: str, regular_only: bool = False) -> dict[str, str]:
        """Each path in a commit or the `INDEX`, with its object's id."""
        tree = ("ls-tree", "-r", "-z", "--end-of-options", commit)
        rows = self.stream(*(("ls-files", "-z", "--stage") if commit == INDEX else tree))
        pairs = (row.split("\t", 1) for row in rows if not regular_only or row.startswith("100"))
        return {path: max(fields.split(), key=len) for fields, path in pairs}  # the id is longest

    def read(self, commit: str, path: str) -> str | None:
        """A file's text at a commit or in the `INDEX`; None if absent or not fetched."""
        try:
            return self.run("cat-file", "blob", "--end-of-options", f"{commit}:{path}")
        except Refusal:
            return None

    def blobs(self, ids: list[str], limit: int) -> dict[str, str]:
        """The text of those that are fetched, not binary, and at most `limit` bytes long."""
        texts: dict[str, str] = {}
        waiting = iter(ids)
        while first := next(waiting, None):  # restart git after a huge or unfetched blob
            with self._running(("cat-file", "--batch")) as command:
                for blob in chain([first], waiting):
                    if (data := _ask_for(blob, command.proc, limit)) is None:
                        break
                    texts[blob] = "" if b"\0" in data else decode(data)
        return texts

    @contextmanager
    def reader(self, limit: int) -> Iterator[Reader]:
        """For texts that are chosen one by one. It gives up on a clone that lacks many blobs."""
        command, failures = None, 0

        def read(name: str) -> str | None:
            nonlocal command, failures
            if failures >= _MOST_FAILURES or "\n" in name:
                return None
            command = command or running.enter_context(self._running(("cat-file", "--batch")))
            if (data := _ask_for(name, command.proc, limit)) is None:
                command, failures = None, failures + 1
                running.close()
                return None
            return decode(data)

        with ExitStack() as running:
            yield read

    def read_each(self, names: Iterable[str], limit: int) -> Iterator[tuple[str, bytes]]:
        """Those that `reader` could read. Git unpacks the next while the caller works on one."""
        waiting, failures = deque(name for name in names if "\n" not in name), 0
        while waiting and failures < _MOST_FAILURES:
            with self._running(("cat-file", "--batch")) as command:
                # In a thread, since git stops listening while its answers are not read.
                Thread(target=_ask_for_all, args=([*waiting], command.proc), daemon=True).start()
                while waiting:
                    name, data = waiting.popleft(), _answer(command.proc, limit)
                    if data is None:
                        failures += 1
                        break
                    yield name, data

    def ignored(self, paths: list[str]) -> set[str]:
        """Those of `paths` that git is told to ignore."""
        names = b"".join(os.fsencode(f"./{path}") + b"\0" for path in paths)
        found = self.run("check-ignore", "-z", "--no-index", "--stdin", ok=(0, 1, 128), stdin=names)
        return {path.removeprefix("./") for path in found.split("\0") if path}

    @contextmanager
    def _running(self, arguments: tuple[str, ...]) -> Iterator[Any]:
        command = self._start([*_OPTIONS, *arguments], _ENVIRONMENT)
        try:
            yield command
        finally:
            command.proc.kill()
            command.proc.wait()

    def _start(self, arguments: list[str], environment: dict[str, str]) -> Any:
        execute: Any = self._git.execute
        try:
            return execute(
                ["git", *arguments], istream=subprocess.PIPE, as_process=True, env=environment
            )
        except self._missing as error:
            raise NoHistory("git is not installed, or not on the PATH") from error

    @staticmethod
    def _finish(command: Any, ok: tuple[int, ...], stdin: bytes) -> str:
        output, errors = command.proc.communicate(stdin)
        if command.proc.returncode not in ok:
            raise Refusal(f"git: {decode(errors or output).strip().removeprefix('fatal: ')}")
        return decode(output)


def _ask_for(blob: str, process: Any, limit: int) -> bytes | None:
    """One answer of `cat-file --batch`; None if the process is of no further use."""
    process.stdin.write(encode(f"{blob}\n"))
    process.stdin.flush()
    return _answer(process, limit)


def _ask_for_all(blobs: list[str], process: Any) -> None:
    with suppress(OSError, ValueError), process.stdin as questions:  # git may be stopped early
        questions.write(encode("".join(f"{blob}\n" for blob in blobs)))


def _answer(process: Any, limit: int) -> bytes | None:
    header = process.stdout.readline().split()
    if header[-1:] == [b"missing"]:
        return b""
    if not header or int(header[2]) > limit:
        return None
    return bytes(process.stdout.read(int(header[2]) + 1)[:-1])
