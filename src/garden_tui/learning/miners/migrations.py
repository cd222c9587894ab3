"""Migrations: one call or import was replaced by another in many places, and is now rare."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import lru_cache

from garden_tui.history.commits import Commit
from garden_tui.learning import roles
from garden_tui.learning.delta import Delta, Evidence
from garden_tui.learning.insight import Insight, Revision, change, cite, drop
from garden_tui.learning.material import Material
from garden_tui.learning.miners import messages
from garden_tui.learning.miners.linking import grouped
from garden_tui.learning.miners.miner import Miner
from garden_tui.learning.miners.swaps import Swap, defines, swaps, uses
from garden_tui.learning.phrases import code
from garden_tui.learning.traces import is_bot, is_release
from garden_tui.text.wording import count

NAME = "migrations"
LATEST = 60
HINTED = 60
"""Patches are read for the latest commits, and for the latest whose subjects hint at a swap."""
MOST_FILES = 60
PLACES = 3
RARE = 0.25
"""The old name's uses today, at most, for each use of the new one."""
SETTLED = timedelta(days=4 * 365)
"""After so long, nobody goes back to the old name unless there is a reason to."""

_HINT = re.compile(
    r"(?i)\b(replace|migrate|instead of|rather than|in favou?r|prefer|switch (to|from))\b"
)
_PAST = ("lock", "notes", "changelog")
"""The roles of files in which an old name may stand without being used."""
_uses = lru_cache(maxsize=300_000)(uses)


def _mine(material: Material) -> Iterator[Insight]:
    traces = material.traces
    commits = [t.commit for t in traces.every[::-1] if 0 < len(t.commit.changes) <= MOST_FILES]
    hinted = [commit for commit in commits if _hints(commit.subject)][:HINTED]
    once_each = {commit.sha: commit for commit in commits[:LATEST] + hinted}.values()
    chosen = [commit for commit in once_each if not (is_bot(commit) or is_release(commit))]
    found = (
        (commit, swap)
        for commit, hunks in zip(chosen, material.patches(chosen), strict=True)
        for swap in swaps(commit.subject, hunks)
        if not _is_moved_module(swap.old, commit)
    )
    for cases in grouped(found, lambda case: case[1][:2]).values():
        places = sum(swap.places for _, swap in cases)
        paths = sorted({path for _, swap in cases for path in swap.paths})
        is_wide = len(paths) > 1 or cases[0][1].is_announced
        if places >= PLACES and is_wide and (confidence := _confidence(cases, len(paths))):
            yield _draft(cases, confidence, paths, material)


def _is_moved_module(name: str, commit: Commit) -> bool:
    moved = (change.old_path for change in commit.changes if change.old_path)
    return any(roles.stem(path) in name.lower().split(".") for path in moved)


def _confidence(cases: Sequence[tuple[Commit, Swap]], files: int) -> float:
    """How surely the swap was the point, and no side effect of other work."""
    if any(swap.is_announced for _, swap in cases):
        return 0.8
    said = "\n".join(f"{commit.subject} {commit.body}" for commit, _ in cases)
    named = sum(bool(uses(name, said)) for name in cases[0][1][:2])
    if named == 2:
        return 0.6 + 0.1 * (files >= PLACES)
    return 0.55 if len(cases) >= PLACES else 0


def _advice(old: str, new: str, paths: Sequence[str]) -> str:
    for role, work in (("test", "tests"), ("docs", "docs")):
        if all(roles.role(path) == role for path in paths):
            return f"When you write {work}, use {code(new)}, not {code(old)}."
    return f"When you would reach for {code(old)}, use {code(new)} instead."


def _reason(commit: Commit, old: str, new: str, material: Material) -> str:
    """What the author said, or else what the commit shows. Empty if that is long settled."""
    plain = filter(messages.is_quotable, messages.sentences(commit.body))
    told = [sentence for sentence in plain if uses(old, sentence) or uses(new, sentence)]
    cause = messages.cause(commit.body)
    if cause and cause.weight > 0.85 and (uses(old, cause.quote) or uses(new, cause.quote)):
        return cause.quote
    if told:
        return told[0]
    if "deprecat" in commit.subject.replace(old, "").replace(new, "").lower():
        return f"{code(old)} is deprecated."
    for path, removed, _ in material.patches([commit])[0]:
        is_dropped = roles.is_manifest(path) and uses(old, "\n".join(removed))
        if is_dropped and not uses(old, material.snapshot.text(path)):
            return f"{code(old)} was taken out of {code(path)}, so it may not even be installed."
    if material.history.commits[-1].day - commit.day > SETTLED:
        return ""
    return (
        f"The existing uses were converted in {commit.day.year}, "
        f"so {code(old)} would bring back a second way to do the same thing."
    )


