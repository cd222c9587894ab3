"""Whether a file lists some other files by name, each in an entry of the same shape."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, islice
from string import ascii_lowercase

from garden_tui.git import roles
from garden_tui.learning import weights
from garden_tui.text.code import COMMENT, IMPORT

_DECLARES = re.compile(r"""^(pub(\(\w+\))? )?(mod|use) |\bfrom ['"]|^(\w+ )?"[\w./-]+"$|import\(""")
"""Imports that `IMPORT` misses. Any caller has them, and a compiler asks for them."""
_AFTER = re.compile(r"[a-z]*.?")
_OPENS_A_LINE = re.compile(r"[-*#|\[ ]*")
_ENDING = re.compile(r"\.(mdx?|rst|adoc|html)\b")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_LONGEST_LINE = 300


def entries(path: str, text: str, names: Sequence[str], as_paths: bool) -> dict[str, str]:
    """For each name, its line among those of the commonest shape."""
    lines, plain = _lines(text, roles.role(path) == "code")
    by_shape: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for name in names:
        word = _squashed(name)
        mentions = (n for n, line in enumerate(plain) if word in line) if word else ()
        whole = (n for n in islice(mentions, weights.MOST_MENTIONS) if _names(lines[n], word))
        for number in whole:
            for found in re.finditer(re.escape(word), line := plain[number]):
                before, after = line[: found.start()], line[found.end() :]
                if not as_paths or before.endswith("/") or _ENDING.match(after):
                    for shape in _shapes(before, after):
                        by_shape[shape].setdefault(name, lines[number])
    return max(by_shape.values(), key=len, default={})


def _names(line: str, word: str) -> bool:
    """In whole words: `addItem` names `item`, and `items` or `subitem` does not."""
    parts = [part.lower() for part in _WORD.findall(line)]
    plain = re.sub(r"[^a-z\d]", "", word)
    return any(plain in accumulate(parts[start:]) for start in range(len(parts)))


def _shapes(before: str, after: str) -> Iterator[tuple[str, ...]]:
    """What entries may have in common, and a word in a sentence or an expression does not."""
    left, right = before[len(before.rstrip(ascii_lowercase)[:-1]) :], _AFTER.findall(after)[0]
    if ending := _ENDING.match(after):
        yield "page", ending[0]  # `Title: name.md`
    if any(map(str.isalpha, before)):
        yield "opening", before, right  # `case "name":`
    elif _OPENS_A_LINE.fullmatch(before) and right in ("", ":", ",", "]"):
        yield "item", before, right  # `- name`
    if left in ("/", '"', "'", "`") or left[-1:].isalpha() or len(right) > 2:
        yield "marks", left, right  # `link: "/guide/name"`, or `use(nameHandler)`


@lru_cache(maxsize=200)
def _lines(text: str, is_code: bool) -> tuple[list[str], list[str]]:
    lines = [line.strip() for line in text.split("\n") if len(line) < _LONGEST_LINE]
    if is_code:
        lines = [line.partition(" // ")[0] for line in lines if not _is_aside(line)]
    return lines, list(map(_squashed, lines))


def _is_aside(line: str) -> bool:
    return bool(COMMENT.match(line) or IMPORT.search(line) or _DECLARES.search(line))


def _squashed(text: str) -> str:
    """So that `add_item`, `add-item` and `AddItem` are one name."""
    return text.lower().replace("_", "").replace("-", "")
