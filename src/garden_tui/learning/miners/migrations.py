"""Migrations: one call or import was replaced by another in many places, and is now rare."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import astuple

from garden_tui.git import roles
from garden_tui.git.commits import Commit
from garden_tui.git.contents import Patch
from garden_tui.git.kinds import is_bot, is_release
from garden_tui.groups import grouped
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate, Revision, change, cite, drop
from garden_tui.learning.material import Material
from garden_tui.learning.miners import messages
from garden_tui.learning.miners.miner import Miner
from garden_tui.learning.miners.phrases import code
from garden_tui.learning.ranking import freshness
from garden_tui.library import manifests
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Evidence, Migration
from garden_tui.text.code import DEFINES, IMPORT
from garden_tui.text.wording import count

_NAME = r"(?!(?:the|an?|our|its|it|this|own|new|old)\b )(?:--|@)?[A-Za-z_]\w*(?:(?:[./-]|::?)\w+)*"
_DOTTED = re.compile(r"@[\w-]+/[\w-]+|[A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)*")
_ADDRESS = re.compile(r"https?://\S+")
_NEW, _OLD = (rf"[`'\"]?(?P<{side}>{_NAME})[?!]?(?:\(\))?[`'\"]?" for side in ("new", "old"))
_ANNOUNCEMENTS = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"\b(?:use|prefer) {_NEW} (?:instead of|over|rather than|in place of|not) {_OLD}",
        rf"\breplace (?:deprecated |uses? of )?{_OLD} (?:with|by) {_NEW}",
        rf"\b(?:switch|migrate|move) (?:\w+ )?from {_OLD} to {_NEW}",
        rf"\b(?:switch|migrate|move) (?:\w+ )?to {_NEW} from {_OLD}",
        rf"(?=\S{{1,200}}+ in favou?r){_OLD} in favou?r of {_NEW}",
    )
]

NAME = "migrations"

_HINT = re.compile(
    r"(?i)\b(replace|migrate|instead of|rather than|in favou?r|prefer|switch (to|from))\b"
)
_PAST = ("lock", "notes", "changelog")
"""The roles of files in which an old name may stand without being used."""


class Swap(NamedTuple):
    old: str
    new: str
    places: int
    paths: tuple[str, ...]
    is_announced: bool
    """The subject names both sides."""


@lru_cache(maxsize=2000)
def swaps(subject: str, hunks: Patch) -> tuple[Swap, ...]:
    """Leaves out renames of the project's own functions, whose old names no longer work."""
    hunks = tuple(h for h in hunks if h.removed and roles.role(h.path) not in ("lock", "notes"))
    found = list(_announced(subject, hunks)) or list(_repeated(hunks))
    removed = "\n".join(line for hunk in hunks for line in hunk.removed)
    return tuple(swap for swap in found if not defines(swap.old, removed))


def uses(name: str, text: str) -> int:
    return len(_word(name).findall(text)) if name in text else 0


def defines(name: str, text: str) -> bool:
    own = re.split(r"\.|::", name)[-1]
    lines = (line for line in text.split("\n") if own in line and not IMPORT.search(line))
    return own in text and bool(re.search(rf"{DEFINES}{re.escape(own)}\b", "\n".join(lines)))


@lru_cache(maxsize=1000)
def _word(name: str) -> re.Pattern[str]:
    return re.compile(rf"{re.escape(name)}(?<![\w-]{re.escape(name)})(?![\w-])")


def _announced(subject: str, hunks: Patch) -> Iterator[Swap]:
    for found in filter(None, (pattern.search(subject[:300]) for pattern in _ANNOUNCEMENTS)):
        old, new = found["old"], found["new"]
        gone: Counter[str] = Counter()
        for path, removed, added in hunks:
            before, after = (_ADDRESS.sub("", "\n".join(side)) for side in (removed, added))
            gone[path] += uses(old, before) - uses(old, after)
        if +gone and any(uses(new, "\n".join(hunk.added)) for hunk in hunks):
            yield Swap(old, new, (+gone).total(), tuple(+gone), True)


