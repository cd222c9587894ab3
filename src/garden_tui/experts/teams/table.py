"""The table of experts in the project's instructions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from garden_tui.text import markdown
from garden_tui.text.lines import Splice, lines_of, splice
from garden_tui.text.wording import one_line, slug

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
    return _find(text) is not None


def with_rows(text: str, rows: Sequence[ExpertRow]) -> str | None:
    """The text with these rows. In a row that exists, only the location is corrected.

    None if there is no table, and the file ends inside a code block.
    """
    if not has_table(text):
        text = markdown.append(text, _EMPTY)
    for row in rows:
        if (table := _find(text)) is None:
            return None
        text = splice(text, _placed(lines_of(text), table, row))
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


def _find(text: str) -> range | None:
    """The lines of a table of domains that speaks of experts, itself or in its heading."""
    page = markdown.parse(text)
    for table in page.tables:
        rows, heading = page.lines[table.start : table.stop], page.above(table.start)[-1:]
        is_of_domains = re.search(r"(?i)domain|expert|^name$", _cells(rows[0])[0])
        if is_of_domains and "expert" in " ".join([*(h.title for h in heading), *rows]).lower():
            return table
    return None


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip().strip("|"))]


def _kind(title: str) -> str:
    return next((kind for kind, words in _COLUMNS.items() if re.search(words, title, re.I)), "")
