"""What became of a cited name."""

from dataclasses import dataclass
from typing import Literal

from garden_tui.git.commits import Commit


@dataclass(frozen=True)
class Fate:
    code: Literal["stale-path", "stale-symbol", "stale-tool"]
    commit: Commit
    subject: str
    """The thing itself, of which a citation may give only the end."""
    cause: str
    """The same for all that went together, such as the files of one folder."""
    path: str
    """The file that the commit changed."""
    new_name: str = ""
    """What to cite now. Empty if it is gone."""

    def describe(self, name: str) -> str:
        name = name.lstrip("/")
        if self.new_name:
            return f"{name} became {self.new_name.lstrip('/')} in {self.commit.short}"
        return f"{name} was removed in {self.commit.short}"
