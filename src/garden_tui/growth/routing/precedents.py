"""How people here word work on each domain: commit subjects, with the experts of their files."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from garden_tui.expertise.model import Entry, Expert
from garden_tui.growth.vocabulary import terms
from garden_tui.history.commits import Commit
from garden_tui.learning import roles

FILE_NAME = re.compile(r"(?<![\w-])[\w-]+\.[a-z]{1,5}\b")

_PATH = re.compile(r"(?<![\w.-])[\w.-]+/[\w./-]*")
_TYPED = re.compile(r"(\w+)(?:\(([^()]*)\))?!?: (.*)", re.S)
_EMPTY_TYPES = ("feat", "fix", "bug", "chore", "refactor")
_SCOPE_WEIGHT = 3
_LEAST_CLAIM = 0.25
_FADING = 0.3
"""To cite a file is a weaker claim on its folder, and weaker again on the one above."""


@dataclass(frozen=True)
class Precedent:
    commit: Commit
    cues: Mapping[str, int]
    domains: Mapping[str, float]
    """Near 1 for a commit that stayed in one domain, and little for one that spread."""


def cues(request: str) -> Counter[str]:
    """Its terms and file names, each with a weight. In `fix(db): …`, the scope says the most."""
    typed = _TYPED.match(request)
    kind, scope, rest = typed.groups("") if typed else ("", "", request)
    said = f"{'' if kind.lower() in _EMPTY_TYPES else kind} {rest}"
    found = Counter(dict.fromkeys([*terms(said), *FILE_NAME.findall(rest)], 1))
    found.update(terms(scope) * _SCOPE_WEIGHT)
    return found


def weight_of(entry: Entry) -> int:
    """What an expert says that it is about counts for more than what it says in passing."""
    return 5 if entry.section in ("overview", "core_implementation") else 1


def precedents(experts: Sequence[Expert], commits: Iterable[Commit]) -> Iterator[Precedent]:
    owner = cache(Ownership(experts).owner)
    for commit in commits:
        touched: dict[str, float] = defaultdict(float)
        for path in (change.path for change in commit.changes):
            if domain := owner(path):  # tests and docs go along with work on anything
                touched[domain] += 0.2 if roles.role(path) in ("docs", "test") else 1
        shares = {domain: (n / sum(touched.values())) ** 3 for domain, n in touched.items()}
        yield Precedent(commit, cues(commit.subject), shares)


class Ownership:
    def __init__(self, experts: Sequence[Expert]) -> None:
        self._namesakes = {tuple(terms(e.domain)): e.domain for e in experts if terms(e.domain)}
        self._claims: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for expert in experts:
            for entry in expert.entries:
                for path in _PATH.findall(entry.text):
                    for distance, place in enumerate(reversed(_places(path.rstrip("./")))):
                        self._claims[place][expert.domain] += weight_of(entry) * _FADING**distance

    def owner(self, path: str) -> str | None:
        """The expert that a folder is named after; else the one that most cites the path's way."""
        for folder in path.split("/")[:-1]:
            if domain := self._namesakes.get(tuple(terms(folder))):
                return domain
        scores: dict[str, float] = defaultdict(float)
        for depth, place in enumerate(_places(path), 1):
            claims = self._claims.get(place, {})
            for domain, times in claims.items():
                scores[domain] += depth * (times / (sum(claims.values()) + 5)) ** 2
        best = max(scores, key=lambda domain: scores[domain], default=None)
        return best if best and scores[best] >= _LEAST_CLAIM else None


def _places(path: str) -> list[str]:
    """Each folder on the way, and the path itself."""
    parts = path.split("/")[:20]
    return ["/".join(parts[:depth]) for depth in range(1, len(parts) + 1)]
