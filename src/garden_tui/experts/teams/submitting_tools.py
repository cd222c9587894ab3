"""The tools of an improve agent or command that submits: Bash, and none that edits."""

from collections.abc import Sequence

from garden_tui.host.agents.agent import words
from garden_tui.text import frontmatter
from garden_tui.text.lines import Splice, lines_of, splice

_EDITING = ("Write", "Edit", "NotebookEdit")
_FORMER = ("MultiEdit",)


def for_agent(text: str) -> str:
    keys = frontmatter.parse(text).keys
    granted = words(keys.get("tools"))
    denied = [tool for tool in words(keys.get("disallowedTools")) if tool != "Bash"]
    has_all = not granted or "*" in granted
    if not has_all:
        text = _with_tools(text, "tools", [*_not_editing(granted), "Bash"])
    if has_all or "memory" in keys:  # with a memory, the host grants Write and Edit by itself
        denied += _EDITING
    return _with_tools(text, "disallowedTools", denied)


def for_command(text: str) -> str:
    """A command runs with the session's tools: `allowed-tools` only spares the questions."""
    matter = frontmatter.parse(text)
    if not matter.stop:
        return splice(
            text, Splice(0, 0, ["---", f"disallowed-tools: {', '.join(_EDITING)}", "---"])
        )
    text = _with_tools(text, "allowed-tools", _not_editing(words(matter.keys.get("allowed-tools"))))
    denied = [tool for tool in words(matter.keys.get("disallowed-tools")) if tool != "Bash"]
    return _with_tools(text, "disallowed-tools", [*denied, *_EDITING])


def _not_editing(tools: Sequence[str]) -> list[str]:
    return [tool for tool in tools if tool.partition("(")[0] not in (*_EDITING, *_FORMER)]


def _with_tools(text: str, key: str, tools: Sequence[str]) -> str:
    """A list with a line for each tool only loses lines, if that is enough."""
    wanted, keys = tuple(dict.fromkeys(tools)), frontmatter.parse(text).keys
    if words(keys.get(key)) == wanted:
        return text
    lines, unwanted = lines_of(text), {f"- {t}" for t in words(keys.get(key)) if t not in wanted}
    numbers = (n for place in frontmatter.key_lines(text, key) for n in place)
    shorter = splice(text, *(Splice(n, n + 1) for n in numbers if lines[n].strip() in unwanted))
    if frontmatter.parse(shorter).keys == {**keys, key: list(wanted)}:
        return shorter
    return frontmatter.with_key(text, key, ", ".join(wanted) or None)
