"""Reads instructions, and commands with an embedded `## Expertise`, into sections and entries."""

import re
from collections.abc import Iterator
from pathlib import Path

from garden_tui.experts import sections
from garden_tui.experts.model import Document, Entry, Mutability, Section, with_ids
from garden_tui.findings import Finding
from garden_tui.text import bullets, markdown
from garden_tui.text.lines import BOM, lines_of
from garden_tui.text.markdown import Heading
from garden_tui.text.wording import slug

DATED = re.compile(r"\A\*\*[^\n]*\n+\*\[\d{4}-\d\d-\d\d\]\*: ")
"""How an entry in the embedded template starts: a bold title, then the date."""
_LABEL = re.compile(r"\*\*((?:(?!\*\*).)+)\*\*:?")


def read_instructions(path: Path, text: str) -> Document:
    reader = _MarkdownReader(path, text)
    start = markdown.frontmatter_stop(reader.lines)
    first = reader.headings[0].start if reader.headings else len(reader.lines)
    top = Heading(0, "(top)", start - 1, first, first)
    found = [reader.section(heading) for heading in (top, *reader.headings)]
    return reader.document([s for s in found if s.entries or s.name != top.title])


def read_embedded(path: Path, text: str) -> Document:
    """The categories under `## Expertise`, and the stable `## Workflow` and `## Report`."""
    reader = _MarkdownReader(path, text)
    expertise = expertise_heading(reader.headings)
    found = []
    for heading in reader.headings:
        if expertise and expertise.start <= heading.start < expertise.stop:
            section = reader.section(heading)
            found += [section] if section.entries or heading is not expertise else []
        elif heading.level <= 2 and _is_fixed(heading.title):
            found.append(reader.fixed_section(heading))
    return reader.document(found)


def expertise_heading(headings: list[Heading]) -> Heading | None:
    return next((h for h in headings if h.level == 2 and slug(h.title) == "expertise"), None)


def holds_expertise(text: str) -> bool:
    mentions_it = re.search(r"^ {0,3}##[ \t]+\W*expertise", text.removeprefix(BOM), re.M | re.I)
    return bool(mentions_it and expertise_heading(markdown.headings(lines_of(text))))


def _is_fixed(title: str) -> bool:
    return sections.is_protected(title) or slug(title) == "report"


class _MarkdownReader:
    def __init__(self, path: Path, text: str) -> None:
        self.path, self.text, self.lines = path, text, lines_of(text)
        self.code, self.headings = markdown.fenced(self.lines), markdown.headings(self.lines)
        self._guarded = [h for h in self.headings if h.level > 1 and sections.is_protected(h.title)]

    def document(self, found: list[Section]) -> Document:
        problems = []
        if (position := self.text.find("\0")) >= 0:
            line = self.text.count("\n", 0, position) + 1
            problems.append(
                Finding(
                    "error", "unreadable", self.path, line, "not UTF-8 text", blocks_writing=True
                )
            )
        return Document(self.path, self.text, with_ids(found), tuple(problems))

    def section(self, heading: Heading) -> Section:
        """A heading's own text. Under a protected heading, it is protected too."""
        guard = next((h for h in self._guarded if h.start <= heading.start < h.stop), None)
        mutability = sections.mutability(guard.title, is_yaml=False) if guard else "mutable"
        return self._section(heading, heading.body_stop, mutability, guard is not None)

    def fixed_section(self, heading: Heading) -> Section:
        mutability: Mutability = "immutable" if sections.is_safety(heading.title) else "stable"
        return self._section(heading, heading.stop, mutability, True)

    def _section(self, head: Heading, stop: int, mutability: Mutability, guarded: bool) -> Section:
        entries = tuple(
            Entry(self.path, head.title, topic, _statement(text), text, first + 1, last, mutability)
            for topic, text, first, last in self._blocks(head.start + 1, stop)
        )
        line = max(head.start + 1, 1)
        return Section(self.path, head.title, line, stop, mutability, guarded, entries)

    def _blocks(self, start: int, stop: int) -> Iterator[tuple[str, str, int, int]]:
        """A bold line of its own names the bullets under it, or titles the paragraph under it."""
        topic, title = "", None
        for first, last in markdown.blocks(self.lines, self.code, start, stop):
            is_bullet = bullets.MARKER.match(self.lines[first])
            label = last == first + 1 and _LABEL.fullmatch(self.lines[first].strip())
            if label:
                topic, title = label[1].rstrip(":"), first
                continue
            if not is_bullet:
                topic, first = "", first if title is None else title
            title = None
            yield topic, bullets.unescape(bullets.read(self.lines[first:last])), first, last


def _statement(text: str) -> str:
    return bullets.without_stamp(DATED.sub("", text))
