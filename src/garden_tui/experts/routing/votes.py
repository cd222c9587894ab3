"""Ranks the domains for a request: each word votes for the experts and commits that use it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from garden_tui.experts.model import Expert
from garden_tui.experts.ownership import Ownership
from garden_tui.experts.routing.patterns import STEPS, classify
from garden_tui.experts.routing.triggers import Triggers
from garden_tui.git import roles
from garden_tui.git.commits import Commit
from garden_tui.git.kinds import parse_subject
from garden_tui.text.words import terms

_FILE_NAME = re.compile(r"(?<![\w-])[\w-]+\.[a-z]{1,5}\b")

_EMPTY_TYPES = ("feat", "fix", "bug", "chore", "refactor")
_SCOPE_WEIGHT = 3

# Support is counted in commits: a term of an expert's name is worth eight that used the term.
_NAME = 8
_DOUBT = 3
"""Added to a term's total support, so that a term seen only once casts a weak vote."""
_USUAL_SIZE = 6000


@dataclass(frozen=True)
class Precedent:
    """A past commit: the words of its subject, and the experts that own its files."""

    commit: Commit
    cues: Mapping[str, int]
    domains: Mapping[str, float]
    """Near 1 for a commit that stayed in one domain, and little for one that spread."""


def _cues(request: str) -> Counter[str]:
    """Its terms and file names, each with a weight. In `fix(db): …`, the scope says the most."""
    kind, scope, rest = parse_subject(request)
    said = f"{'' if kind in _EMPTY_TYPES else kind} {rest}"
    found = Counter(dict.fromkeys([*terms(said), *_FILE_NAME.findall(rest)], 1))
    found.update(terms(scope) * _SCOPE_WEIGHT)
    return found


def precedents(experts: Sequence[Expert], commits: Iterable[Commit]) -> Iterator[Precedent]:
    owner = cache(Ownership(experts).owner)
    for commit in commits:
        touched: dict[str, float] = defaultdict(float)
        for path in (change.path for change in commit.changes):
            if domain := owner((path,)):  # tests and docs go along with work on anything
                touched[domain] += 0.2 if roles.role(path) in ("docs", "test") else 1
        shares = {domain: (n / sum(touched.values())) ** 3 for domain, n in touched.items()}
        yield Precedent(commit, _cues(commit.subject), shares)


@dataclass(frozen=True)
class Match:
    domain: str
    triggers: tuple[str, ...]
    score: float
    terms: tuple[str, ...]
    """The request's terms that speak for it, strongest first."""


class Ranker:
    def __init__(self, experts: Sequence[Expert], rules: Mapping[str, Triggers]) -> None:
        self._rules = rules
        self._names = {name: terms(name) for name in (*(e.domain for e in experts), *rules)}
        self._texts = {expert.domain: _support_in(expert) for expert in experts}

    def rank(self, request: str, precedents: Sequence[Precedent] = ()) -> list[Match]:
        """Best first, and only those with a trigger or a vote. A trigger outranks all else."""
        if "build" not in STEPS[classify(request)]:
            precedents = ()  # commits tell who does the work, and not who knows the answer
        votes: dict[str, dict[str, float]] = {domain: {} for domain in self._names}
        for term, weight in _cues(request).items():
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
        triggers = self._rules.get(domain, Triggers(())).triggers
        hits = tuple(trigger for trigger in triggers if _says(request, trigger))
        strongest = sorted(votes, key=lambda term: -votes[term])
        return Match(domain, hits, sum(votes.values()), tuple(strongest))


def _support_in(expert: Expert) -> dict[str, float]:
    """By term. The overview counts most, and a long expert does not win by its length."""
    counts: Counter[str] = Counter()
    for entry in expert.entries:
        text = f"{entry.topic} {entry.text}"
        weight = 5 if entry.section in ("overview", "core_implementation") else 1
        counts.update([*terms(text), *_FILE_NAME.findall(text)] * weight)
    scale = _USUAL_SIZE / max(counts.total(), 1)
    return {term: math.log1p(times * scale) ** 2 / 8 for term, times in counts.items()}


def _says(request: str, trigger: str) -> bool:
    """As whole words, in the singular or the plural."""
    phrase = r"\s+".join(map(re.escape, trigger.split()))
    return bool(phrase and re.search(rf"(?i)(?<![^\W_]){phrase}(e?s)?(?![^\W_])", request))
