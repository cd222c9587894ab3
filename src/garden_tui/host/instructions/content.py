"""What the host makes of one instruction file's text: what it sends, its `paths`, its imports."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from garden_tui.text import frontmatter, globs
from garden_tui.text.lines import BOM, lines_of, split_keeping_ends

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_BLANK = BOM + "".join(filter(str.isspace, map(chr, range(0x3001))))
"""What the host trims: all white space, and a BOM."""
_AT = re.compile(r"(?<!\\)@")
_TAG = "\ue000"
_TAGGED = re.compile(rf"(?<!\S)@{_TAG}(\d+):(\d+){_TAG}((?:[^\s\\#]|\\ )+)")
_INNER_TAG = re.compile(rf"{_TAG}\d+:\d+{_TAG}")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)


@dataclass(frozen=True)
class ImportText:
    """An `@path`, where it stands in its file."""

    written: str
    """Without the `@`, and with any space still escaped."""
    line: int
    column: int
    """Where `written` starts, counted from 0."""


@dataclass(frozen=True)
class InstructionText:
    sent: str = ""
    """Without the frontmatter, and without the comments that start a line."""
    paths: tuple[str, ...] = ()
    """As they are matched: like the lines of a `.gitignore`, ignoring case."""
    has_void_paths: bool = False
    """The author meant to limit the file to some paths, in a way that the host ignores."""
    imports: tuple[ImportText, ...] = ()


@lru_cache(maxsize=256)
def parse(text: str) -> InstructionText:
    has_bom, text = text.startswith(BOM), text.removeprefix(BOM)
    head = frontmatter.parse(text)
    paths = read_paths(head.keys.get("paths"))
    is_void = not paths and _means_paths(text)
    if "@" not in head.body and "<!--" not in head.body:
        return InstructionText(head.body.strip(_BLANK), paths, is_void)
    above = split_keeping_ends(f"{text.removesuffix(head.body)}.")
    # To the host a BOM is a no-break space, so no comment or fence can open right after it.
    lead = "\N{NO-BREAK SPACE}" if has_bom and head.body == text else ""
    tokens = _parser().parse(lead + _tagged(head.body, len(above), len(above[-1]) - 1))
    sent = _without_comments(head.body, tokens).strip(_BLANK)
    return InstructionText(sent, paths, is_void, tuple(_imports(tokens)))


def read_paths(value: Any) -> tuple[str, ...]:
    texts = [v for v in (value if isinstance(value, list) else [value]) if isinstance(v, str)]
    expanded = (glob for text in texts for part in split_paths(text) for glob in globs.expand(part))
    found = tuple(filter(None, (glob.removesuffix("/**") for glob in expanded)))
    return () if set(found) == {"**"} else found


def split_paths(text: str) -> list[str]:
    """At the commas that stand outside braces."""
    return [part.strip() for part in re.findall(r"(?:\{[^{}]*\}|[^,])+", text)]


def _means_paths(text: str) -> bool:
    """Whether a fenced block at the top, or just under one other line, has such a key."""
    above, _, rest = text.partition("---")
    block, is_closed, _ = rest.partition("---")
    has_key = re.search(r"(?m)^(paths|globs):", block)
    return bool(is_closed and has_key) and len(lines_of(above.strip())) <= 1


def _tagged(body: str, first_line: int, first_column: int) -> str:
    """Each `@` with its line and column after it, since the parser keeps no inline positions."""
    lines = []
    for number, line in enumerate(lines_of(body.replace(_TAG, "?")), first_line):
        shift = first_column if number == first_line else 0

        def tag(at: re.Match[str], number: int = number, shift: int = shift) -> str:
            return f"@{_TAG}{number}:{at.end() + shift}{_TAG}"

        lines.append(_AT.sub(tag, line))
    return "\n".join(lines)


def _is_comment(token: "Token") -> bool:
    is_html = token.type == "html_block"
    return is_html and token.content.lstrip().startswith("<!--") and "-->" in token.content


def _without_comments(body: str, tokens: list["Token"]) -> str:
    """The host puts a text that lost a comment together again, with LF line ends."""
    comments = [t.map for t in tokens if t.level == 0 and t.map and _is_comment(t)]
    if not comments:
        return body
    lines = [f"{line}\n" for line in lines_of(body)]
    for start, stop in reversed(comments):
        while stop < len(lines) and not lines[stop].strip("\n"):
            stop += 1
        rest = _COMMENT.sub("", "".join(lines[start:stop]))
        lines[start:stop] = [rest] if rest.strip() else []
    return "".join(lines)


def _imports(tokens: list["Token"]) -> Iterator[ImportText]:
    for token in tokens:
        texts = [child.content for child in token.children or () if child.type == "text"]
        for text in [_COMMENT.sub("", token.content)] if _is_comment(token) else texts:
            for line, column, tagged in _TAGGED.findall(text):
                written = _INNER_TAG.sub("", tagged)
                bare = written.rstrip(".,;:!?)]")
                yield ImportText(bare if bare.endswith(".md") else written, int(line), int(column))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # slow to import

    parser = MarkdownIt("commonmark").disable("entity")
    parser.parse("text")  # it compiles its rules on first use, which threads must not do at once
    return parser
