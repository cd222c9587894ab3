"""Folder trees that a text draws, with lines or by indentation alone."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from garden_tui.doctor.stale.sources import Source

_BRANCH = re.compile(
    r"[\s│┃|]*+(?P<fork>[├└┣┗╰+`\\|]?[─━]++┬?|(?:[+`\\]|(?<=\|))--++(?= ))?[\s📁📂📄]*+"
)
_MAY_DRAW = re.compile(r"[─━]|-- |/(?![^\s<])")
"""A tree has a fork, or a folder with a closing slash."""
_NAME = re.compile(r"[\w.@+\[\]()/-]++")
_REMARK = re.compile(r"\s*+$|\s++(?:[#(←→—–]|//|<-|--? )|\s\s")
_WORD = re.compile(r"\S++")


class Twig(NamedTuple):
    """One line of a drawn tree."""

    line: int
    start: int
    name: str
    parent: "Twig | None"
    is_literal: bool
    """False for a caption, a placeholder or a pattern."""

    @property
    def lineage(self) -> list["Twig"]:
        """From the top of the tree down to this line."""
        twigs = [self]
        while parent := twigs[-1].parent:
            twigs.append(parent)
        return twigs[::-1]


@lru_cache(maxsize=512)
def drawings(source: Source) -> tuple[list[Twig], ...]:
    """Each tree's lines, in their order."""
    runs = _runs(source.lines) if _MAY_DRAW.search(source.text) else ()
    return tuple(run for run in runs if len(run) > 1)


def _runs(lines: Sequence[str]) -> Iterator[list[Twig]]:
    run: list[Twig] = []
    for number, text in enumerate(lines, 1):
        branch = _BRANCH.match(text)
        if not branch or not (word := _WORD.match(text, branch.end())):
            continue
        start, name = word.start(), word[0]
        is_forked = bool(branch["fork"])
        if not is_forked and (name[0] == "#" or "│" in branch[0]):
            continue  # a remark that goes on from the line above
        stands_alone = bool(_REMARK.match(text, word.end()))
        above = run[-1].lineage if run else []
        parent = next((twig for twig in reversed(above) if twig.start < start), None)
        if is_forked and not run:
            run.append(parent := Twig(number, -1, "", None, False))
        elif not is_forked and not (parent and parent.name.endswith("/")):
            yield run
            run, parent = [], None
        is_literal = bool(_NAME.fullmatch(name)) and ".." not in name
        is_literal = is_literal and (stands_alone or (is_forked and ("." in name or "/" in name)))
        run.append(Twig(number, start, name, parent, is_literal))
    yield run
