"""Ranks the experts for a request, by their triggers, names, paths and own words."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from garden_tui.expertise.model import Expert
from garden_tui.growth.routing.triggers import Rule
from garden_tui.growth.vocabulary import terms

_PATH = re.compile(r"[\w.-]+(?:/[\w.-]+)+|[\w-]+\.[a-z]{1,5}\b")
_OVERVIEW_WEIGHT = 5
_NAME = 3.0
_SMOOTHING = 2000


@dataclass(frozen=True)
class Match:
    domain: str
    triggers: tuple[str, ...]
    score: float
    terms: tuple[str, ...]
    """The request's terms that speak for it, strongest first."""


class Router:
    def __init__(self, experts: Sequence[Expert], rules: Mapping[str, Rule]) -> None:
        self._rules = rules
        self._counts = {expert.domain: _vocabulary(expert) for expert in experts}
        self._all = sum(self._counts.values(), Counter())
        self._sizes = {domain: count.total() for domain, count in self._counts.items()}

    def rank(self, request: str) -> list[Match]:
        """Best first, and only those for which something speaks. A trigger outranks all else."""
        domains = dict.fromkeys([*self._counts, *self._rules])
        matches = (self._match(domain, request) for domain in domains)
        found = [match for match in matches if match.triggers or match.score > 0]
        return sorted(found, key=lambda match: (-len(match.triggers), -match.score))

    def _match(self, domain: str, request: str) -> Match:
        said, name = terms(request), terms(domain)
        weights = {
            t: self._lift(domain, t) for t in dict.fromkeys([*said, *_PATH.findall(request)])
        }
        for term in set(name) & set(said):
            weights[term] += _NAME / len(name)
        telling = sorted((t for t in weights if weights[t] > 0), key=lambda t: -weights[t])
        rule = self._rules.get(domain, Rule(()))
        hits = tuple(trigger for trigger in rule.triggers if _says(request, trigger))
        return Match(domain, hits, sum(weights[term] for term in telling), tuple(telling))

    def _lift(self, domain: str, term: str) -> float:
        """The log of how much more this expert uses a term than the experts do on the whole."""
        if not (times := self._counts.get(domain, Counter())[term]):
            return 0
        if len(self._counts) == 1:
            return 1
        usual = self._all[term] / sum(self._sizes.values())
        smoothing = min(_SMOOTHING, self._sizes[domain])
        return math.log((times + smoothing * usual) / (self._sizes[domain] + smoothing) / usual)


def _vocabulary(expert: Expert) -> Counter[str]:
    """What an expert says that it is about counts for more than what it says in passing."""
    counts: Counter[str] = Counter()
    for entry in expert.entries:
        weight = _OVERVIEW_WEIGHT if entry.section in ("overview", "core_implementation") else 1
        text = f"{entry.topic} {entry.text}"
        paths = _PATH.findall(text)
        ends = [path.rpartition("/")[2] for path in paths if "/" in path]
        counts.update([*terms(text), *paths, *ends] * weight)
    return counts


def _says(request: str, trigger: str) -> bool:
    """As whole words, in the singular or the plural."""
    phrase = r"\s+".join(map(re.escape, trigger.split()))
    return bool(phrase and re.search(rf"(?i)(?<![^\W_]){phrase}(e?s)?(?![^\W_])", request))
