"""Refusals: what cannot be done, said in words for the user. Any other exception is a bug."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Refusal(Exception):
    """Something cannot be done. The message is for the user, and names the cause."""

    def __reduce__(self) -> tuple[object, ...]:
        """To pass between processes, whatever arguments a subclass takes."""
        return type(self).__new__, (type(self), *self.args), self.__dict__


class Crash(Refusal):
    """The screen's second process met a bug, or was killed."""


class Vanished(Refusal):
    """A change cannot be undone, since the files no longer show it."""

    def __init__(self, title: str, number: int) -> None:
        self.number = number
        self.cause = (
            f"“{title}” is not in the files now, so nothing was undone. "
            "If it is stashed, bring it back first"
        )
        super().__init__(f"{self.cause}; `garden-tui undo {number} --forget` drops it")


class BadText(Refusal):
    """Text that does not parse. `in_file` adds the name of its file."""

    def __init__(self, cause: str, line: int = 1) -> None:
        super().__init__(f"line {line}: {cause}")
        self.cause, self.line = cause, line


class UnreadableText(BadText):
    """Text that no edit can mend: it is in another encoding, or past a limit."""


class BadFile(Refusal):
    """A file that cannot be read, understood or written."""

    def __init__(self, path: Path, cause: str, line: int | None = None) -> None:
        super().__init__(f"{path}:{line}: {cause}" if line else f"{path}: {cause}")
        self.path, self.cause, self.line = path, cause, line


def as_refusal(error: Exception) -> Exception:
    """An `OSError` about a file or a full disk as a `Refusal`. Any other error stays as it is."""
    if isinstance(error, OSError) and error.filename:
        return BadFile(Path(os.fsdecode(error.filename)), error.strerror or str(error))
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return Refusal(f"cannot write: {error.strerror}")
    return error


@contextmanager
def in_file(path: Path) -> Iterator[None]:
    """Gives the file's name to a fault that a pure function found in its text."""
    try:
        yield
    except BadText as error:
        raise BadFile(path, error.cause, error.line) from error
