"""Findings as a person, GitHub Actions and code scanning read them."""

import os
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from garden_tui.cli.shapes import Json
from garden_tui.findings import Finding
from garden_tui.groups import grouped
from garden_tui.places import Places
from garden_tui.text.wording import count, one_line, printable

_SHOWN = 4  # messages, and files, for one cause
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def text_line(places: Places, finding: Finding) -> str:
    return f"{finding.place(places.short)}: {finding.severity}: {finding.message} [{finding.code}]"


def text_by_cause(places: Places, findings: Sequence[Finding]) -> Iterator[str]:
    """The first line of each cause in full, and the others in brief below it."""
    parts = (part for finding in findings for part in finding.parts)
    for first, *rest in grouped(parts, lambda f: (f.commit, f.cause) if f.cause else f).values():
        yield text_line(places, first)
        messages = list(dict.fromkeys(f.message for f in rest if f.message != first.message))
        yield from _first_few([one_line(message) for message in messages], "like these")
        lines = {(f.file, f.line): f for f in rest if (f.file, f.line) != (first.file, first.line)}
        if files := grouped(lines.values(), lambda finding: finding.file):
            extent = f"{count(len(lines), 'more line')} in {count(len(files), 'file')}"
            yield f"  The same cause on {extent}:"
            rows = [
                f"{places.short(file)}:{', '.join(str(f.line) for f in same if f.line)}".rstrip(":")
                for file, same in files.items()
            ]
            yield from (f"  {row}" for row in _first_few(rows, "files; --every-line lists them"))


def _first_few(rows: list[str], of_what: str) -> Iterator[str]:
    shown = rows if len(rows) <= _SHOWN + 1 else rows[:_SHOWN]
    yield from (f"  {row}" for row in shown)
    if len(rows) > len(shown):
        yield f"  and {len(rows) - len(shown)} more {of_what}"


def annotation(places: Places, finding: Finding) -> str:
    """A workflow command. A file outside the project cannot be annotated, so it is named."""
    properties: dict[str, str] = {"title": finding.code}
    message = finding.message
    if _is_inside(places, finding):
        line = {"line": str(finding.line)} if finding.line else {}
        properties = {"file": places.relative(finding.file), **line, **properties}
    else:
        message = f"{finding.place(places.short)}: {message}"
    listed = ",".join(f"{key}={value.translate(_IN_PROPERTY)}" for key, value in properties.items())
    level = "notice" if finding.severity == "note" else finding.severity
    return f"::{level} {listed}::{message.translate(_IN_MESSAGE)}"


def sarif(places: Places, findings: Sequence[Finding]) -> Json:
    from importlib.metadata import version  # slow to import

    parts = [part for finding in findings for part in finding.parts]
    rules = [{"id": code} for code in sorted({part.code for part in parts})]
    driver = {"name": "garden-tui", "version": version("garden-tui"), "rules": rules}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": [_result(places, f) for f in parts]}],
    }


def _result(places: Places, finding: Finding) -> Json:
    artifact = {"uri": finding.file.as_uri()}
    if _is_inside(places, finding):
        uri = quote(os.fsencode(places.relative(finding.file)))
        artifact = {"uri": uri, "uriBaseId": "%SRCROOT%"}
    location = {"artifactLocation": artifact, "region": {"startLine": finding.line or 1}}
    return {
        "ruleId": finding.code,
        "level": finding.severity,
        "message": {"text": printable(finding.message)},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"gardenFinding/v1": finding.id},
        "properties": {
            "subject": finding.subject,
            "cause": finding.cause,
            "commit": finding.commit,
        },
    }


def _is_inside(places: Places, finding: Finding) -> bool:
    return places.root in finding.file.parents
