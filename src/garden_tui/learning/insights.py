"""What the history says, about the repository or about one domain."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from garden_tui.errors import Refusal
from garden_tui.experts.discovery import find_experts
from garden_tui.experts.ownership import Ownership
from garden_tui.git.commits import History
from garden_tui.git.statistics import Rewrite, Statistics, rewrites, statistics
from garden_tui.progress import Progress, silent
from garden_tui.project import Project


@dataclass(frozen=True)
class Insights:
    domain: str | None
    figures: Statistics
    resets: tuple[Rewrite, ...]
    forced_updates: tuple[Rewrite, ...]


def insights(project: Project, domain: str | None = None, progress: Progress = silent) -> Insights:
    """Raises `NoHistory`."""
    history = project.history(progress)
    figures = statistics(history, _concerns(project, history, domain) if domain else None)
    ours = {commit.sha for commit in figures.commits} if domain else None
    found = [rewrite for rewrite in rewrites(project.git) if ours is None or rewrite.sha in ours]
    resets, forced = (tuple(r for r in found if r.kind == kind) for kind in ("reset", "forced"))
    return Insights(domain, figures, resets, forced)


def _concerns(project: Project, history: History, domain: str) -> Callable[[str], bool]:
    experts = find_experts(project)
    concerns = cache(partial(Ownership(experts).concerns, domain))
    if all(expert.domain != domain for expert in experts) and not any(map(concerns, history.files)):
        raise Refusal(f"no expert or folder is named {domain}")
    return concerns
