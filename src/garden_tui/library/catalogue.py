"""The agents that libraries offer, and adding one. A library is any folder of agents."""

from functools import partial

from garden_tui.errors import Refusal
from garden_tui.host.agents import management
from garden_tui.library import sources
from garden_tui.library.sources import LibraryAgent, agent_paths, read_agent
from garden_tui.places import Scope
from garden_tui.project import Project
from garden_tui.store.change import Change, Draft
from garden_tui.text.wording import did_you_mean


def catalogue(project: Project) -> list[LibraryAgent]:
    """The added libraries first, so that a team's agent replaces a built-in one of its name."""
    found: dict[tuple[str, str], LibraryAgent] = {}
    for source in sources.all_libraries(project):
        for path in agent_paths(source.folder):
            if agent := project.cached(path, partial(read_agent, source.name, path), source.name):
                found.setdefault((agent.library, agent.name), agent)
    return list(found.values())


def browse(project: Project, name: str | None = None, tech: str = "") -> list[LibraryAgent]:
    """The agents of one library, or those that suit one technology."""
    known = [source.name for source in sources.all_libraries(project)]
    if name and name not in known:
        raise Refusal(f"no library is named {name} (there are: {', '.join(known)})")
    found = (agent for agent in catalogue(project) if name in (None, agent.library))
    return [a for a in found if not tech or not a.tech_stack or tech.lower() in a.tech_stack]


def find(catalogue: list[LibraryAgent], name: str) -> LibraryAgent:
    """By `name` or `library:name`. Of several libraries that have the name, the first."""
    for agent in catalogue:
        if name in (agent.name, f"{agent.library}:{agent.name}"):
            return agent
    hint = did_you_mean(name, (agent.name for agent in catalogue))
    hint = hint or "; `garden-tui library list` shows them"
    raise Refusal(f"no library has an agent named {name}{hint}")


def plan_add(project: Project, name: str, scope: Scope = "user") -> Change:
    """`name` may be `library:name`."""
    draft, agent = Draft(), find(catalogue(project), name)
    install(project, draft, agent, scope)
    return draft.change(f"Add {agent.name}")


def install(project: Project, draft: Draft, agent: LibraryAgent, scope: Scope) -> None:
    management.place(project, draft, agent.name, scope, agent.text)
    keep_original(project, agent)
    draft.notes.append(f"{agent.name} is granted {management.grants(agent.agent)}")


def originals(project: Project, name: str) -> dict[str, str]:
    """An agent's texts as installed, by version. An update merges against them."""
    return dict(project.database.fact(f"library agent {name}", everywhere=True) or {})


def keep_original(project: Project, agent: LibraryAgent) -> None:
    if agent.version not in (known := originals(project, agent.name)):
        known[agent.version] = agent.text
        project.database.remember(f"library agent {agent.name}", known, everywhere=True)
