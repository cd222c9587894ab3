"""Absorbing an agent, into a new expert or into one that exists."""

import re
from collections.abc import Collection
from pathlib import Path

from garden_tui.errors import BadFile, Refusal
from garden_tui.experts.discovery import find_experts
from garden_tui.experts.formats import verbatim, verification, yaml_additions, yaml_reader
from garden_tui.experts.model import Expert
from garden_tui.experts.teams import creation, first_knowledge, members, registries, survey
from garden_tui.experts.teams.portions import Portions, divide
from garden_tui.host.agents import switches
from garden_tui.host.agents.agent import Agent
from garden_tui.host.agents.roster import load_roster
from garden_tui.project import Project
from garden_tui.store.change import Change, Draft
from garden_tui.text import markdown
from garden_tui.text.lines import lines_of
from garden_tui.text.wording import shorten, slug

_JOB_SUFFIX = re.compile(r"(?<=.)-(agent|expert|specialist|pro)$")

_ROOM_TO_GROW = 0.85
"""The share of its budget that a new expertise may fill."""


def plan_absorb(project: Project, name: str, domain: str | None = None) -> Change:
    """It joins an expert that exists only if `domain` names that one."""
    draft, agent, experts = Draft(), load_roster(project).find(name), find_experts(project)
    if owner := next((e for e in experts if agent.path in e.team), None):
        raise Refusal(f"{agent.name} is in the team of {owner.domain} already")
    if not agent.text:
        raise BadFile(agent.path, agent.reason)
    wanted = domain or _JOB_SUFFIX.sub("", slug(agent.short_name))[:60].rstrip("-")
    host = next((e for e in experts if slug(e.domain) == slug(wanted)), None)
    if host and not domain:
        raise Refusal(f"{host.domain} exists already; name it as the domain to join it, or another")
    _retire(project, draft, agent)
    if host:
        _join(project, draft, agent, host)
    else:
        _found(project, draft, agent, wanted)
    registries.note_outdated(project, draft, "" if host else wanted, gone=agent.name)
    domain = host.domain if host else wanted
    title = f"Absorb {agent.name} into {'' if host else 'the new expert '}{domain}"
    return draft.change(title, f"{domain} absorbs {agent.name}")


def _found(project: Project, draft: Draft, agent: Agent, domain: str) -> None:
    path, found = creation.new_expertise(project, domain), survey.survey(project, domain)
    purpose = shorten(agent.description.partition(". ")[0], 300) or f"Work on {domain}"
    head = lines_of(first_knowledge.expertise_text(purpose, found))
    parts = divide(
        agent.text, project.today().isoformat(), _room(project, len(head), _ROOM_TO_GROW)
    )
    pointer = _refer(project, draft, parts, path.with_name("reference.md"), "further_reading")
    creation.write_expertise(draft, path, [*head, *parts.knowledge, *pointer])
    can_run = not agent.tools or any(tool.startswith("Bash") for tool in agent.tools)
    team = creation.add_team(project, draft, domain, path, purpose, can_run, model=agent.model)
    _hand_over(draft, parts, team, f"Steps for {domain}", "Follow these within the workflow above.")
    _note_lost_tools(draft, agent, {t for role in members.ROLES.values() for t in role.tools})


def _join(project: Project, draft: Draft, agent: Agent, expert: Expert) -> None:
    """Only appends: every line that the expert and its team had stays as it was."""
    if expert.kind != "yaml" or expert.read_only:
        hint = "; convert it first" if expert.kind == "embedded" else ""
        raise Refusal(f"{expert.domain} has no expertise.yaml that could take an agent{hint}")
    name = slug(agent.short_name)[:60] or "agent"
    while any(s.name.startswith(f"from_{slug(name, '_')}_") for s in expert.sections):
        name += "-too"
    prefix, reference = f"from_{slug(name, '_')}_", expert.path.with_name(f"{name}-reference.md")
    parts = divide(agent.text, project.today().isoformat(), _room(project, expert.lines), prefix)
    pointer = _refer(project, draft, parts, reference, f"{prefix}further_reading")
    _append(draft, expert, [*parts.knowledge, *pointer])
    team = {role: path for role in parts.steps if (path := members.member(expert, role))}
    if lacking := [role for role, steps in parts.steps.items() if steps and role not in team]:
        team |= creation.complete_team(project, draft, expert, lacking, agent.model)
    if stranded := [role for role in lacking if role not in team]:
        raise Refusal(f"{expert.domain} has no {stranded[0]} agent, and the name for one is taken")
    when = "Follow these, within the workflow above, when the work is of their kind."
    _hand_over(draft, parts, team, f"Steps from {agent.short_name}", when)
    heirs = [a for a in load_roster(project).agents if a.path in team.values()]
    for heir in (heir for heir in heirs if agent.model not in ("", heir.model)):
        own = heir.model or "the session's model"
        draft.notes.append(f"{agent.name} ran on {agent.model}; {heir.name} stays on {own}")
    if all(heir.tools for heir in heirs):
        usual = members.ROLES["build"].tools if lacking or not heirs else ()
        _note_lost_tools(draft, agent, {*usual, *(t for heir in heirs for t in heir.tools)})


def _append(draft: Draft, expert: Expert, lines: list[str]) -> None:
    before = expert.documents[0]
    after = yaml_reader.read(before.path, yaml_additions.with_sections(before.text, lines))
    is_kept = [e.text for e in before.entries] == [e.text for e in after.entries][
        : len(before.entries)
    ]
    broken = verification.broken_sections(after) - verification.broken_sections(before)
    if not is_kept or broken or (before.valid and not after.valid):
        raise BadFile(before.path, "cannot take new sections at its end; nothing was changed")
    draft.write(before.path, after.text)


def _room(project: Project, used: int, share: float = 1) -> int:
    return int(project.config_or_defaults().budget * share) - used - 7


def _refer(project: Project, draft: Draft, parts: Portions, path: Path, key: str) -> list[str]:
    """Write what did not fit. Returns the lines that point to it."""
    if not parts.reference:
        return []
    title = ["# Reference", "", "What the expertise has no room for.", "", "It is as it was."]
    creation.write_new(draft, path, verbatim.joined([*title, *parts.reference]))
    draft.notes.append(f"What did not fit the budget is in {path.name}")
    return ["", f"{key}: {project.places.relative(path)} (as of {project.today()})"]


def _hand_over(draft: Draft, parts: Portions, team: dict[str, Path], title: str, lead: str) -> None:
    for role, path in team.items():
        if steps := parts.steps.get(role):
            if markdown.ends_in_code(text := draft.read(path) or ""):
                raise BadFile(path, "ends in a code block or a comment that is never closed")
            draft.write(path, markdown.append(text, [f"## {title}", "", lead, *steps]))


def _note_lost_tools(draft: Draft, agent: Agent, granted: Collection[str]) -> None:
    if extra := [tool for tool in agent.tools if tool not in granted]:
        draft.notes.append(f"The team is not granted: {', '.join(extra)}")


def _retire(project: Project, draft: Draft, agent: Agent) -> None:
    if switches.is_editable(agent):
        switches.delete(draft, project.places, load_roster(project), agent)
    else:
        switches.switch_off(draft, project.places, load_roster(project), agent, local=True)
        draft.notes.append(f"{agent.name} is not yours to delete, so it is switched off here")
    if agent.scope == "user":
        draft.notes.append(f"{agent.name} was a user agent: your other projects lose it")
    if agent.commands:
        draft.notes.append(f"These commands no longer call it: {', '.join(agent.commands)}")
