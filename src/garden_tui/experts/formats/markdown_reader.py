"""Reads instructions, and commands with an embedded `## Expertise`, into sections and entries."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from garden_tui.experts import sections
from garden_tui.experts.model import Document, Entry, Mutability, Section, with_ids
from garden_tui.findings import Finding
from garden_tui.text import bullets, markdown
from garden_tui.text.lines import line_at
from garden_tui.text.markdown import Heading, Markdown
from garden_tui.text.wording import slug

DATED = re.compile(r"\A\*\*[^\n]*\n+\*\[\d{4}-\d\d-\d\d\]\*: ")
"""How an entry in the embedded template starts: a bold title, then the date."""
_NOT_UTF8 = re.compile("[\0\ud800-\udfff]")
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
        elif next((h for h in page.above(heading.start) if _is_fixed(page, h)), None) == heading:
            found.append(_section(path, page, heading, is_fixed=True))
    return _document(path, text, found)


def expertise_heading(text: str) -> Heading | None:
    if "expertise" not in text.lower():
        return None
    page = markdown.parse(text)
    own = (heading for heading in page.headings if heading.start not in page.generated)
    return next((h for h in own if h.level == 2 and slug(h.name) == "expertise"), None)


def _protects(page: Markdown, heading: Heading) -> bool:
    is_title = heading.level == 1 and heading == page.headings[0]
    return (sections.is_protected_title if is_title else sections.is_protected)(heading.name)


def _is_fixed(page: Markdown, heading: Heading) -> bool:
    return _protects(page, heading) or (heading.level <= 2 and slug(heading.name) == "report")


def _document(path: Path, text: str, found: list[Section]) -> Document:
    page = markdown.parse(text)
    found = [s for s in found if s.entries or s.line - 1 not in page.generated]
    found = _with_inner(path, page, found)
    if not (bad := _NOT_UTF8.search(text)):
        return Document(path, text, with_ids(found))
    line = line_at(text, bad.start())
    problem = Finding("error", "unreadable", path, line, "not UTF-8 text", blocks_writing=True)
    return Document(path, text, with_ids(found), (problem,))


def _with_inner(path: Path, page: Markdown, found: list[Section]) -> list[Section]:
    """A quote or an item that holds a protected heading is a section of its own."""
    guards = {h.start + 1: h for h in page.inner_headings if sections.is_protected(h.name)}
    result = []
    for section in found:
        inner, free = [], []
        for entry in section.entries:
            held = (guards[n] for n in range(entry.line, entry.end_line + 1) if n in guards)
            if not section.protected and (guard := next(held, None)):
                whole = replace(guard, start=entry.line - 1, body_start=entry.line - 1)
                inner.append(_section(path, page, replace(whole, stop=entry.end_line), True))
            else:
                free.append(entry)
        result += [replace(section, entries=tuple(free)), *inner]
    return result


def _section(path: Path, page: Markdown, heading: Heading, is_fixed: bool = False) -> Section:
    """A fixed section includes its subsections. One under a protected heading is protected too."""
    above = (h for h in page.above(heading.start) if _protects(page, h))
    guard = heading if is_fixed else next(above, None)
    mutability: Mutability = "mutable"
    if guard:
        mutability = "immutable" if sections.is_safety(guard.name) else "stable"
    stop = heading.stop if is_fixed else heading.body_stop
    name, parents = heading.title, tuple(h.title for h in page.above(heading.start) if h != heading)
    entries = tuple(
        Entry(path, name, topic, _statement(text), text, first + 1, last, mutability, "", parents)
        for topic, text, first, last in _entries(page, heading.body_start, stop)
    )
    line = max(heading.start + 1, 1)
    return Section(path, name, line, stop, mutability, guard is not None, entries, parents)


def _entries(page: Markdown, start: int, stop: int) -> Iterator[tuple[str, str, int, int]]:
    """Each one's topic, text and lines. A bold line names the list or paragraph under it."""
    topic, title = "", None
    for passage in page.passages(start, stop):
        first, last = passage.start, passage.stop
        if last == first + 1 and (label := _LABEL.fullmatch(page.lines[first].strip())):
            topic, title = label[1].rstrip(":"), first
            continue
        if passage.kind != "item":
            topic = ""
            first = title if title is not None and page.is_blank(title + 1, first) else first
        title = None
        text = bullets.unescape(bullets.read(page.uncommented(first, last) or [""]))
        yield topic, text + page.stamp_in(first, last), first, last


def _statement(text: str) -> str:
    return bullets.without_stamp(DATED.sub("", text))
