"""Fixes and reverts whose messages give a cause.

One such commit is only a lead, since a subject is no rule. A fix becomes a lesson once the same
one has been needed again and again, and no test came with it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from garden_tui.git import kinds, roles
from garden_tui.git.cochange import Trace, Traces, union
from garden_tui.git.commits import Commit
from garden_tui.host.instructions import rule_paths
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate, Revision, change, cite, drop
from garden_tui.learning.material import Material
from garden_tui.learning.miners import messages
from garden_tui.learning.miners.miner import Miner
from garden_tui.learning.miners.phrases import listing, lower_first
from garden_tui.learning.ranking import freshness
from garden_tui.queue.details import Evidence
from garden_tui.text import meaning

# Verbs that begin advice for later changes too. "Add" or "move" describe only the one commit.
_LASTING = re.compile(
    r"(?i)(always|never|don't|do not|await|close|escape|exclude|include|keep|pass|pin|quote|round"
    r"|set|store|use|wrap) "
)
_PASSING = re.compile(r"(?i)no longer|not needed|temporar|for now|accident|by mistake|re-?land")


def _mine_fixes(material: Material) -> Iterator[Candidate]:
    traces = material.traces
    fixes = (t for t in _latest(traces) if kinds.is_fix(t[1].commit.subject))
    unguarded = ((n, t) for n, t in fixes if not any(map(roles.is_test, t.paths)))
    found = (_fix(position, trace, traces) for position, trace in unguarded)
    return islice(filter(None, found), weights.MOST_FIXES)


def _fix(position: int, trace: Trace, traces: Traces) -> Candidate | None:
    commit, paths, gist = trace.commit, _mended(trace, traces), kinds.gist(trace.commit.subject)
    if not (0 < len(paths) <= weights.FIX_FILES and (cause := messages.cause(commit.body))):
        return None
    there = traces.commits(union(traces.changed[path] for path in paths))
    same = [c for c in there if kinds.is_fix(c.subject) and _is_about(c, gist)]
    rank = weights.FIX_RANK * freshness(position, traces)
    text = f"Fixed in {listing(paths)}: {gist}"
    lead = _lead("fixes", commit.subject, text, cause, same or [commit], paths, rank)
    # Copies of one commit, on several branches or in one day's struggle, count once.
    times = min(len({c.day for c in same}), len({c.body for c in same}))
    if times < weights.SUPPORT or not _LASTING.match(gist):
        return lead
    text = f"When you change {listing(paths, 'or')}, {lower_first(gist)}."
    return replace(lead, text=text, lead="", support=f"fixed {times} times")


def _is_about(commit: Commit, gist: str) -> bool:
    return meaning.similarity(kinds.gist(commit.subject), gist) >= weights.SAME_MATTER


def _mine_reverts(material: Material) -> Iterator[Candidate]:
    traces = material.traces
    reverts = (t for t in _latest(traces) if kinds.reverted_subject(t[1].commit.subject))
    for position, trace in islice(reverts, weights.MOST_FIXES):
        commit, paths = trace.commit, _mended(trace, traces)[: weights.FIX_FILES]
        title = kinds.gist(kinds.reverted_subject(commit.subject))
        cause = messages.cause(commit.body)
        is_back = any(title in later.commit.subject for later in traces.ordinary[position + 1 :])
        if paths and cause and not (is_back or _PASSING.search(commit.body)):
            text = f"Tried in {listing(paths)}, and reverted: {title}"
            rank = weights.REVERT_RANK * freshness(position, traces)
            yield _lead("reverts", title, text, cause, [commit], paths, rank)


def _latest(traces: Traces) -> Iterator[tuple[int, Trace]]:
    return reversed(list(enumerate(traces.ordinary)))


def _mended(trace: Trace, traces: Traces) -> tuple[str, ...]:
    live = (path for path in trace.paths if path in traces.files)
    return tuple(path for path in live if roles.role(path) in ("code", "config"))


def _lead(
    origin: str,
    subject: str,
    text: str,
    cause: str,
    commits: Sequence[Commit],
    paths: tuple[str, ...],
    rank: float,
) -> Candidate:
    cited = map(cite, commits[: weights.MOST_EVIDENCE])
    return Candidate(
        "add",
        origin,
        f"{origin}:{subject}",  # made from the message, to survive a rebase
        text,
        cause,
        section="known_issues",
        confidence=round(rank, 3),
        evidence=(*cited, *(Evidence("was mended", path=path) for path in paths)),
        support="from one commit",
        paths=paths,
        scope=tuple(map(rule_paths.for_path, paths)),
        lead="it happened once, and only a reader of the code can tell if it will again",
        facts=commits[0],
    )


def _check(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    """A lesson needs a line of its latest fix to be in the code today."""
    for candidate in candidates:
        if candidate.lead:
            yield change(candidate, "its message gives a cause", checked=True)
            continue
        today = "\n".join(material.snapshot.read(candidate.paths).values())
        hunks = material.patches([candidate.fact(Commit)])[0]
        if any(line.strip() in today for h in hunks for line in h.added if len(line.strip()) > 5):
            yield change(candidate, f"a mistake that recurs: {candidate.support}", checked=True)
        else:
            yield drop(candidate, "what it changed has been rewritten since")


FIXES, REVERTS = Miner("fixes", _mine_fixes, _check), Miner("reverts", _mine_reverts, _check)
