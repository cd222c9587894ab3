"""The reflector: mine once, then refine until an iteration changes nothing."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from garden_tui.history.commits import Progress, silent
from garden_tui.learning import ranking, records, refinements
from garden_tui.learning.advice import Advice
from garden_tui.learning.insight import Insight, Revision
from garden_tui.learning.material import Material
from garden_tui.learning.miners import MINERS
from garden_tui.learning.miners.miner import Miner, Step
from garden_tui.learning.reflection import Iteration, Note, Reflection
from garden_tui.learning.targets import Targets
from garden_tui.text.wording import count

MAX_ITERATIONS = 5


def reflect(
    material: Material,
    max_iterations: int = MAX_ITERATIONS,
    progress: Progress = silent,
    on_iteration: Callable[[Iteration], None] = lambda iteration: None,
) -> Reflection:
    targets, advice = Targets(material), Advice()
    plan = Plan(
        MINERS,
        seeds=(_ready_made, records.reconsider),
        sources=(advice.hear,),
        screens=(*refinements.SCREENS, targets.narrow),
        finish=(ranking.shortlist, *(miner.explain for miner in MINERS), ranking.cap),
    )
    iterations, insights = [], list[Insight]()
    for iteration, left in iterate(material, plan, max_iterations, progress):
        iterations.append(iteration)
        insights = left
        on_iteration(iteration)
    deltas = tuple(targets.aim(insight).delta() for insight in ranking.ranked(insights, material))
    return Reflection(iterations[-1].is_still, tuple(iterations), deltas, tuple(advice.failures))


class Plan(NamedTuple):
    """What an iteration is made of."""

    miners: Sequence[Miner]
    """They ask what is true."""
    seeds: Sequence[Step] = ()
    """They add to the first analysis."""
    sources: Sequence[Step] = ()
    """They take part in every iteration."""
    screens: Sequence[Step] = ()
    """They ask what is worth saying."""
    finish: Sequence[Step] = ()
    """They wait until every claim is tested, since one that falls frees a place."""


def iterate(
    material: Material,
    plan: Plan,
    max_iterations: int = MAX_ITERATIONS,
    progress: Progress = silent,
) -> Iterator[tuple[Iteration, list[Insight]]]:
    """Each iteration, with the insights that it leaves."""
    analysis = [*(miner.find for miner in plan.miners), *plan.seeds, *plan.sources]
    refinement = [*(step for m in plan.miners for step in (m.test, m.merge)), *plan.sources]
    insights: dict[Hashable, Insight] = {}
    for number in range(1, max_iterations + 1):
        log, is_last = _Log(insights), number == max_iterations
        steps = refinement if number > 1 else analysis
        for step in [*steps, *plan.screens] if number > 1 or is_last else steps:
            progress(f"iteration {number}: {count(len(insights), 'insight')}")
            log.apply(step(list(insights.values()), material))
        if is_last or (number > 1 and all(insight.checked for insight in insights.values())):
            for step in plan.finish:
                log.apply(step(list(insights.values()), material))
        iteration = log.iteration(number)
        yield iteration, list(insights.values())
        if iteration.is_still:
            return


def _ready_made(insights: Sequence[Insight], material: Material) -> Iterator[Revision]:
    for delta in material.ready_made:
        yield Revision((), (Insight.of(delta),), delta.support or f"from {delta.origin}")


@dataclass
class _Log:
    """Applies revisions to the insights, and writes down what they did."""

    insights: dict[Hashable, Insight]
    added: list[Note] = field(default_factory=list)
    changed: list[Note] = field(default_factory=list)
    dropped: list[Note] = field(default_factory=list)

    def apply(self, revisions: Iterable[Revision]) -> None:
        for old, new, why in revisions:
            for insight in old:
                del self.insights[insight.claim]
            fresh = [i for i in new if self.insights.setdefault(i.claim, i) is i]
            if not fresh:
                self.dropped += [Note(i.text, "a duplicate" if new else why) for i in old]
            (self.changed if old else self.added).extend(Note(i.text, why) for i in fresh)

    def iteration(self, number: int) -> Iteration:
        notes = tuple(self.added), tuple(self.changed), tuple(self.dropped)
        return Iteration(number, len(self.insights), *notes)
