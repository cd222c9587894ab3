"""Converting an embedded expert: its knowledge moves into YAML, line for line."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, count, pairwise

from garden_tui.errors import BadFile, Refusal
from garden_tui.experts import sections
from garden_tui.experts.curator.new_expert import expertise_path
from garden_tui.experts.discovery import find_expert
from garden_tui.experts.formats import verbatim
from garden_tui.experts.formats.markdown_reader import expertise_heading
from garden_tui.experts.model import Document, Entry, Section
from garden_tui.experts.teams import creation, first_knowledge, members
from garden_tui.experts.teams.survey import Survey
from garden_tui.project import Project
from garden_tui.store.change import Change, Draft
from garden_tui.text import markdown, yaml
from garden_tui.text.lines import Splice, indented, lines_of, splice
from garden_tui.text.wording import slug


def plan_convert(project: Project, domain: str) -> Change:
    """The old commands stay, and read the new file."""
    draft, expert = Draft(), find_expert(project, domain)
    if expert.kind != "embedded":
        raise Refusal(f"{domain} is not an embedded expert")
    path = expertise_path(project.places.root, domain)
    purpose = creation.purpose_of(expert)
    head = lines_of(first_knowledge.expertise_text(purpose, Survey()))
    lines = [*head, *knowledge(expert.documents)]
    creation.write_new(draft, path, creation.sound(path, verbatim.joined(lines)).text)
    holders = [document.path for document in expert.documents]
    for old in dict.fromkeys([*holders, *filter(None, [members.member(expert, "improve")])]):
        draft.write(old, pointing_to(draft.read(old) or "", project.places.relative(path)))
    creation.add_team(project, draft, domain, path, purpose)
    if len(lines) > project.config_or_defaults().budget:
        draft.notes.append(f"{domain} is over its budget; `experts split {domain}` can divide it")
    return draft.change(f"Convert {domain} to YAML", f"{domain} moves to expertise.yaml")


def knowledge(documents: Sequence[Document]) -> list[str]:
    """A section for each category. A run of bullets is one block, whose bullets stay entries."""
    written: dict[str, dict[str, list[str]]] = {}
    for document in documents:
        for section, lines, start, stop in _categories(document):
            if not verbatim.fits(lines[start:stop]):
                raise BadFile(document.path, "holds a character that YAML cannot", start + 1)
            blocks = written.setdefault(_name(section), {})
            for key, body in _blocks(section, lines, start, stop):
                names = (f"{key}_{n}" if n > 1 else key for n in count(1))
                name = next(name for name in names if name not in blocks)
                blocks[name] = _written(name, body)
    return [
        line
        for name, blocks in written.items()
        for line in ("", f"{yaml.scalar(name)}:", *indented(chain(*blocks.values()), 2))
    ]


def pointing_to(text: str, expertise: str) -> str:
    """A command of the old expert, with a pointer where its knowledge was."""
    headings = markdown.headings(lines_of(text))
    pointer = [
        "## Expertise source",
        "",
        f"The expertise is in `{expertise}`. Read it wherever this command speaks of expertise. "
        "Change it only by submitting deltas, as the improve agent beside it describes.",
    ]
    if old := expertise_heading(headings):
        return splice(text, Splice(old.start, old.stop, pointer))
    if first := next((heading for heading in headings if heading.level == 2), None):
        return splice(text, Splice(first.start, first.start, [*pointer, ""]))
    return markdown.append(text, pointer)


def _categories(document: Document) -> Iterator[tuple[Section, list[str], int, int]]:
    """Each with all the lines up to the next, so that none falls between two."""
    lines = lines_of(document.text)
    whole = expertise_heading(markdown.headings(lines))
    assert whole is not None
    inside = [s for s in document.sections if whole.start < s.line <= whole.stop]
    starts = [whole.start + 1, *(section.line - 1 for section in inside[1:]), whole.stop]
    for section, (start, stop) in zip(inside, pairwise(starts), strict=False):
        yield section, lines, start, stop


def _name(section: Section) -> str:
    name = slug(section.name, "_") or "notes"
    if section.protected and not sections.is_protected(name):
        return f"{name}_{'safety' if section.mutability == 'immutable' else 'notes'}"
    return f"{name}_notes" if name in sections.STABLE_FIELDS else name


def _blocks(
    section: Section, lines: list[str], start: int, stop: int
) -> Iterator[tuple[str, tuple[list[str], list[str]]]]:
    """Each block's key, the headings and labels before it, and its own lines."""
    runs: list[list[Entry]] = []
    for entry in section.entries:
        last = runs[-1][-1] if runs else None
        if last and (kind := _list_of(entry, lines)) and kind == _list_of(last, lines):
            runs[-1].append(entry)
        else:
            runs.append([entry])
    for run in runs:
        key = slug(run[0].topic or run[0].text, "_").split("_")[: 8 if run[0].topic else 4]
        own = lines[run[0].line - 1 : run[-1].end_line]
        yield "_".join(key) or "notes", (lines[start : run[0].line - 1], own)
        start = run[-1].end_line
    if rest := verbatim.trimmed(lines[start:stop]):
        yield "heading", ([], rest)


def _list_of(entry: Entry, lines: list[str]) -> tuple[str, str] | None:
    """Neighbours that agree in this are one list: their topic, and their kind of marker."""
    marker = re.match(r"\d*([-.)]) ", lines[entry.line - 1])
    return (entry.topic, marker[1]) if marker else None


def _written(key: str, body: tuple[list[str], list[str]]) -> list[str]:
    """Headings and labels become comments, since the keys say the same."""
    labels, own = body
    comments = [f"# {line}" for line in labels if line.strip()]
    return [*comments, *verbatim.block(yaml.scalar(key), own)]
