"""The agents that can be added, and adding one."""

from functools import partial

from garden_tui.errors import Refusal
from garden_tui.garden.agent import Scope
from garden_tui.growth import library
from garden_tui.growth.library import LibraryAgent
from garden_tui.store.change import Change, Draft
from garden_tui.store.files import FileCache
from garden_tui.workbench.agents import managing
from garden_tui.workbench.bench import Workbench
from garden_tui.workbench.growing import libraries


def catalogue(bench: Workbench) -> list[LibraryAgent]:
    """The added libraries first, so that a team's agent replaces a built-in one of its name."""
    cache: FileCache[LibraryAgent | None] = bench.memory.setdefault("library", FileCache())
    found: dict[tuple[str, str], LibraryAgent] = {}
    for source in libraries.every(bench):
        for path in library.agent_paths(source.folder):
            if agent := cache.get(path, partial(library.read, source.name, path), source.name):
                found.setdefault((agent.library, agent.name), agent)
    return list(found.values())


def browse(bench: Workbench, name: str | None = None, tech: str = "") -> list[LibraryAgent]:
    """The agents of one library, or those that suit one technology."""
    known = [source.name for source in libraries.every(bench)]
    if name and name not in known:
        raise Refusal(f"no library is named {name} (there are: {', '.join(known)})")
    found = (agent for agent in catalogue(bench) if name in (None, agent.library))
    return [a for a in found if not tech or not a.tech_stack or tech.lower() in a.tech_stack]


def plan_add(bench: Workbench, name: str, scope: Scope = "user") -> Change:
    """`name` may be `library:name`."""
    draft, agent = Draft(), library.find(catalogue(bench), name)
    install(bench, draft, agent, scope)
    return draft.change(f"Add {agent.name}")


def install(bench: Workbench, draft: Draft, agent: LibraryAgent, scope: Scope) -> None:
    managing.place(bench, draft, agent.name, scope, agent.text)
    keep_original(bench, agent)
    draft.notes.append(f"{agent.name} is granted {managing.grants(agent.agent)}")


def originals(bench: Workbench, name: str) -> dict[str, str]:
    """By version, oldest first: the texts that an update tells local edits apart from."""
    return dict(bench.database.fact(f"library agent {name}", everywhere=True) or {})


def keep_original(bench: Workbench, agent: LibraryAgent) -> None:
    if agent.version not in (known := originals(bench, agent.name)):
        known[agent.version] = agent.text
        bench.database.remember(f"library agent {agent.name}", known, everywhere=True)
