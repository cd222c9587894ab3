"""The text of a new agent or command."""

from pathlib import Path
from typing import Any

import frontmatter as python_frontmatter

from garden_tui.garden import agent
from garden_tui.garden.agent import Agent
from garden_tui.text.wording import one_line, printable


def compose(body: str, **keys: Any) -> str:
    """Keys without a value are left out, and `argument_hint` is written with a hyphen."""
    post = python_frontmatter.Post(printable(body).strip())
    for key, value in keys.items():
        if value not in ("", None, [], ()):
            post["argument-hint" if key == "argument_hint" else key] = _fenceless(value)
    return f"{python_frontmatter.dumps(post, sort_keys=False, width=100_000)}\n"


def parse(text: str) -> Agent | None:
    """The agent that the host would load from this text."""
    found = agent.read(Path("agent.md"), text, "user")
    return found if found and found.state == "active" else None


def _fenceless(value: Any) -> Any:
    """The host ends the frontmatter at the first `---`, even inside quotes."""
    if isinstance(value, str):
        return one_line(value).replace("---", "—")
    return [_fenceless(item) for item in value] if isinstance(value, list | tuple) else value
