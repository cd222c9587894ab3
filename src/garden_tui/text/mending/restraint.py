"""Which deletions would leave a text half mended, judged by trying them all together."""

from collections.abc import Collection, Iterator, Mapping
from itertools import groupby

from garden_tui.text import bullets
from garden_tui.text.lines import lines_of
from garden_tui.text.mending.manuscript import Manuscript
from garden_tui.text.mending.mentions import Mention


def withheld(
    text: str, suffix: str, changes: Mapping[Mention, str], stuck: Collection[Mention]
) -> set[Mention]:
    """The mentions to leave to a person, starting from those known to be `stuck`.

    `changes` has every false mention, with the change that made it false, if one did. What one
    change took away goes from the whole text or stays, and so do the gone names of one block.
    """
    lines, held = lines_of(text), set(stuck)
    blocks = list(_blocks(lines)) if suffix == ".md" else []
    while deletions := {m for m in changes if not m.now and m not in held}:
        manuscript = Manuscript(text, suffix)
        left = set(manuscript.mend(changes.keys() - held))
        staying = [m for m in changes if not m.now and (m in held or m.line in left)]
        unfinished = {changes[m] for m in staying}
        left.update(m.line for m in staying)
        removed = manuscript.removed
        for block in blocks:
            if not left.isdisjoint(block) or _is_gutted(lines, block, removed):
                left.update(block)
        if not (more := {m for m in deletions if m.line in left or changes[m] in unfinished}):
            break
        held |= more
    return held


def _blocks(lines: list[str]) -> Iterator[list[int]]:
    """The runs of lines between blank lines and headings."""
    runs = groupby(range(len(lines)), lambda n: bool(lines[n].strip()) and lines[n][0] != "#")
    return (list(numbers) for is_filled, numbers in runs if is_filled)


def _is_gutted(lines: list[str], block: list[int], removed: Collection[int]) -> bool:
    """A list that loses most of its items describes something else now, and needs rewriting."""
    items = [n for n in block if bullets.MARKER.match(lines[n])]
    gone = sum(n in removed for n in items)
    return len(items) / 2 < gone < len(items)
