"""Deliberate revisions of experts: absorb an agent, adopt, and convert to YAML."""

import re

from garden_tui.errors import BadFile, BadText, Refusal
from garden_tui.garden import switching
from garden_tui.garden.agent import Agent
from garden_tui.growth.teams import (
    absorbing,
    adopting,
    converting,
    founding,
    roles,
    verbatim,
)
from garden_tui.growth.teams.survey import Survey
from garden_tui.learning.curator.planting import expertise_path
from garden_tui.store.change import Change, Draft
from garden_tui.text.lines import lines_of
from garden_tui.text.wording import shorten, slug
from garden_tui.workbench.bench import Workbench
from garden_tui.workbench.experts import teams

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
        teams.write_new(draft, reference, verbatim.joined([*title, *parts.reference]))
        where = f"{bench.places.relative(reference)} (as of {bench.today()})"
        lines += ["", f"further_reading: {where}"]
        draft.notes.append(f"What did not fit the budget is in {reference.name}")
    teams.write_new(draft, path, teams.sound(path, verbatim.joined(lines)).text)
    can_run = not agent.tools or any(tool.startswith("Bash") for tool in agent.tools)
    for role, member in teams.add_team(bench, draft, domain, path, purpose, can_run).items():
        if steps := parts.steps.get(role):
            title = ["", f"## Steps for {domain}", "", "Follow these within the workflow above."]
            draft.write(member, f"{draft.read(member)}{verbatim.joined([*title, *steps])}")
    return draft.change(f"Absorb {agent.name} into {domain}", f"{domain} absorbs {agent.name}")


def plan_adopt(bench: Workbench, domain: str) -> Change:
    draft, expert = Draft(), bench.expert(domain)
    if (path := roles.member(expert, "improve")) is None:
        raise Refusal(f"{domain} has no improve agent; `experts team {domain}` gives it one")
    try:
        draft.write(path, adopting.adopt(draft.read(path) or "", domain))
    except BadText as error:
        raise BadFile(path, error.cause, error.line) from error
    model = roles.member(expert, "question") or roles.member(expert, "plan") or path
    name = "".join(roles.command_name(model)) or model.stem
    pattern = re.sub(r"(question|plan|improve)(?=(-agent)?$)", "{role}", name)
    teams.register(bench, draft, teams.row_of(bench, expert), pattern)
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
    teams.write_new(draft, path, teams.sound(path, verbatim.joined(lines)).text)
    holders = [document.path for document in expert.documents]
    for old in dict.fromkeys([*holders, *filter(None, [roles.member(expert, "improve")])]):
        draft.write(old, converting.pointing_to(draft.read(old) or "", bench.places.relative(path)))
    teams.add_team(bench, draft, domain, path, purpose)
    if len(lines) > bench.config_or_defaults().budget:
        draft.notes.append(f"{domain} is over its budget; `experts split {domain}` can divide it")
    return draft.change(f"Convert {domain} to YAML", f"{domain} moves to expertise.yaml")


def _retire(bench: Workbench, draft: Draft, agent: Agent) -> None:
    if switching.is_editable(agent):
        switching.delete(draft, bench.places, bench.roster(), agent)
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
