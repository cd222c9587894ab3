"""What a check found: where, how severe, and of which kind."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from garden_tui.groups import grouped

Severity = Literal["error", "warning", "note"]

Code = Literal[
    "bad-config",
    "bad-record",
    "base-cycle",
    "broken-manifest",
    "change-with",
    "conflict",
    "cut-description",
    "cut-memory",
    "cut-value",
    "dead-link",
    "dropped-descriptions",
    "duplicate-key",
    "hidden-instructions",
    "idle-improvement",
    "ignored-frontmatter",
    "ignored-settings",
    "interrupted-write",
    "invalid-yaml",
    "limit-reached",
    "merge-conflict",
    "missing-base",
    "missing-script",
    "missing-style",
    "never-edit",
    "not-checked",
    "not-loaded",
    "over-budget",
    "protected-edit",
    "removed-entry",
    "repeated-knowledge",
    "reversed-entry",
    "several-domains",
    "shadowed-skill",
    "stale-command",
    "stale-count",
    "stale-line",
    "stale-name",
    "stale-path",
    "stale-symbol",
    "stale-tool",
    "still-offered",
    "undated-entry",
    "unloaded-import",
    "unmatched-paths",
    "unreadable",
    "unstated-check",
    "unstaged-record",
    "void-paths",
]


@dataclass(frozen=True)
class Finding:
    severity: Severity
    code: Code
    file: Path
    line: int | None
    message: str
    subject: str = ""
    cause: str = ""
    """Equal for findings that one change brought about, and that one repair mends."""
    commit: str = ""
    """That change, if it is known."""
    blocks_writing: bool = False
    """The file could not be written back faithfully, so it is left alone."""
    id: str = ""
    """Stays the same while the line moves. The doctor gives it."""
    sessions: int = 0
    """In how many sessions an agent tripped over the claim."""
    columns: tuple[int, int] | None = None
    """Where the false words start and stop on the line, from 0."""
    merged: tuple["Finding", ...] = ()
    """The findings of one line that this one stands for, if there are several."""

    @property
    def parts(self) -> tuple["Finding", ...]:
        return self.merged or (self,)

    @property
    def is_false_claim(self) -> bool:
        return self.code.startswith("stale-")

    def place(self, spell: Callable[[Path], str]) -> str:
        return spell(self.file) + (f":{self.line}" if self.line else "")


def findings_by_file(findings: Iterable[Finding]) -> dict[Path, list[Finding]]:
    return grouped(findings, lambda finding: finding.file)
