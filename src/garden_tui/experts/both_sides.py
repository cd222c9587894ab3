"""Settles a merge conflict by keeping both sides' entries, each one whole.

Git's markers cut through entries, since it moves the lines that both sides share out of the
conflict. So each side is read as a file of its own, and the two are joined entry by entry.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import pairwise
from pathlib import Path

from garden_tui.errors import BadFile, BadText, in_file
from garden_tui.experts.discovery import READERS
from garden_tui.experts.model import Document
from garden_tui.project import Project
from garden_tui.store.change import Draft
from garden_tui.text import bullets, conflicts, markdown, outline
from garden_tui.text.conflicts import Conflict
from garden_tui.text.lines import Splice, lines_of, splice

_DATE_FIELD = re.compile(r"^ *timestamp: .*", re.M)


@dataclass(frozen=True)
class _Piece:
    """An entry, or one line that is part of none, such as a heading."""

    section: str
    topic: str
    lines: tuple[str, ...]
    is_entry: bool
    gap: tuple[str, ...] = field(default=(), compare=False)
    """The blank lines before it."""
    text: str = field(default="", compare=False)
    """Of an entry, as it is read."""


def unresolved(project: Project, path: Path, text: str) -> list[Conflict]:
    """Markers in a block of code are an example, unless a merge under way has put them there."""
    found = list(conflicts.find(text))
    if not found or path.suffix != ".md":
        return found
    fenced, lines, ours = markdown.fenced(text), lines_of(text), _staged(project, path, 2)

    def is_new(conflict: Conflict) -> bool:
        block = "\n".join(lines[conflict.start : conflict.end + 1])
        return ours is not None and block not in "\n".join(lines_of(ours))

    return [conflict for conflict in found if conflict.start not in fenced or is_new(conflict)]


def keep_both(project: Project, draft: Draft, path: Path) -> None:
    text = draft.read(path) or ""
    if not (found := unresolved(project, path, text)):
        draft.notes.append(f"{project.places.relative(path)} has no conflict any more")
        return
    try:
        with in_file(path):
            sides = conflicts.sides(text, found)
            base = _staged(project, path, 1) or "\n".join(sides.base or ())
            lines = _joined(path, sides.ours, sides.theirs, lines_of(base))
    except BadFile as error:
        line = error.line or found[0].start + 1
        raise BadFile(path, f"needs merging by hand: {error.cause}", line) from error
    draft.write(path, splice(text, Splice(0, len(lines_of(text)), lines)))
    draft.notes.append(f"Mark it as resolved with `git add {project.places.relative(path)}`")


def _staged(project: Project, path: Path, stage: int) -> str | None:
    name = project.places.relative(path.resolve())
    return project.git.read(f":{stage}", name) if project.places.git_dir else None


def _joined(path: Path, our_lines: list[str], their_lines: list[str], base: list[str]) -> list[str]:
    sides = _read(path, our_lines), _read(path, their_lines)
    ours, theirs = map(_pieces, sides)
    # What one side removed or reworded, and the other left alone, does not come back.
    dropped = {p for p in _pieces(_read(path, base)) if p.is_entry} - (set(ours) & set(theirs))
    ours, theirs = ([p for p in side if p not in dropped] for side in (ours, theirs))
    twins = {_undated(piece): piece for piece in ours if piece.is_entry and piece not in theirs}
    theirs = [piece if piece in ours else twins.get(_undated(piece), piece) for piece in theirs]
    pieces = list(_union(ours, theirs))
    if not sides[0].is_yaml:
        pieces = list(_spaced(pieces, {*pairwise(ours), *pairwise(theirs)}))
    lines = [line for piece in pieces for line in (*piece.gap, *piece.lines)]
    lines += our_lines[len(lines_of("\n".join(our_lines).rstrip())) :]
    _verify(_read(path, lines), sides, Counter(ours) | Counter(theirs))
    return lines


def _undated(piece: _Piece) -> tuple[str, str, str]:
    """Equal for one lesson that two people accepted on different days."""
    return piece.section, piece.topic, _DATE_FIELD.sub("", bullets.without_stamp(piece.text))


def _read(path: Path, lines: Sequence[str]) -> Document:
    kind = READERS["instructions" if path.suffix == ".md" else "yaml"]
    return kind(path, "".join(f"{line}\n" for line in lines))


def _pieces(document: Document) -> list[_Piece]:
    lines, starts = lines_of(document.text), {entry.line - 1: entry for entry in document.entries}
    pieces, number, end = [], 0, 0
    while number < len(lines):
        if not lines[number].strip():
            number += 1
            continue
        entry, section = starts.get(number), document.section_at(number + 1)
        stop = entry.end_line if entry else number + 1
        own, gap = tuple(lines[number:stop]), tuple(lines[end:number])
        topic, text = (entry.topic, entry.text) if entry else ("", "")
        pieces.append(_Piece(section.name if section else "", topic, own, bool(entry), gap, text))
        number = end = stop
    return pieces


def _union(ours: list[_Piece], theirs: list[_Piece]) -> Iterator[_Piece]:
    matcher = SequenceMatcher(None, ours, theirs, autojunk=False)
    only_theirs = Counter(theirs) - Counter(ours)
    for tag, start, stop, first, last in matcher.get_opcodes():
        if tag == "equal":
            yield from ours[start:stop]
            continue
        section = ours[start - 1].section if start else ""
        new = [p for p in theirs[first:last] if not p.is_entry or only_theirs[p]]
        both = [*_ranked(ours[start:stop], section), *_ranked(new, section)]
        yield from (piece for _, piece in sorted(both, key=lambda pair: pair[0]))


def _ranked(pieces: list[_Piece], section: str) -> Iterator[tuple[int, _Piece]]:
    """First what goes on with the open list, then new groups in its section, then new sections."""
    rank = 0
    for piece in pieces:
        rank = max(rank, 2 if piece.section != section else int(not piece.is_entry))
        yield rank, piece


def _spaced(pieces: list[_Piece], known: set[tuple[_Piece, _Piece]]) -> Iterator[_Piece]:
    """Markdown needs a blank line where the sides meet, except inside a list or a table."""
    yield from pieces[:1]
    for last, piece in pairwise(pieces):
        is_seam = last.is_entry and not piece.gap and (last, piece) not in known
        is_tight = _is_row(last) and _is_row(piece)
        yield replace(piece, gap=("",)) if is_seam and not is_tight else piece


def _is_row(piece: _Piece) -> bool:
    return bool(bullets.MARKER.match(piece.lines[0])) or piece.lines[0].startswith("|")


def _verify(result: Document, sides: Sequence[Document], wanted: Counter[_Piece]) -> None:
    got = Counter(_pieces(result))
    if any(piece.is_entry for piece in wanted - got):
        raise BadText("the two sides do not fit together entry by entry")
    if all(side.valid for side in sides) and not result.valid:
        raise BadText("keeping both sides would make it invalid")
    if twice := _repeated_keys(result) - _repeated_keys(sides[0]) - _repeated_keys(sides[1]):
        raise BadText(f"both sides set `{min(twice)}`")
    known = [_protected(side) for side in sides]
    for name, lines in _protected(result).items():
        if all(lines != side.get(name) for side in known):
            raise BadText(f"both sides changed `{name}`, which is protected")


def _protected(document: Document) -> dict[str, list[str]]:
    lines = lines_of(document.text)
    return {
        section.name: [line for line in lines[section.line - 1 : section.end_line] if line.strip()]
        for section in document.sections
        if section.protected
    }


def _repeated_keys(document: Document) -> set[str]:
    """A YAML reader keeps only the last of them. In Markdown, the frontmatter is YAML."""
    stop = None if document.is_yaml else markdown.parse(document.text).body_start
    root = outline.parse([line for line in lines_of(document.text)[:stop] if line != "---"])
    counts = (Counter(child.key for child in node.children) for node in root.walk())
    return {key for keys in counts for key, times in keys.items() if key and times > 1}
