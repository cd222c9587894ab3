"""The natural areas of a repository: the few folders where its work happens."""

from collections import Counter
from functools import lru_cache

from garden_tui.learning import roles
from garden_tui.learning.traces import Traces
from garden_tui.text.wording import slug

WHOLE = "project"
"""The area of everything that has none of its own."""
MOST_AREAS = 6
LEAST_SHARE = 0.05
LEAST_COMMITS = 3

_CONTAINERS = frozenset(
    "src source sources lib libs pkg app apps internal packages crates modules main".split()  # noqa: SIM905
)
_USUAL_NAMES = {
    **dict.fromkeys(("github", "circleci", "gitlab", "buildkite"), "ci"),
    **dict.fromkeys(("test", "tests", "spec"), "testing"),
    "doc": "docs",
}


class Areas:
    def __init__(self, traces: Traces) -> None:
        self.commits: dict[str, int] = {}
        self._folders: dict[str, Counter[str]] = {}
        for path, commits in traces.changed.items():
            if path in traces.files and roles.role(path) not in ("lock", "notes"):
                name, folder = _home(roles.folder(path))
                self.commits[name] = self.commits.get(name, 0) | commits
                self._folders.setdefault(name, Counter())[folder] += 1
        least = max(LEAST_COMMITS, LEAST_SHARE * len(traces.ordinary))
        sizes = {name: commits.bit_count() for name, commits in self.commits.items()}
        busy = [name for name in sorted(sizes) if sizes[name] >= least and name != WHOLE]
        self.names = sorted(busy, key=lambda name: -sizes[name])[:MOST_AREAS]

    def of(self, path: str) -> str:
        name = _home(roles.folder(path))[0]
        return name if name in self.names else WHOLE

    def folders(self, name: str) -> list[str]:
        return sorted(self._folders[name])


@lru_cache(maxsize=20_000)
def _home(folder: str) -> tuple[str, str]:
    """An area's name and folder: the first part of the path that says what the code is about."""
    parts = folder.split("/")[:-1]
    for depth, part in enumerate(parts, 1):
        if part.lower() not in _CONTAINERS and (name := slug(part)):
            return _USUAL_NAMES.get(name, name), "/".join(parts[:depth]) + "/"
    return WHOLE, folder
