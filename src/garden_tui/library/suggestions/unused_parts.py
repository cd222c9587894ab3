"""Suggests switching off the skills, servers and plugins that many sessions did not call."""

import re
from collections.abc import Iterator

from garden_tui import seed
from garden_tui.host.agents.agent import words
from garden_tui.host.part import Part
from garden_tui.library.suggestions.situation import LEAST_SESSIONS, Situation, saving
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Evidence, SwitchOffPart
from garden_tui.text import frontmatter

_CALLED = ("agent", "skill", "server")
"""The other kinds, such as hooks, do their work without a call."""


def unused_parts(situation: Situation) -> Iterator[Delta]:
    for part in situation.parts:
        if part.kind == "plugin":
            yield from unused_plugin(situation, part.name)
        elif part.kind in ("skill", "server") and not part.plugin:
            yield from _offer(situation, part, [part])


def unused_plugin(situation: Situation, id: str) -> Iterator[Delta]:
    """Its parts go together, since the host has no switch for one skill of a plugin."""
    brought = [p for p in situation.parts if p.plugin == id and p.kind != "plugin"]
    works_unasked = any(p.kind not in _CALLED and p.state == "on" for p in brought)
    is_on_call = any(agent.commands for agent in situation.agents if agent.plugin == id)
    if not (works_unasked or is_on_call or id == f"{seed.CORE}@{seed.MARKETPLACE_NAME}"):
        for plugin in (p for p in situation.parts if (p.kind, p.name) == ("plugin", id)):
            yield from _offer(situation, plugin, brought)


def _offer(situation: Situation, part: Part, saved: list[Part]) -> Iterator[Delta]:
    tokens = sum(one.tokens_at_start for one in saved)
    if part.state != "on" or not tokens or (part.kind, part.name) in situation.used:
        return
    sessions = situation.sessions_with(part)
    if sessions >= LEAST_SESSIONS and not any(_is_named(situation, one) for one in saved):
        why = f"{part.name} was not used in {sessions} sessions here"
        yield saving(
            "unused",
            f"{part.kind} {part.name}",
            f"Switch off the {part.kind} {part.name} in this project",
            tokens,
            why,
            [Evidence(why)],
            SwitchOffPart(part.name, part.kind),
            more="This goes into .claude/settings.local.json. It holds only for you and only "
            f"here, and deletes nothing. `context enable {part.kind}` brings it back.",
        )


def _is_named(situation: Situation, part: Part) -> bool:
    """Whether something that stays relies on it. An agent loads its `skills` without a call."""
    name = re.escape(part.name)
    mention = re.compile(rf"(?<![\w/.])/{name}(?![\w/-])|`{name}`|mcp__{name}(?![^\W_])")
    texts = [file.text for file in situation.instructions]
    for agent in situation.agents:
        if agent.state == "active" and (not part.plugin or agent.plugin != part.plugin):
            if part.name in words(frontmatter.parse(agent.text).keys.get("skills")):
                return True
            texts.append(agent.text)
    return any(map(mention.search, texts))
