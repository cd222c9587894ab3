"""Migrations: a commit said "use this instead of that", and the old way is still within reach."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec.structs import astuple

from garden_tui.git import roles
from garden_tui.git.commits import Commit
from garden_tui.git.contents import Patch
from garden_tui.git.kinds import is_bot
from garden_tui.learning import weights
from garden_tui.learning.candidate import Candidate, Revision, change, cite, drop
from garden_tui.learning.material import Material
from garden_tui.learning.miners import messages
from garden_tui.learning.miners.miner import Miner
from garden_tui.learning.miners.phrases import code
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Evidence, Migration
from garden_tui.text.code import DEFINES
from garden_tui.text.wording import count

NAME = "migrations"

_NAME = r"(?!(?:the|an?|our|its|it|this|own|new|old)\b )(?:--|@)?[A-Za-z_]\w*(?:(?:[./-]|::?)\w+)*"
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
_HINT = re.compile(r"(?i)\b(use|prefer|replace|switch|migrate|move|favou?r)\b")
_NOT_CODE = re.compile(r"""(?m)"[^"\n]{0,300}"|'[^'\n]{0,300}'|(^|\s)(//|#|\* ).*""")


def _mine(material: Material) -> Iterator[Candidate]:
    commits = (t.commit for t in material.traces.every[::-1] if _HINT.search(t.commit.subject))
    announced = [
        (commit, found["old"], found["new"])
        for commit in commits
        if 0 < len(commit.changes) <= weights.SWAP_FILES and not is_bot(commit)
        for found in filter(None, (p.search(commit.subject[:300]) for p in _ANNOUNCEMENTS))
    ][: weights.SWAP_COMMITS]
    patches = material.patches([commit for commit, _, _ in announced])
    for (commit, old, new), patch in zip(announced, patches, strict=True):
        converted = _converted(old, new, patch, material)
        if converted.total() >= weights.SUPPORT and len(converted) > 1:
            yield _draft(commit, old, new, converted)


def _converted(old: str, new: str, patch: Patch, material: Material) -> Counter[str]:
    """For each of today's source files, how often the one name gave way to the other."""
    gone: Counter[str] = Counter()
    came: Counter[str] = Counter()
    for path, removed, added in patch:
        path = material.moves.get(path, path)
        if roles.role(path) in ("code", "test") and path in material.history.files:
            before, after = "\n".join(removed), "\n".join(added)
            gone[path] += _uses(old, before) - _uses(old, after)
            came[path] += _uses(new, after) - _uses(new, before)
    return Counter({path: n for path, n in gone.items() if n > 0 and came[path] > 0})


def _draft(commit: Commit, old: str, new: str, converted: Counter[str]) -> Candidate:
    paths, endings = sorted(converted), sorted(set(map(roles.extension, converted)))
    told = (s for s in messages.quotable(commit.body) if _mentions(old, s) or _mentions(new, s))
    return Candidate(
        "add",
        NAME,
        f"{NAME}:{old} {new}",
        f"Use {code(new)}, not {code(old)}.",
        messages.cause(" ".join(told)) or "",
        section="best_practices",
        confidence=weights.MIGRATION_RANK,
        evidence=(cite(commit), *(Evidence("was moved over", path=path) for path in paths[:3])),
        support=f"{count(converted.total(), 'use')} converted",
        paths=tuple(paths),
        details=Migration(old, new, tuple(endings)),
        subjects=(old, new),
    )


def _check(candidates: Sequence[Candidate], material: Material) -> Iterator[Revision]:
    sources = [path for path in sorted(material.history.files) if roles.role(path) != "lock"]
    for candidate in candidates:
        assert isinstance(candidate.details, Migration)
        endings = tuple(filter(None, candidate.details.extensions))
        texts = material.snapshot.read(path for path in sources if path.endswith(endings))
        yield _tested(candidate, endings, texts)


def _tested(candidate: Candidate, endings: Sequence[str], texts: dict[str, str]) -> Revision:
    """It holds in the widest folder around the converted files that has no use of the old name."""
    old, new = candidate.subjects
    left = [path for path, text in texts.items() if _uses(old, text)]
    around = roles.common_folder(map(roles.folder, candidate.paths))
    clean = (f for f in ("", *roles.folders(around)) if not any(p.startswith(f) for p in left))
    folder = next(clean, None)
    users = [p for p, text in texts.items() if p.startswith(folder or "") and _uses(new, text)]
    if folder is None or len(users) < weights.SUPPORT:
        return drop(
            candidate, f"it did not take hold: {count(len(left), 'file')} with the old name"
        )
    own = re.compile(rf"{DEFINES}{re.escape(new)}\b")
    if not left and any(own.search(text) for text in texts.values() if new in text):
        return drop(candidate, "the old name was the project's own, and is no longer there to use")
    lead = ""
    if not left:
        lead = "nothing shows that the old name is still there to use"
    elif not candidate.why:
        lead = "its commit gives no reason"
    return change(
        candidate,
        "it took hold",
        checked=True,
        text=f"In {code(folder)}, use {code(new)}, not {code(old)}." if folder else candidate.text,
        paths=candidate.paths[: weights.MOST_NAMES],
        scope=tuple(f"{folder}**/*{ending}" if folder else f"*{ending}" for ending in endings),
        details=Migration(old, new, tuple(endings), folder),
        lead=lead,
    )


def _mentions(name: str, text: str) -> int:
    return len(_word(name).findall(text)) if name in text else 0


def _uses(name: str, source: str) -> int:
    """Outside comments and strings."""
    lines = (line for line in source.split("\n") if name in line) if name in source else ()
    return sum(_mentions(name, _NOT_CODE.sub(" ", line)) for line in lines)


@lru_cache(maxsize=1000)
def _word(name: str) -> re.Pattern[str]:
    return re.compile(rf"{re.escape(name)}(?<![\w-]{re.escape(name)})(?![\w-])")


def _judge(delta: Delta, commits: Sequence[Commit], material: Material) -> Iterator[bool | None]:
    if not isinstance(delta.details, Migration):  # its record was edited by hand
        yield from (None for _ in commits)
        return
    old, new, extensions, folder = astuple(delta.details)
    for hunks in material.patches(commits):
        inside = (hunk for hunk in hunks if hunk.path.startswith(folder))
        own = [hunk for hunk in inside if roles.extension(hunk.path) in extensions]
        before = "\n".join(line for hunk in own for line in hunk.removed)
        after = "\n".join(line for hunk in own for line in hunk.added)
        if _mentions(old, after) > _mentions(old, before):
            yield False
        else:
            yield True if _mentions(new, after) > _mentions(new, before) else None


MINER = Miner(NAME, _mine, _check, judge=_judge)
