"""Lines of Markdown as a YAML block, in which nothing needs escaping."""

from collections.abc import Sequence

from garden_tui.text.lines import indented
from garden_tui.text.wording import printable


def fits(lines: Sequence[str]) -> bool:
    """Control characters, and bytes that are not UTF-8, have no place in a block."""
    return all(printable(line) == line for line in lines)


def block(key: str, lines: Sequence[str]) -> list[str]:
    """`key: |`, and the lines under it."""
    kept = trimmed([line if line.strip() else "" for line in lines])
    return [f"{key}: |{'2' if kept and kept[0][0].isspace() else ''}", *indented(kept, 2)]


def trimmed(lines: Sequence[str]) -> list[str]:
    """Without the blank lines at either end."""
    numbers = [number for number, line in enumerate(lines) if line.strip()]
    return list(lines[numbers[0] : numbers[-1] + 1]) if numbers else []


def joined(lines: Sequence[str]) -> str:
    return "\n".join([*lines, ""])
