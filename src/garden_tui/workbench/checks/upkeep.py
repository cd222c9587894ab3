"""Asks git about everything that the experts cite and the agents grant."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from garden_tui.errors import BadFile, BadText
from garden_tui.expertise.citations import citations
from garden_tui.history import search
from garden_tui.history.commits import History
from garden_tui.history.patches import Patch
from garden_tui.learning.delta import Delta
from garden_tui.learning.upkeep import stale, symbols
from garden_tui.learning.upkeep.fate import Fate
from garden_tui.learning.upkeep.paths import PathIndex
from garden_tui.store import files
from garden_tui.text import json_edit
from garden_tui.workbench.bench import Workbench


@dataclass
class _Known:
    """What git has said already, so that a new commit or citation costs only its own share."""

    head: str = ""
    paths: PathIndex | None = None
    uses: dict[frozenset[str], list[tuple[str, str]]] = field(default_factory=dict)
    patches: dict[frozenset[str], dict[str, Patch]] = field(default_factory=dict)
    writings: dict[str, symbols.Writing] = field(default_factory=dict)


def deltas(bench: Workbench) -> list[Delta]:
    return stale.deltas(stale_places(bench), bench.places.root)


def stale_places(bench: Workbench) -> list[stale.Stale]:
    """Raises `NoHistory`."""
    history, experts = bench.history(), bench.experts()
    known: _Known = bench.memory.get("upkeep", _Known())
    if known.head != history.head:
        known = bench.memory["upkeep"] = _Known(
            history.head, patches=known.patches, writings=known.writings
        )
    agents = [agent for agent in bench.roster().agents if agent.scope == "project"]
    cited = [
        (c, d.path) for e in experts for d in e.documents for c in citations(d) if c.is_current
    ]
    named = [(c.name, file) for c, file in cited if c.kind == "symbol"]
    named += [(tool, a.path) for a in agents for tool in a.tools if symbols.is_tool(tool)]
    paths = {c.name for c, _ in cited if c.kind == "path"}
    fates = _symbol_fates(bench, history, known, named) if named else {}
    fates |= _path_fates(bench, history, known, paths) if paths else {}
    return list(stale.places(experts, agents, fates))


def _path_fates(
    bench: Workbench, history: History, known: _Known, cited: set[str]
) -> dict[str, Fate]:
    known.paths = index = known.paths or PathIndex(history)
    fates = {name: fate for name in cited if (fate := index.fate(name))}
    ignored = bench.git.ignored(sorted({*fates, *(fate.subject for fate in fates.values())}))
    return {
        name: fate
        for name, fate in fates.items()
        if not {name, fate.subject} & ignored
        and not os.path.isfile(bench.places.root / fate.subject)  # back, but not yet committed
    }


def _symbol_fates(
    bench: Workbench, history: History, known: _Known, named: list[tuple[str, Path]]
) -> dict[str, Fate]:
    names = {name for name, _ in named}
    words = frozenset(map(symbols.search_word, names)) | symbols.server_names(names)
    if words not in known.uses:
        known.uses[words] = search.lines_with(bench.git, history.head, words)
    gone = symbols.missing(names, known.uses[words])
    servers = symbols.own_servers(names, gone, known.uses[words], _own_names(bench))
    gone = symbols.of_the_project(gone, servers)
    writings = _writings(bench, history, known, [(n, file) for n, file in named if n in gone])
    patches = _patches(bench, known, symbols.window(history, writings), gone)
    fates = symbols.fates(gone, patches, history)
    for name, fate in list(fates.items()):  # a tool is often cited without its server
        if fate.kind == "tool" and (word := symbols.search_word(name)) in names:
            fates[word] = replace(fate, new_name=symbols.search_word(fate.new_name))
    return fates


def _writings(
    bench: Workbench, history: History, known: _Known, named: list[tuple[str, Path]]
) -> list[symbols.Writing]:
    """A citation that is not committed yet counts as written just now."""
    new = {name for name, _ in named} - known.writings.keys()
    citing = {bench.places.relative(file) for name, file in named if name in new}
    edits = [c.sha for c in history.commits if new and any(x.path in citing for x in c.changes)]
    for sha, patch in search.patches_with(bench.git, edits, new, citing).items():
        text = "\n".join(line for hunk in patch for line in hunk.added)
        written = {name for name in new - known.writings.keys() if name in text}
        uses = search.lines_with(bench.git, sha, set(map(symbols.search_word, written)))
        absent = symbols.missing(written, uses)
        known.writings |= {name: symbols.Writing(sha, name not in absent) for name in written}
    return [known.writings.get(name, symbols.Writing(history.head, False)) for name, _ in named]


def _patches(
    bench: Workbench, known: _Known, commits: list[str], gone: set[str]
) -> dict[str, Patch]:
    words = frozenset(map(symbols.search_word, gone))
    words = next((searched for searched in list(known.patches) if words <= searched), words)
    read = known.patches.get(words, {})
    unread = [sha for sha in commits if sha not in read]
    known.patches[words] = read = read | search.patches_with(bench.git, unread, words)
    return {sha: read[sha] for sha in commits}


def _own_names(bench: Workbench) -> list[str]:
    """What the project's own MCP server may be called: after it, or as one that runs its code."""
    root = bench.places.root

    def runs_a_file_here(server: dict[str, Any]) -> bool:
        words = (str(word) for word in [server.get("command"), *server.get("args", ())])
        return any(not os.path.isabs(word) and os.path.isfile(root / word) for word in words)

    try:
        servers = json_edit.load(files.read(root / ".mcp.json") or "{}").get("mcpServers", {})
        return [root.name, *(name for name, server in servers.items() if runs_a_file_here(server))]
    except (BadFile, BadText, AttributeError, TypeError):
        return [root.name]
