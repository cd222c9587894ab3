"""The few habits of siblings that are worth a line."""

from collections.abc import Iterator, Sequence

from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate, Revision, change
from garden_tui.learning.material import Material
from garden_tui.learning.miners.miner import Miner
from garden_tui.learning.tree.siblings import boilerplate, dependencies, rivals
from garden_tui.queue.details import Evidence

NAME = "siblings"

_FINDERS = (
    boilerplate.licence_headers,
    rivals.habits,
    dependencies.habits,
    boilerplate.shell_assertions,
)
"""Those whose habits matter most come first."""


def _mine(material: Material) -> Iterator[Candidate]:
    habits = (habit for find in _FINDERS for habit in find(material))
    for place, habit in enumerate(habits if material.only is None else ()):
        yield Candidate(
            "add",
            NAME,
            f"{NAME}:{habit.key}",
            habit.text,
            habit.why,
            section="best_practices",
            confidence=weights.SIBLING_RANK,
            evidence=tuple(Evidence("does so", path=path) for path in habit.followers[:3]),
            support=habit.support,
            scope=habit.scope,
            lead="other habits matter more" if place >= weights.MOST_HABITS else "",
            subjects=(habit.subject,),
        )


def _check(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    return (change(candidate, candidate.support, checked=True) for candidate in candidates)


MINER = Miner(NAME, _mine, _check)
