"""Follows cited symbols, and tools of the project's own MCP server, through the history."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from garden_tui.doctor.stale.fate import Fate
from garden_tui.git import roles
from garden_tui.git.commits import History
from garden_tui.git.contents import Hunk, Patch
from garden_tui.text.code import COMMENT, DEFINES
from garden_tui.text.wording import slug

_MOST_COMMITS = 2000
_BEFORE_WRITTEN = 300
_TOOL = re.compile(r"mcp__(?>([\w-]+?)__(?=\w))([\w-]+)")
_SERVER = re.compile(r"""(?:(?:MCP|Server)\w{0,80}\(|name\W{1,4})["']([\w-]+)["']""")
_CALL = re.compile(r"""tools/call|["']arguments["']:""")  # a use, not a definition


class Mention(NamedTuple):
    """When a name was first cited."""

    commit: str
    was_in_code: bool


def search_word(name: str) -> str:
    """What to look for in the code: a tool's name without its server."""
    tool = _TOOL.fullmatch(name)
    return tool[2] if tool else name


def is_tool(name: str) -> bool:
    return bool(_TOOL.fullmatch(name))


def missing(names: Collection[str], uses: Sequence[tuple[str, str]]) -> set[str]:
    """The names that today's code, given as (path, line), no longer has. Comments do not count."""
    code = [(path, line) for path, line in uses if not COMMENT.match(line)]

    def is_there(name: str) -> bool:
        word = search_word(name)
        whole = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)")
        found = ((path, line) for path, line in code if word in line and whole.search(line))
        return any(not is_tool(name) or _defines(name, path, line) for path, line in found)

    return {name for name in names if not is_there(name)}


def window(history: History, mentions: Iterable[Mention]) -> list[str]:
    """The commits to search, newest first: some from before each name was first cited, and all
    the later ones if the code had the name then."""
    recent = history.commits[-_MOST_COMMITS:]
    positions = {commit.sha: n for n, commit in enumerate(recent)}
    wanted: set[int] = set()
    for sha, was_in_code in mentions:
        written = positions.get(sha, 0)
        end = len(recent) if was_in_code else written + 1
        wanted.update(range(max(written - _BEFORE_WRITTEN, 0), end))
    return [recent[n].sha for n in sorted(wanted, reverse=True) if not recent[n].is_merge]


def of_the_project(names: Iterable[str], own_servers: Collection[str]) -> set[str]:
    """Without the tools of other servers, which this project's history cannot judge."""
    return {n for n in names if not (tool := _TOOL.fullmatch(n)) or tool[1] in own_servers}


def fates(gone: Collection[str], patches: Mapping[str, Patch], history: History) -> dict[str, Fate]:
    """For each name, the commit that took its definition away. `patches` come newest first.

    A squashed release repeats a removal, so an older one on another branch counts first.
    """
    found: dict[str, Fate] = {}
    wanted = sorted(gone)
    for sha, in_commit in patches.items():
        commit = history.by_sha[sha]
        for name in list(wanted) if in_commit else ():
            if name in found and _is_ancestor(history, sha, found[name].commit.sha):
                wanted.remove(name)
                continue
            if any(_definition(name, hunk.path, hunk.added) for hunk in in_commit):
                continue
            for hunk in (h for h in in_commit if name not in found or h.path == found[name].path):
                if line := _definition(name, hunk.path, hunk.removed):
                    fate = Fate(
                        "stale-symbol", commit, name, name, hunk.path, _renamed(name, line, hunk)
                    )
                    found[name] = (
                        replace(fate, code="stale-tool", cause=sha) if is_tool(name) else fate
                    )
    return found


def server_names(names: Iterable[str]) -> set[str]:
    return {tool[1] for name in names if (tool := _TOOL.fullmatch(name))}


def own_servers(
    names: Collection[str],
    gone: Collection[str],
    uses: Sequence[tuple[str, str]],
    called: Iterable[str],
) -> set[str]:
    """The servers that the code declares or has a tool of, or whose name holds one in `called`."""
    own = [f"-{slug(name)}-" for name in called if slug(name)]
    declared = {
        name
        for path, line in uses
        if re.search("(?i)mcp|server", path + line)
        for name in _SERVER.findall(line)
    }
    return server_names(set(names) - set(gone)) | {
        server
        for server in server_names(names)
        if server in declared or any(name in f"-{slug(server)}-" for name in own)
    }


def _is_ancestor(history: History, older: str, newer: str) -> bool:
    reached = {newer}
    for commit in reversed(history.commits):
        if commit.sha == older:
            break
        if commit.sha in reached:
            reached.update(commit.parents)
    return older in reached


def _definition(name: str, path: str, lines: Sequence[str]) -> str | None:
    word = search_word(name)
    if is_tool(name) and any(map(_CALL.search, lines)):
        return None
    return next((line for line in lines if word in line and _defines(name, path, line)), None)


def _defines(name: str, path: str, line: str) -> bool:
    if roles.is_test(path) or COMMENT.match(line):
        return False
    word = re.escape(search_word(name))
    if is_tool(name):
        quoted = rf"""["'`]{word}["'`]"""
        declares = r"""\bname["']?\s*[:=]|\b(register|add|new|define|create)?_?tool[( ]"""
        pattern = rf"(?i:{declares})\s*{quoted}|^\s*{quoted},?$|\b(def|fn) {word}\("
    else:
        pattern = rf"{DEFINES}{word}\b|^{word}\s*[:=]|^\s*(\w+ )*{word}\(.*\{{$"
    return bool(re.search(pattern, line[:500]))


def _renamed(name: str, line: str, hunk: Hunk) -> str:
    """The new name, if the hunk changed nothing but that word."""
    word = search_word(name)
    if len(hunk.removed) != len(hunk.added) or len(hunk.removed) > 3:
        return ""
    before, _, after = line.partition(word)
    pattern = rf"{re.escape(before)}([\w-]+){re.escape(after)}"
    new = re.fullmatch(pattern, hunk.added[hunk.removed.index(line)])
    return name.removesuffix(word) + new[1] if new and new[1] != word else ""
