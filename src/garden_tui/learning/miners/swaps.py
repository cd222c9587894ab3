"""Finds in one commit the names that it replaced by others."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from garden_tui.history.patches import Patch
from garden_tui.learning import roles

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
        rf"{_OLD} in favou?r of {_NEW}",
    )
]
IMPORT = re.compile(r"^\s*(import|from|use|require|#include)\b|\brequire\(|\buses: ")
_DEFINES = (
    r"\b(def|func|fn|function|class|struct|enum|type|interface|trait|const|let|var)"
    r"\s+(\(.*?\)\s*|self\.|mut )?{}\b"
)


class Swap(NamedTuple):
    old: str
    new: str
    places: int
    paths: tuple[str, ...]
    is_announced: bool
    """The subject names both sides."""


@lru_cache(maxsize=2000)
def swaps(subject: str, hunks: Patch) -> tuple[Swap, ...]:
    """A renamed function of the project's own is none: its old name cannot be used by mistake."""
    hunks = tuple(h for h in hunks if h.removed and roles.role(h.path) not in ("lock", "notes"))
    found = list(_announced(subject, hunks)) or list(_repeated(hunks))
    return tuple(swap for swap in found if not _is_rename(swap.old, hunks))


def uses(name: str, text: str) -> int:
    return len(_word(name).findall(text)) if name in text else 0


def defines(name: str, text: str) -> bool:
    own = re.split(r"\.|::", name)[-1]
    lines = (line for line in text.split("\n") if own in line and not IMPORT.search(line))
    return own in text and bool(re.search(_DEFINES.format(re.escape(own)), "\n".join(lines)))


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
    """Lines in which one call or import, and no other name, gave way to another."""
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


def _is_rename(old: str, hunks: Patch) -> bool:
    return defines(old, "\n".join(line for hunk in hunks for line in hunk.removed))
