"""References such as `cart.py:12` and `cart.py#L12` whose lines are somewhere else by now."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import compress

from garden_tui.doctor.stale.checkout import Checkout, named
from garden_tui.doctor.stale.claim import FalseClaim
from garden_tui.doctor.stale.cues import stance
from garden_tui.doctor.stale.sources import Source
from garden_tui.doctor.stale.versions import FileVersion, first_where, texts, versions
from garden_tui.git import roles
from garden_tui.git.commits import Commit
from garden_tui.text.lines import lines_of
from garden_tui.text.wording import count

_NUMBERED = re.compile(r"[:L][1-9]")
"""Spares most lines the slower pattern."""
_REFERENCE = re.compile(
    r"(?<![\w./@+:~$}>-])(?P<path>[\w./@+-]++)(?::L?|#L)"
    r"(?P<lines>(?P<first>[1-9]\d{0,5})(?:(?P<dash>[-–]L?)(?P<last>\d{1,6}))?)(?![\w-]|\.\d)"
)


def check(sources: Sequence[Source], checkout: Checkout) -> Iterator[FalseClaim]:
    for source in sources:
        for number, text in enumerate(source.lines, 1):
            for found in _REFERENCE.finditer(text) if _NUMBERED.search(text) else ():
                path = cited_file(found["path"], source, checkout)
                is_meant = path and not _is_sample(source, number, found)
                if is_meant and (claim := _claim(source, number, found, path, checkout)):
                    yield claim


def cited_file(cited: str, source: Source, checkout: Checkout) -> str:
    """The one file that is meant, or nothing."""
    root = checkout.project.places.root
    for folder in (source.path.parent, source.skill_root, root):
        if folder and folder.is_relative_to(root):
            path = posixpath.normpath(f"{folder.relative_to(root).as_posix()}/{cited}")
            if path in checkout.files:
                return path
    ends = [path for path in checkout.files if path.endswith(f"/{cited}")] if "." in cited else []
    return ends[0] if len(ends) == 1 and not roles.is_under(ends[0], roles.VENDORED) else ""


def _is_sample(source: Source, number: int, found: re.Match[str]) -> bool:
    """In a command or in sample output, the number only shows the syntax."""
    before = found.string[: found.start()]
    if number - 1 in source.fenced:
        return True
    in_command = before.count("`") % 2 == 1 and before.endswith(" ")
    return in_command or stance(source, number, found.start()) != "current"


def _claim(
    source: Source, number: int, found: re.Match[str], path: str, checkout: Checkout
) -> FalseClaim | None:
    cited = range(int(found["first"]) - 1, int(found["last"] or found["first"]))
    today = _stripped(checkout.read(path))
    if not cited or not today:
        return None
    then, later = _when_written(source, found[0], path, checkout)
    if _was_off(found, then, cited):
        return None
    now = ""
    if place := _place_now(then, cited, today):
        if len(set(place) & set(cited)) * 2 > len(cited):
            return None  # a reader still lands on the right lines
        now = f"{place.start + 1}{found['dash']}{place.stop}" if found["dash"] else f"{place.stop}"
        truth = f"{found[0]} is now at {now}"
    elif len(today) <= cited.start < len(then):
        truth = f"{found[0]} is past the end of {path}, which has {count(len(today), 'line')}"
    else:
        return None
    commit = _mover(then, cited, later, checkout)
    truth += f"; those lines first changed in {named(commit)}"
    now = now and found[0].removesuffix(found["lines"]) + now
    place_in_text = (source.path, number, *found.span())
    return FalseClaim("stale-line", *place_in_text, found[0], truth, f"{path}:lines", commit, now)


def _was_off(found: re.Match[str], then: list[str], cited: range) -> bool:
    """The line quotes code that stood only further down, so a new number would be wrong too."""
    quotes = [quote for quote in found.string.split("`")[1::2] if quote and found[0] not in quote]
    places = [n for n, line in enumerate(then) if any(quote in line for quote in quotes)]
    return bool(places) and places[0] >= cited.stop


def _when_written(
    source: Source, reference: str, path: str, checkout: Checkout
) -> tuple[list[str], list[FileVersion]]:
    """The cited file as it was when the reference was first committed, and its versions since."""
    root, history = checkout.project.places.root, checkout.history
    if not source.path.is_relative_to(root):
        return [], []
    written = _first_cited(source.path.relative_to(root).as_posix(), reference, checkout)
    if not written:
        return [], []
    every = versions(checkout, path)
    later = [v for v in every if history.ranks[v.commit.sha] > history.ranks[written.sha]]
    earlier = every[: len(every) - len(later)]
    name = earlier[-1].path if earlier else path
    return _stripped(texts(checkout, [FileVersion(written, name)])[0]), later


def _first_cited(page: str, reference: str, checkout: Checkout) -> Commit | None:
    """Follows a sentence that was moved or copied. None if it is uncommitted or too old."""
    history, drafts = checkout.history, versions(checkout, page)
    cites = partial(_cites, reference)
    while (first := first_where(checkout, drafts, cites)) < len(drafts):
        commit = drafts[first].commit
        if commit.sha in history.boundary or "" in texts(checkout, drafts[:first][-1:]):
            break
        if not commit.parents:
            return commit
        parent = history.by_sha[commit.parents[0]]
        changed = (c.old_path or c.path for c in commit.changes if c.status != "A")
        twins = (roles.folder(page) + name for name in ("CLAUDE.md", "AGENTS.md"))
        pages = [FileVersion(parent, path) for path in (*changed, *twins) if path.endswith(".md")]
        origin = next(compress(pages, map(cites, texts(checkout, pages))), None)
        if not origin:
            return commit
        before = history.ranks[commit.sha]
        drafts = [
            v for v in versions(checkout, origin.path) if history.ranks[v.commit.sha] < before
        ]
    return None


def _cites(reference: str, text: str) -> bool:
    lines = (line for line in lines_of(text) if reference in line)
    return any(found[0] == reference for line in lines for found in _REFERENCE.finditer(line))


def _place_now(then: list[str], cited: range, today: list[str]) -> range | None:
    """Where the cited lines are today, if both ends are still there."""
    lines = then[cited.start : cited.stop]
    if len(lines) < len(cited) or not any(map(str.isalnum, "".join(lines))):
        return None
    starts = [n for n, line in enumerate(today) if line == lines[0]]
    starts = [n for n in starts if today[n : n + len(lines)] == lines]
    if cited.start in starts:
        return cited
    if len(starts) == 1 and then.count(lines[0]) == 1:
        return range(starts[0], starts[0] + len(lines))
    blocks = SequenceMatcher(None, then, today).get_matching_blocks()
    moved = {old + n: new + n for old, new, size in blocks if size > 2 for n in range(size)}
    if cited[0] in moved and cited[-1] in moved:
        return range(moved[cited[0]], moved[cited[-1]] + 1)
    return None


def _mover(then: list[str], cited: range, later: list[FileVersion], checkout: Checkout) -> Commit:
    lines = slice(cited.start, cited.stop)
    index = first_where(checkout, later, lambda text: _stripped(text)[lines] != then[lines])
    return later[index].commit if index < len(later) else checkout.uncommitted


def _stripped(text: str) -> list[str]:
    return [line.strip() for line in lines_of(text)]
