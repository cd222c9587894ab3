"""Libraries: the built-in two, the folders and clones that were added, and their agent files."""

import hashlib
import json
import re
import shutil
import tempfile
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from garden_tui import seed
from garden_tui.errors import BadFile, BadText, Refusal
from garden_tui.git import roles
from garden_tui.git.process import Git
from garden_tui.host import folders
from garden_tui.host.agents import agent as agents
from garden_tui.host.agents.agent import Agent
from garden_tui.library import stack
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.store.change import Change, Draft
from garden_tui.text import frontmatter, lines
from garden_tui.text.secrets import mask
from garden_tui.text.wording import count, slug

_NOT_AGENTS = {"commands", "skills", "output-styles", ".git", "node_modules", *roles.FIXTURES}
_TEST_FOLDERS = {"test", "tests", "__tests__"}  # not `testing`, which is a topic for agents

_FILE_NAME = "libraries.json"
_BUILT_IN = (seed.LIBRARY, seed.CORE)
_URL = re.compile(r"(https?|ssh|git|file)://.+|\w[\w.-]*@\w[\w.-]*:.+")


@dataclass(frozen=True)
class Library:
    name: str
    source: str
    """A folder or a git URL, with any password masked. Empty for a built-in one."""
    folder: Path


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
    def tokens(self) -> int:
        """What its listing would add to each request."""
        return self.agent.tokens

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
        digest = hashlib.sha256(lines.encode(self.agent.text)).hexdigest()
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


def all_libraries(project: Project) -> list[Library]:
    added = _added(project).items()
    return [
        *(Library(name, mask(source), _folder(project, source)) for name, source in added),
        *(Library(name, "", seed.MARKETPLACE / "plugins" / name) for name in _BUILT_IN),
    ]


def plan_add(project: Project, source: str, name: str = "", fetch: bool = True) -> Change:
    """A URL is cloned into the state folder first, unless `fetch` is off, as for a preview."""
    is_url = bool(_URL.fullmatch(source))
    source = source if is_url else str((project.places.cwd / Path(source).expanduser()).resolve())
    last_part = re.split(r"[/\\:]", source.rstrip("/").removesuffix(".git"))[-1]
    name, added = slug(name or last_part), _added(project)
    if not name or name in (*added, *_BUILT_IN):
        raise Refusal(f"a library cannot be called “{name}”: it is taken, or empty. Use --name")
    if not is_url and not Path(source).is_dir():
        raise Refusal(f"{mask(source)} is neither a folder nor a git URL")
    draft = _draft_list(project, {**added, name: source})
    if is_url and fetch:
        _clone(project, source)
    if fetch or not is_url:
        draft.notes.append(f"{name} has {_count_agents(project, source)}")
    return draft.change(f"Add the library {name}")


def plan_remove(project: Project, name: str) -> Change:
    """The agents that were installed from it stay."""
    added = _added(project)
    if added.pop(name, None) is None:
        raise Refusal(f"no added library is named {name} (there are: {', '.join(added) or 'none'})")
    return _draft_list(project, added).change(f"Remove the library {name}")


def refresh(project: Project, fetch: bool = True) -> list[str]:
    """Clone each URL anew, and return their names. A folder is always read as it is now."""
    urls = {name: source for name, source in _added(project).items() if _URL.fullmatch(source)}
    for url in urls.values() if fetch else ():
        _clone(project, url)
    return list(urls)


def agent_paths(folder: Path) -> list[Path]:
    """Links are not followed, so a clone cannot offer a file from elsewhere."""
    found = (path for path, cause in folders.scan(folder, is_plugin=True) if not cause)
    return [path for path in found if _is_offered(path.relative_to(folder).parts)]


def read_agent(library: str, path: Path) -> LibraryAgent | None:
    """None for a file that the host would not load as a user's agent."""
    found = agents.loadable(files.read_if_possible(path, files.MAX_AGENT_BYTES), path)
    return LibraryAgent(library, found) if found else None


def _is_offered(parts: tuple[str, ...]) -> bool:
    """Inside `agents/`, a folder named `tests` is a topic too."""
    above = takewhile(lambda part: part != "agents", parts)
    return _NOT_AGENTS.isdisjoint(parts) and _TEST_FOLDERS.isdisjoint(above)


def _added(project: Project) -> dict[str, str]:
    path = project.places.config / _FILE_NAME
    added = files.read_json(path, default={})
    if not isinstance(added, dict) or not all(isinstance(v, str) for v in added.values()):
        raise BadFile(path, "must be an object from each library's name to its folder or URL")
    return added


def _draft_list(project: Project, added: dict[str, str]) -> Draft:
    draft = Draft()
    draft.write(project.places.config / _FILE_NAME, json.dumps(added, indent=2) + "\n", mode=0o600)
    return draft


def _folder(project: Project, source: str) -> Path:
    if not _URL.fullmatch(source):
        return Path(source)
    digest = hashlib.sha256(lines.encode(source)).hexdigest()
    return project.places.state / "libraries" / digest[:16]


def _count_agents(project: Project, source: str) -> str:
    found = (read_agent("", path) for path in agent_paths(_folder(project, source)))
    if names := {agent.name for agent in found if agent}:
        return count(len(names), "agent")
    raise Refusal(f"{mask(source)} holds no agent that Claude Code would load")


def _clone(project: Project, url: str) -> None:
    """The earlier copy is replaced only by a whole one."""
    project.ensure_writable()
    folder = _folder(project, url)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            # Away from the project, whose git settings could name a program to run.
            Git(Path(scratch)).run_as_user("clone", "--quiet", "--depth=1", "--", url, "new")
            if folder.exists():
                folder.rename(Path(scratch, "old"))
            shutil.move(Path(scratch, "new"), folder)
    except OSError as error:
        raise BadFile(folder, error.strerror or str(error)) from error
    except Refusal as error:
        raise Refusal(mask(f"cannot clone {url}: {error}")) from error
