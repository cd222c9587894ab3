"""Findings, commits and changes, as several panes and dialogs show them."""

from collections.abc import Sequence

from garden_tui.findings import Finding
from garden_tui.git.commits import Commit
from garden_tui.project import Project
from garden_tui.store.change import Change
from garden_tui.tui.content import GAP, Paragraph, bullet, diff, prose

SEVERITIES = {"error": ("✗", "bad"), "warning": ("!", "warn"), "note": ("·", "dim")}
_STATUS_STYLES = {"A": "good", "D": "bad", "R": "info", "M": "dim"}


def commit_line(sha: str, day: object, text: str, style: str = "") -> Paragraph:
    return Paragraph([(f"{sha[:7]} ", "info"), (f"{day} " if day else "", "dim"), (text, style)], 2)


def commit_body(commit: Commit, most_files: int = 200) -> list[Paragraph]:
    body = [GAP, *prose(commit.body[:5000])] if commit.body else []
    files = [
        bullet(c.status, " → ".join(filter(None, (c.old_path, c.path))), _STATUS_STYLES[c.status])
        for c in commit.changes[:most_files]
    ]
    rest = len(commit.changes) - most_files
    return [*body, GAP, *files, *(prose(f"and {rest:,} more", "dim") if rest > 0 else ())]


def findings(found: Sequence[Finding]) -> list[Paragraph]:
    lines = []
    for finding in found:
        glyph, style = SEVERITIES[finding.severity]
        place = f"line {finding.line}: " if finding.line else ""
        lines.append(bullet(glyph, place + finding.message, style))
    return lines


def change(project: Project, planned: Change) -> list[Paragraph]:
    notes = [bullet("!", note, "warn") for note in planned.notes]
    patch = diff(planned.diff(project.places.short)) or [
        GAP,
        *prose("No file would change.", "dim"),
    ]
    return [GAP, *notes, *patch] if notes else patch
