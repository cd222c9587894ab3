"""The track record: how each accepted rule has fared in the commits that came after it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile

from garden_tui.git.cochange import Traces, in_first_names
from garden_tui.git.commits import Commit
from garden_tui.git.kinds import is_ordinary
from garden_tui.git.rules import Rule, tally
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate, Revision, cite
from garden_tui.learning.material import Material
from garden_tui.learning.miners import MINERS, links
from garden_tui.queue.details import HoldLine, LinkedFiles
from garden_tui.queue.items import Item
from garden_tui.rules import suggestions
from garden_tui.rules.dates import in_utc

ORIGIN = "track-record"

_MINERS = {miner.name: miner for miner in MINERS}


@dataclass(frozen=True)
class TrackRecord:
    domain: str
    entry: str
    trials: tuple[tuple[Commit, bool], ...]
    """Newest first: the later commits that met the rule, and whether they kept it."""

    @property
    def held(self) -> int:
        return sum(is_kept for _, is_kept in self.trials)

    @property
    def broken(self) -> int:
        return len(self.trials) - self.held

    @property
    def is_failing(self) -> bool:
        lately = replace(self, trials=self.trials[: weights.LATELY])
        return lately.broken >= weights.BREAKS and lately.broken > lately.held

    def __str__(self) -> str:
        return f"held {self.held}, broken {self.broken}" if self.trials else "never triggered"


def records(material: Material) -> Iterator[tuple[Item, TrackRecord]]:
    """For each accepted rule that commits can test, and whose entry is still there."""
    domains = {expert.domain for expert in material.experts}
    for verdict in material.verdicts:
        delta, miner = verdict.delta, _MINERS.get(verdict.delta.origin)
        judge = miner.judge if miner and delta.kind == "add" else None
        if verdict.status != "accepted" or not (judge or delta.rules):
            continue
        if (home := verdict.home) and home.entry and home.domain in domains:
            later = _later(verdict, material)
            if judge:
                commits = list(filter(is_ordinary, later[::-1]))[: weights.MOST_JUDGED]
                outcomes = zip(commits, judge(delta, commits, material), strict=True)
                trials = tuple((commit, kept) for commit, kept in outcomes if kept is not None)
            else:
                trials = _trials(delta.rules, later, material)
            yield verdict, TrackRecord(home.domain, home.entry.id, trials)


def reconsider(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    """A rule that keeps being broken comes back: to narrow, to get a check, or else to retire."""
    for verdict, record in records(material):
        # A check that came later than its lesson gets its own chance.
        since = "" if verdict.delta.check else material.checked_since.get(record.entry, "")
        record = replace(
            record, trials=tuple(t for t in record.trials if in_utc(t[0].time) > since)
        )
        if record.is_failing:
            retirement = _retirement(verdict, record)
            candidate = _narrowed(retirement, verdict, material) or _held(
                retirement, verdict, material
            )
            yield Revision((), (candidate or retirement,), retirement.support)


def _held(retirement: Candidate, verdict: Item, material: Material) -> Candidate | None:
    """The offer of a check, unless the rule has one, can have none, or was refused one."""
    check, key = links.check_for(verdict.delta.rules), f"{ORIGIN}:check:{verdict.delta.id}"
    is_decided = any(other.delta.key == key for other in material.verdicts)
    if check is None or is_decided or retirement.entries[0] in material.checked_since:
        return None
    assert verdict.home
    return replace(
        retirement,
        kind="update",
        key=key,
        text=suggestions.title(check),
        why=f"Commits keep forgetting this: {verdict.delta.text}",
        entries=(),
        details=HoldLine(verdict.home.lesson.file, verdict.delta.text),
        check=check,
    )


def _retirement(verdict: Item, record: TrackRecord) -> Candidate:
    return Candidate(
        "retire",
        ORIGIN,
        f"{ORIGIN}:retire:{record.entry}",
        f"Retire: {verdict.delta.text}",
        "Commits since it was accepted keep doing otherwise.",
        domain=record.domain,
        section=verdict.home.entry.section if verdict.home and verdict.home.entry else "",
        confidence=weights.RETIREMENT_RANK,
        evidence=tuple(cite(c) for c, kept in record.trials if not kept)[: weights.MOST_EVIDENCE],
        counter=tuple(cite(c) for c, kept in record.trials if kept)[: weights.MOST_COUNTER],
        support=f"since it was accepted: {record}",
        paths=verdict.delta.paths,
        entries=(record.entry,),
        checked=True,
    )


def _narrowed(retirement: Candidate, verdict: Item, material: Material) -> Candidate | None:
    later, rules = _later(verdict, material), verdict.delta.rules
    parts = {rule: TrackRecord("", "", _trials([rule], later, material)) for rule in rules}
    holding = [rule for rule, r in parts.items() if r.held >= weights.HELD_PER_BREAK * r.broken]
    details = verdict.delta.details
    origin = (isinstance(details, LinkedFiles) and details.miner) or verdict.delta.origin
    word = _MINERS[origin].word if origin in _MINERS else None
    if not (word and any(parts[rule].held for rule in holding)) or len(holding) == len(rules):
        return None
    return replace(
        retirement,
        kind="update",
        key=f"{ORIGIN}:update:{retirement.entries[0]}",
        text=word(holding),
        why="The rest of the earlier rule kept being broken.",
        details=LinkedFiles(tuple(holding), origin),
        check=links.check_for(holding),
    )


def _later(verdict: Item, material: Material) -> list[Commit]:
    """The commits since it was proposed; in a rewritten history, those since it was accepted."""
    delta, history = verdict.delta, material.history
    cited = {e.commit for e in (*delta.evidence, *delta.counter) if e.commit}
    cited |= {delta.head} if delta.head else set()
    commits = history.commits[-weights.WINDOW :]
    if cited <= history.by_sha.keys():
        return list(takewhile(lambda commit: commit.sha not in cited, reversed(commits)))[::-1]
    decided = datetime.fromisoformat(verdict.decided).timestamp() if verdict.decided else 0
    return [commit for commit in commits if commit.time > decided]


def _trials(
    rules: Sequence[Rule], later: Sequence[Commit], material: Material
) -> tuple[tuple[Commit, bool], ...]:
    """A rule whose target has been deleted counts as broken, so that it can be retired."""
    files = material.history.files | {rule.then for rule in rules}
    traces = Traces(in_first_names(later), files)
    record = tally(rules, traces)
    broken = {trace.commit.sha for trace in traces.newest_first(record.broken)}
    return tuple((t.commit, t.commit.sha not in broken) for t in traces.newest_first(record.met))
