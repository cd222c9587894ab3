"""Reads instructions, and commands with an embedded `## Expertise`, into sections and entries."""

import re
from collections.abc import Iterator
from pathlib import Path

from garden_tui.experts import sections
from garden_tui.experts.model import Document, Entry, Mutability, Section, with_ids
from garden_tui.findings import Finding
from garden_tui.text import bullets, markdown
from garden_tui.text.markdown import Heading, Markdown
from garden_tui.text.wording import slug

DATED = re.compile(r"\A\*\*[^\n]*\n+\*\[\d{4}-\d\d-\d\d\]\*: ")
"""How an entry in the embedded template starts: a bold title, then the date."""
_LABEL = re.compile(r"\*\*((?:(?!\*\*).)+)\*\*:?")


def read_instructions(path: Path, text: str) -> Document:
    """A section for each heading, and one for any text before the first."""
    page = markdown.parse(text)
    first = page.headings[0].start if page.headings else len(page.lines)
    top = _section(path, page, Heading(0, "(top)", page.body_start - 1, 0, first, first))
    found = [_section(path, page, heading) for heading in page.headings]
    return _document(path, text, [top, *found] if top.entries else found)


def read_embedded(path: Path, text: str) -> Document:
    """The categories under `## Expertise`, and the stable `## Workflow` and `## Report`."""
    page, expertise, found = markdown.parse(text), expertise_heading(text), []
    for heading in page.headings:
        if expertise and expertise.start <= heading.start < expertise.stop:
            section = _section(path, page, heading)
            found += [section] if section.entries or heading != expertise else []
        elif heading.level <= 2 and _is_fixed(heading.title):
            found.append(_section(path, page, heading, is_fixed=True))
    return _document(path, text, found)


def expertise_heading(text: str) -> Heading | None:
    headings = markdown.parse(text).headings if "expertise" in text.lower() else []
    return next((h for h in headings if h.level == 2 and slug(h.title) == "expertise"), None)


def _is_fixed(title: str) -> bool:
    return sections.is_protected(title) or slug(title) == "report"


def _document(path: Path, text: str, found: list[Section]) -> Document:
    if "\0" not in text:
        return Document(path, text, with_ids(found))
    line = text.count("\n", 0, text.index("\0")) + 1
    problem = Finding("error", "unreadable", path, line, "not UTF-8 text", blocks_writing=True)
    return Document(path, text, with_ids(found), (problem,))


def _section(path: Path, page: Markdown, heading: Heading, is_fixed: bool = False) -> Section:
    """A fixed section includes its subsections. One under a protected heading is protected too."""
    above = (h for h in page.above(heading.start) if h.level > 1 and sections.is_protected(h.title))
    guard = heading if is_fixed else next(above, None)
    mutability: Mutability = "mutable"
    if guard:
        mutability = "immutable" if sections.is_safety(guard.title) else "stable"
    stop = heading.stop if is_fixed else heading.body_stop
    entries = tuple(
        Entry(path, heading.title, topic, _statement(text), text, first + 1, last, mutability)
        for topic, text, first, last in _entries(page, heading.body_start, stop)
    )
    line = max(heading.start + 1, 1)
    return Section(path, heading.title, line, stop, mutability, guard is not None, entries)


def _entries(page: Markdown, start: int, stop: int) -> Iterator[tuple[str, str, int, int]]:
    """Each one's topic, text and lines. A bold line names the list or paragraph under it."""
    topic, title = "", None
    for passage in page.passages(start, stop):
        first, last = passage.start, passage.stop
        if last == first + 1 and (label := _LABEL.fullmatch(page.lines[first].strip())):
            topic, title = label[1].rstrip(":"), first
            continue
        if passage.kind != "item":
            topic, first = "", first if title is None else title
        title = None
        yield topic, bullets.unescape(bullets.read(page.lines[first:last])), first, last


def _statement(text: str) -> str:
    return bullets.without_stamp(DATED.sub("", text))
