"""Looks up actions by key, with the user's own keys in place. The actions are in `keys.py`."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from textual.keys import Keys

from garden_tui.errors import Refusal

PaneName = Literal["garden", "expertise", "insights", "queue", "doctor"]
PANES: tuple[PaneName, ...] = ("garden", "expertise", "insights", "queue")
"""Those that show together, and have a number."""
ALL_PANES: tuple[PaneName, ...] = (*PANES, "doctor")
"""The doctor takes the others' place while it is open."""

_NAMED_KEYS = {member.value for member in Keys} | {"space"}
_LABELS = {"up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "Esc"}
_LABELS |= {"pageup": "PgUp", "pagedown": "PgDn"}
_FIRST_HINTS = {"garden": 3, "expertise": 0, "queue": 4}
"""How many of a pane's own hints come before the shared ones."""


@dataclass(frozen=True)
class Action:
    id: str
    keys: str
    """Separated by spaces; empty for what only the palette offers."""
    summary: str
    hint: str = ""
    """A word for the footer."""
    is_instant: bool = False
    """It only moves the view, and so need not wait for a write to end."""
    gives_way: bool = False
    """For an action that is newer than some configurations: a key that they use stays theirs."""

    @property
    def pane(self) -> PaneName | None:
        """None if it works everywhere."""
        return next((name for name in ALL_PANES if self.id.startswith(f"{name}.")), None)

    @property
    def labels(self) -> list[str]:
        return [
            _LABELS.get(key, key if len(key) == 1 else key.title()) for key in self.keys.split()
        ]


class KeyMap:
    def __init__(self, actions: Collection[Action], remapped: Mapping[str, str]) -> None:
        """Raises a refusal for an unknown action or key, or a key that is taken."""
        for id in sorted(remapped.keys() - {action.id for action in actions}):
            raise Refusal(f"there is no action `{id}`; docs/keys.md lists their names")
        self.actions = [replace(a, keys=_checked(remapped.get(a.id, a.keys))) for a in actions]
        taken = [action for action in self.actions if action.id in remapped]
        self.actions = [a if a.id in remapped else _without(a, taken) for a in self.actions]
        self._by_key: dict[tuple[PaneName | None, str], Action] = {}
        for action in self.actions:
            for key in action.keys.split():
                if (other := self._by_key.setdefault((action.pane, key), action)) is not action:
                    raise Refusal(f"`{key}` is the key of both {other.id} and {action.id}")

    def find(self, pane: PaneName, key: str) -> Action | None:
        """A pane's own action comes before a global one."""
        return self._by_key.get((pane, key)) or self._by_key.get((None, key))

    def label(self, id: str) -> str:
        labels = next(action.labels for action in self.actions if action.id == id)
        return labels[0] if labels else f"“{id}” in the palette"

    def why_not(self, key: str) -> str:
        """For a key that does nothing in this pane."""
        uses = [
            f"{key} works in pane {number}, {pane.title()}: {action.summary}."
            for number, pane in enumerate(PANES, 1)
            if (action := self._by_key.get((pane, key)))
        ]
        return "\n".join(uses) or f"{key} does nothing here. {self.label('help')} shows the keys."

    def hints(self, pane: PaneName) -> list[Action]:
        """For the footer, most needed first, and then help and quit, which always show."""
        shown = [a for a in self.actions if a.hint and a.keys and a.pane in (None, pane)]
        own = [action for action in shown if action.pane]
        shared = [a for a in shown if not a.pane and (pane, a.id) != ("insights", "edit")]
        first = _FIRST_HINTS.get(pane, 1)
        return [*own[:first], *shared[:-2], *own[first:], *shared[-2:]]


def title(pane: PaneName) -> str:
    return f"{PANES.index(pane) + 1} {pane.title()}" if pane in PANES else pane.title()


def pressed(key: str, character: str | None) -> str:
    """Our name for a key that Textual reports."""
    return character if character and character.isprintable() and character != " " else key


def _checked(keys: str) -> str:
    for key in keys.split():
        if len(key) > 1 and key not in _NAMED_KEYS:
            raise Refusal(f"there is no key `{key}`; write a character, or a name such as ctrl+n")
    return keys


def _without(action: Action, remapped: Collection[Action]) -> Action:
    rivals = (other for other in remapped if action.gives_way and other.pane in (None, action.pane))
    taken = {key for other in rivals for key in other.keys.split()}
    return replace(action, keys=" ".join(key for key in action.keys.split() if key not in taken))
