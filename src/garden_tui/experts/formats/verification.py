"""Reads an edited file again, and checks that only the intended part differs."""

from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from typing import Any

from garden_tui.errors import BadFile
from garden_tui.experts.formats.yaml_reader import body
from garden_tui.experts.model import Document, Entry
from garden_tui.text import markdown, outline, yaml
from garden_tui.text.lines import lines_of


def verify(
    before: Document, after: Document, changed: Collection[Entry] = (), added: int = 0
) -> list[Entry]:
    """Only `changed` may differ or go, and `added` entries be new. Returns the new and changed."""
    spared = Counter((e.section, e.text) for e in before.entries if e not in changed)
    fresh = []
    for entry in after.entries:
        if spared[entry.section, entry.text] > 0:
            spared[entry.section, entry.text] -= 1
        else:
            fresh.append(entry)
    if +spared or not added <= len(fresh) <= added + len(changed):
        raise _refusal(before, "it would disturb other entries")
    if _protected_lines(before) != _protected_lines(after):
        raise _refusal(before, "it would change a workflow or a safety protocol")
    if before.is_yaml:
        _verify_yaml(before, after, frozenset(entry.section for entry in (*changed, *fresh)))
    else:
        lines = [n for entry in changed for n in range(entry.line - 1, entry.end_line)]
        if not markdown.keeps(before.text, after.text, lines):
            raise _refusal(before, "it would disturb a comment or the text around the entry")
    return fresh


def broken_sections(document: Document) -> set[str]:
    """The sections that are invalid YAML even when read alone."""
    lines = lines_of(document.text)
    return {
        section.name
        for section in ([] if document.valid or not document.is_yaml else document.sections)
        if yaml.fault("\n".join(lines[section.line - 1 : section.end_line]))
    }


def _verify_yaml(before: Document, after: Document, touched: frozenset[str]) -> None:
    if (before.valid and not after.valid) or broken_sections(after) - broken_sections(before):
        raise _refusal(before, "the result would be invalid YAML")
    if before.valid and _other_values(before.text, touched) != _other_values(after.text, touched):
        raise _refusal(before, "YAML would read other sections differently")


@lru_cache(maxsize=4)
def _other_values(text: str, touched: frozenset[str]) -> str:
    data: Any = yaml.load(text.rstrip() + "\n")
    root = outline.parse(lines_of(text))
    if (holder := body(root)) is not root:
        data = data.get(holder.key)
    others = {k: v for k, v in data.items() if k not in touched} if isinstance(data, dict) else {}
    return repr(others)


def _protected_lines(document: Document) -> list[list[str]]:
    lines = lines_of(document.text)
    return [lines[s.line - 1 : s.end_line] for s in document.sections if s.protected]


def _refusal(document: Document, cause: str) -> BadFile:
    return BadFile(document.path, f"left unchanged: {cause}")
