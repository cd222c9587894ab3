"""Pieces of the sentences that miners write."""

from collections.abc import Iterable


def code(name: str) -> str:
    """A name or a pattern as people write it: `src/**.py` becomes `src/**/*.py`."""
    return "`" + name.replace("/**", "/**/*").replace("`", "'") + "`"


def listing(names: Iterable[str], last: str = "and") -> str:
    *most, final = map(code, names)
    return f"{', '.join(most)} {last} {final}" if most else final
