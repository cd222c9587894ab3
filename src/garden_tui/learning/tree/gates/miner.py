"""The miner of gates, which joins the lessons of this folder."""

from collections.abc import Iterator

from garden_tui.learning.candidate import Candidate
from garden_tui.learning.material import Material
from garden_tui.learning.miners.miner import Miner
from garden_tui.learning.tree.gates import linting, policies, start, testing
from garden_tui.learning.tree.gates.lesson import NAME, Setting


def _mine(material: Material) -> Iterator[Candidate]:
    if material.only is not None:  # the question is what some commits teach
        return
    setting = Setting(material)
    for part in (linting, testing, policies, start):
        yield from part.lessons(setting)


MINER = Miner(NAME, _mine, lambda candidates, material: ())
"""Its candidates are read from the files at HEAD, so they come tested."""
