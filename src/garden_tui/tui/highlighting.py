"""Colours Markdown and YAML, a line at a time, so that only what is scrolled to costs anything.

Making the lexers is slow, so a worker imports this after the first frame.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby, repeat

from pygments.lexers.data import YamlLexer
from pygments.lexers.markup import MarkdownLexer
from pygments.token import Token

from garden_tui.text import frontmatter
from garden_tui.tui.content import Highlighted, Language, Paragraph, Span, prose

# The language of a fenced block is repository text, and must not choose what is imported.
_LEXERS = {"markdown": MarkdownLexer(handlecodeblocks=False), "yaml": YamlLexer()}
_STYLES = {
    "markdown": {
        Token.Generic.Heading: "accent bold",
        Token.Generic.Subheading: "accent bold",
        Token.Generic.Strong: "bold",
        Token.Generic.Emph: "",
        Token.Keyword: "accent",
        Token.String: "info",
        Token.Name.Tag: "underline",
        Token.Name.Attribute: "dim",
    },
    "yaml": {
        Token.Name.Tag: "info",
        Token.Comment: "dim",
        Token.Punctuation: "dim",
    },
}
_LONGEST_LINE = 2000
"""The lexers take the square of a line's length, so a text with a longer one stays plain."""


def highlighted(source: Highlighted) -> Iterator[Paragraph]:
    """The same words as `prose` gives: a line that the lexer altered stays plain."""
    text = source.text.replace("\r\n", "\n").rstrip() + "\n"
    head = text[: len(text) - len(frontmatter.parse(text).body)] if text.startswith("---") else ""
    is_too_long = max(map(len, text.split("\n"))) > _LONGEST_LINE
    spans = chain(_spans(head, "yaml"), _spans(text[len(head) :], source.language))
    lines = chain(() if is_too_long else _lines(spans), repeat([]))
    for words, coloured in zip(text.split("\n")[:-1], lines, strict=False):
        (plain,) = prose(words)
        is_whole = "".join(piece for piece, _ in coloured) == words
        yield replace(plain, spans=coloured) if is_whole else plain


def _spans(text: str, language: Language) -> Iterator[Span]:
    styles = _STYLES[language]
    for _, token, piece in _LEXERS[language].get_tokens_unprocessed(text):
        style = next((style for kind, style in styles.items() if token in kind), "")
        yield piece, "" if style == "bold" and piece.startswith("_") else style  # mcp__a__b


def _lines(spans: Iterable[Span]) -> Iterator[list[Span]]:
    line: list[Span] = []
    for text, style in spans:
        *ended, rest = text.split("\n")
        for piece in ended:
            yield _joined([*line, (piece, style)])
            line = []
        line.append((rest, style))


def _joined(spans: list[Span]) -> list[Span]:
    """A lexer may give a word in pieces, and lines break between spans."""
    runs = groupby((span for span in spans if span[0]), key=lambda span: span[1])
    return [("".join(text for text, _ in run), style) for style, run in runs]
