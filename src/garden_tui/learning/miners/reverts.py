"""Reverts: what was tried and taken back, and why, unless it landed again later."""

import re
from collections.abc import Iterator, Sequence

from garden_tui.git import kinds, roles
from garden_tui.git.commits import Commit
from garden_tui.host.instructions import rule_paths
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate, Revision, change, cite, drop
from garden_tui.learning.material import Material
from garden_tui.learning.miners import messages
from garden_tui.learning.miners.miner import Miner
from garden_tui.learning.miners.phrases import listing
from garden_tui.learning.miners.survival import is_back
from garden_tui.learning.ranking import freshness
from garden_tui.queue.details import Evidence

NAME = "reverts"

_REVERTED = re.compile(r"This reverts commit (\w{7,})")
_NO_LESSON = re.compile(
    r"(?i)no longer (need|necess|requir)|not needed|any ?more|now that"
    r"|(has|have) been (releas|fix|resolv)|work ?around|temporar|for now"
    r"|accident|by mistake|re-?(land|apply)|\b(later|until|yet)\b"
)


def _mine(material: Material) -> Iterator[Candidate]:
    traces = material.traces
    reverts = [(n, t) for n, t in enumerate(traces.ordinary) if _title(t.commit)]
    for position, (commit, touched, _) in reverts[::-1][: weights.MOST_REVERTS]:
        live = [path for path in touched if path in traces.files]
        paths = tuple([p for p in live if roles.role(p) in ("code", "config")] or live)[:2]
        if not (paths and (title := _title(commit)) and (reason := _reason(commit))):
            continue
        named = _REVERTED.search(commit.body)
        tried = material.history.find(named[1]) if named else None
        yield Candidate(
            "add",
            NAME,
            f"{NAME}:{title}",
            f'When you change {listing(paths, "or")}, do not retry "{title}", which was reverted.',
            reason,
            section="known_issues",
            confidence=weights.REVERT_RANK,
            evidence=(
                *map(cite, filter(None, (commit, tried))),
                *(Evidence("was put back", path=path) for path in paths),
            ),
            support="tried once, and reverted",
            paths=paths,
            scope=tuple(map(rule_paths.for_path, paths)),
            rank=weights.REVERT_RANK * freshness(position, traces),
            facts=commit,
        )


def _title(commit: Commit) -> str:
    return kinds.gist(kinds.reverted_subject(commit.subject))


def _reason(commit: Commit) -> str | None:
    cause = messages.cause(commit.body)
    return cause.quote if cause and cause.weight > weights.REVERT_CAUSE else None


def _check(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    patches = material.patches([candidate.fact(Commit) for candidate in candidates])
    for candidate, hunks in zip(candidates, patches, strict=True):
        revert = candidate.fact(Commit)
        texts = tuple(material.snapshot.read(hunk.path for hunk in hunks).values())
        if _NO_LESSON.search(f"{revert.subject} {revert.body}"):
            yield drop(candidate, "it was taken back only for a while, or had served its purpose")
        elif again := _landed_again(revert, material):
            yield drop(candidate, f"it landed again in {again.short}")
        elif is_back(hunks, texts):
            yield drop(candidate, "the lines that it took out are back")
        else:
            yield change(candidate, "it has not landed again", checked=True)


def _landed_again(revert: Commit, material: Material) -> Commit | None:
    title = _title(revert)
    for commit in reversed(material.history.commits):
        if commit.sha == revert.sha:
            break
        if not commit.is_merge and (title in commit.subject or revert.sha in commit.body):
            return commit
    return None


MINER = Miner(NAME, _mine, _check)
