"""One skill or command: where its file is, and what the file says."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from garden_tui.errors import BadFile
from garden_tui.findings import Finding
from garden_tui.host.instructions import content
from garden_tui.places import Scope
from garden_tui.store import files
from garden_tui.text import frontmatter
from garden_tui.text.frontmatter import as_text

FILE_NAME = "SKILL.md"
MAX_SKILL_BYTES = 1_000_000
_YES, _NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


@dataclass(frozen=True)
class SkillSource:
    """A file that the host takes for a skill, or that was meant as one."""

    name: str
    scope: Scope
    path: Path
    is_command: bool = False
    plugin: str = ""
    """The id of its plugin."""
    subfolder: Path | None = None
    """The folder below the working one that it belongs to."""
    names_itself: bool = False
    """Its `name` key replaces the folder's name, as for a skill that a plugin points at."""
    inline: str | None = None
    """The text of a command that a plugin's manifest holds itself."""
    description: str = ""
    """From a plugin's manifest, in place of the file's own."""
    obstacle: str = ""
    """Why the host never opens it."""


@dataclass(frozen=True)
class Skill:
    source: SkillSource
    name: str
    """As the host calls it."""
    alias: str = ""
    """A second name, which the listing shows in brackets."""
    description: str = ""
    """With `when_to_use`, and before the listing cuts it."""
    is_described: bool = False
    """It has words of its own, and not just the body's first line."""
    is_manual: bool = False
    """Only the user can run it."""
    is_in_menu: bool = True
    paths: tuple[str, ...] = ()
    text: str = field(default="", repr=False)
    matter: frontmatter.Frontmatter = field(default=frontmatter.Frontmatter(""), repr=False)
    obstacle: str = ""
    """Why the host does not load it."""
    faults: tuple[Finding, ...] = ()


def read(source: SkillSource) -> Skill:
    limit = files.MAX_AGENT_BYTES if source.is_command else MAX_SKILL_BYTES
    try:
        text = files.read(source.path, limit) if source.inline is None else source.inline
    except BadFile as error:
        return Skill(source, source.name, obstacle=source.obstacle or error.cause)
    if text is None:
        return Skill(source, source.name, obstacle="a link that leads nowhere")
    return parse(source, text)


def parse(source: SkillSource, text: str) -> Skill:
    matter = frontmatter.parse(text)
    keys = matter.keys
    own = source.description or as_text(keys.get("description")).strip()
    when = as_text(keys.get("when_to_use"))
    description = own or _first_line(matter.body)
    if not description and source.plugin:
        description = "Plugin command" if source.is_command else "Plugin skill"
    description = description or ("Custom command" if source.is_command else "Skill")
    waits = not source.is_command and not source.plugin
    return Skill(
        source,
        *_names(source, as_text(keys.get("name"))),
        description=f"{description} - {when}" if when else description,
        is_described=bool(own or when),
        is_manual=as_text(keys.get("disable-model-invocation")).strip().lower() in _YES,
        is_in_menu=as_text(keys.get("user-invocable")).strip().lower() not in _NO,
        paths=content.read_paths(keys.get("paths")) if waits else (),
        text=text,
        matter=matter,
        obstacle=source.obstacle,
    )


def plugin_name(prefix: str, name: str) -> str:
    return f"{prefix}:{re.sub(r'[^A-Za-z0-9_-]', '-', name)}"


def _names(source: SkillSource, written: str) -> tuple[str, str]:
    """The name and the alias."""
    name, alias = source.name, written
    if source.plugin and written:
        prefix = name.rpartition(":")[0]
        written = written.removeprefix(f"{prefix}:")
        name = plugin_name(prefix, written) if source.names_itself else name
        alias = f"{prefix}:{written}"
    is_alias = not source.is_command or source.plugin
    return name, alias if is_alias and alias != name and re.fullmatch(r"[^\s()]+", written) else ""


def _first_line(body: str) -> str:
    line = re.sub(r"^#+\s+", "", body.lstrip().partition("\n")[0].strip())
    return line if len(line) <= 100 else f"{line[:97]}..."
