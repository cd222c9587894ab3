"""The two ways to report trouble: stop with a refusal, or go on and note a finding."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Severity = Literal["error", "warning", "note"]


class Refusal(Exception):
    """Something cannot be done. The message is for the user, and names the cause."""


class BadText(Refusal):
    """Text that does not parse. Whoever knows its file adds the name."""

    def __init__(self, cause: str, line: int = 1) -> None:
        super().__init__(f"line {line}: {cause}")
        self.cause, self.line = cause, line


class BadFile(Refusal):
    """A file that cannot be read, understood or written."""

    def __init__(self, path: Path, cause: str, line: int | None = None) -> None:
        super().__init__(f"{path}:{line}: {cause}" if line else f"{path}: {cause}")
        self.path, self.cause, self.line = path, cause, line


def as_refusal(error: Exception) -> Exception:
    """What the system refuses is for the user to read too."""
    if isinstance(error, OSError) and error.filename:
        return BadFile(Path(os.fsdecode(error.filename)), error.strerror or str(error))
    return error


class Cancelled(Exception):
    """Raised by a progress callback to stop long work."""


@dataclass(frozen=True)
class Finding:
    severity: Severity
    code: str
    file: Path
    line: int | None
    message: str
    subject: str = ""
