"""Pieces of the sentences that miners write."""

import re
from collections.abc import Iterable
from functools import lru_cache

from garden_tui.text.wording import one_line


@lru_cache(maxsize=10_000)
def code(name: str) -> str:
    """A name or a pattern as people write it: `src/**.py` becomes `src/**/*.py`."""
    return "`" + re.sub(r"/\*\*(?!/)", "/**/*", one_line(name)).replace("`", "'") + "`"


def template(pattern: str) -> str:
    """A pattern as the name of a file that is yet to be written."""
    return pattern.replace("**", "<path>").replace("*", "<name>")


def lower_first(sentence: str) -> str:
    """For use after a comma. A name such as `GitHub` keeps its capital."""
    first = sentence.partition(" ")[0]
    return sentence[:1].lower() + sentence[1:] if first[1:].islower() else sentence


def listing(names: Iterable[str], last: str = "and") -> str:
    *most, final = map(code, names)
    return f"{', '.join(most)} {last} {final}" if most else final
