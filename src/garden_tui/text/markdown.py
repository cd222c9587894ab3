"""The structure of a Markdown file, as markdown-it reads it. Lines count from 0, up to `stop`."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from operator import attrgetter
from typing import TYPE_CHECKING, Literal

from garden_tui.text import comments
from garden_tui.text.comments import Comment
from garden_tui.text.lines import Splice, indent_of, lines_of, splice

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

BlockKind = Literal[
    "heading", "paragraph", "quote", "item", "row", "fence", "indented code", "markup", "comment"
]

_START = attrgetter("start")
_TAG = re.compile(r"</?[A-Za-z][\w-]*+(\s[^<>]*+)?/?>")
_HTML_HEADING = re.compile(r"<(h[1-6])(?:\s[^<>]*+)?>(.*)</\1>", re.I)
_DECORATION = re.compile(r"</?(?:a|b|i|em|strong|span|code|img)\b[^<>]*+>|\{#[\w-]++\}")
_LINK = re.compile(r"\[([^\[\]]*+)\]\([^()]*+\)")

# By token type and depth. Whatever lies deeper is part of one of these.
_KINDS: dict[tuple[str, int], BlockKind] = {
    ("heading_open", 0): "heading",
    ("paragraph_open", 0): "paragraph",
    ("blockquote_open", 0): "quote",
    ("fence", 0): "fence",
    ("markup", 0): "markup",
    ("definition", 0): "markup",
    ("html_block", 0): "comment",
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
    """Past the last block before the next heading of any level, comments and generated aside."""
    stop: int
    """Past the last block of its subsections too."""

    @property
    def name(self) -> str:
        """The title without links' targets, anchors and HTML tags."""
        return _DECORATION.sub("", _LINK.sub(r"\1", self.title))


@dataclass(frozen=True)
class Markdown:
    lines: list[str]
    body_start: int
    """Past the frontmatter."""
    blocks: list[MarkdownBlock]
    """The outermost ones, in order. Blank lines and horizontal rules belong to none."""
    headings: list[Heading]
    inner_headings: list[Heading]
    """Those inside a quote or an item. Each spans that block."""
    tables: list[range]
    """Other than generated ones."""
    code: set[int]
    """The lines of fenced code, at any depth."""
    comments: list[Comment]
    generated: set[int]
    """The lines that a tool writes, with their markers."""

    @cached_property
    def sealed(self) -> set[int]:
        """The lines that hold a comment or are generated."""
        return self.generated.union(*(range(c.start, c.stop) for c in self.comments))

    def comments_in(self, start: int, stop: int) -> list[Comment]:
        """Without stamps, which are a part of their entry."""
        return [comment for comment in self._comments_in(start, stop) if not comment.stamp]

    def stamp_in(self, start: int, stop: int) -> str:
        return next((c.stamp for c in reversed(self._comments_in(start, stop)) if c.stamp), "")

    def _comments_in(self, start: int, stop: int) -> list[Comment]:
        first, last = (bisect_left(self.comments, n, key=_START) for n in (start, stop))
        return self.comments[first:last]

    def uncommented(self, start: int, stop: int) -> list[str]:
        """These lines without their comments, and without those that hold nothing else."""
        pairs = zip(self.lines[start:stop], self._stripped[start:stop], strict=True)
        kept = [
            old if old == new else new.rstrip() for old, new in pairs if old == new or new.strip()
        ]
        while kept and not kept[-1].strip(" \t"):
            kept.pop()
        return kept

    def is_blank(self, start: int, stop: int) -> bool:
        return not "".join(self.lines[start:stop]).strip()

    def between(self, start: int, stop: int) -> list[MarkdownBlock]:
        first, last = (bisect_left(self.blocks, n, key=_START) for n in (start, stop))
        return self.blocks[first:last]

    def above(self, line: int) -> list[Heading]:
        """The headings whose sections hold this line, outermost first."""
        last = (same[bisect_right(same, line, key=_START) - 1] for same in self._by_level)
        return [heading for heading in last if heading.start <= line < heading.stop]

    def is_numbered(self, block: MarkdownBlock) -> bool:
        """An item of a numbered list, at the margin."""
        is_item = block.kind == "item" and block.start not in self.generated
        return is_item and self.lines[block.start][0].isdigit()

    def passages(self, start: int, stop: int) -> list[MarkdownBlock]:
        """Each item, row or paragraph, together with the blocks that continue it."""
        found: list[MarkdownBlock] = []
        for block in self.between(start, stop):
            if block.kind == "markup" or not _is_authored(block, self.generated):
                continue
            if found and self._continues(found[-1], block):
                found[-1] = replace(found[-1], stop=block.stop)
            else:
                found.append(block)
        return found

    @cached_property
    def _stripped(self) -> list[str]:
        return comments.blanked(self.lines, self.comments, "")

    @cached_property
    def _by_level(self) -> list[list[Heading]]:
        return [same for n in range(1, 7) if (same := [h for h in self.headings if h.level == n])]

    def _continues(self, passage: MarkdownBlock, block: MarkdownBlock) -> bool:
        """Fenced code does, and text with no gap before it, and text indented under an item."""
        is_deeper = indent_of(self.lines[block.start]) > indent_of(self.lines[passage.start])
        touches = block.start == passage.stop and block.kind not in ("item", "row")
        belongs = block.kind == "fence" or touches or (passage.kind == "item" and is_deeper)
        return belongs and self.is_blank(passage.stop, block.start)


