"""One agent: what its file says, and whether the host would load it."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from garden_tui.errors import BadText
from garden_tui.host import hook_schema
from garden_tui.places import Scope
from garden_tui.text import frontmatter
from garden_tui.text.frontmatter import as_text
from garden_tui.text.wording import estimate_tokens

State = Literal["active", "disabled", "shadowed", "broken"]
OffCause = Literal["overridden", "duplicate", "denied", "denied-here", "flag", "plugin-off"]
""""overridden" by a namesake in a stronger scope; a "duplicate" of one in its own scope."""
SCOPES: tuple[Scope, ...] = ("project", "user", "plugin")

_MAX_NAME = 256
_TOO_LONG = f"the name is longer than {_MAX_NAME} characters"
_PRIORITIES = {"critical": 100, "high": 75, "medium": 50, "low": 25}
_WORD = re.compile(r"(?:\([^()]*\)|[^\s,])+")
_AGENT_KEYS = {"name", "description", "tools", "model"}
_MEANT_AS_AGENT = re.compile(r"\A[\s\ufeff]*(\Z|You are )|^(name|description):", re.M)


@dataclass(frozen=True)
class Agent:
    name: str
    """As the host calls it, with the prefix for a plugin's agent."""
    scope: Scope
    path: Path
    description: str = ""
    body: str = ""
    text: str = field(default="", repr=False)
    tools: tuple[str, ...] = ()
    """Empty means all of them."""
    model: str = ""
    priority: int = 0
    tech_stack: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    source: str = "custom"
    version: str | None = None
    extends: str = ""
    """The name of the agent whose prompt it carries."""
    carried: str = field(default="", repr=False)
    """The record of what it took from that agent."""
    enabled: bool = True
    """The garden's own flag, which the host ignores."""
    listing: str = field(default="", repr=False)
    """The line that it adds to each request."""
    plugin: str = ""
    """The id of its plugin, such as `kit@acme`."""
    state: State = "active"
    cause: OffCause | None = None
    reason: str = ""
    """Why it is not active, in words for the user."""
    line: int | None = None
    """Where the fault of a broken agent is."""
    offered: bool = True
    winner: Path | None = None
    """The file that shadows it."""
    denied_in: tuple[Path, ...] = ()

    @cached_property
    def tokens(self) -> int:
        return estimate_tokens(self.listing)

    @property
    def short_name(self) -> str:
        return self.name.rpartition(":")[2]

    def suits(self, tech: str) -> bool:
        return not self.tech_stack or tech.lower() in self.tech_stack


def broken(name: str, scope: Scope, path: Path, cause: str) -> Agent:
    return Agent(name, scope, path, state="broken", reason=cause, offered=False)


def read(path: Path, text: str, scope: Scope) -> Agent | None:
    """A project's or user's agent. None for a file, such as a README, that never was one."""
    matter = frontmatter.parse(text)
    name, description = matter.keys.get("name"), matter.keys.get("description")
    fault = matter.fault or _key_fault(text, matter.keys)
    if fault and not _is_meant_as_agent(path, text, matter):
        return None
    return Agent(
        name=name if isinstance(name, str) and name else path.stem,
        scope=scope,
        **_common(path, text, matter, name, as_text(description).replace("\\n", "\n")),
        extends=as_text(matter.keys.get("extends")).strip(),
        carried=as_text(matter.keys.get("carried")),
        state="broken" if fault else "active",
        reason=fault.cause if fault else "",
        line=fault.line if fault else None,
        offered=not fault,
    )


def loadable(text: str, path: Path = Path("agent.md")) -> Agent | None:
    """The agent in this text, if the host would load it outside a plugin."""
    found = read(path, text, "user")
    return found if found and found.state == "active" else None


def read_from_plugin(path: Path, text: str, plugin: str, prefix: str) -> Agent:
    """The host requires nothing of a plugin's files, so every one of them is an agent."""
    matter = frontmatter.parse(text)
    own = as_text(matter.keys.get("name"))
    name = f"{prefix}:{own if 0 < len(own) <= _MAX_NAME else path.name.removesuffix('.md')}"
    described = (as_text(matter.keys.get(key)).strip() for key in ("description", "when_to_use"))
    description = next(filter(None, described), f"Agent from {prefix.partition(':')[0]} plugin")
    fields = _common(path, text, matter, name, description)
    fields["enabled"] = True  # a plugin's file is never edited, so its flag is ignored
    if len(name) > _MAX_NAME:
        fields |= {"state": "broken", "reason": _TOO_LONG, "offered": False}
    return Agent(name, "plugin", plugin=plugin, **fields)


