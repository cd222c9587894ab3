"""A library is any folder of agents: a team's own, a plugin, or a whole marketplace."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from garden_tui.errors import BadFile, BadText, Refusal
from garden_tui.garden import agent as agents
from garden_tui.garden import folders, frontmatter
from garden_tui.garden.agent import Agent
from garden_tui.growth import stack
from garden_tui.store import files
from garden_tui.text.wording import slug

_NOT_AGENTS = {"commands", "skills", "output-styles", ".git"}


@dataclass(frozen=True)
class LibraryAgent:
    library: str
    agent: Agent

    @property
    def name(self) -> str:
        return self.agent.name

    @property
    def description(self) -> str:
        return self.agent.description

    @property
    def tools(self) -> tuple[str, ...]:
        return self.agent.tools

    @property
    def tech_stack(self) -> tuple[str, ...]:
        """As declared, or else as its name says: `django-pro` is for Django."""
        return self.agent.tech_stack or stack.techs_in(slug(self.name).split("-"))

    @cached_property
    def watches(self) -> tuple[str, ...]:
        """Globs for the files whose changes call for it."""
        return agents.words(frontmatter.parse(self.agent.text).keys.get("watches"))

    @cached_property
    def version(self) -> str:
        """Where the library gives none, every change of the text is a new version."""
        digest = hashlib.sha256(files.encode(self.agent.text)).hexdigest()
        return self.agent.version or f"text-{digest[:8]}"

    @cached_property
    def text(self) -> str:
        """As it is installed: marked with where it came from, for later updates."""
        text = self.agent.text
        marks = {"source": "predefined", "version": self.version, "library": self.library}
        try:
            for key, value in marks.items():
                text = frontmatter.with_key(text, key, value)
        except BadText:
            return self.agent.text
        return text


def agent_paths(folder: Path) -> list[Path]:
    """Links are not followed, so a clone cannot offer a file from elsewhere."""
    found = (path for path, cause in folders.scan(folder, is_plugin=True) if not cause)
    return [path for path in found if _NOT_AGENTS.isdisjoint(path.relative_to(folder).parts)]


def read(library: str, path: Path) -> LibraryAgent | None:
    """None for a file that the host would not load as a user's agent."""
    try:
        found = agents.read(path, files.read(path, agents.MAX_BYTES) or "", "user")
    except BadFile:
        return None
    return LibraryAgent(library, found) if found and found.state == "active" else None


def find(catalogue: list[LibraryAgent], name: str) -> LibraryAgent:
    """By `name` or `library:name`. Of several libraries that have the name, the first."""
    for found in _named(catalogue, name):
        return found
    import difflib

    close = difflib.get_close_matches(name, [agent.name for agent in catalogue], 1)
    hint = f"try {close[0]}" if close else "`garden-tui library list` shows them"
    raise Refusal(f"no library has an agent named {name}; {hint}")


def library_of(agent: Agent) -> str:
    """The library that an installed agent says it came from, if any."""
    return "".join(agents.words(frontmatter.parse(agent.text).keys.get("library")))


def _named(catalogue: list[LibraryAgent], name: str) -> Iterator[LibraryAgent]:
    return (agent for agent in catalogue if name in (agent.name, f"{agent.library}:{agent.name}"))
