"""The garden's tabs for every kind but agents: their rows, and what their keys do."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, get_args

from garden_tui.errors import Refusal
from garden_tui.host import garden
from garden_tui.host.garden import Garden
from garden_tui.host.part import Loads, Part, PartKind
from garden_tui.host.transcripts import usage
from garden_tui.host.transcripts.usage import Usage
from garden_tui.text.wording import compact
from garden_tui.tui.content import Page, Row, Span
from garden_tui.tui.panes.garden import part_pages
from garden_tui.tui.widgets.row_list import Tree

if TYPE_CHECKING:
    from garden_tui.tui.panes.garden.pane import GardenPane

_ORDERS: dict[str, Callable[[Iterable[Part], usage.Used], list[Part]]] = {
    **usage.ORDERS,
    "name": lambda parts, _: sorted(parts, key=lambda part: part.name.lower()),
}
_LONGEST_ORIGIN = 14
_EMPTY: dict[PartKind, str] = {
    "skill": "No skills or commands. They live in .claude/skills/ and .claude/commands/.",
    "instructions": "No instruction files. They are CLAUDE.md, AGENTS.md and .claude/rules/.",
    "memory": "No auto memory. Claude Code writes it as it works here.",
    "server": "No MCP servers. A project lists its own in .mcp.json.",
    "hook": "No hooks. They are set in the settings files.",
    "style": "No output styles. They live in .claude/output-styles/.",
    "plugin": "No plugins. /plugin in Claude Code installs them.",
}


class PartTab:
    def __init__(self, pane: "GardenPane", kind: PartKind, tree: Tree) -> None:
        self.pane, self.kind, self.tree = pane, kind, tree
        self.session, self.project = pane.session, pane.project
        self.marked: set[Hashable] = set()
        self._order = "cost"

    @property
    def garden(self) -> Garden:
        return self.pane.garden or Garden(())

    @property
    def parts(self) -> list[Part]:
        """Those sent at start come first, even if their cost is not known."""
        parts = (part for part in self.garden.parts if part.kind == self.kind)
        return sorted(parts, key=lambda part: get_args(Loads).index(part.loads))

    def use(self, part: Part) -> Usage | None:
        return usage.of(part, self.pane.studied.used)

    def summary(self) -> str:
        states = [part.state for part in self.parts]
        words = [f"{len(self.marked)} marked"] if self.marked else []
        words += [f"by {self._order.replace('-', ' ')}"] if self._order != "cost" else []
        words += [f"{states.count(s)} {s}" for s in ("on", "off", "broken") if s in states]
        return " · ".join(words)

    def note(self) -> str:
        tokens = sum(part.tokens_at_start for part in self.parts)
        return f"~{compact(tokens)} tokens" if tokens else ""

    def empty(self) -> str:
        return _EMPTY[self.kind]

    def rows(self) -> list[Row]:
        parts = _ORDERS[self._order](self.parts, self.pane.studied.used)
        origins = set(map(_origin, parts))  # if there is only one, its column says nothing
        width = min(max(map(len, origins)), _LONGEST_ORIGIN) if len(origins) > 1 else 0
        return [self._row(part, width) for part in parts]

    def describe(self) -> Page:
        part = self.part()
        brought = [p for p in self.garden.parts if p.kind != "plugin" and p.plugin == part.name]
        page = partial(part_pages.part, self.project, part, self.use, self.pane.key("garden.fix"))
        return page(brought if part.kind == "plugin" else ())

    def part(self) -> Part:
        return self.pane.selected(Part, "a part")

    def toggle(self, local: bool) -> None:
        parts = [part for part in self.parts if _key(part) in self.marked] or [self.part()]
        self.pane.ensure_shown(map(_key, parts))
        if on := [part for part in parts if part.state == "on"]:
            self.session.apply(partial(garden.plan_off, self.project, on, local))
        elif off := [part for part in parts if part.state == "off"]:
            self.session.apply(partial(garden.plan_on, self.project, off))
        else:
            raise Refusal(f"{parts[0].name} does not load anyway: {parts[0].reason}")

    def mark(self) -> None:
        self.marked ^= {_key(self.part())}
        self.tree.go(self.tree.cursor + 1)

    def sort(self) -> None:
        orders = list(_ORDERS)
        self._order = orders[(orders.index(self._order) + 1) % len(orders)]

    def editable(self) -> Part:
        if (part := self.part()).plugin or part.kind == "plugin":
            raise Refusal("a plugin's files are not edited, since its next update replaces them")
        if not part.path.is_file():
            raise Refusal(f"there is no file at {part.path}")
        return part

    def _row(self, part: Part, origin_width: int) -> Row:
        mark = ("✓", "accent bold") if _key(part) in self.marked else (" ", "")
        label = part.name.removeprefix(f"{_origin(part)}:") if part.plugin else part.name
        name = label, "name dim" if part.loads == "never" else "name"
        left = [part_pages.glyph(part), mark, name]
        words = " ".join((part.name, part.scope, part.plugin, part.state, part.loads, part.reason))
        if part.kind != "instructions":  # nearly every word is somewhere in a long file
            words += f" {part.sent or ''}"
        origin = f"{_origin(part):<{origin_width}.{origin_width}}"
        about = (part.sent or "").partition(": ")[2].strip() if part.kind == "skill" else ""
        return Row(_key(part), left, self._columns(part, origin), part, words=words, about=about)

    def _columns(self, part: Part, origin: str) -> Sequence[Span]:
        """A long row loses the first ones. On a narrow screen the glyph says when it loads."""
        use, (when, style) = self.use(part), part_pages.when(part)
        calls = part_pages.calls(part, use) if use and use.calls else ""
        last = use.last[:10] if use else ""
        cost = "" if part.loads == "never" or part.tokens == 0 else f"{_tokens(part)} tok"
        cost_style = "" if part.loads == "start" else "dim"
        by_use = {"cost-per-use": calls, "calls": calls, "last": last}.get(self._order)
        sorted_by = (by_use or "unused") if use and by_use is not None else ""
        if self.session.is_narrow:
            if part.loads == "never":
                return [(when, style)]
            both = f"{_tokens(part)} · " if self._order == "cost-per-use" else ""
            return [(both + sorted_by, "info") if sorted_by else (cost, cost_style)]
        columns = [(origin, "dim"), (f"{when:>10}", style), (f"{cost:>10}", cost_style)]
        if by_use is not None:
            return [*columns, (f"{sorted_by:>11}", "info")]
        return [(f"{last}  ", "dim"), (f"{calls}  ", "info"), *columns] if calls else columns


def _origin(part: Part) -> str:
    return part.plugin.partition("@")[0] if part.plugin and part.kind != "plugin" else part.scope


def _tokens(part: Part) -> str:
    return "?" if part.tokens is None else compact(part.tokens)


def _key(part: Part) -> Hashable:
    """Without the line, which moves when a switch edits the same file."""
    return part.kind, part.name, part.path, part.plugin
