"""The figures about the history, as rows and pages. Opening a figure lists its commits."""

from collections.abc import Sequence
from dataclasses import dataclass

from garden_tui.git.commits import Commit
from garden_tui.git.statistics import RECENT, Rewrite, Statistics
from garden_tui.learning.areas import Domain
from garden_tui.learning.insights import Insights
from garden_tui.text.wording import count
from garden_tui.tui.content import GAP, Page, Paragraph, Row, bullet, fact, heading, prose
from garden_tui.tui.paragraphs import commit_body, commit_line

_MOST_COMMITS = 300
_BAR_WIDTH = 18


@dataclass(frozen=True)
class Figure:
    title: str
    about: str
    commits: Sequence[Commit] = ()
    chart: Sequence[Paragraph] = ()

    def page(self) -> Page:
        body = [*prose(self.about), *([GAP, *self.chart] if self.chart else ())]
        if commits := self.commits:
            note = f"the latest {_MOST_COMMITS}" if len(commits) > _MOST_COMMITS else ""
            body += heading(count(len(commits), "commit"), note)
            body += [commit_line(c.sha, c.day, c.subject) for c in commits[:_MOST_COMMITS]]
        return Page(self.title, body)


def commit_page(commit: Commit) -> Page:
    head = [*prose(commit.subject, "bold"), *fact("by", f"{commit.author}, {commit.day}")]
    return Page(f"Commit · {commit.short}", [*head, *commit_body(commit)])


def missing_expert_page(domain: Domain, create: str) -> Page:
    body = [
        *prose(f"{', '.join(domain.paths)}: {domain.why}. {create} creates one."),
        *heading("Busiest files"),
        *(bullet("·", path) for path in domain.busiest),
        *heading("Latest commits"),
        *(commit_line(item.commit or "", "", item.note) for item in domain.evidence),
    ]
    return Page(f"Missing expert · {domain.name}", body)


def rows(insights: Insights) -> list[Row]:
    found, total = insights.figures, len(insights.figures.commits)
    plain = len(found.merged_by_pr) + len(found.direct)

    def share(title: str, about: str, commits: Sequence[Commit], of: int) -> Row:
        figure = f"{len(commits):,} · {len(commits) / of:>4.0%}" if of else "0"
        return _row(Figure(title, about, commits), figure)

    return [
        _activity(found),
        share("Conventional", "Subjects such as `fix(api): …`.", found.conventional, total),
        _types(found),
        share(
            "Generic messages", "Subjects such as “wip”, which say nothing.", found.generic, total
        ),
        share("By pull request", "Squashed from one, or merged by one.", found.merged_by_pr, plain),
        share("Direct commits", "With no sign of a pull request.", found.direct, plain),
        _rewrites("Resets", insights.resets),
        _rewrites("Forced updates", insights.forced_updates),
        _hot_spots(found),
        _pairs(found),
    ]


def missing_experts(domains: Sequence[Domain]) -> list[Row]:
    parts = [Row(("missing", d.name), [(f"  {d.name}", "")], [(d.why, "dim")], d) for d in domains]
    chart = [bullet("·", f"{domain.name}: {domain.why}") for domain in domains]
    figure = Figure("Missing experts", "Busy areas that no expert covers.", chart=chart)
    return [_row(figure, str(len(parts)), parts)] if parts else []


def recent_activity(found: Statistics, months: int = 12) -> str:
    """A sparkline of commits by month, including months that have none."""
    if not found.months:
        return ""
    first, last = (
        int(name[:4]) * 12 + int(name[5:]) - 1 for name in (min(found.months), max(found.months))
    )
    names = (f"{n // 12}-{n % 12 + 1:02}" for n in range(max(first, last - months + 1), last + 1))
    counts = [len(found.months.get(name, ())) for name in names]
    most = max(counts, default=0) or 1
    return "".join("▁▂▃▄▅▆▇█"[(number * 7 + most - 1) // most] for number in counts)


def _row(figure: Figure, right: str, parts: Sequence[Row] = ()) -> Row:
    def children() -> Sequence[Row]:
        return parts or _commit_rows(figure)

    opens = bool(parts or figure.commits)
    left = [(figure.title if opens else f"  {figure.title}", "")]
    return Row(figure.title, left, [(right, "dim")], figure, children if opens else None)


def _commit_rows(figure: Figure) -> list[Row]:
    return [
        Row((figure.title, c.sha), [(f"  {c.short} ", "info"), (c.subject, "")], (), c)
        for c in figure.commits[:_MOST_COMMITS]
    ]


def _parts(groups: Sequence[tuple[str, Sequence[Commit]]], about: str) -> list[Row]:
    return [_row(Figure(name, about, commits), f"{len(commits):,}") for name, commits in groups]


def _chart(groups: Sequence[tuple[str, Sequence[Commit]]]) -> list[Paragraph]:
    most = max((len(commits) for _, commits in groups), default=1)
    lines = []
    for name, commits in groups:
        bar = "▇" * max(len(commits) * _BAR_WIDTH // most, 1)
        lines.append(
            Paragraph([(f"{name:<9}", ""), (f"{len(commits):>5} ", "dim"), (bar, "accent")])
        )
    return lines


def _activity(found: Statistics) -> Row:
    months = list(found.months.items())[::-1]
    figure = Figure("Activity", "Commits by month.", chart=_chart(months))
    return _row(
        figure, count(len(found.commits), "commit"), _parts(months, "That month's commits.")
    )


def _types(found: Statistics) -> Row:
    types = list(found.types.items())
    figure = Figure("Type mix", "The conventional commits, by type.", chart=_chart(types))
    mix = " ".join(f"{name} {len(commits)}" for name, commits in types[:2])
    return _row(figure, mix or "none", _parts(types, "The commits of this type."))


def _rewrites(title: str, rewrites: Sequence[Rewrite]) -> Row:
    lines = [commit_line(r.sha, r.day, r.note) for r in rewrites[:_MOST_COMMITS]]
    about = "From this clone's reflog, so only what was done or fetched here."
    parts = []
    for n, (rewrite, line) in enumerate(zip(rewrites, lines, strict=False)):
        left = [(f"  {rewrite.sha[:7]} ", "info"), (rewrite.note, "")]
        parts.append(Row((title, n), left, (), Figure(title, about, chart=[line])))
    return _row(Figure(title, about, chart=lines), f"{len(rewrites):,}", parts)


def _hot_spots(found: Statistics) -> Row:
    about = f"The files that were fixed most often, within the latest {RECENT:,} commits."
    labels = [f"{count(s.fixes, 'fix', 'fixes')} in {len(s.commits)}" for s in found.hot_spots]
    figures = [Figure(spot.path, about, spot.commits) for spot in found.hot_spots]
    return _ranking("Hot spots", about, figures, labels)


def _pairs(found: Statistics) -> Row:
    about = f"Files that usually change together, within the latest {RECENT:,} commits."
    labels = [f"{len(pair.commits)} times" for pair in found.pairs]
    figures = [Figure(" + ".join(pair.paths), about, pair.commits) for pair in found.pairs]
    return _ranking("Change together", about, figures, labels)


def _ranking(title: str, about: str, figures: Sequence[Figure], labels: Sequence[str]) -> Row:
    pairs = list(zip(figures, labels, strict=True))
    chart = [Paragraph([(f"{label}  ", "dim"), (figure.title, "")], 2) for figure, label in pairs]
    return _row(Figure(title, about, chart=chart), str(len(pairs)), [_row(*pair) for pair in pairs])
