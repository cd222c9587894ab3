"""The natural areas of a repository: the few folders where its work happens."""

from dataclasses import dataclass
from functools import lru_cache

from garden_tui.learning import roles
from garden_tui.learning.miners.linking import grouped
from garden_tui.learning.rules import union
from garden_tui.learning.traces import Traces
from garden_tui.text.wording import slug

WHOLE = "project"
"""The name for everything that is in no busy area."""
MOST_AREAS = 6
LEAST_SHARE = 0.04
LEAST_COMMITS = 3

_USUAL_NAMES = {
    **dict.fromkeys(roles.CONTAINERS, ""),
    **dict.fromkeys(("github", "circleci", "gitlab", "buildkite"), "ci"),
    **dict.fromkeys(("test", "tests", "spec"), "testing"),
    "doc": "docs",
}


@dataclass(frozen=True)
class Area:
    name: str
    files: tuple[str, ...]
    commits: int
    """A set of commits, as `Traces` counts them."""

    @property
    def folders(self) -> tuple[str, ...]:
        return tuple(sorted({_home(roles.folder(path))[1] for path in self.files}))


class Areas:
    def __init__(self, traces: Traces) -> None:
        worked_on = (p for p in traces.under("") if p in traces.files)
        own = (path for path in worked_on if roles.role(path) not in ("lock", "notes"))
        areas = [
            Area(name, tuple(files), union(traces.changed[path] for path in files))
            for name, files in grouped(own, lambda path: _home(roles.folder(path))[0]).items()
        ]
        least = max(LEAST_COMMITS, LEAST_SHARE * len(traces.ordinary))
        busy = [area for area in areas if area.name != WHOLE and area.commits.bit_count() >= least]
        self.busy = sorted(busy, key=lambda area: -area.commits.bit_count())[:MOST_AREAS]

    def of(self, path: str) -> str:
        name = _home(roles.folder(path))[0]
        return name if any(area.name == name for area in self.busy) else WHOLE


@lru_cache(maxsize=20_000)
def _home(folder: str) -> tuple[str, str]:
    """An area's name and folder: the first part of the path that says what the code is about."""
    parts = folder.split("/")[:-1]
    for depth, part in enumerate(parts, 1):
        if name := _USUAL_NAMES.get(slug(part), slug(part)[:40].rstrip("-")):
            return name, "/".join(parts[:depth]) + "/"
    return WHOLE, folder
