"""Fixes: a commit whose body gives the cause of a bug, quoted for the next person in that file.

A fix that came with a test or a comment is left out, since those already give the warning.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from garden_tui.git import kinds, roles
from garden_tui.git.cochange import Trace, Traces, union
from garden_tui.git.commits import Commit
from garden_tui.git.kinds import TRIVIAL, is_fix
from garden_tui.groups import grouped
from garden_tui.host.instructions import rule_paths
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate, Revision, change, cite, drop
from garden_tui.learning.material import Material
from garden_tui.learning.miners import messages
from garden_tui.learning.miners.miner import Miner
from garden_tui.learning.miners.phrases import listing, lower_first
from garden_tui.learning.miners.survival import is_undone
from garden_tui.learning.ranking import freshness
from garden_tui.queue.details import Evidence
from garden_tui.text import meaning
from garden_tui.text.code import COMMENT
from garden_tui.text.wording import count

NAME = "fixes"
# Verbs that begin advice for later changes too. "Add" or "move" describe only the one commit.
_LASTING_VERBS = """always await call check clamp close compare compute convert copy decode
    don't encode ensure escape exclude fetch filter flush guard hold ignore include install
    keep limit load lock never normalise normalize parse pass pin prefer preserve quote
    read redirect reject reset retry round run send sanitize set skip
    sort store strip treat use validate verify wait wrap write"""
_LASTING = re.compile(
    rf"(?i)(do not|{'|'.join(_LASTING_VERBS.split())}) "
    r"(?!(the )?(correct|right|proper))"
)
_NEEDS_CONTEXT = re.compile(r"(?i)^\S+ (it|them|this|these|those)\b|(:|instead)$")
_COMMENT = re.compile(rf"{COMMENT.pattern}\s*(\S+ ){{5}}")
_INLINE_TEST = re.compile(r"\s*(#\[(\w+::)?test|>>> )")
_GENERAL = re.compile(r"(?i)\b(always|never|every|all|before|after)\b")


def _mine(material: Material) -> Iterator[Candidate]:
    traces = material.traces
    fixes = {n: t for n, t in enumerate(traces.ordinary) if _may_teach(t.commit.subject)}
    all_fixes = union(1 << n for n, trace in fixes.items() if is_fix(trace.commit.subject))
    tested = {roles.extension(path) for path in traces.changed if roles.is_test(path)}
    candidates = []
    for position, trace in fixes.items():
        paths = _mended(trace, traces)
        cause = messages.cause(trace.commit.body) if 0 < len(paths) <= weights.FIX_FILES else None
        if not (cause and (cause.tells_of_harm or is_fix(trace.commit.subject))):
            continue
        if advice := _lasting_advice(trace.commit.subject, trace.commit.body):
            heat = max((traces.changed[path] & all_fixes).bit_count() for path in paths)
            merit = _merit(advice, paths, heat, tested) * cause.weight * freshness(position, traces)
            candidates.append((merit, position, paths, advice, cause.quote, heat))
    best = sorted(candidates, reverse=True)[: weights.MOST_FIXES]
    for merit, position, paths, advice, quote, heat in best:
        commit = fixes[position].commit
        yield Candidate(
            "add",
            NAME,
            _key(commit.subject, quote),
            f"When you change {listing(paths, 'or')}, {lower_first(advice)}.",
            quote,
            section="known_issues",
            confidence=round(merit, 3),
            evidence=(cite(commit), *(Evidence("was mended", path=path) for path in paths)),
            support=f"one of {count(heat, 'fix', 'fixes')} there" if heat > 1 else "from one fix",
            paths=paths,
            scope=tuple(map(rule_paths.for_path, paths)),
            rank=merit,
            facts=commit,
        )


def _key(subject: str, cause: str) -> str:
    """Made from the message, to survive a rebase. A short subject ("fix crash") is not unique."""
    return f"{NAME}:{subject}" if len(subject.split()) > 2 else f"{NAME}:{subject}:{cause}"


@lru_cache(maxsize=10_000)
def _may_teach(subject: str) -> bool:
    """Many fixes are not called so, and say "use X instead of Y" or "escape X"."""
    advises = _LASTING.match(kinds.gist(subject)) and not TRIVIAL.search(subject)
    return bool(advises) or is_fix(subject)


def _mended(trace: Trace, traces: Traces) -> tuple[str, ...]:
    """The code that held the bug, or else the configuration. Empty if the fix came with a test."""
    by_role = grouped(trace.paths, roles.role)
    paths = by_role.get("code") or by_role.get("config", [])
    return tuple(paths) if "test" not in by_role and traces.files.issuperset(paths) else ()


def _merit(advice: str, paths: Sequence[str], heat: int, tested: set[str]) -> float:
    """`heat` counts the fixes in these files. `tested` holds the extensions that have tests."""
    merit = weights.FIX_RANK * (1 + weights.HOT_SPOT * min(heat, weights.MOST_HEAT))
    is_testable = roles.role(paths[0]) == "code" and roles.extension(paths[0]) in tested
    return merit * (weights.TESTABLE if is_testable and not _GENERAL.search(advice) else 1.0)


@lru_cache(maxsize=10_000)
def _lasting_advice(subject: str, body: str) -> str | None:
    """An instruction in the message that holds for later changes too."""
    opening = messages.sentences(body)[: weights.ADVICE_SENTENCES]
    lines = (kinds.gist(subject), *map(messages.unlabelled, opening))
    short = (line.rstrip(".") for line in lines if len(line.split()) in weights.ADVICE_WORDS)
    cause = messages.cause(body)
    others = (line for line in short if not (cause and line in cause.quote))
    return next(
        (line for line in others if _LASTING.match(line) and not _NEEDS_CONTEXT.search(line)), None
    )


def _check(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    patches = material.patches([candidate.fact(Commit) for candidate in candidates])
    texts = material.snapshot.read(path for candidate in candidates for path in candidate.paths)
    for candidate, hunks in zip(candidates, patches, strict=True):
        names = {roles.name(path) for path in candidate.paths}
        own = tuple(hunk for hunk in hunks if roles.name(hunk.path) in names)
        added = [line for hunk in own for line in hunk.added]
        if any(map(_INLINE_TEST.match, added)):
            yield drop(candidate, "a test in the same file stands guard")
        elif any(map(_COMMENT.match, added)):
            yield drop(candidate, "a comment explains it where it matters")
        elif later := _overruled(candidate, material.traces):
            yield drop(candidate, f"{later.short} came back to the same matter: {later.subject}")
        elif is_undone(own, tuple(texts[path] for path in candidate.paths)):
            yield drop(candidate, "what it changed has been rewritten since")
        else:
            yield change(candidate, "nothing later has undone it", checked=True)


def _overruled(candidate: Candidate, traces: Traces) -> Commit | None:
    """A later commit to the same files, on the same subject."""
    fix = candidate.fact(Commit)
    matter = kinds.gist(fix.subject)
    for commit, _, _ in traces.newest_first(union(traces.changed[p] for p in candidate.paths)):
        if commit.sha == fix.sha:
            break
        if meaning.similarity(kinds.gist(commit.subject), matter) >= weights.SAME_MATTER:
            return commit
    return None


MINER = Miner(NAME, _mine, _check)
