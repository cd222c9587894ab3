"""The miner of gates, which joins the lessons of this folder."""

from collections.abc import Iterator

from garden_tui.learning.candidate import Candidate
from garden_tui.learning.material import Material
from garden_tui.learning.miners.miner import Miner
from garden_tui.learning.tree.gates import bans, changelog, guide, linting, policies, start, testing
from garden_tui.learning.tree.gates.lesson import NAME, Setting


def _mine(material: Material) -> Iterator[Candidate]:
    if material.only is not None:  # the question is what some commits teach
        return
    setting = Setting(material)
    parts = (linting, testing, policies, changelog, bans, start)
    found = [lesson for part in parts for lesson in part.lessons(setting)]
    yield from found
    yield from guide.lessons(setting, found)


MINER = Miner(NAME, _mine, lambda candidates, material: ())
"""Its candidates are read from the files at HEAD, so they come tested."""
