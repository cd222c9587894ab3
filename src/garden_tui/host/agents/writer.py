"""Writes the text of an agent or command: a new file, or one key of an existing one."""

from pathlib import Path
from typing import Any

from garden_tui.errors import in_file
from garden_tui.host.agents.agent import Agent
from garden_tui.store.change import Draft
from garden_tui.text import frontmatter
from garden_tui.text.wording import printable


def compose(body: str, **keys: Any) -> str:
    """Keys without a value are left out, and `argument_hint` is written with a hyphen."""
    import frontmatter as writer  # slow to import, and listing agents does without it

    values = {k.replace("argument_", "argument-"): v for k, v in keys.items() if v}
    # The library lays out the file. Our own writer sets the values, as the host must read them.
    post = writer.Post(printable(body).strip(), None, **dict.fromkeys(values, ""))
    text = writer.dumps(post, sort_keys=False) + "\n"
    for key, value in values.items():
        text = frontmatter.with_key(text, key, list(value) if isinstance(value, tuple) else value)
    return text


def outside_its_plugin(agent: Agent) -> str:
    """The text for a copy. The host asks for a name and a description only outside plugins."""
    matter = frontmatter.parse(agent.text)
    if matter.fault:
        return compose(agent.body, name=agent.short_name, description=agent.description)
    text = frontmatter.with_key(agent.text, "name", agent.short_name)
    is_described = matter.keys.get("description")
    return text if is_described else frontmatter.with_key(text, "description", agent.description)


def set_key(draft: Draft, path: Path, key: str, value: object) -> None:
    with in_file(path):
        draft.write(path, frontmatter.with_key(draft.read(path) or "", key, value))
