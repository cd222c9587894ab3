"""The reflector: mine once, then refine until an iteration changes nothing."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from garden_tui.learning import ranking, screens, track_record
from garden_tui.learning.areas import Targets
from garden_tui.learning.candidate import Candidate, Revision, drop, mark_of
from garden_tui.learning.material import Material
from garden_tui.learning.miners import MINERS
from garden_tui.learning.miners.miner import Miner, Stage
from garden_tui.learning.model.advice import Advice
from garden_tui.learning.tree.generated.lessons import drop_links
from garden_tui.learning.weights import CAP, MAX_ITERATIONS
from garden_tui.progress import Progress, silent
from garden_tui.queue.delta import Delta
from garden_tui.text.wording import count


@dataclass(frozen=True)
class Note:
    text: str
    why: str
    id: str = ""
    """Of a dropped candidate, by which it can be rescued."""

    @classmethod
    def of_dropped(cls, candidate: Delta, why: str) -> "Note":
        return cls(candidate.text, why, mark_of(candidate))


@dataclass(frozen=True)
class Iteration:
    number: int
    insights: int
    """How many candidates were left when it ended. The name is fixed by the JSON."""
    added: tuple[Note, ...] = ()
    changed: tuple[Note, ...] = ()
    dropped: tuple[Note, ...] = ()

    @property
    def notes(self) -> list[tuple[str, Note]]:
        """Each with what happened to its candidate."""
        parts = {"added": self.added, "changed": self.changed, "dropped": self.dropped}
        return [(fate, note) for fate, notes in parts.items() for note in notes]

    @property
    def is_still(self) -> bool:
        return not (self.added or self.changed or self.dropped)


@dataclass(frozen=True)
class Reflection:
    converged: bool
    iterations: tuple[Iteration, ...]
    deltas: tuple[Delta, ...]
    """Best first."""
    notes: tuple[str, ...] = ()
    """What else the user should know, such as why the model failed."""
    leads: tuple[Delta, ...] = ()
    """What may hold a lesson for a reader who understands the code, best first."""
    judged: tuple[str, ...] = ()
    """The marks of the proposals that a model was shown, if it answered."""


@dataclass
class Leads:
    found: list[Candidate] = field(default_factory=list)

    def set_aside(self, candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
        for candidate in (candidate for candidate in candidates if candidate.lead):
            self.found.append(candidate)
            yield drop(candidate, f"only a lead: {candidate.lead}")

    def best(self) -> list[Candidate]:
        return sorted(self.found, key=lambda lead: -lead.merit)[:CAP]


def reflect(
    material: Material,
    max_iterations: int = MAX_ITERATIONS,
    progress: Progress = silent,
    on_iteration: Callable[[Iteration], None] = lambda iteration: None,
    discarded: list[Candidate] | None = None,
) -> Reflection:
    targets, leads = Targets(material), Leads()
    plan = Stages(
        MINERS,
        # A link to a generated file goes before it can be bundled with sound ones.
        seeds=(drop_links, _ready_made, track_record.reconsider),
        screens=(drop_links, *screens.SCREENS, targets.narrow),
        finish=(leads.set_aside, ranking.cap, _drop_overruled),
    )
    iterations, candidates = [], list[Candidate]()
    for iteration, left in iterate(material, plan, max_iterations, progress, discarded):
        iterations.append(iteration)
        candidates = left
        on_iteration(iteration)
    converged = iterations[-1].is_still
    judged: tuple[str, ...] = ()
    if material.adviser:
        progress("waiting for the model")
        by_claim: dict[Hashable, Candidate] = {
            candidate.claim: candidate for candidate in candidates
        }
        best_first = [by_claim[c.claim] for c in ranking.ranked(candidates, material)]
        if advice := material.adviser(best_first, leads.best()):
            judged = tuple(map(mark_of, best_first))
            log = _followed(advice, _Log(by_claim, []), plan.screens, material)
            iterations.append(log.iteration(len(iterations) + 1))
            candidates = list(log.candidates.values())
            on_iteration(iterations[-1])
    deltas = tuple(targets.aim(c).delta() for c in ranking.ranked(candidates, material))
    best_leads = tuple(lead.delta() for lead in leads.best())
    return Reflection(converged, tuple(iterations), deltas, leads=best_leads, judged=judged)


def _followed(advice: Advice, log: "_Log", tests: Sequence[Stage], material: Material) -> "_Log":
    """The model's own iteration. Its new claims are screened as the miners' were."""
    screened = set(log.candidates)
    log.apply(advice.revisions)
    log.dropped += [Note(text, why) for text, why in advice.ignored]
    for test in tests:
        log.apply(test([c for c in log.candidates.values() if c.claim not in screened], material))
    return log


class Stages(NamedTuple):
    """What an iteration is made of."""

    miners: Sequence[Miner]
    """Find candidates, and test them."""
    seeds: Sequence[Stage] = ()
    """Add candidates in the first iteration."""
    screens: Sequence[Stage] = ()
    """Drop candidates that are not worth proposing."""
    finish: Sequence[Stage] = ()
    """Pick the best. Run once all are tested, since a dropped candidate frees a place."""


def iterate(
    material: Material,
    plan: Stages,
    max_iterations: int = MAX_ITERATIONS,
    progress: Progress = silent,
    discarded: list[Candidate] | None = None,
) -> Iterator[tuple[Iteration, list[Candidate]]]:
    """Each iteration, with the candidates that it leaves. The others are added to `discarded`."""
    analysis = [*(miner.find for miner in plan.miners), *plan.seeds]
    refinement = [step for m in plan.miners for step in (m.test, m.merge)]
    candidates: dict[Hashable, Candidate] = {}
    for number in range(1, max_iterations + 1):
        log, is_last = (
            _Log(candidates, [] if discarded is None else discarded),
            number == max_iterations,
        )
        steps = refinement if number > 1 else analysis
        for step in [*steps, *plan.screens] if number > 1 or is_last else steps:
            progress(f"iteration {number}: {count(len(candidates), 'candidate')}")
            log.apply(step(list(candidates.values()), material))
        if is_last or (number > 1 and all(candidate.checked for candidate in candidates.values())):
            for step in plan.finish:
                log.apply(step(list(candidates.values()), material))
        iteration = log.iteration(number)
        yield iteration, list(candidates.values())
        if iteration.is_still:
            return


def _drop_overruled(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    for candidate in candidates:
        if not material.adviser and mark_of(candidate) in material.overruled:
            yield drop(candidate, "a model dropped or rewrote it in an earlier run")


def _ready_made(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    for delta in material.ready_made:
        yield Revision((), (Candidate.of(delta),), delta.support or f"from {delta.origin}")


@dataclass
class _Log:
    """Applies revisions to the candidates, and writes down what they did."""

    candidates: dict[Hashable, Candidate]
    discarded: list[Candidate]
    added: list[Note] = field(default_factory=list)
    changed: list[Note] = field(default_factory=list)
    dropped: list[Note] = field(default_factory=list)

    def apply(self, revisions: Iterable[Revision]) -> None:
        for old, new, why in revisions:
            for candidate in old:
                del self.candidates[candidate.claim]
            fresh = [i for i in new if self.candidates.setdefault(i.claim, i) is i]
            if not fresh:
                self.dropped += [Note.of_dropped(i, "a duplicate" if new else why) for i in old]
                self.discarded += old
            (self.changed if old else self.added).extend(Note(i.text, why) for i in fresh)

    def iteration(self, number: int) -> Iteration:
        notes = tuple(self.added), tuple(self.changed), tuple(self.dropped)
        return Iteration(number, len(self.candidates), *notes)
