"""Pages for the expertise."""

from collections.abc import Mapping, Sequence

from garden_tui.experts import search, sections
from garden_tui.experts.freshness import Freshness, furthest_behind
from garden_tui.experts.links import links_of
from garden_tui.experts.model import Entry, Expert, Section
from garden_tui.findings import Finding
from garden_tui.project import Project
from garden_tui.text.wording import count, slug
from garden_tui.tui.content import GAP, Highlighted, Page, Paragraph, bullet, fact, heading, prose
from garden_tui.tui.keymap import KeyMap
from garden_tui.tui.paragraphs import findings

_KINDS = {"yaml": "YAML expert", "embedded": "embedded expert", "instructions": "instructions"}


def expert(
    project: Project,
    expert: Expert,
    found: Sequence[Finding],
    measured: Mapping[str, Freshness],
    rules: Sequence[Paragraph],
    keys: KeyMap,
) -> Page:
    dates = [entry.date for entry in expert.entries if entry.date]
    team = [path.stem for path in expert.team]
    no_team = f"none; {keys.label('expertise.team')} adds one" * (expert.kind != "instructions")
    body = [
        *fact("entries", f"{len(expert.entries)}, {len(dates)} of them dated"),
        *fact("newest", max(dates, default="")),
        *fact("kind", _KINDS[expert.kind]),
        *fact("file", project.places.short(expert.path)),
        *fact("team", ", ".join(team) or no_team),
        *rules,
    ]
    if behind := measured.get(expert.domain):
        note = "the furthest behind" if expert.domain == furthest_behind(measured) else ""
        body += [*heading("Freshness", note), *prose(behind.in_full())]
    if found:
        body += [*heading("Findings", f"{keys.label('doctor')} queues repairs"), *findings(found)]
    if about := overview(expert):
        body += [*heading("About"), *prose(about)]
    return Page(f"Expert · {expert.domain}", body)


def section(expert: Expert, section: Section, found: Sequence[Finding]) -> Page:
    body = [
        *fact("lines", f"{section.line} to {section.end_line} of {section.file.name}"),
        *findings(found),
        *heading(count(len(section.entries), "entry", "entries")),
        *(bullet("·", entry.statement[:300]) for entry in section.entries),
    ]
    return Page(f"{expert.domain} › {section.name}", body)


def entry(
    project: Project,
    expert: Expert,
    entry: Entry,
    found: Sequence[Finding],
    rules: Sequence[Paragraph],
    keys: KeyMap,
) -> Page:
    body = [_source(entry), *rules, GAP, *findings(found)]
    for rival in expert.rivals.get(entry.id, ()):
        body += heading("The other side", f"{keys.label('expertise.pick')} keeps this one")
        body += [_source(rival), GAP]
    for link in links_of(expert.document(entry.file), entry):
        target = " › ".join(filter(None, (link.domain, link.topic)))
        body += fact("see also", f"{target} ({keys.label('expertise.follow')} follows)", "info")
    body += [
        *fact("where", f"{project.places.short(entry.file)}:{entry.line}"),
        *fact("date", entry.date or "none"),
        *fact("state", entry.mutability),
        *fact("id", entry.id),
    ]

    def origin() -> list[Paragraph]:
        commit = search.introduced_by(project, expert, entry)
        added = commit and f"{commit.short} {commit.day} {commit.subject}"
        return fact("added in", added or "no commit yet")

    return Page(" › ".join(filter(None, (expert.domain, entry.section, entry.topic))), body, origin)


def overview(expert: Expert) -> str:
    """What the expert says it is about, in one line."""
    text = next((e.text for e in expert.entries if slug(e.section) == "overview"), "")
    return " ".join(text.partition(":")[2].split() or text.split()).lstrip("|>- ")


def _source(entry: Entry) -> Highlighted:
    is_yaml = entry.file.suffix != ".md"
    return Highlighted(text=entry.text, language="yaml" if is_yaml else "markdown")


def treatment(section: Section) -> str:
    if section.protected:
        return "the curator never changes a word"
    if section.mutability == "mutable":
        return "the curator may add, update, merge and retire"
    fields = sections.STABLE_FIELDS.get(slug(section.name, "_"), ())
    return "the curator only corrects references" + "".join(f" and {name}" for name in fields)
