"""The garden: every part that reaches a project, and the host's own switch for each."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from garden_tui.errors import Refusal
from garden_tui.findings import Finding
from garden_tui.host import memory
from garden_tui.host.agents import parts as agents
from garden_tui.host.instructions import excludes
from garden_tui.host.instructions import parts as instructions
from garden_tui.host.instructions import repair as instruction_repair
from garden_tui.host.part import KINDS, Part, PartKind
from garden_tui.host.skills import parts as skills
from garden_tui.host.skills import repair as skill_repair
from garden_tui.host.skills import switches as skill_switches
from garden_tui.host.tools import bundles, hooks, servers, styles
from garden_tui.project import Project
from garden_tui.store.change import Change, Draft
from garden_tui.text.wording import name_or_count


class Handling(NamedTuple):
    """How one kind of part is found and switched. A switch that the host lacks is a refusal."""

    find: Callable[[Project], Iterable[Part]]
    switch_off: Callable[[Project, Draft, Part, bool], None]
    """The last argument asks for a switch that holds only for this user, here."""
    switch_on: Callable[[Project, Draft, Part], None]
    mend: Callable[[Project, Draft, Part, Finding], str | None] = lambda *_: None
    """Writes the safe fix for one of a part's faults, if there is one, and says what it does."""


_HANDLING: dict[PartKind, Handling] = {
    "agent": Handling(agents.find, agents.switch_off, agents.switch_on),
    "skill": Handling(
        skills.find, skill_switches.switch_off, skill_switches.switch_on, skill_repair.mend
    ),
    "instructions": Handling(
        instructions.find, excludes.switch_off, excludes.switch_on, instruction_repair.mend
    ),
    "memory": Handling(memory.find, memory.switch_off, memory.switch_on),
    "server": Handling(servers.find, servers.switch_off, servers.switch_on),
    "hook": Handling(hooks.find, hooks.switch_off, hooks.switch_on, hooks.mend),
    "style": Handling(styles.find, styles.switch_off, styles.switch_on, styles.mend),
    "plugin": Handling(bundles.find, bundles.switch_off, bundles.switch_on),
}
_IN_PLUGINS: tuple[PartKind, ...] = ("agent", "skill", "server", "hook", "style")


@dataclass(frozen=True)
class Garden:
    parts: tuple[Part, ...]
    """Costliest first."""

    @property
    def bill(self) -> dict[PartKind, int]:
        """The tokens at start, by kind. A plugin's are counted under the kinds of its parts."""
        return {
            kind: sum(part.tokens_at_start for part in self.parts if part.kind == kind)
            for kind in KINDS
            if kind != "plugin"
        }


def load_garden(project: Project, kinds: Iterable[PartKind] = KINDS) -> Garden:
    wanted = tuple(kinds)
    needed = dict.fromkeys(wanted + _IN_PLUGINS if "plugin" in wanted else wanted)
    found = [part for kind in needed for part in _HANDLING[kind].find(project)]
    parts = (
        bundles.totalled(part, found) if part.kind == "plugin" else part
        for part in found
        if part.kind in wanted
    )
    return Garden(
        tuple(sorted(parts, key=lambda p: (-p.tokens_at_start, -(p.tokens or 0), p.name)))
    )


def find_part(project: Project, kind: PartKind, name: str) -> Part:
    """Of several with the name, the one that the host would use."""
    parts = load_garden(project, [kind]).parts
    named = [part for part in parts if part.name == name]
    if not named and kind in ("instructions", "memory"):
        named = instructions.at_path(project, parts, name)
    if not named and kind == "plugin":
        named = [part for part in parts if name in (part.alias, part.name.partition("@")[0])]
        if len(named) > 1:
            raise Refusal(f"{name} could be {' or '.join(sorted(part.name for part in named))}")
    if not named:
        raise Refusal(f"no {kind} is named {name}; `context list --all --kind {kind}` shows them")
    return min(named, key=lambda part: ("on", "off", "shadowed", "broken").index(part.state))


def plan_off(project: Project, parts: Sequence[Part], local: bool = False) -> Change:
    draft = Draft()
    for part in parts:
        switch_off(project, draft, part, local)
    return draft.change(f"Switch off {_names(parts)}" + (" for me, here" if local else ""))


def plan_on(project: Project, parts: Sequence[Part]) -> Change:
    draft = Draft()
    for part in parts:
        _HANDLING[part.kind].switch_on(project, draft, part)
    return draft.change(f"Switch on {_names(parts)}")


def switch_off(project: Project, draft: Draft, part: Part, local: bool) -> None:
    _HANDLING[part.kind].switch_off(project, draft, part, local)


def mend(project: Project, draft: Draft, part: Part, fault: Finding) -> str | None:
    return _HANDLING[part.kind].mend(project, draft, part, fault)


def _names(parts: Sequence[Part]) -> str:
    return name_or_count([part.name for part in parts], "part")