def _repeated(hunks: Patch) -> Iterator[Swap]:
    """From lines in which exactly one call or import was replaced by another."""
    places: dict[tuple[str, str], list[str]] = {}
    for path, removed, added in hunks:
        if len(removed) != len(added) or roles.role(path) not in ("code", "test"):
            continue
        for before, after in zip(removed, added, strict=True):
            olds, news = _callees(before), _callees(after)
            if len(olds - news) == len(news - olds) == 1:
                places.setdefault((min(olds - news), min(news - olds)), []).append(path)
    for (old, new), paths in places.items():
        yield Swap(old, new, len(paths), tuple(dict.fromkeys(paths)), False)


def _callees(line: str) -> set[str]:
    is_import = IMPORT.search(line)
    names = _DOTTED.finditer(line[:300])
    return {name[0] for name in names if is_import or line.startswith("(", name.end())}


_uses = lru_cache(maxsize=300_000)(uses)


def _mine(material: Material) -> Iterator[Candidate]:
    traces = material.traces
    commits = [
        t.commit for t in traces.every[::-1] if 0 < len(t.commit.changes) <= weights.SWAP_FILES
    ]
    latest = commits[: weights.SWAP_COMMITS]
    hinted = [c for c in commits if _HINT.search(c.subject)][: weights.SWAP_COMMITS]
    once_each = {commit.sha: commit for commit in latest + hinted}.values()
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
        if places >= weights.SUPPORT and is_wide and (confidence := _confidence(cases)):
            yield _draft(cases, confidence, paths, material)


def _is_moved_module(name: str, commit: Commit) -> bool:
    moved = (change.old_path for change in commit.changes if change.old_path)
    return any(roles.stem(path) in name.lower().split(".") for path in moved)


def _confidence(cases: Sequence[tuple[Commit, Swap]]) -> float:
    """How sure it is that the swap was deliberate, and not a side effect of other work."""
    if any(swap.is_announced for _, swap in cases):
        return weights.ANNOUNCED_SWAP_RANK
    said = "\n".join(f"{commit.subject} {commit.body}" for commit, _ in cases)
    if all(uses(name, said) for name in cases[0][1][:2]):
        return weights.NAMED_SWAP_RANK
    return weights.SILENT_SWAP_RANK if len(cases) >= weights.SUPPORT else 0


def _advice(old: str, new: str, paths: Sequence[str]) -> str:
    for role, work in (("test", "tests"), ("docs", "docs")):
        if all(roles.role(path) == role for path in paths):
            return f"When you write {work}, use {code(new)}, not {code(old)}."
    return f"When you would reach for {code(old)}, use {code(new)} instead."


def _scope(paths: Sequence[str]) -> tuple[str, ...]:
    """Every file of the kinds that were converted: the next use will be in another one."""
    paths = [path for path in paths if roles.role(path) in ("code", "test")] or paths
    kinds = [kind for kind, _ in Counter(map(roles.extension, paths)).most_common()]
    top = {path.partition("/")[0] for path in paths}
    if not all(re.fullmatch(r"\.\w+", kind) for kind in kinds):
        return ()
    is_apart = len(top) == 1 and top <= {*roles.TESTS, "doc", "docs"}
    return tuple(f"{min(top)}/**/*{kind}" if is_apart else f"*{kind}" for kind in kinds)


def _reason(commit: Commit, old: str, new: str, material: Material) -> str:
    """What the author said, or else what the commit shows. Empty for an old, unexplained one."""
    cause = messages.cause(commit.body)
    quotes = [cause.quote] if cause and cause.weight > weights.MIGRATION_CAUSE else []
    quotes += filter(messages.is_quotable, messages.sentences(commit.body))
    if told := [quote for quote in quotes if uses(old, quote) or uses(new, quote)]:
        return told[0]
    if "deprecat" in commit.subject.replace(old, "").replace(new, "").lower():
        return f"{code(old)} is deprecated."
    for path, removed, _ in material.patches([commit])[0]:
        is_dropped = manifests.kind_of(path) and uses(old, "\n".join(removed))
        if is_dropped and not uses(old, material.snapshot.text(path)):
            return f"{code(old)} was taken out of {code(path)}, so it may not even be installed."
    if (material.history.commits[-1].day - commit.day).days > weights.SETTLED_DAYS:
        return ""
    return (
        f"The existing uses were converted in {commit.day.year}, "
        f"so {code(old)} would bring back a second way to do the same thing."
    )


