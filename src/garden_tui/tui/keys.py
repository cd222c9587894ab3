"""Every action with its keys. Keys, footer hints, help, palette and docs all come from here.

The action `garden.toggle` is the method `do_toggle` of the garden pane. One with no pane in its
name belongs to `GlobalActions`. Those that open dialogs are functions; see `Session.perform`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from textual.keys import Keys

from garden_tui.errors import Refusal

PANES = ("garden", "expertise", "insights", "queue")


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

    @property
    def pane(self) -> str:
        return self.id.rpartition(".")[0]

    @property
    def labels(self) -> list[str]:
        return [
            _LABELS.get(key, key if len(key) == 1 else key.title()) for key in self.keys.split()
        ]


def _move(id: str, keys: str, summary: str) -> Action:
    return Action(id, keys, summary, is_instant=True)


_NAMED_KEYS = {member.value for member in Keys} | {"space"}
_LABELS = {"up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "Esc"}
_LABELS |= {"pageup": "PgUp", "pagedown": "PgDn"}
_FIRST_HINTS = {"garden": 2, "expertise": 0, "queue": 4}

ACTIONS = (
    Action("garden.toggle", "space", "Switch the agent, plugin or marked rows on or off", "on/off"),
    Action("garden.off_here", "o", "Switch off for me, here only", "off here"),
    Action("garden.add", "a", "Add an agent from the library", "add"),
    Action("garden.create", "c", "Create an agent", "create"),
    Action("garden.remove", "d", "Remove the agent or the marked rows", "remove"),
    Action("garden.mark", "v", "Mark or unmark the row", "mark"),
    Action("garden.sort", "s", "Sort by priority, tokens, calls, last call, fit or name", "sort"),
    Action("garden.tune", "p", "Set priority and commands", "priority"),
    Action("garden.move", "m", "Move or copy to another scope", "move"),
    Action("garden.fix", "f", "Queue a fix for the agent"),
    Action("garden.import", "i", "Import agents from a file or folder"),
    Action("garden.export", "x", "Export the agent to a file"),
    Action("garden.absorb", "b", "Absorb the agent into an expert"),
    Action("expertise.pick", "p", "Keep this side of a conflict"),
    Action("expertise.follow", "o", "Follow the entry's see_also link"),
    Action("expertise.create", "c", "Create an expert", "create"),
    Action("expertise.team", "t", "Give the expert its team of agents", "team"),
    Action("expertise.adopt", "a", "Adopt: make its improve agent submit deltas"),
    Action("expertise.split", "s", "Split an expert that covers two domains"),
    Action("expertise.convert", "v", "Convert an embedded expert to YAML"),
    Action("insights.domain", "d", "Show one domain, or the whole repository", "domain"),
    Action("insights.create", "c", "Create the missing expert under the cursor"),
    Action("queue.accept", "y", "Accept", "accept"),
    Action("queue.decline", "n", "Decline; a delta returns only with new evidence", "decline"),
    Action("queue.never", "x", "Never propose this again", "never"),
    Action("queue.more", "?", "Tell me more", "more"),
    Action("queue.target", "t", "Choose another target", "target"),
    Action("queue.commit", "c", "Accept and commit", "commit"),
    Action("queue.explain", "w", "Decide, and say why"),
    Action("edit", "e", "Open the editor here; in the queue, saving rewords and accepts", "edit"),
    Action("undo", "z", "Undo the last change or decision", "undo"),
    Action("reflect", "r", "Reflect on the history, and fill the queue", "reflect"),
    Action(
        "filter", "/", "Filter the pane; in the garden also by tech:NAME and command:NAME", "filter"
    ),
    Action("ask", "A", "Ask: search every entry", "ask"),
    Action("suggest", "S", "Suggest agents for this project"),
    Action("doctor", "D", "Doctor: show the findings, and queue their repairs"),
    Action("log", "L", "Show the log of changes"),
    Action("theme", "T", "Choose a theme"),
    Action("report", "", "Show the improvement report"),
    Action("stats", "", "Show the growth metrics"),
    Action("route", "", "Route a request to an expert's agents"),
    Action("backtest", "", "Backtest the miners on this history"),
    _move("earlier", "[", "Show the reflector's previous iteration"),
    _move("later", "]", "Show the reflector's next iteration"),
    *(_move(f"pane_{n}", str(n), f"Go to the {name} pane") for n, name in enumerate(PANES, 1)),
    _move("next_pane", "tab", "Go to the next pane"),
    _move("previous_pane", "shift+tab", "Go to the previous pane"),
    _move("down", "j down", "Move down"),
    _move("up", "k up", "Move up"),
    _move("page_down", "pagedown", "Move down a page"),
    _move("page_up", "pageup", "Move up a page"),
    _move("first", "g home", "Move to the first row"),
    _move("last", "G end", "Move to the last row"),
    _move("fold", "enter space", "Open or close the row"),
    _move("open", "l right", "Open the row"),
    _move("close", "h left", "Close the row, or go to its parent"),
    _move("detail_down", "J ctrl+d", "Scroll the detail down"),
    _move("detail_up", "K ctrl+u", "Scroll the detail up"),
    _move("zoom", "+", "Zoom the detail, then the pane, then back"),
    _move("back", "escape", "Cancel the work under way, or clear the filter and marks"),
    Action("palette", "ctrl+p", "Search all actions"),
    Action("help", "f1 ?", "Show the keys", "help"),
    Action("quit", "q ctrl+c", "Quit", "quit", is_instant=True),
)


class KeyMap:
    def __init__(self, remapped: Mapping[str, str]) -> None:
        """Raises a refusal for an unknown action or key, or a key that is taken."""
        for id in sorted(remapped.keys() - {action.id for action in ACTIONS}):
            raise Refusal(f"there is no action `{id}`; F1 lists their names")
        self.actions = [replace(a, keys=_checked(remapped.get(a.id, a.keys))) for a in ACTIONS]
        self._by_key: dict[tuple[str, str], Action] = {}
        for action in self.actions:
            for key in action.keys.split():
                if (other := self._by_key.setdefault((action.pane, key), action)) is not action:
                    raise Refusal(f"`{key}` is the key of both {other.id} and {action.id}")

    def find(self, pane: str, key: str) -> Action | None:
        """A pane's own action comes before a global one."""
        return self._by_key.get((pane, key)) or self._by_key.get(("", key))

    def label(self, id: str) -> str:
        labels = next(action.labels for action in self.actions if action.id == id)
        return labels[0] if labels else f"“{id}” in the palette"

    def why_not(self, key: str) -> str:
        """For a key that does nothing in this pane."""
        for number, pane in enumerate(PANES, 1):
            if action := self._by_key.get((pane, key)):
                return f"{key} works in pane {number}, {pane.title()}: {action.summary}."
        return f"{key} does nothing here. {self.label('help')} shows the keys."

    def hints(self, pane: str) -> list[Action]:
        """For the footer, most needed first, and then help and quit, which always show."""
        shown = [a for a in self.actions if a.hint and a.keys and a.pane in ("", pane)]
        own = [action for action in shown if action.pane]
        shared = [a for a in shown if not a.pane and (pane, a.id) != ("insights", "edit")]
        first = _FIRST_HINTS.get(pane, 1)
        return [*own[:first], *shared[:-2], *own[first:], *shared[-2:]]


def pressed(key: str, character: str | None) -> str:
    """The name that this table uses for a key that Textual reports."""
    return character if character and character.isprintable() and character != " " else key


def _checked(keys: str) -> str:
    for key in keys.split():
        if len(key) > 1 and key not in _NAMED_KEYS:
            raise Refusal(f"there is no key `{key}`; write a character, or a name such as ctrl+n")
    return keys
