"""Taking a branch out of a drawn folder tree."""

import re

from garden_tui.text.mending.mentions import Edits

BRANCH = re.compile(r"[\s│|]*+([├└])─++\s*+")


def without_branch(lines: list[str], number: int) -> Edits:
    """With all that hangs from it. If it was the last, the branch before it now ends the tree."""
    column = len(re.split("[├└]", lines[number])[0])
    stop = number + 1
    while stop < len(lines) and _hangs_below(lines[stop], column):
        stop += 1
    edits: Edits = dict.fromkeys(range(number, stop))
    if lines[number][column] == "└":
        above = number - 1
        while above >= 0 and lines[above][column : column + 1] in ("│", "|"):
            above -= 1
        if above >= 0 and lines[above][column : column + 1] == "├":
            for n in range(above, number):
                stroke = "└" if n == above else " "
                edits[n] = (lines[n][:column] + stroke + lines[n][column + 1 :]).rstrip() or None
    return edits


def _hangs_below(line: str, column: int) -> bool:
    """A deeper branch, or a comment that goes on from the line before."""
    rest = line.lstrip(" \t\xa0│|")
    return rest.startswith(("├", "└", "#")) and len(line) - len(rest) > column