def name_fault(name: Any) -> str | None:
    if not isinstance(name, str) or not name:
        return "it has no `name`" if name in (None, "") else "`name` is not text; put it in quotes"
    if ":" in unicodedata.normalize("NFKC", name):
        return "a name cannot hold `:`"
    if name.startswith("-"):
        return "a name cannot start with `-`"
    return _TOO_LONG if len(name) > _MAX_NAME else None


def words(value: Any) -> tuple[str, ...]:
    """A list, or text split at commas and spaces outside brackets."""
    if value is None:
        return ()
    text = ",".join(map(as_text, value)) if isinstance(value, list) else as_text(value)
    return tuple(_WORD.findall(text))


def listing_line(name: Any, description: str, keys: dict[str, Any], has_memory: bool = True) -> str:
    """`has_memory` is false where auto memory is off, which turns the agent's off too."""
    return f"- {name}: {description} (Tools: {_listed_tools(keys, has_memory)})\n"


def _listed_tools(keys: dict[str, Any], has_memory: bool) -> str:
    granted, denied = words(keys.get("tools")), words(keys.get("disallowedTools"))
    if not granted or "*" in granted:
        return f"All tools except {', '.join(denied)}" if denied else "All tools"
    if has_memory and keys.get("memory") in ("user", "project", "local"):
        granted += tuple(tool for tool in ("Write", "Edit", "Read") if tool not in granted)
    return ", ".join(tool for tool in granted if tool not in denied) or "None"


def _common(
    path: Path, text: str, matter: frontmatter.Frontmatter, name: Any, description: str
) -> dict[str, Any]:
    keys = matter.keys
    tools = tuple(tool for tool in words(keys.get("tools")) if tool != "*")
    return {
        "path": path,
        "description": description,
        "body": matter.body,
        "text": text,
        "tools": tools,
        "model": as_text(keys.get("model")),
        "priority": _priority(keys.get("priority")),
        "tech_stack": tuple(map(str.lower, words(keys.get("tech_stack")))),
        "commands": tuple(word.lower().lstrip("/") for word in words(keys.get("commands"))),
        "source": as_text(keys.get("source")) or "custom",
        "version": as_text(keys.get("version")) or None,
        "enabled": as_text(keys.get("enabled")).strip().lower() not in ("false", "no", "off", "0"),
        "listing": listing_line(name, description, keys),
    }


def _priority(value: Any) -> int:
    if value is None:
        return 0
    with suppress(ValueError, OverflowError):
        return int(float(as_text(value)))
    return _PRIORITIES.get(as_text(value).strip().lower(), 0)


def _key_fault(text: str, keys: dict[str, Any]) -> BadText | None:
    description, declared = keys.get("description"), keys.get("hooks")
    is_mapping_or_empty = isinstance(declared, dict) or declared in (None, False, "")
    causes = {
        "name": name_fault(keys.get("name")),
        "description": "it has no `description`"
        if description in (None, "")
        else not isinstance(description, str) and "`description` is not text; put it in quotes",
        "hooks": not is_mapping_or_empty and "`hooks` is not a mapping",
    }
    is_flat = declared is None and all(type(value) is str for value in keys.values())  # most are
    may_stray = not is_flat or not keys.keys().isdisjoint(hook_schema.GUARDS)
    if misfit := may_stray and (hook_schema.malformed(declared) or hook_schema.misplaced(keys)):
        causes[str(misfit.keys[0])] = str(misfit)
    for key, cause in causes.items():
        if cause:
            places = frontmatter.key_lines(text, key)
            return BadText(cause, places[-1].start + 1 if places else 1)
    return None


def _is_meant_as_agent(path: Path, text: str, matter: frontmatter.Frontmatter) -> bool:
    if path.stem.lower() == "readme":
        return False
    if matter.keys:
        return bool(_AGENT_KEYS & matter.keys.keys())
    head = "\n".join(text.replace("\0", "").split("\n", 5)[:5])  # UTF-16 is full of NULs
    return bool(matter.stop or _MEANT_AS_AGENT.search(head))
