"""The experts that a repository lacks: its busy areas that no expert looks after."""

from dataclasses import dataclass
from itertools import islice

from garden_tui.learning.delta import Evidence
from garden_tui.learning.insight import cite
from garden_tui.learning.material import Material
from garden_tui.learning.miners.fixes import is_fix
from garden_tui.learning.targets import Targets
from garden_tui.text.wording import count

BUSIEST = 10
"""An area is looked after when experts own most of this many of its busiest files."""


@dataclass(frozen=True)
class Domain:
    name: str
    paths: tuple[str, ...]
    """Folders, each with its closing slash."""
    commits: int
    fixes: int
    busiest: tuple[str, ...]
    evidence: tuple[Evidence, ...]
    """The latest of its commits."""

    @property
    def why(self) -> str:
        return f"{count(self.commits, 'commit')}, {count(self.fixes, 'fix', 'fixes')}, no expert"


def missing_domains(material: Material) -> list[Domain]:
    """The busiest first."""
    targets, traces, missing = Targets(material), material.traces, []
    taken = {expert.domain.lower() for expert in material.experts}
    for area in targets.areas.busy:
        files = sorted(area.files, key=lambda path: -traces.changed[path].bit_count())[:BUSIEST]
        if area.name in taken or sum(bool(targets.owner([f])) for f in files) > len(files) / 2:
            continue
        commits = [trace.commit for trace in traces.newest_first(area.commits)]
        fixes = sum(is_fix(commit.subject) for commit in commits)
        evidence = tuple(map(cite, islice(commits, 5)))
        missing.append(
            Domain(area.name, area.folders, len(commits), fixes, tuple(files[:3]), evidence)
        )
    return missing