@lru_cache(maxsize=256)
def parse(text: str) -> Markdown:
    """Callers share the result, and must not change it."""
    lines = lines_of(text)
    body_start = _frontmatter_stop(lines)
    tokens = _parser().parse("\n".join([*[""] * body_start, *lines[body_start:], ""]))
    remarks = _comments(tokens, lines)
    blocks = _with_stamps(_blocks(tokens, lines), remarks, lines)
    generated = comments.generated(remarks)
    tables = [_lines(token) for token in tokens if token.type == "table_open"]
    tables = [table for table in tables if generated.isdisjoint(table)]
    code = {number for token in tokens if token.type == "fence" for number in _lines(token)}
    titles = _titles(tokens)
    headings, inner = _headings(titles, blocks, generated), _inner_headings(titles, blocks)
    return Markdown(lines, body_start, blocks, headings, inner, tables, code, remarks, generated)


def fenced(text: str) -> set[int]:
    """As `parse(text).code`, without parsing a text that has no fence."""
    return parse(text).code if "```" in text or "~~~" in text else set()


def append(text: str, new: list[str]) -> str:
    lines = lines_of(text)
    gap = [""] if lines and lines[-1].strip() else []
    return splice(text, Splice(len(lines), len(lines), [*gap, *new]))


def keeps(before: str, after: str, changed: Collection[int] = ()) -> bool:
    """Whether all comments are still there, and each block that is not on a changed line."""
    old, new = parse(before), parse(after)
    if _remarks(old) - _remarks(new):
        return False
    free = {*changed} - old.generated
    spared = (block for block in old.blocks if free.isdisjoint(range(block.start, block.stop)))
    remaining = (_shape(new, block) for block in new.blocks)
    return all(_shape(old, block) in remaining for block in spared)


def _remarks(page: Markdown) -> Counter[tuple[str, ...]]:
    return Counter(tuple(c.text.split()) for c in page.comments_in(0, len(page.lines)))


def _shape(page: Markdown, block: MarkdownBlock) -> tuple[BlockKind, bool, list[str]]:
    return block.kind, block.start in page.generated, page.lines[block.start : block.stop]


def ends_in_code(text: str) -> bool:
    """Whether a fence or a comment that is never closed would swallow whatever is appended."""
    longer = parse(append(text, ["text"]))
    return len(longer.lines) - 1 in longer.code | longer.sealed


@cache
def _parser() -> "MarkdownIt":
    """Only blocks, of lines that are split already."""
    from markdown_it import MarkdownIt  # slow to import

    parser = MarkdownIt("js-default", {"html": True, "inline_definitions": True})
    parser.disable(["inline", "normalize", "html_block"])
    interrupts = ["paragraph", "reference", "blockquote"]
    parser.block.ruler.before("reference", "html", _html, {"alt": interrupts})
    parser.parse("text")  # it compiles its rules on first use, which threads must not do at once
    return parser


