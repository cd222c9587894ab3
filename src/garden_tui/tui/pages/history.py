"""Pages for commits, figures and the reflector's iterations."""

from collections.abc import Sequence

from garden_tui.git.commits import Commit
from garden_tui.learning.areas import Domain
from garden_tui.learning.reflector import Iteration, Note
from garden_tui.text.wording import count
from garden_tui.tui.content import GAP, Page, Paragraph, bullet, fact, heading, prose

MOST_COMMITS = 300
_MOST_NOTES = 200
_STATUS_STYLES = {"A": "good", "D": "bad", "R": "info", "M": "dim"}


def commit_line(sha: str, day: object, text: str, style: str = "") -> Paragraph:
    return Paragraph([(f"{sha[:7]} ", "info"), (f"{day} " if day else "", "dim"), (text, style)], 2)


def commit(commit: Commit) -> Page:
    head = [*prose(commit.subject, "bold"), *fact("by", f"{commit.author}, {commit.day}")]
    return Page(f"Commit · {commit.short}", [*head, *commit_body(commit)])


def commit_body(commit: Commit, most_files: int = 200) -> list[Paragraph]:
    body = [GAP, *prose(commit.body[:5000])] if commit.body else []
    files = [
        bullet(c.status, " → ".join(filter(None, (c.old_path, c.path))), _STATUS_STYLES[c.status])
        for c in commit.changes[:most_files]
    ]
    rest = len(commit.changes) - most_files
    return [*body, GAP, *files, *(prose(f"and {rest:,} more", "dim") if rest > 0 else ())]


def figure(title: str, about: str, commits: Sequence[Commit], chart: Sequence[Paragraph]) -> Page:
    body = [*prose(about), *([GAP, *chart] if chart else ())]
    if commits:
        note = f"the latest {MOST_COMMITS}" if len(commits) > MOST_COMMITS else ""
        body += heading(count(len(commits), "commit"), note)
        body += [commit_line(c.sha, c.day, c.subject) for c in commits[:MOST_COMMITS]]
    return Page(title, body)


def missing_expert(domain: Domain, create: str) -> Page:
    body = [
        *prose(f"{', '.join(domain.paths)}: {domain.why}. {create} creates one."),
        *heading("Busiest files"),
        *(bullet("·", path) for path in domain.busiest),
        *heading("Latest commits"),
        *(commit_line(item.commit or "", "", item.note) for item in domain.evidence),
    ]
    return Page(f"Missing expert · {domain.name}", body)


def bars(counts: Sequence[tuple[str, int]], width: int = 18) -> list[Paragraph]:
    most = max((number for _, number in counts), default=1)
    return [
        Paragraph(
            [
                (f"{name:<9}", ""),
                (f"{number:>5} ", "dim"),
                ("▇" * max(number * width // most, 1), "accent"),
            ]
        )
        for name, number in counts
    ]


def sparkline(counts: Sequence[int]) -> str:
    most = max(counts, default=0) or 1
    return "".join("▁▂▃▄▅▆▇█"[(number * 7 + most - 1) // most] for number in counts)


def iteration(
    iterations: Sequence[Iteration], index: int, state: str, notes: Sequence[str], keys: str
) -> Page:
    shown = iterations[index]
    trail = [
        span
        for step in iterations
        for span in (
            (f"[{step.insights}]", "accent bold") if step is shown else (str(step.insights), ""),
            (" → ", "dim"),
        )
    ]
    body = [
        Paragraph([("Candidates  ", "dim"), *trail[:-1], (f"  {state}", "dim")], 10),
        *fact(
            "This one",
            f"added {len(shown.added)}, changed {len(shown.changed)}, dropped {len(shown.dropped)}",
        ),
        *prose(f"{keys} step through the iterations.", "dim"),
        *(bullet("!", note, "warn") for note in notes),
        *([GAP, *prose("Nothing changed, so the run stopped here.")] if shown.is_still else ()),
        *_notes("Added", "+", "good", shown.added),
        *_notes("Changed", "~", "info", shown.changed),
        *_notes("Dropped", "-", "bad", shown.dropped),
    ]
    return Page(f"Iteration {shown.number} of {len(iterations)}", body)


def _notes(title: str, glyph: str, style: str, notes: Sequence[Note]) -> list[Paragraph]:
    shown = f", the first {_MOST_NOTES} shown" if len(notes) > _MOST_NOTES else ""
    lines = heading(title, f"{len(notes):,}{shown}") if notes else []
    for note in notes[:_MOST_NOTES]:
        lines += [
            Paragraph([(f"{glyph} ", style), (note.text, "")], 2),
            bullet(" ", note.why, "dim"),
        ]
    return lines
