"""One piece of a garden, whatever its kind: when Claude Code sends it, and at what cost."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, get_args

from garden_tui.findings import Finding
from garden_tui.places import Scope
from garden_tui.text.wording import estimate_tokens

PartKind = Literal["agent", "skill", "instructions", "memory", "server", "hook", "style", "plugin"]
KINDS: tuple[PartKind, ...] = get_args(PartKind)
Loads = Literal["start", "on-demand", "never"]
PartState = Literal["on", "off", "shadowed", "broken"]
"""A part is off if a switch can bring it back."""


@dataclass(frozen=True)
class Part:
    kind: PartKind
    name: str
    """As the host calls it. An instruction file's name is its path."""
    scope: Scope | Literal["local"]
    path: Path
    loads: Loads
    reason: str
    """Why it loads when it does, in words for the user."""
    state: PartState = "on"
    sent: str | None = field(default="", repr=False)
    """What it adds to a request when it loads. None if that is not known."""
    body: str = field(default="", repr=False)
    """What else there is to read, such as a skill's steps or a hook's command."""
    plugin: str = ""
    """The id of the plugin that brings it."""
    line: int | None = None
    faults: tuple[Finding, ...] = ()
    alias: str = ""
    """Another name that it may be called by."""
    members: tuple["Part", ...] = field(default=(), repr=False)
    """A plugin's parts that make up its cost."""

    @property
    def characters(self) -> int | None:
        return None if self.sent is None else len(self.sent)

    @property
    def tokens(self) -> int | None:
        if self.members and self.sent is not None:
            return sum(member.tokens or 0 for member in self.members)
        return None if self.sent is None else estimate_tokens(self.sent)

    @property
    def tokens_at_start(self) -> int:
        return (self.tokens or 0) if self.loads == "start" else 0


def weighed(fault: Finding, scope: Scope | Literal["local"]) -> Finding:
    """A project's checks do not fail over the user's own file, nor warn of a plugin's."""
    if scope == "plugin":
        return replace(fault, severity="note")
    if scope == "user" and fault.severity == "error":
        return replace(fault, severity="warning")
    return fault
