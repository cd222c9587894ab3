"""Asks git about everything that the experts cite and the agents grant."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from garden_tui.errors import BadFile, BadText
from garden_tui.expertise.citations import citations
from garden_tui.history import search
from garden_tui.history.commits import History
from garden_tui.learning.delta import Delta
from garden_tui.learning.upkeep import stale, symbols
from garden_tui.learning.upkeep.fate import Fate
from garden_tui.learning.upkeep.paths import PathIndex
from garden_tui.store import files
from garden_tui.text import json_edit
from garden_tui.workbench.bench import Workbench


def deltas(bench: Workbench) -> list[Delta]:
    return stale.deltas(stale_places(bench), bench.places.root)


def stale_places(bench: Workbench) -> list[stale.Stale]:
    """Raises `NoHistory`."""
    history, experts = bench.history(), bench.experts()
    agents = [agent for agent in bench.roster().agents if agent.scope == "project"]
    cited = [c for e in experts for d in e.documents for c in citations(d) if c.is_current]
    names = {c.name for c in cited if c.kind == "symbol"}
    names |= {tool for agent in agents for tool in agent.tools if symbols.is_tool(tool)}
    paths = {c.name for c in cited if c.kind == "path"}
    fates = _symbol_fates(bench, history, names) | _path_fates(bench, history, paths)
    return list(stale.places(experts, agents, fates))


def _path_fates(bench: Workbench, history: History, cited: set[str]) -> dict[str, Fate]:
    if not cited:
        return {}
    head, index = bench.memory.get("path index", (None, None))
    if head != history.head:
        _, index = bench.memory["path index"] = history.head, PathIndex(history)
    fates = {name: fate for name in cited if (fate := index.fate(name))}
    ignored = bench.git.ignored(sorted({*fates, *(fate.subject for fate in fates.values())}))
    return {
        name: fate
        for name, fate in fates.items()
        if not {name, fate.subject} & ignored and not _is_on_disk(bench.places.root / fate.subject)
    }


def _is_on_disk(path: Path) -> bool:
    """A file that is back but not yet committed. Leftovers do not keep a folder alive."""
    return os.path.isfile(path)


@dataclass
class _Searched:
    """The patches that were searched, so that a new commit costs only its own."""

    head: str = ""
    words: frozenset[str] = frozenset()
    hunks: list[search.Hunk] = field(default_factory=list)


def _symbol_fates(bench: Workbench, history: History, names: set[str]) -> dict[str, Fate]:
    if not names:
        return {}
    key, fates = bench.memory.get("symbol fates", (None, {}))
    if key != (history.head, names):
        words = {symbols.search_word(name) for name in names}
        gone = symbols.missing(names, search.lines_with(bench.git, history.head, words))
        servers = symbols.own_servers(names, gone, _own_names(bench))
        hunks = _hunks(bench, history, frozenset(map(symbols.search_word, gone)))
        fates = symbols.fates(gone, hunks, history, servers)
        for name, fate in list(fates.items()):  # a tool is often cited without its server
            if fate.kind == "tool" and (word := symbols.search_word(name)) in names:
                fates[word] = replace(fate, new_name=symbols.search_word(fate.new_name))
        bench.memory["symbol fates"] = (history.head, names), fates
    return dict(fates)


def _hunks(bench: Workbench, history: History, words: frozenset[str]) -> list[search.Hunk]:
    known: _Searched = bench.memory.get("searched patches", _Searched())
    if words <= known.words and known.head in history.by_sha:
        words, revisions, older = known.words, f"{known.head}..{history.head}", known.hunks
    else:
        revisions, older = history.head, []
    hunks = [*search.hunks_with(bench.git, revisions, words), *older]
    bench.memory["searched patches"] = _Searched(history.head, words, hunks)
    return hunks


def _own_names(bench: Workbench) -> list[str]:
    """What the project's own MCP server may be called."""
    root = bench.places.root
    try:
        servers = json_edit.load(files.read(root / ".mcp.json") or "{}").get("mcpServers", {})
        local = [
            name
            for name, server in servers.items()
            if any(
                _is_inside(root, word) for word in [server.get("command"), *server.get("args", ())]
            )
        ]
    except (BadFile, BadText, AttributeError, TypeError):
        local = []
    return [root.name, *local]


def _is_inside(root: Path, word: object) -> bool:
    return isinstance(word, str) and not os.path.isabs(word) and os.path.isfile(root / word)
