"""What a miner is: a few plain functions, which the reflector calls at the right time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from garden_tui.git.commits import Commit
from garden_tui.git.rules import Rule
from garden_tui.learning.candidate import Candidate, Revision
from garden_tui.learning.material import Material
from garden_tui.queue.delta import Delta

Stage = Callable[[Sequence[Candidate], Material], Iterable[Revision]]


def _nothing(candidates: Sequence[Candidate], material: Material) -> Iterable[Revision]:
    return ()


@dataclass(frozen=True)
class Miner:
    name: str
    mine: Callable[[Material], Iterable[Candidate]]
    """Finds candidates quickly, including doubtful ones."""
    check: Stage
    """Gets its untested candidates, and confirms, narrows or drops each one."""
    generalise: Stage = _nothing
    """Gets its tested candidates, and merges siblings into new claims."""
    judge: Callable[[Delta, Sequence[Commit], Material], Iterable[bool | None]] | None = None
    """For each later commit, whether it kept an accepted delta. One with `rules` needs none."""
    word: Callable[[Sequence[Rule]], str] | None = None
    """Words a narrower lesson, from the rules of an accepted one that still hold."""

    def find(self, candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
        return (Revision((), (candidate,), candidate.support) for candidate in self.mine(material))

    def test(self, candidates: Sequence[Candidate], material: Material) -> Iterable[Revision]:
        untested = [i for i in candidates if i.origin == self.name and not i.checked]
        return self.check(untested, material) if untested else ()

    def merge(self, candidates: Sequence[Candidate], material: Material) -> Iterable[Revision]:
        tested = [i for i in candidates if i.origin == self.name and i.checked]
        return self.generalise(tested, material)
