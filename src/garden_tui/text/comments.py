"""Comments in Markdown, and the generated blocks that pairs of them mark."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

LINK_COMMENT = re.compile(r"\[(?://|comment|_)\]: *(?:#|<>)(?: .*)?")
"""A link definition that nothing refers to, as in `[//]: # (a comment)`."""

_STAMP = re.compile(r"<!-- learned (\d{4}-\d\d-\d\d(?:; [^()\n]*)?) -->")
_CODE_OR_COMMENT = re.compile(r"\\.|(?<!`)(`++).*?(?<!`)\1(?!`)|(<!(?=--).*?(?:-->|\Z))", re.S)
_WORD = re.compile(r"toc(?=stop)|[^\W_]+")
_BEGINS = {"begin", "start", "begins", "starts", "cog"}
_ENDS = {"end", "stop", "ends"}
_BY_HAND = {"manual", "ignore"}  # `MANUAL ADDITIONS START`, `prettier-ignore-start`
_DEEPEST = 50


@dataclass(frozen=True)
class Comment:
    text: str
    start: int
    column: int

    @property
    def stop(self) -> int:
        return self.start + self.text.count("\n") + 1

    @property
    def stamp(self) -> str:
        """The date and sources that `hidden` put in it, as they would end an entry's text."""
        return f" ({found[1]})" if (found := _STAMP.fullmatch(self.text)) else ""


def hidden(stamp: str) -> str:
    """A stamp as a comment. At the start of a line, the host leaves it out of instructions."""
    return f"<!-- learned {' '.join(re.sub('[()<>]', ' ', stamp).split())} -->"


def find(lines: Sequence[str], span: range, is_block: bool) -> Iterator[Comment]:
    """Those in one block. Only a comment that starts a block counts without its `-->`."""
    text = "\n".join(lines[span.start : span.stop])
    if link := LINK_COMMENT.fullmatch(text.lstrip()):
        yield Comment(link[0], span.start, len(text) - len(link[0]))
        return
    line, position = span.start, 0
    for found in _CODE_OR_COMMENT.finditer(text) if "<!--" in text else ():
        if found[2] and (is_block or found[2].endswith("-->")):
            line, position = line + text.count("\n", position, found.start()), found.start()
            yield Comment(found[2], line, position - text.rfind("\n", 0, position) - 1)


def blanked(lines: Sequence[str], comments: Sequence[Comment], filler: str) -> list[str]:
    """The lines with `filler` for each character of a comment."""
    result = list(lines)
    for comment in reversed(comments):
        for number, part in enumerate(comment.text.split("\n"), comment.start):
            line, column = result[number], comment.column if number == comment.start else 0
            result[number] = line[:column] + filler * len(part) + line[column + len(part) :]
    return result


def generated(comments: Sequence[Comment]) -> set[int]:
    """The lines from `BEGIN x` to `END x`, `x:start` to `x:end`, or `x` to `/x`, inclusive."""
    lines: set[int] = set()
    begun: deque[tuple[frozenset[str], int]] = deque(maxlen=_DEEPEST)
    plain: dict[frozenset[str], int] = {}
    for comment in (comment for comment in comments if not comment.stamp):
        label = re.sub(r"\A(<!--|\[.*?\]:)[\s#<>(\"']*", "", comment.text).lower()
        words = _WORD.findall(label)
        role = next((word for word in words if word in _BEGINS | _ENDS), "")
        name = frozenset(words) - _BEGINS - _ENDS
        if _BY_HAND.intersection(words[:2]):
            continue
        if label.startswith("/") or role in _ENDS:
            pair = next((b for b in reversed(begun) if _is_same(b[0], name)), None)
            if pair:
                begun.remove(pair)
            lines.update(range(pair[1] if pair else plain.pop(name, comment.stop), comment.stop))
        elif role:
            begun.append((name, comment.start))
        else:
            plain[name] = comment.start
    return lines


def _is_same(begin: frozenset[str], end: frozenset[str]) -> bool:
    """Either marker may say more than the name, such as a version or `do not edit`."""
    return end <= begin or (bool(begin) and begin <= end)
