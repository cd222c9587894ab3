"""The tools that an agent's frontmatter grants: renaming some, or taking them away."""

import re
from collections.abc import Mapping

from garden_tui.errors import BadText
from garden_tui.host.agents.agent import words
from garden_tui.text import frontmatter
from garden_tui.text.lines import Splice, lines_of, splice


def revise(text: str, renamed: Mapping[str, str]) -> str:
    """Rename these tools, or drop those that map to "". Raises `BadText` if that is unsafe."""
    before = frontmatter.parse(text).keys
    granted = words(before.get("tools"))
    renamed = {old: "" if new in granted else new for old, new in renamed.items() if old in granted}
    wanted = tuple(filter(None, (renamed.get(tool, tool) for tool in granted)))
    if granted and not wanted:
        raise BadText("with no tool left in its list, the host would grant all of them")
    lines, splices = lines_of(text), []
    for number in (n for place in frontmatter.key_lines(text, "tools") for n in place):
        line = lines[number]
        for old, new in renamed.items():
            line = re.sub(_mention(old), new, line) if new else _dropped(line, old)
        if line != lines[number]:
            is_spent = re.fullmatch(r"\s*(-\s*)?(#.*)?", line)
            splices.append(Splice(number, number + 1, [] if is_spent else [line]))
    revised = splice(text, *splices)
    after = frontmatter.parse(revised).keys
    if words(after.get("tools")) != wanted or {**after, "tools": 0} != {**before, "tools": 0}:
        raise BadText("its `tools` cannot be edited safely")
    return revised


def _mention(tool: str) -> str:
    return rf"(?<![\w-]){re.escape(tool)}(?![\w-])"


def _dropped(line: str, tool: str) -> str:
    item = rf"""["']?{_mention(tool)}["']?"""
    return re.sub(rf"{item}\s*,\s*|(?:(?<!\s)\s+)?,\s*{item}(?!\s*,)|{item}", "", line)
