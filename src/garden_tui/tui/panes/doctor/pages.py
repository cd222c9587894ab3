"""The doctor's rows, and the pages that show a finding in its place."""

from collections.abc import Sequence
from functools import partial

from garden_tui.doctor.cases import Case
from garden_tui.findings import Code, Finding, findings_by_file
from garden_tui.project import Project
from garden_tui.text.secrets import mask
from garden_tui.text.wording import count, shorten
from garden_tui.tui.content import Mark, Paragraph, Row, Span, heading, prose
from garden_tui.tui.paragraphs import SEVERITIES

_AROUND = 2  # lines on each side
_REACH, _NARROW_REACH = 160, 64
"""Characters on each side of the false words, and of each other line: the words stay in view."""
_MOST_FILES = 5


def name_of(code: Code) -> str:
    return code.replace("-", " ").capitalize().replace("yaml", "YAML")


def case_row(project: Project, case: Case, is_narrow: bool) -> Row:
    """A case of one finding has nothing to open."""
    worst, is_single = case.worst, len(case.findings) == 1
    glyph, style = SEVERITIES[worst.severity]
    left = [(f"{'  ' * is_single}{glyph} ", style), (gist(case, is_narrow), "name")]
    right = [*_tripped(case.sessions), (str(len(case.findings)), "bold")]
    if is_single:
        return Row(case.key, left, right, case, words=_words(project, worst))
    rows = partial(finding_rows, project, case.findings)
    return Row(case.key, left, right, case, rows, words=worst.code, marks=_others(case))


def _others(case: Case) -> list[Mark]:
    others = sorted({finding.subject for finding in case.findings} - {case.worst.subject})
    meaning = f"the same cause also affects {shorten(', '.join(others), 120)}"
    return [Mark(f"+{len(others)}", "", meaning)] if others and case.worst.cause else []


def finding_rows(project: Project, findings: Sequence[Finding], style: str = "") -> list[Row]:
    return [
        Row(
            (f.id, f.message),
            [("    " + f.place(project.places.short), f"{style} name")],
            _tripped(f.sessions),
            f,
            words=_words(project, f),
        )
        for f in findings
    ]


def gist(case: Case, is_narrow: bool = False) -> str:
    worst = case.worst
    if not worst.cause:
        is_single = len(case.findings) == 1
        return name_of(worst.code) + (f": {worst.file.name}" if is_single else "")
    others = len({finding.subject for finding in case.findings}) - 1
    subject = worst.subject + (f" +{others}" if others else "")
    return subject if is_narrow else f"{name_of(worst.code)}: {subject}"


def truth(finding: Finding) -> list[Paragraph]:
    lines = prose(finding.message, "bold")
    if finding.sessions:
        lines += prose(f"Agents tripped over it in {count(finding.sessions, 'session')}.", "warn")
    return lines


def in_place(
    project: Project, finding: Finding, lines: Sequence[str], is_narrow: bool
) -> list[Paragraph]:
    """The lines around a finding. Its false words are marked."""
    shown = heading(finding.place(project.places.short))
    if not finding.line or finding.line > len(lines):
        return shown
    first, last = max(finding.line - _AROUND, 1), min(finding.line + _AROUND, len(lines))
    width, reach = len(str(last)), _NARROW_REACH if is_narrow else _REACH
    for number, text in enumerate(lines[first - 1 : last], first):
        is_it = number == finding.line
        margin = (f"{'▶' if is_it else ' '}{number:>{width}} ", "warn" if is_it else "dim")
        words = _marked(text, finding, reach) if is_it else [(_start(text, reach), "dim")]
        shown.append(Paragraph([margin, *words], width + 2))
    return shown


def spread(project: Project, findings: Sequence[Finding]) -> list[Paragraph]:
    """The files of a case, those with the most findings first."""
    by_file = sorted(findings_by_file(findings).items(), key=lambda pair: -len(pair[1]))
    lines = heading(f"{count(len(findings), 'finding')} in {count(len(by_file), 'file')}")
    for path, found in by_file[:_MOST_FILES]:
        lines.append(Paragraph([(f"{len(found):>3} ", "dim"), (project.places.short(path), "")], 4))
    rest = len(by_file) - _MOST_FILES
    return [*lines, *(prose(f"and {count(rest, 'more file')}", "dim") if rest > 0 else ())]


def _marked(text: str, finding: Finding, reach: int) -> list[Span]:
    start = text.find(finding.subject) if finding.subject else -1
    start, stop = finding.columns or (start, start + len(finding.subject))
    if start < 0 or mask(text) != text:
        return [(_start(text, _REACH), "")]
    before = text[:start] if start <= reach else "…" + text[start - reach : start]
    return [
        (before, ""),
        (text[start:stop], "bad bold underline"),
        (_start(text[stop:], reach), ""),
    ]


def _start(text: str, reach: int) -> str:
    """A settings file may hold a secret beside the fault."""
    text = mask(text)
    return text if len(text) <= reach else text[:reach] + "…"


def _tripped(sessions: int) -> list[Span]:
    return [(f"{count(sessions, 'session')}  ", "warn")] if sessions else []


def _words(project: Project, finding: Finding) -> str:
    place = finding.place(project.places.short)
    return f"{place} {finding.severity} {finding.code} {finding.subject} {finding.message}"
