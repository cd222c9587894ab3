"""Whether a text means a name as true today, as far as the words around it tell."""

from typing import Literal

from garden_tui.doctor.stale.sources import Source
from garden_tui.experts import citations

Stance = Literal["current", "denied", "aside"]
"""A prohibition stays true after its subject is gone. An aside is an example, or about the past."""


def stance(source: Source, line: int, start: int) -> Stance:
    """Of the name that starts in this column. Lines count from 1."""
    text = source.lines[line - 1][:2000]
    prose = citations._SYMBOL.sub("§", citations._PATH.sub("§", text))
    before = text[max(start - 80, 0) : start]
    if citations._PAST.search(prose) or citations._EXAMPLE.search(text[:start]):
        return "aside"
    return "denied" if citations._DENIAL.search(before) else "current"
