"""How far the code of an expert or instruction file has moved since it was last touched."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from garden_tui.errors import Refusal
from garden_tui.experts.model import Expert
from garden_tui.experts.ownership import Ownership
from garden_tui.git.commits import Commit, recent_graph
from garden_tui.host.instructions.coverage import coverage_of
from garden_tui.host.instructions.imports import real
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.text.lines import lines_of
from garden_tui.text.wording import count

_MOST_COMMITS = 1000
"""Only this many of the latest commits are read, so that a long history lists as fast as any."""


@dataclass(frozen=True)
class Freshness:
    commits: int = 0
    files: int = 0
    touched: Commit | None = None
    """The last commit that edited it. None if uncommitted, or older than all that was read."""
    is_uncommitted: bool = False

    @property
    def is_at_least(self) -> bool:
        return self.touched is None and not self.is_uncommitted

    @property
    def figure(self) -> str:
        return f"{self.commits:,}{'+' * self.is_at_least}"

    def __str__(self) -> str:
        if not self.commits:
            return "unknown" if self.is_at_least else "fresh"
        moved = f"{count(self.commits, 'commit')}, {count(self.files, 'file')}"
        return f"at least {moved}" if self.is_at_least else moved

    def in_full(self) -> str:
        if self.is_uncommitted:
            return "Fresh: it has changes that are not committed yet."
        when = "before the commits that were read"
        if self.touched:
            when = f"on {self.touched.day}, in {self.touched.short}"
        since = f"Its code has moved since: {self}." if self.commits else "Its code has not moved."
        return f"Last touched {when}. {since}"


def measure(project: Project, experts: Sequence[Expert]) -> dict[str, Freshness]:
    """By domain. Without files from outside the project, and empty where there is no history."""
    root = real(project.places.root)
    texts = {
        e.domain: {real(d.path).relative_to(root).as_posix(): d.text for d in e.documents}
        for e in experts
        if all(real(d.path).is_relative_to(root) for d in e.documents)
    }
    if not texts or project.places.git_dir is None:
        return {}
    try:
        head = project.git.head()
        graph = recent_graph(project.git, head, _MOST_COMMITS)
        edited = _uncommitted(
            project, head, {n: t for own in texts.values() for n, t in own.items()}
        )
    except Refusal:
        return {}
    knowledge = {name for own in texts.values() for name in own}
    knowledge |= {project.places.relative(path) for e in experts for path in e.files}
    changed = {change.path for c in graph.values() for change in c.changes} - knowledge
    ownership = Ownership(experts)
    owner = cache(lambda path: ownership.owner([path]))

    def code_of(expert: Expert) -> Callable[[set[str]], Iterable[str]]:
        if expert.kind == "instructions":
            return lambda paths: coverage_of(project, expert.path).among(paths & changed)
        return lambda paths: (path for path in paths & changed if owner(path) == expert.domain)

    return {
        e.domain: Freshness(is_uncommitted=True)
        if edited & texts[e.domain].keys()
        else _since_touched(set(texts[e.domain]), graph, code_of(e))
        for e in experts
        if e.domain in texts
    }


def furthest_behind(measured: Mapping[str, Freshness]) -> str | None:
    """Of two or more, the domain that has missed the most commits."""
    behind = [domain for domain in measured if measured[domain].commits and len(measured) > 1]
    return max(behind, key=lambda d: (measured[d].commits, measured[d].files), default=None)


def _uncommitted(project: Project, head: str, texts: Mapping[str, str]) -> set[str]:
    """Compares the texts itself, since `git status` would run the repository's filters."""
    ids = {name: id for name, id in project.git.files(head).items() if name in texts}
    committed = project.git.blobs(list(ids.values()), files.MAX_BYTES)
    same = (n for n, id in ids.items() if lines_of(committed.get(id, "")) == lines_of(texts[n]))
    return texts.keys() - set(same)


def _since_touched(
    names: set[str], graph: Mapping[str, Commit], code_among: Callable[[set[str]], Iterable[str]]
) -> Freshness:
    """Counts what no edit of these files could have seen, such as a branch merged afterwards."""
    edits = []
    for commit in graph.values():
        own = [change for change in commit.changes if change.path in names]
        names = names | {change.old_path for change in own if change.old_path}
        if any(not change.old_path for change in own):  # a move is no edit
            edits.append(commit)
    unseen, waiting = dict(graph), [commit.sha for commit in edits]
    while waiting:
        if seen := unseen.pop(waiting.pop(), None):
            waiting += seen.parents
    steps = [{change.path for change in commit.changes} for commit in unseen.values()]
    code = set(code_among(set().union(*steps) - names))
    commits = sum(not code.isdisjoint(step) for step in steps)
    return Freshness(commits, len(code), next(iter(edits), None))
