"""Divides an agent's text into an expert's knowledge, plan steps and build steps."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from garden_tui.experts import sections
from garden_tui.experts.formats import verbatim
from garden_tui.text import markdown, yaml
from garden_tui.text.lines import indented
from garden_tui.text.markdown import Markdown
from garden_tui.text.wording import shorten

_BOLD_STEP = re.compile(r"\*\*\d+[.)][* ]")
_PROCEDURE = re.compile(
    r"(?i)\b(workflow|process|steps?|approach|methodology|procedure|instructions|phase"
    r"|when invoked|you will)\b"
)
_ANALYSIS = re.compile(
    r"(?i)\b(analy[sz]|assess|audit|clarif|design|determin|discover|evaluat|examin|explor|gather"
    r"|identif|inspect|investigat|plan|read\b|research|review|scan|stud|understand)"
)


@dataclass(frozen=True)
class _Part:
    kind: Literal["knowledge", "plan", "build"]
    title: str
    lines: list[str]


@dataclass(frozen=True)
class Portions:
    """Every line of the original is in one of these."""

    knowledge: list[str]
    """YAML sections."""
    steps: dict[str, list[str]]
    """For plan and for build."""
    reference: list[str]
    """The knowledge that the expertise has no room for."""


def divide(text: str, day: str, room: int, prefix: str = "") -> Portions:
    """`room` is how many lines the expertise can take. Safety rules go there even without it.

    `prefix` tells the sections from those that an expertise has already.
    """
    parts = [part for part in _parts(markdown.parse(text)) if part.lines]
    knowledge = [part for part in parts if part.kind == "knowledge"]
    written: dict[str, list[str]] = {"safety_protocols": [], "knowledge": []}
    reference = []
    for part in sorted(knowledge, key=lambda part: not sections.is_safety(part.title)):
        section = "safety_protocols" if sections.is_safety(part.title) else "knowledge"
        entry = _entry(part, section, day)
        if (len(entry) <= room or section != "knowledge") and verbatim.fits(part.lines):
            written[section] += entry
            room -= len(entry)
        else:
            reference += ["", *part.lines]
    return Portions(
        [
            line
            for name, body in written.items()
            if body
            for line in ("", f"{prefix}{name}:", *body)
        ],
        {
            role: [line for part in parts if part.kind == role for line in ("", *part.lines)]
            for role in ("plan", "build")
        },
        reference,
    )


def _entry(part: _Part, section: str, day: str) -> list[str]:
    name, body = ("subject", "notes") if section == "knowledge" else ("protocol", "description")
    fields = [*verbatim.block(body, part.lines), f"timestamp: {day}"]
    return [f"  - {name}: {yaml.scalar(shorten(part.title, 100))}", *indented(fields, 4)]


def _parts(page: Markdown) -> Iterator[_Part]:
    starts = [*(heading.start for heading in page.headings), len(page.lines)]
    yield from _section("Role", page, page.body_start, starts[0], False)
    for heading, stop in zip(page.headings, starts[1:], strict=True):
        titles = (h.title for h in page.above(heading.start) if h.level > 1)
        is_procedure = any(map(_PROCEDURE.search, titles)) and not sections.is_safety(heading.title)
        yield from _section(heading.title or "Notes", page, heading.start, stop, is_procedure)
    yield _Part("knowledge", "The original frontmatter", page.lines[: page.body_start])


def _section(
    title: str, page: Markdown, start: int, stop: int, is_procedure: bool
) -> Iterator[_Part]:
    """A numbered list counts as steps if its heading, or the sentence before it, says so."""
    lines, blocks = page.lines, page.between(start, stop)
    bold = (n for n in range(start, stop) if _BOLD_STEP.match(lines[n]))
    bold = (n for n in bold if n not in page.code and n not in page.sealed)
    items = sorted([*bold, *(block.start for block in blocks if page.is_numbered(block))])
    lead = verbatim.trimmed(lines[start : items[0] if items else stop])
    is_announced = bool(items and lead and _PROCEDURE.search(lead[-1]) and lead[-1][0] != "#")
    if not is_procedure and (not is_announced or sections.is_safety(title)):
        yield _Part("knowledge", title, verbatim.trimmed(lines[start:stop]))
        return
    prose = (b.start for b in blocks if b.kind == "paragraph" and b.start > items[-1])
    end = stop if is_procedure else next(prose, stop)
    steps = [_step(lines[i], lines[i:j]) for i, j in pairwise([*items, end])]
    if not is_procedure:
        yield _Part("knowledge", title, verbatim.trimmed([*lead, "", *lines[end:stop]]))
    else:
        yield _Part(steps[0].kind, title, lead) if steps else _step(title, lead)
    yield from steps


def _step(title: str, lines: list[str]) -> _Part:
    is_analysis = _ANALYSIS.search(" ".join(title.split()[:6]))
    return _Part("plan" if is_analysis else "build", title, verbatim.trimmed(lines))
