"""What the history says, about the repository or about one domain."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from garden_tui.errors import Refusal
from garden_tui.expertise.citations import citations
from garden_tui.history.commits import History, Progress, silent
from garden_tui.history.reflog import Rewrite, rewrites
from garden_tui.history.statistics import Statistics, statistics
from garden_tui.text.wording import slug
from garden_tui.workbench.bench import Workbench


@dataclass(frozen=True)
class Insights:
    domain: str | None
    figures: Statistics
    resets: tuple[Rewrite, ...]
    forced_updates: tuple[Rewrite, ...]


def insights(bench: Workbench, domain: str | None = None, progress: Progress = silent) -> Insights:
    """Raises `NoHistory`."""
    history = bench.history(progress)
    figures = statistics(history, _concerns(bench, history, domain) if domain else None)
    ours = {commit.sha for commit in figures.commits} if domain else None
    found = [rewrite for rewrite in rewrites(bench.git) if ours is None or rewrite.sha in ours]
    resets, forced = (tuple(r for r in found if r.kind == kind) for kind in ("reset", "forced"))
    return Insights(domain, figures, resets, forced)


def _concerns(bench: Workbench, history: History, domain: str) -> Callable[[str], bool]:
    """A domain's files are those that its expert cites, and those in folders of its name."""
    expert = next((expert for expert in bench.experts() if expert.domain == domain), None)
    documents = expert.documents if expert else ()
    cited = {c.name for d in documents for c in citations(d) if c.kind == "path" and c.is_current}
    names = {name.strip("/") for name in cited}
    # Of `app/` and `app/db/`, the wider one is only the setting.
    names -= {
        name for name in names if any(n.startswith(f"{name}/") for n in names if "." not in n)
    }

    @cache
    def concerns(path: str) -> bool:
        parts = path.split("/")
        spans = ((start, stop) for stop in range(1, len(parts) + 1) for start in range(stop))
        return slug(domain) in map(slug, parts[:-1]) or any(
            "/".join(parts[start:stop]) in names
            for start, stop in spans
            if not start or stop - start > 1
        )

    if expert is None and not any(map(concerns, history.files)):
        raise Refusal(f"no expert or folder is named {domain}")
    return concerns