def _draft(
    cases: Sequence[tuple[Commit, Swap]], confidence: float, paths: list[str], material: Material
) -> Candidate:
    commit, swap = max(cases, key=lambda case: case[1].places)
    old, new = swap.old, swap.new
    places = sum(swap.places for _, swap in cases)
    position = sum(trace.commit.time <= commit.time for trace in material.traces.ordinary)
    names, shas = set(map(roles.name, paths)), {commit.sha for commit, _ in cases}
    touched = {path for t in material.traces.every if t.commit.sha in shas for path in t.paths}
    live = sorted(p for p in touched & material.history.files if roles.name(p) in names)
    return Candidate(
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
        scope=_scope(paths),
        rank=confidence * freshness(position, material.traces) + weights.CONVERSION * places,
        details=Migration(old, new, tuple(sorted(set(map(roles.extension, paths))))),
        subjects=(old, new),
        facts=places,
    )


def _check(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    in_use = (p for p in sorted(material.history.files) if roles.role(p) not in _PAST)
    by_extension = grouped(in_use, roles.extension)
    for candidate in candidates:
        paths = (p for e in _migration(candidate).extensions for p in by_extension.get(e, ()))
        texts, (was, now) = material.snapshot.read(paths), candidate.subjects
        left = {path: n for path, text in texts.items() if (n := _lingers(was, now, text))}
        old, new = sum(left.values()), sum(_uses(now, t) for t in texts.values())
        today = f"{old or 'none'} left"
        converted = candidate.fact(int)
        most_left = min(weights.LEFT_PER_NEW * new, weights.LEFT_PER_CONVERTED * converted)
        if new < weights.SUPPORT or not candidate.paths or old > most_left:
            yield drop(candidate, f"it did not take hold: {today}, beside {new:,} of {code(now)}")
        elif not candidate.why:
            yield drop(candidate, "it was settled years ago, and no reason was given")
        elif not old and _is_own(candidate, texts):
            why = "the old name was the project's own, and is no longer there to use"
            yield drop(candidate, why)
        else:
            examples = list(left)[: weights.MOST_COUNTER]
            counter = tuple(Evidence("still uses the old name", path=path) for path in examples)
            support = f"{candidate.support}, {today}"
            why = f"it took hold: {support}"
            yield change(candidate, why, checked=True, counter=counter, support=support)


@lru_cache(maxsize=300_000)
def _lingers(old: str, new: str, text: str) -> int:
    """Counts the uses of `old`, and names such as `old_plugin`, which are parts of it."""
    if old not in text:
        return 0
    return uses(old, text) + (0 if old in new else text.count(f"{old}_"))


def _is_own(candidate: Candidate, texts: dict[str, str]) -> bool:
    """Whether the old name was probably the project's: undotted, with a successor defined here."""
    old, new = candidate.subjects
    users = (text for text in texts.values() if _uses(new, text))
    return old.isidentifier() and any(defines(new, text) for text in users)


def _migration(delta: Delta) -> Migration:
    assert isinstance(delta.details, Migration)
    return delta.details


def _judge(delta: Delta, commits: Sequence[Commit], material: Material) -> Iterator[bool | None]:
    if not isinstance(delta.details, Migration):  # its record was edited by hand
        yield from (None for _ in commits)
        return
    old, new, extensions = astuple(delta.details)
    for hunks in material.patches(commits):
        own = [hunk for hunk in hunks if roles.extension(hunk.path) in extensions]
        before = "\n".join(line for hunk in own for line in hunk.removed)
        after = "\n".join(line for hunk in own for line in hunk.added)
        if uses(old, after) > uses(old, before):
            yield False
        else:
            yield True if uses(new, after) > uses(new, before) else None


MINER = Miner(NAME, _mine, _check, judge=_judge)
