"""The citations that the host acts on: `@` imports, and the folders in a rule's `paths`."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from garden_tui.experts.citations import Citation, citations, has_note
from garden_tui.experts.model import Document
from garden_tui.host.instructions import content, imports
from garden_tui.host.instructions.loading import LOCAL_FILE
from garden_tui.places import Places, is_instructions
from garden_tui.text import frontmatter
from garden_tui.text.lines import lines_of

_PLAIN = re.compile(r"[\w./-]+")


def all_citations(document: Document, places: Places) -> list[Citation]:
    """An import counts as the file that it leads to, and not as the words that it is made of."""
    if not is_instructions(document.path) and document.path.name != LOCAL_FILE:
        return list(citations(document))
    sources = content.parse(document.text).imports
    taken = {(s.line, s.column + n) for s in sources for n in range(len(s.written))}
    prose = (c for c in citations(document) if (c.line, c.start) not in taken)
    return [*prose, *_imports(document, places), *_globs(document, places)]


def spelling(citation: Citation, new: str, file: Path, places: Places) -> str | None:
    """The text that cites `new` in the citation's place. None if it would not be read so."""
    if citation.use == "import":
        return imports.spelling(places.root / new.lstrip("/"), file)
    if citation.use == "prose":
        return new
    base = _base(file, places) if new.startswith("/") else ""
    return new.removeprefix(base) if new.startswith(base) and _PLAIN.fullmatch(new) else None


def _imports(document: Document, places: Places) -> Iterator[Citation]:
    lines = lines_of(document.text)
    for source in content.parse(document.text).imports:
        target = imports.target(source.written, document.path, places.home)
        line, stop = lines[source.line - 1], source.column + len(source.written)
        if places.root in target.parents and line[source.column : stop] == source.written:
            name, is_current = f"/{places.relative(target)}", not has_note(line, stop)
            yield Citation(
                "path", name, source.line, source.column, stop, is_current, False, "import"
            )


def _globs(document: Document, places: Places) -> Iterator[Citation]:
    """Of each glob, the part that has no wildcard: a folder, or the whole of it."""
    if "/.claude/rules/" not in document.path.as_posix() or not content.parse(document.text).paths:
        return
    value, lines = frontmatter.parse(document.text).keys["paths"], lines_of(document.text)
    texts = value if isinstance(value, list) else [value]
    numbers = [n for place in frontmatter.key_lines(document.text, "paths") for n in place]
    for glob in dict.fromkeys(part for text in texts for part in content.split_paths(str(text))):
        start = re.split(r"[*?\[{\\]", glob)[0]
        fixed = (glob if start == glob else start[: start.rfind("/") + 1]).lstrip("/")
        if not _PLAIN.fullmatch(fixed) or posixpath.normpath(fixed) != fixed.rstrip("/"):
            continue
        is_anchored = "/" in glob.removesuffix("/**").rstrip("/")  # else it matches at any depth
        name = f"{_base(document.path, places)}{fixed}" if is_anchored else fixed
        whole = re.compile(rf"""(?<![^\s"',\[]){re.escape(glob)}(?![^\s"',\]])""")
        for number in numbers:
            for found in whole.finditer(lines[number]):
                column = found.start() + glob.index(fixed)
                span = column, column + len(fixed)
                yield Citation("path", name, number + 1, *span, True, False, "glob")


def _base(rule: Path, places: Places) -> str:
    """The folder that holds the rule's `.claude`, between two slashes."""
    return f"/{places.relative(rule)}".partition(".claude/rules/")[0]
