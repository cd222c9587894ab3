"""Something that a text says about the repository, and that is provably false."""

from dataclasses import dataclass
from pathlib import Path

from garden_tui.findings import Code, Severity
from garden_tui.git.commits import Commit


@dataclass(frozen=True)
class FalseClaim:
    code: Code
    file: Path
    line: int
    start: int
    stop: int
    """The columns of the false words on their line."""
    subject: str
    """The path, command or name, as a finding gives it."""
    truth: str
    """What is true now, in words: "a.py became b.py in 5af086f", or the near miss."""
    cause: str
    """Equal for all the claims that one change made false, such as the files of one folder."""
    commit: Commit | None = None
    """The change that made it false. None for a near miss, which was never true."""
    now: str = ""
    """The words to put in its place. Empty if the thing is gone."""
    severity: Severity = "warning"
    lives_on: bool = False
    """The thing is still there, elsewhere or in pieces, so a repair must not drop its mention."""
