"""What the screen shows, as plain values. Text in them is never markup."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Span = tuple[str, str]
"""Text, and its style: theme colours such as `dim`, `good` or `bad`, `bold` and `underline`.

With the style `name`, long text is cut in the middle, since names in a list often start alike.
"""
Spans = Sequence[Span]
Language = Literal["markdown", "yaml"]


class Mark(NamedTuple):
    """Shorthand on a row, with the words that the detail gives for it."""

    text: str
    style: str
    meaning: str

    @property
    def span(self) -> Span:
        return f"{self.text} ", self.style


@dataclass(frozen=True)
class Row:
    key: Hashable
    """Stays the same across reloads, which is how the cursor and open nodes are kept."""
    left: Spans
    right: Spans = ()
    value: object = None
    children: Callable[[], Sequence["Row"]] | None = None
    starts_open: bool = False
    words: str = ""
    """What else the filter searches."""
    about: str = ""
    """Fills the middle of the row, where a wide screen leaves room."""
    marks: Sequence[Mark] = ()
    """Those of its spans that the top of the detail explains."""


@dataclass(frozen=True)
class Paragraph:
    spans: Spans = ()
    hang: int = 0
    """How far its later lines are indented."""


@dataclass(frozen=True, kw_only=True)
class Highlighted(Paragraph):
    """A file's text, which is split into lines and highlighted only as it comes into view."""

    text: str
    language: Language = "markdown"


@dataclass(frozen=True)
class Page:
    title: str
    body: Sequence[Paragraph] = ()
    slow: Callable[[], Sequence[Paragraph]] | None = field(default=None, compare=False)
    """The rest of the page, which needs the disk or git and so comes from a worker."""


GAP = Paragraph()
_LABEL_WIDTH = 10
_LEAD = re.compile(r"^ *(?:[-*] |\d\. )?")


def prose(text: str, style: str = "") -> list[Paragraph]:
    """Lines keep their indentation when they wrap."""
    return [
        Paragraph([(line, style)], min(len(_LEAD.findall(line)[0]), 12))
        for line in text.replace("\r\n", "\n").rstrip().split("\n")
    ]


def heading(title: str, note: str = "") -> list[Paragraph]:
    return [GAP, Paragraph([(title, "accent bold"), (f"  {note}" if note else "", "dim")], 2)]


def fact(label: str, value: object, style: str = "") -> list[Paragraph]:
    """A label with its value, or nothing if there is no value."""
    spans = [(f"{label:<{_LABEL_WIDTH - 1}} ", "dim"), (str(value), style)]
    return [Paragraph(spans, _LABEL_WIDTH)] if value not in (None, "") else []


def bullet(glyph: str, text: str, style: str = "") -> Paragraph:
    return Paragraph([(f"{glyph} {text}", style)], len(glyph) + 1)


def legend(marks: Sequence[Mark]) -> list[Paragraph]:
    width = max((len(mark.text) for mark in marks), default=0) + 2
    lines = [Paragraph([(m.text.ljust(width), m.style), (m.meaning, "")], width) for m in marks]
    return [*lines, GAP] if lines else []


def diff(patch: str) -> list[Paragraph]:
    return list(_diff_lines(patch.replace("\r\n", "\n").split("\n")[:-1]))


def _diff_lines(lines: Iterable[str]) -> Iterator[Paragraph]:
    old, left = "", 0
    for line in lines:
        if left and line[:1] != "\\":
            left -= 2 if line[:1] == " " else 1
            style = {"+": "good", "-": "bad"}.get(line[:1], "dim")
            yield Paragraph([(line, style)], min(len(line) - len(line[1:].lstrip()) + 2, 14))
        elif line.startswith("--- "):
            old = line[4:]
        elif line.startswith("+++ "):
            name = (old if line[4:] == "/dev/null" else line[4:])[2:]
            note = {old: "  new file", line[4:]: "  deleted"}.get("/dev/null", "")
            yield from (GAP, Paragraph([(name, "bold"), (note, "warn")], 2))
        else:
            if line.startswith("@@"):
                left = sum(int(part.partition(",")[2] or 1) for part in line.split()[1:3])
            yield Paragraph([(line, "info")])
