"""Ranks the experts for a request. Each of its terms votes for the experts that it belongs to."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from garden_tui.expertise.model import Expert
from garden_tui.growth.routing.patterns import STEPS, classify
from garden_tui.growth.routing.precedents import FILE_NAME, Precedent, cues, weight_of
from garden_tui.growth.routing.triggers import Rule
from garden_tui.growth.vocabulary import terms

# Support is counted in commits: a term of an expert's name is worth eight that used the term.
_NAME = 8
_DOUBT = 3
"""Support for nobody, so that a term seen once says little."""
_USUAL_SIZE = 6000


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
        self._names = {name: terms(name) for name in (*(e.domain for e in experts), *rules)}
        self._texts = {expert.domain: _support_in(expert) for expert in experts}

    def rank(self, request: str, precedents: Sequence[Precedent] = ()) -> list[Match]:
        """Best first, and only those for which something speaks. A trigger outranks all else."""
        if "build" not in STEPS[classify(request)]:
            precedents = ()  # commits tell who does the work, and not who knows the answer
        votes: dict[str, dict[str, float]] = {domain: {} for domain in self._names}
        for term, weight in cues(request).items():
            support = self._support(term, precedents)
            for domain, amount in support.items():
                votes[domain][term] = weight * (amount / (sum(support.values()) + _DOUBT)) ** 0.7
        matches = (self._match(domain, request, votes[domain]) for domain in votes)
        found = [match for match in matches if match.triggers or match.score]
        return sorted(found, key=lambda match: (-len(match.triggers), -match.score))

    def _support(self, term: str, precedents: Sequence[Precedent]) -> dict[str, float]:
        support: dict[str, float] = defaultdict(float)
        for domain, name in self._names.items():
            support[domain] += _NAME * name.count(term) / max(len(name), 1)
            support[domain] += self._texts.get(domain, {}).get(term, 0)
        for precedent in (precedent for precedent in precedents if term in precedent.cues):
            for domain, share in precedent.domains.items():
                support[domain] += share * precedent.cues[term]
        return {domain: amount for domain, amount in support.items() if amount}

    def _match(self, domain: str, request: str, votes: Mapping[str, float]) -> Match:
        triggers = self._rules.get(domain, Rule(())).triggers
        hits = tuple(trigger for trigger in triggers if _says(request, trigger))
        return Match(
            domain, hits, sum(votes.values()), tuple(sorted(votes, key=lambda t: -votes[t]))
        )


def _support_in(expert: Expert) -> dict[str, float]:
    """Scaled to one size, so that a long expert does not win by length."""
    counts: Counter[str] = Counter()
    for entry in expert.entries:
        text = f"{entry.topic} {entry.text}"
        counts.update([*terms(text), *FILE_NAME.findall(text)] * weight_of(entry))
    scale = _USUAL_SIZE / max(counts.total(), 1)
    return {term: math.log1p(times * scale) ** 2 / 8 for term, times in counts.items()}


def _says(request: str, trigger: str) -> bool:
    """As whole words, in the singular or the plural."""
    phrase = r"\s+".join(map(re.escape, trigger.split()))
    return bool(phrase and re.search(rf"(?i)(?<![^\W_]){phrase}(e?s)?(?![^\W_])", request))
