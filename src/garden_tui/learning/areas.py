"""A repository's busy areas, the lessons that belong to one, and those that lack an expert."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from garden_tui.experts.ownership import Ownership
from garden_tui.git import roles
from garden_tui.git.areas import WHOLE, home
from garden_tui.git.cochange import Traces, union
from garden_tui.git.kinds import is_fix
from garden_tui.groups import grouped
from garden_tui.host.instructions import rule_paths
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate, Revision, cite, drop
from garden_tui.learning.material import Material
from garden_tui.queue.details import Evidence, Repair
from garden_tui.text.wording import count


@dataclass(frozen=True)
class Area:
    name: str
    files: tuple[str, ...]
    commits: int
    """A set of commits, one bit for each."""

    @property
    def folders(self) -> tuple[str, ...]:
        return tuple(sorted({home(roles.folder(path))[1] for path in self.files}))


class Areas:
    def __init__(self, traces: Traces) -> None:
        worked_on = (p for p in traces.under("") if p in traces.files)
        own = (path for path in worked_on if roles.role(path) not in ("lock", "notes"))
        areas = [
            Area(name, tuple(files), union(traces.changed[path] for path in files))
            for name, files in grouped(own, lambda path: home(roles.folder(path))[0]).items()
        ]
        least = max(weights.AREA_COMMITS, weights.AREA_SHARE * len(traces.ordinary))
        busy = [area for area in areas if area.name != WHOLE and area.commits.bit_count() >= least]
        self.busy = sorted(busy, key=lambda area: -area.commits.bit_count())[: weights.MOST_AREAS]

    def of(self, path: str) -> str:
        name = home(roles.folder(path))[0]
        return name if any(area.name == name for area in self.busy) else WHOLE


class Targets:
    def __init__(self, material: Material) -> None:
        self._material = material
        self.owner = Ownership(material.experts).owner

    @cached_property
    def areas(self) -> Areas:
        return Areas(self._material.traces)

    def aim(self, candidate: Candidate) -> Candidate:
        if candidate.domain or isinstance(candidate.details, Repair):  # which names its own files
            return candidate
        return replace(candidate, domain=self._material.target_of(candidate))

    def narrow(self, candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
        """Keep to the expert, instruction file or area that was asked for."""
        is_area = all(expert.domain != material.domain for expert in material.experts)
        for candidate in (c for c in candidates if material.domain and c.checked):
            if candidate.domain or not is_area:
                domain = self.aim(candidate).domain
            else:
                places = rule_paths.places(candidate.scope) or [""]
                domain = self.owner(list(filter(None, places))) or self.areas.of(places[0])
            if domain != material.domain:
                yield drop(candidate, f"it belongs to {domain}")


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
        files = sorted(area.files, key=lambda path: -traces.changed[path].bit_count())[
            : weights.BUSIEST
        ]
        if area.name in taken or sum(bool(targets.owner([f])) for f in files) > len(files) / 2:
            continue
        commits = [trace.commit for trace in traces.newest_first(area.commits)]
        fixes = sum(is_fix(commit.subject) for commit in commits)
        evidence = tuple(map(cite, commits[:5]))
        missing.append(
            Domain(area.name, area.folders, len(commits), fixes, tuple(files[:3]), evidence)
        )
    return missing
