"""Mending false claims in any of the project's files, and saying which ones are left."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from garden_tui.errors import BadFile, BadText
from garden_tui.experts.citations import citations
from garden_tui.experts.curator.desk import Desk
from garden_tui.experts.discovery import READERS
from garden_tui.experts.model import ExpertKind
from garden_tui.groups import grouped
from garden_tui.host.agents import grants
from garden_tui.queue.details import Correction, FalseName, Repair
from garden_tui.store import files
from garden_tui.text import frontmatter, markdown
from garden_tui.text.lines import lines_of
from garden_tui.text.mending import mentions
from garden_tui.text.mending.manuscript import Manuscript
from garden_tui.text.mending.mentions import Mention

_BY_HAND = "it needs a person's wording"


def repair(desk: Desk, details: Repair) -> None:
    for file, names in grouped(details.names, lambda name: name.file).items():
        path = desk.root / file
        if not path.resolve().is_relative_to(desk.root):
            numbers = (number - 1 for name in names for number, *_ in name.places)
            _note(desk, path, numbers, "it is outside the project")
            continue
        lines = lines_of(desk.draft.read(path) or "")
        found = {name: list(_located(name, lines)) for name in names}
        unproved = (m.line for name in names if name.needs_a_person for m in found[name])
        _note(desk, path, unproved, _BY_HAND)
        _mend(desk, path, [m for name in names if not name.needs_a_person for m in found[name]])


def correct(desk: Desk, details: Correction) -> None:
    """An item of the first release holds only names, so their places are looked for now."""
    for expert in desk.experts:
        for document in desk.current(expert).documents:
            found = [
                Mention(cited.line - 1, cited.start, cited.stop, now)
                for cited in citations(document)
                if cited.is_current and (now := details.cited.get(cited.name)) is not None
                if now or not cited.is_denied
            ]
            _mend(desk, document.path, found)
    for path in (desk.root / name for name in details.grants):
        text = desk.draft.read(path) or ""
        lines = lines_of(text)
        granted = [
            Mention(number, start, start + len(old), new)
            for number in _grant_lines(text)
            for old, new in details.cited.items()
            for start in mentions.columns(lines[number], old)
        ]
        _mend(desk, path, granted)


def _located(name: FalseName, lines: list[str]) -> Iterator[Mention]:
    numbers = mentions.lines_with(lines, name.words)
    followed = mentions.followed(name.lines, [lines[number] for number in numbers])
    for _, index, nth in name.places:
        if index in followed:
            number = numbers[followed[index]]
            for start in mentions.columns(lines[number], name.words)[nth : nth + 1]:
                yield Mention(number, start, start + len(name.words), name.now)


def _mend(desk: Desk, path: Path, found: Sequence[Mention]) -> None:
    if not found:
        return
    text = desk.draft.read(path) or ""
    fixed, granting = _fixed_lines(desk, path, text), _grant_lines(text)
    for cause, stuck in grouped((m.line for m in found if m.line in fixed), fixed.get).items():
        _note(desk, path, stuck, str(cause))
    manuscript = Manuscript(text, path.suffix, {*fixed, *granting})
    left = manuscript.mend(m for m in found if m.line not in fixed and m.line not in granting)
    _note(desk, path, left, _BY_HAND)
    mended = manuscript.text
    if granted := [m for m in found if m.line in granting and m.line not in fixed]:
        tools = {lines_of(text)[m.line][m.start : m.stop]: m.now for m in granted}
        try:
            mended = grants.revise(mended, tools)
        except BadText as error:
            _note(desk, path, (m.line for m in granted), error.cause)
    try:
        desk.draft.write(path, mended)
    except BadFile as error:
        _note(desk, path, (m.line for m in found), error.cause)


def _grant_lines(text: str) -> set[int]:
    return {number for place in frontmatter.key_lines(text, "tools") for number in place}


def _fixed_lines(desk: Desk, path: Path, text: str) -> dict[int, str]:
    """The lines that are never changed, each with the reason."""
    kinds: set[ExpertKind] = {"instructions"} if path.suffix == ".md" else set()
    for expert in (expert for expert in desk.experts if path in expert.files):
        if expert.read_only:
            return dict.fromkeys(range(len(lines_of(text))), expert.read_only)
        kinds.add("embedded" if path in expert.team else expert.kind)
    sections = (s for kind in kinds for s in READERS[kind](path, text).sections if s.protected)
    fixed = {n: "the section is protected" for s in sections for n in range(s.line - 1, s.end_line)}
    generated = markdown.parse(text).generated if path.suffix == ".md" else ()
    return fixed | dict.fromkeys(generated, "a tool writes it")


def _note(desk: Desk, path: Path, numbers: Iterable[int], cause: str) -> None:
    """Names the lines as they are numbered on disk, though other items may have cut some since."""
    if not (numbers := sorted(set(numbers))):
        return
    saved = files.read_if_possible(path)
    if path in desk.draft.written():
        followed = mentions.followed(lines_of(saved), lines_of(desk.draft.read(path) or ""))
        origins = {now: then for then, now in followed.items()}
        numbers = [origins.get(number, number) for number in numbers]
    place = f"{desk.project.places.relative(path)}:{', '.join(str(n + 1) for n in numbers)}"
    desk.draft.notes.append(f"Not mended in {place}: {cause}")
