"""Whether a file's code defines or uses a name, by patterns that hold in most languages."""

import re
import string
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from garden_tui.git import roles
from garden_tui.text.code import COMMENT
from garden_tui.text.lines import encode

_LONGEST_LINE = 300
"""A longer line is generated, or holds a copy of some text."""
_WORD = (string.ascii_letters + string.digits + "_").encode()
_SPACED = bytes(byte if byte in _WORD else 32 for byte in range(256))
_NOT_OWN = (*roles.VENDORED, *roles.BUILT, *roles.SAMPLES)

# Each is matched against the whole line, with `§` in place of the name. Locals do not count.
_SYMBOL = re.compile(
    r"\s*+(?:[\w()]++ ){0,4}(?:def|defp|defmodule|fun|func|fn|function\*?|class|module|struct|enum"
    r"|interface|trait|record) (?:\([^)]{0,200}\) ?|self\.)?§(?:[?!]? ?[(<\[{:;]|$| extends| impl)"
    r"|(?:\s*+(?:export|pub(?:\(\w+\))?) )?(?:const|let|var|val|static|type) §(?: ?[:=<]| \w)"
    r"|§ ?(?::[^=]{1,80})?= "
    r"|\s*+(?:(?:public|private|protected|internal) )(?:[\w<>\[\]?,]++ ){0,5}§(?:[(<]| =)"
    r"|\s++(?:(?:static|async|get) ){0,2}§\((?:[^()]*+\)(?:: [^{]++| )\{$)"
    r"|\s++(?:static|async) §\("
)
_TOOL = re.compile(
    r"""(?i:\bname["']?\s{0,9}[:=]|\b(?:register|add|new|define|create)?_?tool[( ])"""
    r"""\s{0,9}["'`]§["'`]"""
)
# Also how much else is written, so these define a tool only just after the word "tool".
_PERHAPS_TOOL = re.compile(
    r"""^\s*+["'`]§["'`],?$|\b(?:def|fn) §\(|\b[A-Z][A-Za-z_]{0,80}+ ?[:=] ?["']§["']"""
)
_ALONE = re.compile(r"(?<![\w\0])\0(?![\w\0])")
_CALL = re.compile(r"""tools/call|(?i:call_?tool)\(|\barguments["']?:""")


class Name(NamedTuple):
    word: str
    is_tool: bool = False
    """Of an MCP server, without the server's prefix."""

    @property
    def key(self) -> bytes:
        """A word that any text with this name has."""
        return max(words(self.word), key=lambda word: (len(word), word))

    def definition(self, text: str) -> str:
        """The line that defines it, if any."""
        for line, marked, start in _lines_with(self.word, text):
            if _defines_tool(marked, text, start) if self.is_tool else _SYMBOL.match(marked):
                return line
        return ""

    def is_in(self, path: str, text: str) -> bool:
        """A symbol is there while any code has it, and a tool while any code may define it."""
        if self.is_tool:
            lines = _lines_with(self.word, text)
            return any(_PERHAPS_TOOL.search(m) or _defines_tool(m, text, at) for _, m, at in lines)
        if roles.role(path) == "config" and "_" not in self.word:
            return False  # settings and variables live there, but classes and functions do not
        outer, _, inner = self.word.rpartition("::")
        is_nested = outer and all(Name(w).definition(text) for w in (outer.split("::")[-1], inner))
        return bool(is_nested or any(_lines_with(self.word, text)))


def words(text: str) -> list[bytes]:
    """Several times quicker than a pattern, which matters since all of the code goes through it."""
    return encode(text).translate(_SPACED).split()


@lru_cache(maxsize=100_000)
def can_define(path: str) -> bool:
    """Whether a file is the project's own code, and no test."""
    is_markup = path.endswith((".html", ".css", ".log", ".jsonl", ".csv", ".backup", ".mdc"))
    return roles.role(path) == "code" and not is_markup and not roles.is_under(path, _NOT_OWN)


def _defines_tool(marked: str, text: str, start: int) -> bool:
    before, after = text[max(start - 120, 0) : start], text[start : start + 120]
    is_named = _TOOL.search(marked)
    if not (is_named or _PERHAPS_TOOL.search(marked)) or _CALL.search(before + after):
        return False
    return "tool" in (text if is_named else before + marked).lower()


def _lines_with(word: str, text: str) -> Iterator[tuple[str, str, int]]:
    """The lines of code that have this whole word: as they are, marked, and their offsets."""
    at = text.find(word)
    while at >= 0:
        start, stop = text.rfind("\n", 0, at) + 1, text.find("\n", at) % (len(text) + 1)
        line = text[start:stop].rstrip()
        is_code = len(line) <= _LONGEST_LINE and not COMMENT.match(line)
        if is_code and "§" in (marked := _marked(line, word)):
            yield line, marked, start
        at = text.find(word, stop)


def _marked(line: str, word: str) -> str:
    """With `§` wherever it has the whole word."""
    return _ALONE.sub("§", line.replace("§", " ").replace(word, "\0"))
