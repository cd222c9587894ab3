"""Functions, classes and constants, and tools of the project's own MCP server, that are gone."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from garden_tui.doctor.stale import code_imports, cues, misnamed, misplaced
from garden_tui.doctor.stale.checkout import Checkout, named
from garden_tui.doctor.stale.claim import FalseClaim
from garden_tui.doctor.stale.definitions import Name, can_define
from garden_tui.doctor.stale.removals import LARGEST_FILE, Codebase, Removal
from garden_tui.doctor.stale.sources import Source
from garden_tui.errors import BadFile
from garden_tui.git import roles
from garden_tui.groups import grouped
from garden_tui.store import files
from garden_tui.text.wording import slug

_TOKEN = re.compile(
    r"(?<![\w/$-])(?<!\w:)"
    r"(?![A-Za-z][a-z]*+(?![\w(:-]))"  # most words are plain, and are passed over here
    r"[A-Za-z_]\w++(?:(?:-|::)\w++)*+"
    r"(?![/*]\w|\.[a-z]{1,4}\b(?![(_]))"
)
_COMPOUND = re.compile(r"[a-z][A-Z]|[^\W_]__?[^\W_]|[A-Z]{2}[a-z]{2}|::")
_TOOL = re.compile(r"mcp__(?>([\w-]+?)__(?=\w))([\w-]+)")
_SERVER = re.compile(r"""(?:(?:MCP|Server)\w{0,80}\(|name\W{1,4})["']([\w-]+)["']""")
_DECLARED = re.compile(r"(?:const|let|var|def|fn|func|function|class|type|interface) (\w++)")
_EVERYDAY = re.compile(r"[a-z]++(?:[A-Z_][a-z]++)?")
"""A name such as `loadConfig`, which an example may well have made up."""
_FENCE = re.compile(r"\s*+(?:```|~~~)[`~ ]*+(\w*+)")
_LANGUAGES = (
    ("typescript", "javascript", "ts", "tsx", "js", "jsx", "mjs", "cjs", "mts", "vue", "svelte"),
    ("python", "py"),
    ("ruby", "rb", "rake"),
    ("rust", "rs"),
    ("go",),
)
"""The labels of each one's code fences, and the endings of its files."""
_FILE = re.compile(r"`([\w.@-]++(?:/[\w.@-]++)++)`")


class _Mention(NamedTuple):
    source: Source
    line: int
    start: int
    text: str
    name: Name
    server: str = ""
    is_code: bool = False
    """Written as code. A plain word can only be the name of a tool."""

    @property
    def is_certain(self) -> bool:
        """Whether even an example must mean the project's own, and not one that it made up."""
        return self.name.is_tool or "::" in self.text


def check(sources: Sequence[Source], checkout: Checkout) -> list[FalseClaim]:
    project = checkout.project
    mentions = [mention for source in sources for mention in _mentions(source)]
    if not mentions and not any("import " in source.text for source in sources):
        return []
    paths = {source.path: project.places.relative(source.path) for source in sources}
    with project.git.reader(LARGEST_FILE) as read:
        code = Codebase(checkout, read, set(paths.values()))
        mentions = _about_the_project(mentions, code)
        missing = code.missing({mention.name for mention in mentions})
        doubted = [m for m in mentions if m.name in missing]
        by_name = grouped(doubted, lambda mention: mention.name)
        removals = code.removals({n: {paths[m.source.path] for m in by_name[n]} for n in by_name})
        served = {mention.name for mention in mentions if mention.server}
        claims: list[FalseClaim | None] = [*code_imports.check(sources, code)]
        heirs = {n: _wider_tool(n, r, code.text(r.path)) for n, r in removals.items() if n.is_tool}
        claims += [
            _gone(m, removals[m.name], served, heirs.get(m.name, ""))
            for m in doubted
            if m.name in removals
        ]
        claims += _moved([m for m in mentions if m.name not in missing], code)
        explained = {(c.file, c.line, c.start) for c in claims if c}
        others = (*misplaced.check(sources, code), *misnamed.check(sources, code))
        claims += [c for c in others if (c.file, c.line, c.start) not in explained]
    by_place = grouped(filter(None, claims), lambda c: (c.file, c.line, c.start))
    return [max(same, key=lambda c: (c.lives_on, c.code)) for same in by_place.values()]


def _mentions(source: Source) -> Iterator[_Mention]:
    """A word that could be a symbol or a tool is given as both, the tool last."""
    fenced = source.fenced
    code = "\n".join(source.lines[n] for n in fenced) if source.is_markdown else source.text
    declared = set(_DECLARED.findall(code))  # an example's own names are not the project's
    for number, line in enumerate(source.lines, 1):
        if not ("`" in line or "(" in line or "_" in line or number - 1 in fenced):
            continue
        for found in _TOKEN.finditer(line, 0, 2000):
            word, start = found[0], found.start()
            is_call = line.startswith("(", found.end())
            if len(word) < 5 or not (is_call or _COMPOUND.search(word)):
                continue
            where = (source, number, start, word)
            if tool := _TOOL.fullmatch(word):
                yield _Mention(*where, Name(tool[2], is_tool=True), tool[1])
            elif word.isascii() and "-" not in word:
                if number - 1 in fenced:
                    is_code = bool(_COMPOUND.search(word)) and not _EVERYDAY.fullmatch(word)
                elif _COMPOUND.search(word):
                    is_code = is_call or line.count("`", 0, start) % 2 == 1
                else:
                    is_code = line[start - 1] == "`"
                if is_code and word not in declared:
                    yield _Mention(*where, Name(word), is_code=True)
                if "_" in word and word.islower():
                    yield _Mention(*where, Name(word, is_tool=True))


def _about_the_project(mentions: list[_Mention], code: Codebase) -> list[_Mention]:
    """Without the tools of other servers, which this project's history cannot judge."""
    texts = {m.source.path: m.source.text for m in mentions}
    about_mcp = {path for path, text in texts.items() if _is_about_mcp(text)}
    bare = {m.name for m in mentions if m.name.is_tool and m.source.path in about_mcp}
    as_symbols = {Name(name.word) for name in bare}
    missing = code.missing({m.name for m in mentions if m.is_code} | bare | as_symbols)
    serving = [p for p in code.paths if bare and _is_about_mcp(code.text(p))]
    own = {m.server for m in mentions if m.server and m.name not in missing}
    declared = {name for path in serving for name in _SERVER.findall(code.text(path))}
    called = [f"-{slug(name)}-" for name in _own_server_names(code.checkout) if slug(name)]
    servers = {m.server for m in mentions if m.server}
    own |= {s for s in servers if s in declared or any(n in f"-{slug(s)}-" for n in called)}
    ours = {m.name for m in mentions if m.server in own}
    theirs = {(m.source.path, m.name) for m in mentions if m.server and m.server not in own}

    def counts(m: _Mention) -> bool:
        if m.server:
            return m.server in own
        if (m.source.path, Name(m.name.word, is_tool=True)) in theirs:
            return False
        if not m.name.is_tool:
            return True
        is_unused = Name(m.name.word) in missing
        return m.name in ours or (is_unused and bool(serving) and m.source.path in about_mcp)

    return list(filter(counts, mentions))


def _is_about_mcp(text: str) -> bool:
    return "MCP" in text or "mcp" in text or "Mcp" in text


def _own_server_names(checkout: Checkout) -> list[str]:
    """The project's name, and each server in `.mcp.json` that runs one of the project's files."""
    root = checkout.project.places.root

    def runs_a_file_here(server: dict[str, Any]) -> bool:
        words = (str(word) for word in [server.get("command"), *server.get("args", ())])
        return any(not os.path.isabs(word) and os.path.isfile(root / word) for word in words)

    try:
        servers = files.read_json(root / ".mcp.json", default={}).get("mcpServers", {})
        return [root.name, *(name for name, server in servers.items() if runs_a_file_here(server))]
    except (BadFile, AttributeError, TypeError):
        return [root.name]


def _wider_tool(name: Name, removal: Removal, text: str) -> str:
    """A newer tool that may have taken this one's work, as `list` may that of `list_users`."""
    wider = (Name(name.word[: gap.start()], True) for gap in re.finditer(r"(?<=.)_", name.word))
    return next(
        (n.word for n in wider if n.definition(text) and not n.definition(removal.before)), ""
    )


def _gone(
    mention: _Mention, removal: Removal, served: Collection[Name], heir: str
) -> FalseClaim | None:
    stance = cues.stance(mention.source, mention.line, mention.start)
    if stance == "aside" and mention.is_certain:
        stance = "aside" if cues.is_disowned(*mention[:3]) else "current"
    if stance == "aside" or (stance == "denied" and not removal.new_word):
        return None
    if not mention.name.is_tool and _is_in_another_language(mention, removal.path):
        return None
    is_guess = mention.name.is_tool and mention.name not in served
    if is_guess and not _is_about_mcp(removal.path + removal.before):
        return None
    word, commit = mention.name.word, removal.commit
    now = mention.text.removesuffix(word) + removal.new_word if removal.new_word else ""
    deed = f"became {now}" if now else f"was removed from {removal.path}"
    hint = f"; it now has {heir}" if heir and not now else ""
    return FalseClaim(
        "stale-tool" if mention.name.is_tool else "stale-symbol",
        mention.source.path,
        mention.line,
        mention.start,
        mention.start + len(mention.text),
        mention.text,
        f"{mention.text} {deed} in {named(commit)}{hint}",
        f"tools {commit.sha}" if mention.name.is_tool else f"symbol {word}",
        commit,
        now,
        lives_on=bool(hint),
    )


def _is_in_another_language(mention: _Mention, path: str) -> bool:
    """A name in a TypeScript example does not mean a Python class."""
    source, number = mention.source, mention.line - 1
    fenced = source.fenced
    above = takewhile(fenced.__contains__, range(number, -1, -1))
    label = next((found[1] for n in above if (found := _FENCE.match(source.lines[n]))), "")
    ending = roles.extension(path)[1:]
    return any(label in language and ending not in language for language in _LANGUAGES)


def _moved(mentions: Collection[_Mention], code: Codebase) -> Iterator[FalseClaim]:
    """Symbols that a passage looks for in a file which has since lost them to another."""
    for mention in mentions:
        if not mention.is_code or not (path := _file_named_before(mention)):
            continue
        name, source = mention.name, mention.source
        if path not in code.checkout.files or not can_define(path) or name.word in code.text(path):
            continue
        removal = code.removal_since_cited(name, path, source.path)
        if removal and cues.stance(source, mention.line, mention.start) == "current":
            homes = code.homes(name)
            home = f", and is now in {homes[0]}" if len(homes) == 1 else ""
            yield FalseClaim(
                "stale-symbol",
                source.path,
                mention.line,
                mention.start,
                mention.start + len(name.word),
                name.word,
                f"{name.word} left {path} in {named(removal.commit)}{home}",
                f"symbol {name.word}",
                removal.commit,
                lives_on=True,
            )


def _file_named_before(mention: _Mention) -> str:
    """The only file that the sentence has named so far."""
    lines = mention.source.lines
    before = lines[mention.line - 1][: mention.start]
    if mention.line > 1 and mention.source.is_markdown and before[:1] not in "-*|#":
        before = f"{lines[mention.line - 2][-300:]} {before}"
    paths = _FILE.findall(before.rpartition(". ")[2]) if "/" in before else []
    return paths[0] if len(paths) == 1 else ""
