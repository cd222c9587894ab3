"""Correcting references that git proves moved or gone, wherever they stand."""

import re
from collections.abc import Mapping

from garden_tui.errors import BadFile, Refusal, in_file
from garden_tui.experts import pointers
from garden_tui.experts.citations import Citation
from garden_tui.experts.curator import revisions
from garden_tui.experts.curator.desk import Desk
from garden_tui.experts.model import Document, Expert
from garden_tui.host.agents import grants
from garden_tui.queue.details import Correction
from garden_tui.text import bullets, markdown, outline
from garden_tui.text.lines import Splice, indent_of, lines_of, splice

_LEADS_THE_LINE = re.compile(r"[\s│├└─|+*`\"'-]*((path|file|name): [\"'`]?)?(\./)?")
_SAFE_NAME = re.compile(r"[\w./@+()\[\]-]+( [\w./-]+)*")


def correct(desk: Desk, correction: Correction, commit: str) -> None:
    cited = correction.cited
    if not all(_SAFE_NAME.fullmatch(new) for new in cited.values() if new):
        raise Refusal("the new name holds characters that could be read as structure")
    for expert in (expert for expert in desk.experts if not expert.read_only):
        for document in expert.documents:
            if expert.kind == "instructions" or any(name in document.text for name in cited):
                _correct_document(desk, expert, document, cited, commit)
    for name in correction.grants:
        path = desk.root / name
        if text := desk.draft.read(path):
            try:
                with in_file(path):
                    desk.draft.write(path, grants.revise(text, cited))
            except BadFile as error:
                desk.draft.notes.append(f"{name} is left as it is: {error.cause}")


def _correct_document(
    desk: Desk, expert: Expert, document: Document, cited: Mapping[str, str], commit: str
) -> None:
    """From the bottom up, so that an edit does not move the citations that remain."""
    done_from = (len(document.text) + 1, 0)
    while True:
        document = desk.current(expert).document(document.path)
        found = pointers.all_citations(document, desk.project.places)
        spots = [c for c in found if c.name in cited and c.is_current]
        spots = [c for c in spots if cited[c.name] or not (c.is_denied or c.use == "glob")]
        spots = [c for c in spots if (c.line, c.start) < done_from]
        if not spots:
            return
        spot = max(spots, key=lambda c: (c.line, c.start))
        done_from = spot.line, spot.start
        if (section := document.section_at(spot.line)) and section.protected:
            desk.draft.notes.append(f"{expert.domain}, line {spot.line}, is protected and stays")
            continue
        try:
            if cited[spot.name]:
                text = _renamed(desk, document, spot, cited[spot.name])
            else:
                text = _retired(document, found, spot, cited, commit)
            sharing = [e for e in document.entries if e.line <= spot.line <= e.end_line]
            desk.write(expert, document, text, sharing)
        except BadFile as error:
            desk.draft.notes.append(f"{expert.domain}, line {spot.line}, is {error.cause}")


def _renamed(desk: Desk, document: Document, spot: Citation, name: str) -> str:
    if (new := pointers.spelling(spot, name, document.path, desk.project.places)) is None:
        raise BadFile(document.path, f"left as it is: `paths` cannot name {name.lstrip('/')}")
    line = lines_of(document.text)[spot.line - 1]
    changed = line[: spot.start] + new + line[spot.stop :]
    return splice(document.text, Splice(spot.line - 1, spot.line, [changed]))


def _retired(
    document: Document, found: list[Citation], spot: Citation, cited: Mapping[str, str], commit: str
) -> str:
    if (entry := document.entry_at(spot.line)) is None:
        raise BadFile(document.path, "left as it is: it belongs to no entry")
    lines, number = lines_of(document.text), spot.line - 1
    line = lines[number]

    def rewritten(new: str) -> str:
        return splice(document.text, Splice(number, number + 1, [new]))

    here = [c for c in found if entry.line <= c.line <= entry.end_line]
    is_alone = not any(
        c.line == spot.line and c.name not in cited and c.kind == spot.kind for c in here
    )
    is_subject = is_alone and _LEADS_THE_LINE.fullmatch(line[: spot.start])
    if spot.line == entry.line and bullets.MARKER.match(line):
        is_short = entry.end_line - entry.line < 4 and all(c.name in cited for c in here)
        is_certain = "/" in spot.name or spot.kind == "symbol"  # any `config.json` might be meant
        if is_subject or (is_short and is_certain and entry.mutability == "mutable"):
            return revisions.without(document, [entry])
    if is_subject and (span := _listing(document, lines, number, spot.name)):
        return splice(document.text, Splice(*span))
    item = re.escape(spot.name)
    in_brackets = re.match(rf"(?=.*\]$)(?>.*?[:-] \[)(.*(, |[:-] \[))?{item}(, |\]$)", line)
    if document.is_yaml and in_brackets and ", " in line:
        return rewritten(re.sub(rf"(?<=\[){item}, |, {item}(?=[,\]])", "", line))
    return rewritten(_annotated(document, lines, spot, f"removed in {commit}"))


def _listing(
    document: Document, lines: list[str], number: int, name: str
) -> tuple[int, int] | None:
    """The lines of an item in a nested list, or of a leaf in a drawn tree."""
    if re.search("[├└]", lines[number]):
        return None if re.search(r"/(\s|$)", lines[number]) else (number, number + 1)
    nodes = outline.parse(lines).walk() if document.is_yaml else ()
    for node in (node for node in nodes if node.start < number < node.stop):
        for child in node.children if len(node.children) > 1 else ():
            if child.start == number and (child.is_item or child.key == name):
                return child.start, child.stop
        following = [*lines, ""][number + 1]
        is_one_line = indent_of(following) <= indent_of(lines[number]) or not following.strip()
        if node.is_block and bullets.MARKER.match(lines[number]) and is_one_line:
            return number, number + 1
    return None


def _annotated(document: Document, lines: list[str], spot: Citation, note: str) -> str:
    """The line with a note after the citation, for a line that says too much to be removed."""
    line = lines[spot.line - 1]
    if not document.is_yaml and spot.line - 1 in markdown.parse(document.text).code:
        return f"{line}  # {spot.name}: {note}"
    tail = re.match(r"[\w*/.]*(?<!\.)(\([\w, ]*\))?(:\d[\d-]*)?", line[spot.stop :])
    end = spot.stop + (tail.end() if tail else 0)
    if line.count("`", 0, end) % 2 and "`" in line[end:]:
        end = line.index("`", end) + 1
    elif line[: spot.start].endswith("](") and ")" in line[end:]:
        end = line.index(")", end) + 1
    return f"{line[:end]} ({note}){line[end:]}"
