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


def several_domains(experts: Sequence[Expert]) -> Iterator[Finding]:
    """For `doctor`: the experts whose entries fall into two groups with few words in common."""
    for expert in (expert for expert in experts if expert.kind == "yaml" and expert.valid):
        if (found := subjects.divide(expert)) and found.is_clear:
            sides = (", ".join(words) for words in (found.staying_words, found.leaving_words))
            message = "covers two domains, ({}) and ({}): `experts split` divides it".format(*sides)
            yield Finding("note", "several-domains", expert.path, None, message, expert.domain)


def plan_split(
    project: Project, domain: str, into: str | None = None, entries: Sequence[str] = ()
) -> Change:
    """Move the entries with these ids, or else those on a second subject, to a new expert."""
    draft, expert = Draft(), find_expert(project, domain)
    if expert.kind != "yaml" or not expert.valid:
        hint = "`doctor --fix` can repair it" if expert.kind == "yaml" else "convert it first"
        raise Refusal(f"only a valid expertise.yaml can be split; {hint}")
    leaving = _leaving(draft, expert, entries)
    staying = [entry for entry in subjects.movable(expert) if entry not in leaving]
    words = subjects.telling_words(leaving, staying)
    taken = {slug(other.domain) for other in find_experts(project)}
    into = into or next((word for word in words if word not in taken), f"{domain}-2")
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
