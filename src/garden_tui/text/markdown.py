"""The structure of a Markdown file, as markdown-it reads it. Lines count from 0, up to `stop`."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from operator import attrgetter
from typing import TYPE_CHECKING, Literal

from garden_tui.text.lines import Splice, indent_of, lines_of, splice

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

BlockKind = Literal["heading", "paragraph", "quote", "item", "row", "fence", "indented code"]

_START = attrgetter("start")

# By token type and depth. Whatever lies deeper is part of one of these.
_KINDS: dict[tuple[str, int], BlockKind] = {
    ("heading_open", 0): "heading",
    ("paragraph_open", 0): "paragraph",
    ("blockquote_open", 0): "quote",
    ("fence", 0): "fence",
    ("code_block", 0): "indented code",
    ("list_item_open", 1): "item",
    ("tr_open", 2): "row",
}


@dataclass(frozen=True)
class MarkdownBlock:
    kind: BlockKind
    start: int
    stop: int


@dataclass(frozen=True)
class Heading:
    level: int
    title: str
    start: int
    body_start: int
    body_stop: int
    """Past the last block before the next heading of any level."""
    stop: int
    """Past the last block of its subsections too."""


@dataclass(frozen=True)
class Markdown:
    lines: list[str]
    body_start: int
    """Past the frontmatter."""
    blocks: list[MarkdownBlock]
    """The outermost ones, in order. Blank lines and horizontal rules belong to none."""
    headings: list[Heading]
    tables: list[range]
    code: set[int]
    """The lines of fenced code, at any depth."""

    def between(self, start: int, stop: int) -> list[MarkdownBlock]:
        first, last = (bisect_left(self.blocks, n, key=_START) for n in (start, stop))
        return self.blocks[first:last]

    def above(self, line: int) -> list[Heading]:
        """The headings whose sections hold this line, outermost first."""
        last = (same[bisect_right(same, line, key=_START) - 1] for same in self._by_level)
        return [heading for heading in last if heading.start <= line < heading.stop]

    def is_numbered(self, block: MarkdownBlock) -> bool:
        """An item of a numbered list, at the margin."""
        return block.kind == "item" and self.lines[block.start][0].isdigit()

    def passages(self, start: int, stop: int) -> list[MarkdownBlock]:
        """Each item, row or paragraph, together with the blocks that continue it."""
        found: list[MarkdownBlock] = []
        for block in self.between(start, stop):
            if found and self._continues(found[-1], block):
                found[-1] = replace(found[-1], stop=block.stop)
            else:
                found.append(block)
        return found

    @cached_property
    def _by_level(self) -> list[list[Heading]]:
        return [same for n in range(1, 7) if (same := [h for h in self.headings if h.level == n])]

    def _continues(self, passage: MarkdownBlock, block: MarkdownBlock) -> bool:
        """Fenced code does, and text with no gap before it, and text indented under an item."""
        is_deeper = indent_of(self.lines[block.start]) > indent_of(self.lines[passage.start])
        touches = block.start == passage.stop and block.kind not in ("item", "row")
        return block.kind == "fence" or touches or (passage.kind == "item" and is_deeper)


@lru_cache(maxsize=256)
def parse(text: str) -> Markdown:
    """Callers share the result, and must not change it."""
    lines = lines_of(text)
    body_start = _frontmatter_stop(lines)
    tokens = _parser().parse("\n".join([*[""] * body_start, *lines[body_start:], ""]))
    blocks = _blocks(tokens, lines)
    tables = [_lines(token) for token in tokens if token.type == "table_open"]
    code = {number for token in tokens if token.type == "fence" for number in _lines(token)}
    return Markdown(lines, body_start, blocks, _headings(tokens, blocks), tables, code)


def append(text: str, new: list[str]) -> str:
    lines = lines_of(text)
    gap = [""] if lines and lines[-1].strip() else []
    return splice(text, Splice(len(lines), len(lines), [*gap, *new]))


def ends_in_code(text: str) -> bool:
    """Whether a fence that is never closed would swallow whatever is appended."""
    longer = parse(append(text, ["text"]))
    return len(longer.lines) - 1 in longer.code


@cache
def _parser() -> "MarkdownIt":
    """Only blocks. HTML is plain text, since prompts wrap Markdown in tags such as `<rules>`."""
    from markdown_it import MarkdownIt  # slow to import

    # `normalize` would count lines differently, and `reference` would leave lines without a token.
    parser = MarkdownIt("js-default").disable(["inline", "normalize", "reference"])
    parser.parse("text")  # it compiles its rules on first use, which threads must not do at once
    return parser


def _frontmatter_stop(lines: list[str]) -> int:
    if not lines or lines[0].rstrip() != "---":
        return 0
    return next((n + 1 for n in range(1, len(lines)) if lines[n].startswith("---")), 0)


def _lines(token: "Token") -> range:
    return range(*token.map or (0, 0))


def _blocks(tokens: list["Token"], lines: list[str]) -> list[MarkdownBlock]:
    """A heading ends the item that it is indented under, and the blocks after it stand alone."""
    found: list[MarkdownBlock] = []
    depth = 0
    for before, token in pairwise([*tokens[:1], *tokens]):
        start, stop = _lines(token).start, _lines(token).stop
        if token.level < 2:
            depth = 0
        is_in_item = (token.type, token.level, depth) == ("heading_open", 2, 0)
        if is_in_item and lines[start].lstrip().startswith("#"):
            found[-1], depth = replace(found[-1], stop=start), 2
        if kind := _KINDS.get((token.type, token.level - depth)):
            has_dashes = kind == "row" and before.type == "thead_open"  # they have no token
            found.append(MarkdownBlock(kind, start, stop + has_dashes))
    return [_trimmed(block, lines) for block in found]


def _trimmed(block: MarkdownBlock, lines: list[str]) -> MarkdownBlock:
    last = next((n for n in range(block.stop - 1, block.start, -1) if lines[n].strip(" \t")), 0)
    return replace(block, stop=max(last, block.start) + 1)


def _headings(tokens: list["Token"], blocks: list[MarkdownBlock]) -> list[Heading]:
    titles = {
        _lines(token).start: (int(token.tag[1]), inline.content.replace("\n", " "))
        for token, inline in pairwise(tokens)
        if token.type == "heading_open"
    }
    found: list[Heading] = []
    stops = [blocks[-1].stop if blocks else 0] * 7  # where a section of each level would end
    for block, before in pairwise([*blocks[::-1], MarkdownBlock("paragraph", 0, 0)]):
        if block.kind == "heading":
            level, title = titles[block.start]
            found.append(Heading(level, title, block.start, block.stop, stops[6], stops[level]))
            stops[level:] = [before.stop] * (7 - level)
    return found[::-1]
