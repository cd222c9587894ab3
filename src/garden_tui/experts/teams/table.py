"""The table of experts in `CLAUDE.md`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from garden_tui.text import markdown
from garden_tui.text.lines import Splice, lines_of, splice
from garden_tui.text.wording import one_line, slug

_RULE = re.compile(r"\s*\|[-:| \t]+")
_EMPTY = ["## Experts", "", "| Domain | Purpose | Location |", "| --- | --- | --- |"]
_COLUMNS = {
    "location": r"location|path|folder|director|where|file|expertise",
    "members": r"agents|commands|team",
    "purpose": r"purpose|description|focus|scope|cover|use|what|when",
}


@dataclass(frozen=True)
class ExpertRow:
    domain: str
    purpose: str
    location: str
    members: str


def has_table(text: str) -> bool:
    return _find(lines_of(text)) is not None


def with_rows(text: str, rows: Sequence[ExpertRow]) -> str | None:
    """A known domain keeps its own words, and only its location is corrected.

    None if there is no table, and the file ends inside a code block.
    """
    if not has_table(text):
        text = markdown.append(text, _EMPTY)
    for row in rows:
        if (table := _find(lines := lines_of(text))) is None:
            return None
        text = splice(text, _placed(lines, table, row))
    return text


def _placed(lines: list[str], table: range, row: ExpertRow) -> Splice:
    kinds = [_kind(title) for title in _cells(lines[table.start])][1:]
    for number in table[2:]:
        name, *cells = _cells(lines[number])
        if slug(name).removesuffix("-expert") == slug(row.domain):
            old = dict(zip(kinds, cells, strict=False)).get("location", "").strip("`")
            is_off = old and row.location.rstrip("/") not in old
            line = lines[number].replace(old, row.location) if is_off else lines[number]
            return Splice(number, number + 1, [line])
    mark = "`" if len(table) == 2 or "`" in _cells(lines[table.stop - 1])[0] else ""
    values = {"location": f"`{row.location}`", "members": row.members, "purpose": row.purpose}
    cells = [f"{mark}{row.domain}{mark}", *(values.pop(kind, "") for kind in kinds)]
    # An `@` would import a file into every session.
    escaped = (re.sub(r"([|@<])", r"\\\1", one_line(cell)) for cell in cells)
    return Splice(table.stop, table.stop, [f"| {' | '.join(escaped)} |"])


def _find(lines: list[str]) -> range | None:
    """A table of domains that speaks of experts, itself or in its heading."""
    code, heading = markdown.fenced(lines), ""
    for start, line in enumerate(lines[:-1]):
        heading = line if line.startswith("#") and not code[start] else heading
        if not code[start] and line.lstrip().startswith("|") and _RULE.fullmatch(lines[start + 1]):
            stop = start
            while stop < len(lines) and lines[stop].lstrip().startswith("|"):
                stop += 1
            is_of_domains = re.search(r"(?i)domain|expert|^name$", _cells(line)[0])
            if is_of_domains and "expert" in " ".join([heading, *lines[start:stop]]).lower():
                return range(start, stop)
    return None


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip().strip("|"))]


def _kind(title: str) -> str:
    return next((kind for kind, words in _COLUMNS.items() if re.search(words, title, re.I)), "")
