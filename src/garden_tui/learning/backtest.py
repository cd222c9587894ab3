"""The backtest: learn rules up to a cut in the history, and score them on the commits after it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from itertools import pairwise
from operator import add

from garden_tui.git.cochange import Trace, Traces, in_first_names, union
from garden_tui.git.commits import Commit, History
from garden_tui.git.contents import Snapshot
from garden_tui.git.rules import tally
from garden_tui.learning.material import Material
from garden_tui.learning.miners import PREDICTORS
from garden_tui.learning.miners.cochange import frequent_pairs
from garden_tui.learning.reflector import Stages, iterate, reflect
from garden_tui.learning.weights import WINDOW
from garden_tui.progress import Progress, silent
from garden_tui.project import Project
from garden_tui.queue.delta import Delta

CUTS = 10
HORIZON = 3000
"""The commits to predict are the later half of the history, and at most this many."""
NAIVE, FAIR = (3, 0.5), (5, 0.8)
"""The support and confidence of each baseline's pairs."""


@dataclass(frozen=True)
class Score:
    predictions: int = 0
    right: int = 0
    covered: int = 0
    commits: int = 0
    """The later commits that touch several files; `covered` of them met a rule."""

    @property
    def precision(self) -> float:
        return self.right / self.predictions if self.predictions else 0.0

    @property
    def coverage(self) -> float:
        return self.covered / self.commits if self.commits else 0.0

    def __add__(self, other: "Score") -> "Score":
        return Score(*map(add, astuple(self), astuple(other)))


@dataclass(frozen=True)
class Backtest:
    cuts: int
    miners: dict[str, Score]
    naive: Score
    iterations: tuple[Score, ...]
    """All miners together, as each iteration left them."""
    unobvious: Score
    """The last iteration without the rules that go without saying."""
    fair: Score
    """Plain pairs, learned from the same commits as the miners' rules."""
    proposed: Score
    """What is left after the screens and the cap, where no instructions say it yet."""

    @property
    def scores(self) -> dict[str, Score]:
        return {**self.miners, "proposed": self.proposed, "fair": self.fair, "naive": self.naive}


def backtest(
    history: History, snapshot_at: Callable[[str], Snapshot], progress: Progress = silent
) -> Backtest:
    miners = {miner.name: Score() for miner in PREDICTORS}
    naive = unobvious = fair = proposed = Score()
    by_cut = []
    for number, (cut, past, future) in enumerate(_folds(history), 1):
        progress(f"backtest: cut {number}")
        snapshot = snapshot_at(cut)
        then = History(cut, tuple(past), frozenset(snapshot.blobs), history.boundary)
        later = Traces(in_first_names(future), then.files)
        material = Material(then, snapshot)
        states = [left for _, left in iterate(material, Stages(PREDICTORS))]
        by_cut.append([_score(candidates, later) for candidates in states])
        for name in miners:
            miners[name] += _score((i for i in states[-1] if i.origin == name), later)
        unobvious += _score((i for i in states[-1] if not i.obvious), later)
        naive += _pairs(_unfiltered(past), later, *NAIVE)
        fair += _pairs(material.traces, later, *FAIR)
        proposed += _score(reflect(material).deltas, later)
    rounds = range(max(map(len, by_cut), default=0))  # a cut that has converged stays as it is
    iterations = (sum((cut[min(n, len(cut) - 1)] for cut in by_cut), Score()) for n in rounds)
    return Backtest(len(by_cut), miners, naive, tuple(iterations), unobvious, fair, proposed)


def _folds(history: History) -> Iterator[tuple[str, list[Commit], list[Commit]]]:
    """Each cut, the commits that it contains, and those that were merged before the next cut."""
    line = history.main_line()
    arrival: dict[str, int] = {}
    sizes = []
    for step, commit in enumerate(line):
        waiting = [commit.sha]
        while waiting:
            if (sha := waiting.pop()) not in arrival and sha in history.by_sha:
                arrival[sha] = step
                waiting += history.by_sha[sha].parents
        sizes.append(len(arrival))
    horizon = min(HORIZON, len(arrival) // 2)
    wanted = (len(arrival) - horizon * n // CUTS for n in range(CUTS + 1))
    for cut, end in pairwise(sorted({bisect_left(sizes, size) for size in wanted})):
        past = [commit for commit in history.commits if arrival[commit.sha] <= cut]
        yield line[cut].sha, past, [c for c in history.commits if cut < arrival[c.sha] <= end]


def _score(lessons: Iterable[Delta], later: Traces) -> Score:
    records = [tally(lesson.rules, later) for lesson in lessons]
    several = union(1 << n for n, trace in enumerate(later.ordinary) if len(trace.paths) > 1)
    return Score(
        sum(record.trials for record in records),
        sum(record.hits for record in records),
        (union(record.met for record in records) & several).bit_count(),
        several.bit_count(),
    )


def _unfiltered(past: Sequence[Commit]) -> Traces:
    """With no commit or deleted file left out, and no rename followed."""
    raw = [Trace(commit, tuple(c.path for c in commit.changes), ()) for commit in past[-WINDOW:]]
    return Traces(raw, frozenset(p for t in raw for p in t.paths), counts=lambda commit: True)


def _pairs(traces: Traces, later: Traces, support: int, confidence: float) -> Score:
    """A baseline: every frequent pair of files."""
    companions = defaultdict(set)
    for rule in frequent_pairs(traces, later.changed, support, confidence):
        if rule.then in traces.files:
            companions[rule.when].add(rule.then)
    total = Score()
    for _, paths, _ in later.ordinary:
        predictions = sum(len(companions[path]) for path in paths)
        right = sum(len(companions[path].intersection(paths)) for path in paths)
        total += Score(predictions, right, predictions > 0 and len(paths) > 1, len(paths) > 1)
    return total


def of_project(project: Project, progress: Progress = silent) -> Backtest:
    """Raises `NoHistory`."""
    return backtest(project.history(progress), project.contents.at, progress)
