"""The project's own lists of its agents and experts, which a change leaves out of date."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from garden_tui.experts.discovery import find_experts
from garden_tui.experts.teams.members import ROLES, agent_name
from garden_tui.git import roles
from garden_tui.git.checkout import working_files
from garden_tui.host.agents.roster import load_roster
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.store.change import Draft

# A name is listed where it opens a line, an item or a cell, or stands alone in quotes.
_LISTED = re.compile(
    r"""(?m)(?:^|\|)[-+*#>@\[`"' \t\d.│├└─]{0,40}([^\W\d][\w-]*+)(?![ \t]+\w)|["'`]([\w-]++)["'`]"""
)
_OF_THE_PAST = re.compile(r"\d{4}-\d\d-\d\d|(\.(bak|backup|old|orig)|~)$")
_MOST = 0.6


def note_outdated(
    project: Project, draft: Draft, domain: str = "", has_team: bool = True, gone: str = ""
) -> None:
    """`domain` is a new expert, and `gone` an agent that is no more."""
    experts = [expert for expert in find_experts(project) if expert.kind != "instructions"]
    agents = [agent for agent in load_roster(project).agents if agent.scope == "project"]
    teamed = {path for expert in experts for path in expert.team}
    domains = {expert.domain for expert in experts}
    members = {agent.name for agent in agents if agent.path in teamed}
    loners = [agent for agent in agents if agent.path not in teamed]
    shelves = {agent.path.parent for agent in loners}
    groups = [members, *({a.name for a in loners if a.path.parent == s} for s in shelves)]
    team = {agent_name(domain, role) for role in ROLES} if domain and has_team else set()
    knowledge = {document.path for expert in experts for document in expert.documents}
    for path, before in _candidates(project, domains.union(*groups)):
        if path in knowledge or any(path == agent.path for agent in agents):
            continue
        was = _listed(before)
        is_written = path in draft.written()
        now = _listed(draft.read(path) or "") if is_written else was
        of_agents = any(_has_most(was, group) for group in groups)
        of_experts = _has_most(was, domains) and "expert" in before.lower()
        faults = []
        if of_agents and team - now:
            faults.append(f"lists your agents, but not those of {domain}")
        elif of_experts and domain and not (is_written and domain in now):
            faults.append(f"lists your experts, but not {domain}")
        if (of_agents or of_experts) and gone in now:
            faults.append(f"still lists {gone}")
        if faults:
            name = project.places.relative(path)
            draft.notes.append(f"Not updated: {name} {', and '.join(faults)}")


def _candidates(project: Project, names: Collection[str]) -> Iterator[tuple[Path, str]]:
    """Not tests, and not records of the past, which nobody keeps current."""
    root = project.places.root
    for name in working_files(project.git) if len(names) > 1 else ():
        is_current = roles.role(name) not in ("lock", "changelog", "test", "asset")
        if (
            is_current
            and not _OF_THE_PAST.search(name)
            and (root / name).resolve().is_relative_to(root)
        ):
            text = files.read_if_possible(root / name)
            if sum(one in text for one in names) > 1:
                yield root / name, text


def _listed(text: str) -> set[str]:
    return {opening or quoted for opening, quoted in _LISTED.findall(text)}


def _has_most(listed: set[str], names: set[str]) -> bool:
    return len(listed & names) >= max(2, _MOST * len(names))
