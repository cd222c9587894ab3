"""Splitting an expert that covers two domains into two experts."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from garden_tui.errors import BadFile, Refusal
from garden_tui.experts.curator.new_expert import overview
from garden_tui.experts.curator.revisions import without
from garden_tui.experts.discovery import find_expert, find_experts
from garden_tui.experts.formats import verbatim
from garden_tui.experts.links import links
from garden_tui.experts.model import Entry, Expert
from garden_tui.experts.teams import creation, subjects
from garden_tui.findings import Finding
from garden_tui.project import Project
from garden_tui.store.change import Change, Draft
from garden_tui.text.lines import Splice, lines_of, splice
from garden_tui.text.wording import count, slug


def several_domains(experts: Sequence[Expert], budget: int) -> Iterator[Finding]:
    """For `doctor`. One within its budget needs no split, and a small one divides by chance."""
    for expert in (e for e in experts if e.kind == "yaml" and e.valid and e.lines > budget):
        if (found := subjects.divide(expert)) and found.is_clear:
            sides = (", ".join(words) for words in (found.staying_words, found.leaving_words))
            message = "covers two domains, ({}) and ({}): `experts split` divides it".format(*sides)
            yield Finding("note", "several-domains", expert.path, None, message, expert.domain)


def suggested(expert: Expert) -> Sequence[Entry]:
    """The entries on a second subject, for a person to start from."""
    _ensure_splittable(expert)
    division = subjects.divide(expert)
    return division.leaving if division else ()


def free_name(expert: Expert, leaving: Sequence[Entry], experts: Sequence[Expert]) -> str:
    staying = [entry for entry in subjects.movable(expert) if entry not in leaving]
    taken = {slug(other.domain) for other in experts}
    words = subjects.telling_words(leaving, staying)
    return next((word for word in words if word not in taken), f"{expert.domain}-2")


def plan_split(
    project: Project,
    domain: str,
    into: str | None = None,
    entries: Sequence[str] = (),
    sections: Sequence[str] = (),
) -> Change:
    """Move these entries and sections, or else those on a second subject, to a new expert."""
    draft, expert = Draft(), find_expert(project, domain)
    _ensure_splittable(expert)
    ids = [*entries, *(id for name in sections for id in _ids_under(expert, name))]
    leaving = _leaving(draft, expert, ids)
    staying = [entry for entry in subjects.movable(expert) if entry not in leaving]
    if not staying:
        raise Refusal(f"that is every entry of {domain}; leave it at least one")
    words = subjects.telling_words(leaving, staying)
    into = into or free_name(expert, leaving, find_experts(project))
    path, old = creation.new_expertise(project, into), expert.documents[0]
    purpose = f"Work on {', '.join(words) or into}; split from {domain}"
    old_overview = [entry for entry in expert.entries if entry.section == "overview"]
    moved = lines_of(without(old, [*old_overview, *staying], with_sections=True))
    body = verbatim.trimmed([line for line in moved if line.rstrip() != "---"])
    new = creation.write_expertise(draft, path, [*overview(purpose), "", *body])
    rest = creation.valid_expertise(old.path, without(old, leaving, with_sections=True))
    if Counter(e.text for e in old.entries) - Counter(e.text for e in rest.entries + new.entries):
        raise BadFile(old.path, "cannot be split without changing an entry; nothing was changed")
    draft.write(old.path, rest.text)
    creation.add_team(project, draft, into, path, purpose)
    _relink(project, draft, replace(expert, documents=(rest,)), Expert(into, "yaml", (new,)))
    reason = f"{count(len(leaving), 'entry', 'entries')} of {domain} move to {into}"
    draft.notes.append(reason)
    return draft.change(f"Split {into} from {domain}", reason)


def _ensure_splittable(expert: Expert) -> None:
    if expert.kind != "yaml" or not expert.valid:
        hint = "`doctor --fix` can repair it" if expert.kind == "yaml" else "convert it first"
        raise Refusal(f"only a valid expertise.yaml can be split; {hint}")
    if not subjects.movable(expert):
        raise Refusal(f"{expert.domain} has no entry that can move")


def _ids_under(expert: Expert, name: str) -> list[str]:
    """`name` is a section, a group, or `section/group`."""
    ids = [
        e.id
        for e in subjects.movable(expert)
        if slug(name) and slug(name) in map(slug, (e.section, e.topic, f"{e.section} {e.topic}"))
    ]
    if not ids:
        raise Refusal(f"{expert.domain} has no section or group {name} that can move")
    return ids


def _leaving(draft: Draft, expert: Expert, ids: Sequence[str]) -> Sequence[Entry]:
    movable = {entry.id: entry for entry in subjects.movable(expert)}
    if unknown := [id for id in ids if id not in movable]:
        raise Refusal(f"{expert.domain} has no entry {unknown[0]} that can move")
    if ids:
        return [movable[id] for id in dict.fromkeys(ids)]
    if len(movable) > subjects.MOST_ENTRIES:
        raise Refusal(
            f"{expert.domain} is past the limit of {subjects.MOST_ENTRIES:,} entries for finding"
            " a second subject; name some by --entry"
        )
    if (division := subjects.divide(expert)) is None:
        raise Refusal(
            f"the entries of {expert.domain} show no second subject; name some by --entry"
        )
    if not division.is_clear:
        draft.notes.append("The two subjects overlap, so read the result; --entry chooses by hand")
    return division.leaving


def _relink(project: Project, draft: Draft, rest: Expert, new: Expert) -> None:
    """Point each `see_also` whose topic moved at the new expert."""
    others = [e for e in find_experts(project) if e.kind == "yaml" and e.domain != rest.domain]
    name = re.compile(rf"(?<![\w-]){re.escape(rest.domain)}(?![\w-])")
    for document in (expert.documents[0] for expert in (*others, rest, new)):
        for link in links(document):
            is_dead = link.domain == rest.domain and link.follow([rest]) is None
            if is_dead and replace(link, domain=new.domain).follow([new]):
                lines = lines_of(text := draft.read(document.path) or "")
                near = range(link.line - 1, min(link.line + 2, len(lines)))
                for n in [n for n in near if name.search(lines[n])][:1]:
                    changed = name.sub(new.domain, lines[n], 1)
                    draft.write(document.path, splice(text, Splice(n, n + 1, [changed])))
