"""Bullets of free text, as Markdown and YAML block strings hold them, and their date stamps."""

import re
from collections.abc import Sequence

from garden_tui.text.lines import indent_of, indented

MARKER = re.compile(r"([ \t]*)([-*+]|\d{1,9}[.)])[ \t]+(?=\S)")
STAMP = re.compile(r" \((\d{4}-\d\d-\d\d(?:; [^()\n]*)?)\)\Z")

# A backslash keeps these from becoming Markdown structure, a file import or a shell command.
_STRUCTURE = (
    r"(?P<line>^[ \t]*)(?P<slashes>\\*)(?=[#=>|]|[-*+](?:[ \t*-]|$)|(?:\d+[.)]\s+)?(?:```|~~~)|___)"
)
_ACTIVE = (
    r"(?<![^\s(])(?P<at>\\*)(?=@\S)|(?<=[<`]!)(?P<tag>\\*)(?=--|\s|$)"
    r"|(?<=!)(?<!\w!)(?P<run>\\*)(?=`)"  # after a word, as in `println!`, the host runs nothing
)
_DANGER = re.compile(f"{_STRUCTURE}|{_ACTIVE}", re.M)


def escape(text: str) -> str:
    return _DANGER.sub(lambda found: found[0] + "\\", text)


def unescape(text: str) -> str:
    return _DANGER.sub(lambda found: found[0].removesuffix("\\"), text)


def stamp(day: str, sources: Sequence[str]) -> str:
    """The date and source that end a new entry of plain text."""
    parts = [day, *(" ".join(re.sub("[()]", " ", source).split()) for source in sources)]
    return f" ({'; '.join(part for part in parts if part)})"


def read_stamp(text: str) -> list[str]:
    """The date, and then the sources. Empty if the text has no stamp."""
    return found[1].split("; ") if (found := STAMP.search(text)) else []


def without_stamp(text: str) -> str:
    return STAMP.sub("", text)


def write(text: str, marker: str = "-", column: int = 0) -> list[str]:
    first, *rest = text.split("\n")
    return indented([f"{marker} {first}", *indented(rest, len(marker) + 1)], column)


def read(lines: Sequence[str]) -> str:
    """The text of the bullet or paragraph on these lines."""
    marker = MARKER.match(lines[0])
    margin = marker.end() if marker else indent_of(lines[0])
    rest = (line[min(margin, indent_of(line)) :] for line in lines[1:])
    return "\n".join([lines[0][margin:], *rest]).rstrip(" \t")


def spans(lines: Sequence[str], start: int, stop: int) -> list[tuple[int, int]]:
    """The bullets on these lines, if they hold a list and nothing else."""
    numbers = [n for n in range(start, stop) if lines[n].strip(" \t")]
    margin = indent_of(lines[numbers[0]]) if numbers else 0
    found: list[tuple[int, int]] = []
    for number in numbers:
        if indent_of(lines[number]) > margin:
            found[-1] = found[-1][0], number + 1
        elif lines[number][margin:].startswith("- "):
            found.append((number, number + 1))
        else:
            return []
    return found