def _html(state: "StateBlock", line: int, last: int, silent: bool) -> bool:
    """Comments and headings. Other tags hide nothing: prompts wrap Markdown in `<rules>`."""
    from markdown_it.rules_block import html_block

    text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()
    if text.startswith("<!--"):
        return html_block(state, line, last, silent)
    heading, is_comment = _HTML_HEADING.fullmatch(text), comments.LINK_COMMENT.fullmatch(text)
    is_tag = _TAG.fullmatch(text) and (not silent or text[1] == "/")
    if not (heading or is_comment or is_tag) or state.sCount[line] - state.blkIndent >= 4:
        return False
    if not silent:
        state.line = line + 1
        if heading:
            state.push("heading_open", heading[1], 0).map = [line, line + 1]
            state.push("title", "", 0).content = heading[2].strip()
        else:
            state.push("html_block" if is_comment else "markup", "", 0).map = [line, line + 1]
    return True


def _comments(tokens: list["Token"], lines: list[str]) -> list[Comment]:
    spans = {_lines(t): t.type for t in tokens if t.type in ("inline", "html_block")}
    return [c for span, kind in spans.items() for c in comments.find(lines, span, kind != "inline")]


def _is_authored(block: MarkdownBlock, generated: set[int]) -> bool:
    return block.kind != "comment" and generated.isdisjoint(range(block.start, block.stop))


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
        start, stop = token.map or (0, 0)
        if token.level < 2:
            depth = 0
        is_in_item = (token.type, token.level, depth) == ("heading_open", 2, 0)
        if is_in_item and lines[start].lstrip().startswith(("#", "<h", "<H")):
            found[-1], depth = replace(found[-1], stop=start), 2
        if kind := _KINDS.get((token.type, token.level - depth)):
            has_dashes = kind == "row" and before.type == "thead_open"  # they have no token
            found.append(MarkdownBlock(kind, start, stop + has_dashes))
    return [_trimmed(block, lines) for block in found]


def _with_stamps(
    blocks: list[MarkdownBlock], remarks: list[Comment], lines: list[str]
) -> list[MarkdownBlock]:
    """A stamp belongs to the text above it, even once a formatter has put a gap between them."""
    stamps = {c.start for c in remarks if c.stamp and c.text == lines[c.start].strip()}
    found: list[MarkdownBlock] = []
    for block in blocks:
        if block.start in stamps and found and found[-1].kind not in ("heading", "comment"):
            found[-1] = replace(found[-1], stop=block.stop)
        else:
            found.append(block)
    return found


def _trimmed(block: MarkdownBlock, lines: list[str]) -> MarkdownBlock:
    last = next((n for n in range(block.stop - 1, block.start, -1) if lines[n].strip(" \t")), 0)
    return MarkdownBlock(block.kind, block.start, max(last, block.start) + 1)


def _titles(tokens: list["Token"]) -> dict[int, tuple[int, str]]:
    """By line, the level and title of each heading."""
    found = {}
    for token, inline in pairwise(tokens):
        if token.type == "heading_open":
            title = [inline.content.replace("\n", " ")]
            title = comments.blanked(title, list(comments.find(title, range(1), False)), "")
            found[_lines(token).start] = int(token.tag[1]), title[0].strip()
    return found


def _headings(
    titles: dict[int, tuple[int, str]], blocks: list[MarkdownBlock], generated: set[int]
) -> list[Heading]:
    found: list[Heading] = []
    stops = [0] * 7  # where a section of each level would end, once that is known
    for block in reversed(blocks):
        if _is_authored(block, generated):
            stops = [stop or block.stop for stop in stops]
        if block.kind == "heading":
            level, title = titles[block.start]
            ends = (stops[6] or block.stop, stops[level] or block.stop)
            found.append(Heading(level, title, block.start, block.stop, *ends))
            stops[level:] = [0] * (7 - level)
    return found[::-1]


def _inner_headings(
    titles: dict[int, tuple[int, str]], blocks: list[MarkdownBlock]
) -> list[Heading]:
    return [
        Heading(*titles[line], block.start, block.start, block.stop, block.stop)
        for block in blocks
        if block.kind in ("quote", "item")
        for line in range(block.start, block.stop)
        if line in titles
    ]
