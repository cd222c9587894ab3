"""Converting an embedded expert: its knowledge moves into YAML, line for line."""

from collections.abc import Iterator, Sequence
from itertools import chain, count, groupby, pairwise

from garden_tui.errors import BadFile, BadText, Refusal, in_file
from garden_tui.experts import sections
from garden_tui.experts.curator.new_expert import expertise_path, overview
from garden_tui.experts.discovery import find_expert
from garden_tui.experts.formats import verbatim
from garden_tui.experts.formats.markdown_reader import expertise_heading
from garden_tui.experts.model import Document, Entry, Section
from garden_tui.experts.teams import creation, members
from garden_tui.project import Project
from garden_tui.store.change import Change, Draft
from garden_tui.text import bullets, markdown, yaml
from garden_tui.text.lines import Splice, indented, lines_of, splice
from garden_tui.text.wording import slug


def plan_convert(project: Project, domain: str) -> Change:
    """The old commands stay, and read the new file."""
    draft, expert = Draft(), find_expert(project, domain)
    if expert.kind != "embedded":
        raise Refusal(f"{domain} is not an embedded expert")
    path = expertise_path(project.places.root, domain)
    purpose = creation.purpose_of(expert)
    lines = [*overview(purpose), *_knowledge(expert.documents)]
    creation.write_expertise(draft, path, lines)
    holders = [document.path for document in expert.documents]
    for old in dict.fromkeys([*holders, *filter(None, [members.member(expert, "improve")])]):
        with in_file(old):
            draft.write(old, _pointing_to(draft.read(old) or "", project.places.relative(path)))
    creation.add_team(project, draft, domain, path, purpose)
    if len(lines) > project.config_or_defaults().budget:
        draft.notes.append(f"{domain} is over its budget; `experts split {domain}` can divide it")
    return draft.change(f"Convert {domain} to YAML", f"{domain} moves to expertise.yaml")


def _knowledge(documents: Sequence[Document]) -> list[str]:
    """A section for each category. A run of bullets is one block, whose bullets stay entries."""
    written: dict[str, dict[str, list[str]]] = {}
    for document in documents:
        lines = lines_of(document.text)
        for section, (start, stop) in _categories(document):
            if not verbatim.fits(lines[start:stop]):
                raise BadFile(document.path, "holds a character that YAML cannot", start + 1)
            blocks = written.setdefault(_name(section), {})
            for key, labels, own in _blocks(section, lines, start, stop):
                names = (f"{key}_{n}" if n > 1 else key for n in count(1))
                name = next(name for name in names if name not in blocks)
                # Headings and labels become comments, since the keys say the same.
                comments = [f"# {line}" for line in labels if line.strip()]
                blocks[name] = [*comments, *verbatim.block(yaml.scalar(name), own)]
    return [
        line
        for name, blocks in written.items()
        for line in ("", f"{yaml.scalar(name)}:", *indented(chain(*blocks.values()), 2))
    ]


def _pointing_to(text: str, expertise: str) -> str:
    """A command of the old expert, with a pointer where its knowledge was."""
    pointer = [
        "## Expertise source",
        "",
        f"The expertise is in `{expertise}`. Read it wherever this command speaks of expertise. "
        "Change it only by submitting deltas, as the improve agent beside it describes.",
    ]
    page = markdown.parse(text)
    if old := expertise_heading(text):
        if generated := page.generated.intersection(range(old.start, old.stop)):
            raise BadText("move this generated block out of the expertise", min(generated) + 1)
        return splice(text, Splice(old.start, old.stop, pointer))
    own = (heading for heading in page.headings if heading.start not in page.generated)
    if first := next((h for h in own if h.level == 2), None):
        return splice(text, Splice(first.start, first.start, [*pointer, ""]))
    return markdown.append(text, pointer)


def _categories(document: Document) -> Iterator[tuple[Section, tuple[int, int]]]:
    """Each category, with the span of lines up to the next one, so that no line is lost."""
    whole = expertise_heading(document.text)
    assert whole is not None
    inside = [s for s in document.sections if whole.start < s.line <= whole.stop]
    starts = [whole.body_start, *(section.line - 1 for section in inside[1:]), whole.stop]
    return zip(inside, pairwise(starts), strict=False)


def _name(section: Section) -> str:
    name = slug(section.name, "_") or "notes"
    if section.protected and not sections.is_protected(name):
        return f"{name}_{'safety' if section.mutability == 'immutable' else 'notes'}"
    return f"{name}_notes" if name in sections.STABLE_FIELDS else name


def _blocks(
    section: Section, lines: list[str], start: int, stop: int
) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each block's key, the headings and labels before it, and its own lines."""
    for _, neighbours in groupby(section.entries, lambda entry: _list_of(entry, lines)):
        run = list(neighbours)
        key = slug(run[0].topic or run[0].text, "_").split("_")[: 8 if run[0].topic else 4]
        own = lines[run[0].line - 1 : run[-1].end_line]
        yield "_".join(key) or "notes", lines[start : run[0].line - 1], own
        start = run[-1].end_line
    if rest := verbatim.trimmed(lines[start:stop]):
        yield "heading", [], rest


def _list_of(entry: Entry, lines: list[str]) -> tuple[str, str] | int:
    """The same for all items of one list, and different for each other entry."""
    marker = bullets.MARKER.match(lines[entry.line - 1])
    return (entry.topic, marker[2][-1]) if marker and marker[2] not in "*+" else entry.line
