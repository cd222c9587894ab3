"""Deliberate revisions of experts: absorb an agent, adopt, split, and convert to YAML."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from garden_tui.errors import BadFile, BadText, Finding, Refusal
from garden_tui.expertise import yaml_reading
from garden_tui.expertise.links import links
from garden_tui.expertise.model import Document, Entry, Expert
from garden_tui.garden import switching
from garden_tui.garden.agent import Agent
from garden_tui.growth.teams import absorbing, adopting, converting, founding, roles, splitting
from garden_tui.growth.teams.survey import Survey
from garden_tui.learning.curator.planting import expertise_path
from garden_tui.store.change import Change, Draft
from garden_tui.text.lines import Splice, lines_of, splice
from garden_tui.text.wording import count, shorten, slug
from garden_tui.workbench import teams
from garden_tui.workbench.bench import Workbench

_ROOM_TO_GROW = 0.85


def default_domain(agent: Agent) -> str:
    name = re.sub(r"(?<=.)-(agent|expert|specialist|pro)$", "", slug(agent.short_name))
    return name[:60].rstrip("-")


def plan_absorb(bench: Workbench, name: str, domain: str | None = None) -> Change:
    draft, agent = Draft(), bench.roster().find(name)
    if owner := next((e for e in bench.experts() if agent.path in e.team), None):
        raise Refusal(f"{agent.name} is in the team of {owner.domain} already")
    if not agent.text:
        raise BadFile(agent.path, agent.reason)
    domain = domain or default_domain(agent)
    path, found = teams.new_expertise(bench, domain), teams.look_at(bench, domain)
    purpose = shorten(agent.description.partition(". ")[0], 300) or f"Work on {domain}"
    head = lines_of(founding.expertise_text(purpose, found))
    room = int(bench.config_or_defaults().budget * _ROOM_TO_GROW) - len(head) - 7
    parts = absorbing.absorb(agent.text, bench.today().isoformat(), room)
    _retire(bench, draft, agent)
    lines = [*head, *parts.knowledge]
    if parts.reference:
        reference = path.with_name(absorbing.REFERENCE_FILE)
        title = ["# Reference", "", "What the expertise has no room for.", "", "It is as it was."]
        teams.write_new(draft, reference, _text([*title, *parts.reference]))
        where = f"{bench.places.relative(reference)} (as of {bench.today()})"
        lines += ["", f"further_reading: {where}"]
        draft.notes.append(f"What did not fit the budget is in {reference.name}")
    teams.write_new(draft, path, _sound(path, _text(lines)).text)
    can_run = not agent.tools or any(tool.startswith("Bash") for tool in agent.tools)
    for role, member in teams.add_team(bench, draft, domain, path, purpose, can_run).items():
        if steps := parts.steps.get(role):
            title = ["", f"## Steps for {domain}", "", "Follow these within the workflow above."]
            draft.write(member, f"{draft.read(member)}{_text([*title, *steps])}")
    return draft.change(f"Absorb {agent.name} into {domain}", f"{domain} absorbs {agent.name}")


def plan_adopt(bench: Workbench, domain: str) -> Change:
    draft, expert = Draft(), bench.expert(domain)
    if (path := roles.member(expert, "improve")) is None:
        raise Refusal(f"{domain} has no improve agent; `experts team {domain}` gives it one")
    try:
        draft.write(path, adopting.adopt(draft.read(path) or "", domain))
    except BadText as error:
        raise BadFile(path, error.cause, error.line) from error
    pattern = "".join(roles.command_name(path)) or path.stem
    teams.register(bench, draft, teams.row_of(bench, expert), pattern.replace("improve", "{role}"))
    return draft.change(f"Adopt {domain}", f"the improve step of {domain} now submits deltas")


def plan_convert(bench: Workbench, domain: str) -> Change:
    """The old commands stay, and read the new file."""
    draft, expert = Draft(), bench.expert(domain)
    if expert.kind != "embedded":
        raise Refusal(f"{domain} is not an embedded expert")
    path = expertise_path(bench.places.root, domain)
    purpose = teams.purpose_of(expert)
    head = lines_of(founding.expertise_text(purpose, Survey()))
    lines = [*head, *converting.knowledge(expert.documents)]
    teams.write_new(draft, path, _sound(path, _text(lines)).text)
    holders = [document.path for document in expert.documents]
    for old in dict.fromkeys([*holders, *filter(None, [roles.member(expert, "improve")])]):
        draft.write(old, converting.pointing_to(draft.read(old) or "", bench.places.relative(path)))
    teams.add_team(bench, draft, domain, path, purpose)
    if len(lines) > bench.config_or_defaults().budget:
        draft.notes.append(f"{domain} is over its budget; `experts split {domain}` can divide it")
    return draft.change(f"Convert {domain} to YAML", f"{domain} moves to expertise.yaml")


def several_domains(experts: Sequence[Expert]) -> Iterator[Finding]:
    """For `doctor`: the experts whose entries fall into two groups with few words in common."""
    for expert in (expert for expert in experts if expert.kind == "yaml" and expert.valid):
        if (found := splitting.divide(expert)) and found.is_clear:
            sides = (", ".join(words) for words in (found.staying_words, found.leaving_words))
            message = "covers two domains, ({}) and ({}): `experts split` divides it".format(*sides)
            yield Finding("note", "several-domains", expert.path, None, message, expert.domain)


def plan_split(
    bench: Workbench, domain: str, into: str | None = None, entries: Sequence[str] = ()
) -> Change:
    """Move the entries with these ids, or else those on a second subject, to a new expert."""
    draft, expert = Draft(), bench.expert(domain)
    if expert.kind != "yaml" or not expert.valid:
        hint = "`doctor --fix` can repair it" if expert.kind == "yaml" else "convert it first"
        raise Refusal(f"only a valid expertise.yaml can be split; {hint}")
    leaving = _leaving(draft, expert, entries)
    staying = [entry for entry in splitting.movable(expert) if entry not in leaving]
    words = splitting.telling_words(leaving, staying)
    taken = {slug(other.domain) for other in bench.experts()}
    into = into or next((word for word in words if word not in taken), f"{domain}-2")
    path, old = teams.new_expertise(bench, into), expert.documents[0]
    purpose = f"Work on {', '.join(words) or into}; split from {domain}"
    overview = [entry for entry in expert.entries if entry.section == "overview"]
    moved = lines_of(splitting.without(old, [*overview, *staying]))
    body = [line for line in moved if line.rstrip() != "---"]
    new = _sound(path, _text([*lines_of(founding.expertise_text(purpose, Survey())), "", *body]))
    rest = _sound(old.path, splitting.without(old, leaving))
    if Counter(e.text for e in old.entries) - Counter(e.text for e in rest.entries + new.entries):
        raise BadFile(old.path, "cannot be split without changing an entry; nothing was changed")
    draft.write(old.path, rest.text)
    teams.write_new(draft, path, new.text)
    teams.add_team(bench, draft, into, path, purpose)
    _relink(bench, draft, replace(expert, documents=(rest,)), Expert(into, "yaml", (new,)))
    reason = f"{count(len(leaving), 'entry', 'entries')} of {domain} move to {into}"
    draft.notes.append(reason)
    return draft.change(f"Split {into} from {domain}", reason)


def _leaving(draft: Draft, expert: Expert, ids: Sequence[str]) -> Sequence[Entry]:
    movable = {entry.id: entry for entry in splitting.movable(expert)}
    if unknown := [id for id in ids if id not in movable]:
        raise Refusal(f"{expert.domain} has no entry {unknown[0]} that can move")
    if ids:
        return [movable[id] for id in dict.fromkeys(ids)]
    if (division := splitting.divide(expert)) is None:
        raise Refusal(
            f"the entries of {expert.domain} show no second subject; name some by --entry"
        )
    if not division.is_clear:
        draft.notes.append("The two subjects overlap, so read the result; --entry chooses by hand")
    return division.leaving


def _relink(bench: Workbench, draft: Draft, rest: Expert, new: Expert) -> None:
    """A `see_also` whose topic moved follows it."""
    others = [e for e in bench.experts() if e.kind == "yaml" and e.domain != rest.domain]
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


def _retire(bench: Workbench, draft: Draft, agent: Agent) -> None:
    if switching.is_editable(agent):
        draft.write(agent.path, None)
    else:
        switching.switch_off(draft, bench.places, bench.roster(), agent, local=True)
        draft.notes.append(f"{agent.name} is not yours to delete, so it is switched off here")
    if agent.scope == "user":
        draft.notes.append(f"{agent.name} was a user agent: your other projects lose it")
    granted = {tool for role in roles.ROLES.values() for tool in role.tools}
    if extra := [tool for tool in agent.tools if tool not in granted]:
        draft.notes.append(f"The team is not granted: {', '.join(extra)}")
    if agent.commands:
        draft.notes.append(f"These commands no longer call it: {', '.join(agent.commands)}")


def _sound(path: Path, text: str) -> Document:
    document = yaml_reading.read(path, text)
    for problem in (problem for problem in document.problems if problem.severity == "error"):
        raise BadFile(path, f"would be {problem.message}; nothing was changed", problem.line)
    return document


def _text(lines: Sequence[str]) -> str:
    return "\n".join([*lines, ""])
