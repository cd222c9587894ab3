"""Suggests moving what loads in every session into a rule with `paths`, and plans the move."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from garden_tui.errors import BadFile, Refusal
from garden_tui.experts.curator import new_expert
from garden_tui.experts.formats import markdown_reader, yaml_reader
from garden_tui.experts.model import Document
from garden_tui.git.checkout import working_files
from garden_tui.host.instructions import content, imports, placement, rule_paths
from garden_tui.host.instructions.loading import load_instructions
from garden_tui.library.suggestions.reach import Reach, is_needed_early
from garden_tui.library.suggestions.situation import Situation, saving
from garden_tui.places import EXPERTISE_FILE
from garden_tui.project import Project
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import DeferImport, Evidence, MoveSection
from garden_tui.store.change import Draft
from garden_tui.text import markdown
from garden_tui.text.lines import Splice, line_end, lines_of, splice
from garden_tui.text.markdown import Heading, Markdown
from garden_tui.text.wording import estimate_tokens, shorten, slug

_LEAST_TOKENS = 100
"""Less is not worth another file."""
_RELATIVE_LINK = re.compile(
    r"(?<!`)(`{1,9}+)[^`\n]*+\1|(?<=\]\()(?P<target>(?![a-z]+:|[/#<])[^\s()]+)"
)
_TIED_TO_ITS_FILE = re.compile(
    r"\]\([#<]|\]\[|^ *\[[^\]]+\]:|\b(href|src)=|\b(see|as|described) (above|below)\b", re.M | re.I
)


def folder_sections(situation: Situation) -> Iterator[Delta]:
    reach = Reach(situation.files)
    for name, text in situation.root_instructions.items():
        document, past = markdown_reader.read_instructions(situation.root / name, text), 0
        page = markdown.parse(text)
        for heading in page.headings:
            tokens = estimate_tokens(content.parse("\n".join(_lines(page, heading))).sent)
            if heading.start < past or tokens < _LEAST_TOKENS:
                continue
            if folder := _folder(reach, document, heading):
                past, title = heading.stop, shorten(heading.name, 60)
                yield saving(
                    "section",
                    f"{situation.project} {name} {heading.title}",
                    f"Move “{title}” from {name} into a rule for {folder}",
                    tokens,
                    f"It loads in every session, and the files that it cites are in {folder}",
                    [Evidence(f"lines {heading.start + 1} to {heading.stop}", path=name)],
                    MoveSection(heading.title, name, folder),
                    more="It moves word for word. Claude Code then sends it once a file in "
                    f"{folder} has been read or edited, and not before.",
                )


def expert_imports(situation: Situation) -> Iterator[Delta]:
    reach = Reach(situation.files)
    for file in situation.instructions:
        name = Path(os.path.relpath(file.path, situation.root)).as_posix()
        if name not in (*situation.root_instructions, new_expert.POINTERS_RULE):
            continue
        for domain, expert in _imported_experts(situation, file.text, file.path):
            paths, tokens = new_expert.scope(expert), estimate_tokens(expert.text)
            lessons = [entry for entry in expert.entries if entry.section != "overview"]
            is_free = not any(section.protected for section in expert.sections)
            if (
                paths
                and is_free
                and tokens >= _LEAST_TOKENS
                and reach.holds(expert, lessons, paths, True)
            ):
                yield saving(
                    "import",
                    f"{situation.project} {domain}",
                    f"Load the expert {domain} only for {', '.join(paths)}",
                    tokens,
                    f"{name} imports all of it into every session",
                    [Evidence(f"its scope is {', '.join(paths)}", path=name)],
                    DeferImport(domain, name, paths),
                    more="The line moves into a rule with `paths`, and loses its `@`, since a "
                    "rule's imports load at start. Claude is then told to follow the file once "
                    "it touches those paths, and has to open it itself.",
                )


def plan_section(project: Project, draft: Draft, move: MoveSection) -> None:
    source = project.places.root / move.file
    page = markdown.parse(text := draft.read(source) or "")
    heading = next((h for h in page.headings if h.title == move.name), None)
    document = markdown_reader.read_instructions(source, text)
    reach = Reach(working_files(project.git))
    if heading is None or _folder(reach, document, heading) != move.folder:
        raise BadFile(source, f"no longer has a section “{move.name}” about {move.folder} alone")
    rule = placement.free_rule(project, draft, move.folder)
    lines = _led_from(rule, source, _lines(page, heading), project.places.home)
    _write_rule(project, draft, rule, [move.folder], lines, source)
    draft.write(source, _without(text, heading.start, heading.stop))


def plan_import(project: Project, draft: Draft, move: DeferImport) -> None:
    source = project.places.root / move.file
    expert = new_expert.expertise_path(project.places.root, move.name)
    page = markdown.parse(text := draft.read(source) or "")
    old = new_expert.pointer(move.name, f"@{imports.spelling(expert, source)}")
    if old not in page.lines:
        raise BadFile(source, f"no longer imports {move.name}")
    number = page.lines.index(old)
    section = markdown_reader.read_instructions(source, text).section_at(number + 1)
    if number in page.sealed or (section and section.protected):
        raise BadFile(source, "this part of the file is never changed", number + 1)
    new = new_expert.pointer(move.name, f"`{project.places.relative(expert)}`")
    rule = placement.free_rule(project, draft, move.name)
    _write_rule(project, draft, rule, move.paths, [new], source)
    rest = _without(text, number, number + 1)
    draft.write(source, rest if rest.strip() or move.file != new_expert.POINTERS_RULE else None)
    still = load_instructions(project, draft, project.places.root, ()).find(expert)
    if still and still.loads == "start":
        raise Refusal(f"another file imports {move.name} too, so nothing would be saved")


def _imported_experts(
    situation: Situation, text: str, path: Path
) -> Iterator[tuple[str, Document]]:
    """Those whose import is still the line that we wrote."""
    for file in (f for f in situation.instructions if f.path.name == EXPERTISE_FILE):
        domain = file.path.parent.name
        if new_expert.pointer(domain, f"@{imports.spelling(file.path, path)}") in lines_of(text):
            yield domain, yaml_reader.read(file.path, file.text)


def _folder(reach: Reach, document: Document, heading: Heading) -> str | None:
    """The folder that a section could wait for, if it can leave its file whole."""
    page, span = markdown.parse(document.text), range(heading.start, heading.stop)
    sections = [section for section in document.sections if section.line - 1 in span]
    is_title = heading == page.headings[0] and heading.stop == page.headings[-1].stop
    is_fixed = any(s.protected for s in sections) or not page.generated.isdisjoint(span)
    is_twin = sum(other.title == heading.title for other in page.headings) > 1
    names = (slug(h.name) for h in page.headings if h.start in span)
    is_linked = any(f"(#{name})" in document.text for name in names)
    is_tied = is_linked or _TIED_TO_ITS_FILE.search("\n".join(_lines(page, heading)))
    titles = [
        *(h.name for h in page.above(heading.start) if h.level > 1),
        *(s.name for s in sections),
    ]
    if is_title or is_fixed or is_twin or is_tied or any(map(is_needed_early, titles)):
        return None
    entries = [entry for section in sections for entry in section.entries]
    return reach.folder_of(document, entries, heading.name)


def _lines(page: Markdown, heading: Heading) -> list[str]:
    return page.lines[heading.start : heading.stop]


def _without(text: str, start: int, stop: int) -> str:
    """One of the two gaps around these lines goes with them."""
    page = markdown.parse(text)
    has_gaps = start > 0 and page.is_blank(start - 1, start) and page.is_blank(stop, stop + 1)
    return splice(text, Splice(start - has_gaps, stop))


def _led_from(rule: Path, source: Path, lines: Sequence[str], home: Path) -> list[str]:
    """The lines, with each relative import and link leading from `rule` to where it did."""
    text, result = "\n".join(lines), list(lines)
    for found in sorted(content.parse(text).imports, key=lambda found: -found.column):
        target, line = imports.target(found.written, source, home), result[found.line - 1]
        if os.path.isfile(target) and not found.written.startswith(("/", "~")):
            rest = line[found.column + len(found.written) :]
            result[found.line - 1] = line[: found.column] + imports.spelling(target, rule) + rest
    way_back, code = Path(os.path.relpath(source.parent, rule.parent)), markdown.parse(text).code

    def link(found: re.Match[str]) -> str:
        return (
            f"{way_back.as_posix()}/{found[0].removeprefix('./')}" if found["target"] else found[0]
        )

    return [line if n in code else _RELATIVE_LINK.sub(link, line) for n, line in enumerate(result)]


def _write_rule(
    project: Project,
    draft: Draft,
    rule: Path,
    paths: Sequence[str],
    lines: Sequence[str],
    source: Path,
) -> None:
    """Refuses a rule that would reach fewer people than `source` does."""
    head = rule_paths.head([rule_paths.for_path(path) for path in paths])
    draft.write(rule, line_end(draft.read(source) or "").join([*head, *lines, ""]))
    loaded = load_instructions(project, draft, project.places.root, ()).find(rule)
    if loaded is None or loaded.loads != "on-demand":
        raise BadFile(rule, "Claude Code would not read it; nothing was changed")
    if placement.is_ignored(project, rule) and not placement.is_ignored(project, source):
        raise BadFile(rule, "git ignores it, so your team would lose the text; nothing was changed")
