"""Which findings the changes since a revision brought about, as a pull request or a hook asks."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from garden_tui.doctor.stale.checkout import UNCOMMITTED
from garden_tui.findings import Finding
from garden_tui.git import since
from garden_tui.git.checkout import working_files
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.text.lines import line_marks


@dataclass(frozen=True)
class Baseline:
    """The commit that a change started from."""

    project: Project
    """With a history that reaches that commit."""
    sha: str
    later: frozenset[str]

    def brought_about(self, findings: Iterable[Finding]) -> list[Finding]:
        findings = list(findings)
        versions = self._changed_files({finding.file for finding in findings})
        new_lines = {file: _new_lines(*texts) for file, texts in versions.items()}

        def is_new(finding: Finding) -> bool:
            if finding.commit in self.later or finding.code == "not-checked":
                return True
            if finding.is_false_claim and finding.line:
                return finding.line in new_lines.get(finding.file, ())
            return finding.file in versions

        return list(filter(is_new, findings))

    def _changed_files(self, paths: set[Path]) -> dict[Path, tuple[str, str]]:
        """The text then and now. What git ignores, or lies outside, is no part of a change."""
        git, relative = self.project.git, self.project.places.relative
        known = set(working_files(git))
        names = {p: name for p in paths if (name := relative(Path(os.path.realpath(p)))) in known}
        then, moved = git.files(self.sha), since.renames(git, self.sha)
        blobs = {path: then.get(moved.get(name, name)) for path, name in names.items()}
        texts = git.blobs([blob for blob in blobs.values() if blob], files.MAX_BYTES)
        versions = {}
        for path, blob in blobs.items():
            old, new = texts.get(blob or "", ""), files.read_if_possible(path)
            if not blob or names[path] in moved or old.splitlines() != new.splitlines():
                versions[path] = old, new
        return versions


def baseline(project: Project, revision: str) -> Baseline | None:
    """None before the first commit, when everything is new."""
    if revision == "HEAD" and project.places.git_dir and not project.git.resolve("HEAD"):
        return None
    history = project.history()
    base = since.fork_point(project.git, history, revision)
    later = since.commits_since(project.git, history, base)
    if history.boundary & later:
        project = project.with_history(since.bridged(project.git, history, base, later))
    return Baseline(project, base, later | {UNCOMMITTED})


def _new_lines(old: str, new: str) -> set[int]:
    """A line that only moved, or was indented, is not new."""
    before = set(line_marks(old).values())
    return {number for number, mark in line_marks(new).items() if mark not in before}