@lru_cache(maxsize=10_000)
def _hints(subject: str) -> bool:
    return bool(_HINT.search(subject))


def _draft(
    cases: Sequence[tuple[Commit, Swap]], confidence: float, paths: list[str], material: Material
) -> Insight:
    commit, swap = max(cases, key=lambda case: case[1].places)
    old, new = swap.old, swap.new
    places = sum(swap.places for _, swap in cases)
    position = sum(trace.commit.time <= commit.time for trace in material.traces.ordinary)
    names, shas = set(map(roles.name, paths)), {commit.sha for commit, _ in cases}
    touched = {path for t in material.traces.every if t.commit.sha in shas for path in t.paths}
    live = sorted(p for p in touched & material.history.files if roles.name(p) in names)
    breadth = min(places, 100) / 5000  # picks the widest of one commit's swaps
    return Insight(
        "add",
        NAME,
        f"{NAME}:{old} {new}",
        _advice(old, new, paths),
        _reason(commit, old, new, material),
        section="best_practices",
        confidence=confidence,
        evidence=(
            *(cite(c) for c, _ in cases),
            *(Evidence("was moved over", path=p) for p in live[:3]),
        ),
        support=f"{count(places, 'use')} converted",
        paths=tuple(live[:5]),
        rank=confidence * material.traces.freshness(position) + breadth,
        details={"old": old, "new": new, "extensions": sorted(set(map(roles.extension, paths)))},
        subjects=(old, new),
        facts=places,
    )


def _check(insights: Sequence[Insight], material: Material) -> Iterator[Revision]:
    in_use = (p for p in sorted(material.history.files) if roles.role(p) not in _PAST)
    by_extension = grouped(in_use, roles.extension)
    for insight in insights:
        paths = (p for e in insight.details["extensions"] for p in by_extension.get(e, ()))
        texts, (was, now) = material.snapshot.read(paths), insight.subjects
        left = {path: n for path, text in texts.items() if (n := _lingers(was, now, text))}
        old, new = sum(left.values()), sum(_uses(now, t) for t in texts.values())
        today = f"{old or 'none'} left"
        if new < PLACES or not insight.paths or old > min(RARE * new, 1.5 * insight.facts):
            yield drop(insight, f"it did not take hold: {today}, beside {new:,} of {code(now)}")
        elif not insight.why:
            yield drop(insight, "it was settled years ago, and no reason was given")
        elif not old and _is_own(insight, texts):
            yield drop(insight, "the old name was the project's own, and is no longer there to use")
        else:
            counter = tuple(Evidence("still uses the old name", path=path) for path in left)[:4]
            support = f"{insight.support}, {today}"
            yield change(
                insight, f"it took hold: {support}", checked=True, counter=counter, support=support
            )


@lru_cache(maxsize=300_000)
def _lingers(old: str, new: str, text: str) -> int:
    """Also as the start of a longer name, as a package's parts are often called."""
    if old not in text:
        return 0
    return uses(old, text) + (0 if old in new else text.count(f"{old}_"))


def _is_own(insight: Insight, texts: dict[str, str]) -> bool:
    """A bare name that gave way to one defined here. A library's name is rarely bare."""
    old, new = insight.subjects
    users = (text for text in texts.values() if _uses(new, text))
    return old.isidentifier() and any(defines(new, text) for text in users)


def _judge(delta: Delta, commits: Sequence[Commit], material: Material) -> Iterator[bool | None]:
    old, new, extensions = (delta.details[name] for name in ("old", "new", "extensions"))
    for hunks in material.patches(commits):
        own = [hunk for hunk in hunks if roles.extension(hunk.path) in extensions]
        before = "\n".join(line for hunk in own for line in hunk.removed)
        after = "\n".join(line for hunk in own for line in hunk.added)
        if uses(old, after) > uses(old, before):
            yield False
        else:
            yield True if uses(new, after) > uses(new, before) else None


MINER = Miner(NAME, _mine, _check, judge=_judge)
