"""An agent that extends another: the base's prompt, then its own, in one whole file.

The key `carried` records what was taken: a format's number, then a fingerprint of each followed
key and of each line. It travels with the file, so a teammate's update merges as well as yours.
"""

import re
from collections.abc import Mapping
from dataclasses import replace

from garden_tui.errors import Refusal, in_file
from garden_tui.host.agents import agent as agents
from garden_tui.host.agents import lineage, writer
from garden_tui.host.agents.agent import Agent
from garden_tui.host.agents.roster import Roster
from garden_tui.store.change import Draft
from garden_tui.text import frontmatter
from garden_tui.text.carrying import carry_over, fingerprint
from garden_tui.text.lines import Splice, lines_of, splice
from garden_tui.text.wording import shorten

_FORMAT = "v1"
_FOLLOWED = ("tools", "disallowedTools", "model")
_NOT_PASSED_ON = ("enabled", "version", "library", "watches")
_IDLE_IN_A_PLUGIN = ("hooks", "mcpServers", "permissionMode")
"""The host ignores these in a plugin's agent, and a copy must not wake them."""
_PLUGIN_ROOT = "${CLAUDE_PLUGIN_ROOT}"
_OWN = "## Added for "


def extension(
    roster: Roster, base: Agent, name: str, keys: Mapping[str, object], own: str = ""
) -> str:
    """The text of a new agent. Of `keys`, those with a value replace the base's."""
    if base.state == "broken":
        raise Refusal(f"{base.name} does not load: {base.reason}")
    dropped = dict.fromkeys(_NOT_PASSED_ON + (_IDLE_IN_A_PLUGIN if base.plugin else ()))
    tuned = {"commands": list(base.commands) or None, "priority": base.priority or None}
    given = {key: value for key, value in keys.items() if value}
    prompt = _prompt(roster, base)
    ours = {"name": name, "source": "custom", "extends": base.name}
    with in_file(base.path):
        text = writer.outside_its_plugin(base)
        for key, value in (dropped | tuned | given | ours).items():
            text = frontmatter.with_key(text, key, value)
        text = frontmatter.with_key(text, "carried", _record(base, prompt))
    head = text[: frontmatter.parse(text).stop]
    added = ["", *lines_of(own.strip())] if own.strip() else []
    text = "\n".join([*lines_of(f"{head}---"), "", *prompt, *_opening(name), *added, ""])
    if agents.loadable(text) is None:
        raise Refusal(f"{base.name} cannot be extended: its frontmatter loads only in a plugin")
    return text


def newer_base(roster: Roster, agent: Agent) -> tuple[Agent, str] | None:
    """The base, with a mark of its present state, if it changed since it was carried over."""
    if not agent.extends or agent.state == "broken" or lineage.is_in_a_cycle(agent, roster.agents):
        return None
    base = lineage.base_of(agent, roster.agents)
    if base is None or base.state == "broken":
        return None
    record = _record(base, _prompt(roster, base))
    return None if record == agent.carried else (base, fingerprint(record))


def update(draft: Draft, roster: Roster, agent: Agent) -> None:
    """Carry the base's changes over. Whatever the person wrote or deleted stays so."""
    if (newer := newer_base(roster, agent)) is None:
        return
    base, text = newer[0], draft.read(agent.path) or ""
    was, original = _read_record(agent)
    prompt, lines = _prompt(roster, base), lines_of(text)
    start = text.count("\n", 0, frontmatter.parse(text).stop) + 1
    start = next((n for n in range(start, len(lines)) if lines[n].strip()), len(lines))
    if not agent.carried:  # `extends` was typed by hand, so every line is its own
        text = splice(text, Splice(start, start, [*prompt, *_opening(agent.name), ""]))
    else:
        stop = own_start(agent.name, lines) or len(lines)
        while stop > start and not lines[stop - 1].strip():
            stop -= 1
        merged, left_out = carry_over(original, lines[start:stop], prompt)
        text = splice(text, Splice(start, stop, merged))
        draft.notes += [
            f"Your edit stays, in place of {base.name}'s “{shorten(line, 200)}”"
            for line in left_out
        ]
    ours, theirs = _followed(replace(agent, text=text)), _followed(base)
    with in_file(agent.path):
        for key, value in theirs.items():
            if ours[key] != value and fingerprint(ours[key]) == was.get(key):
                text = frontmatter.with_key(text, key, value or None)
                draft.notes.append(f"As in {base.name}, `{key}` is now {value or 'not set'}")
        draft.write(agent.path, frontmatter.with_key(text, "carried", _record(base, prompt)))


def own_start(name: str, lines: list[str]) -> int:
    """The line, from 0, at which the carried part has ended. 0 if nothing marks it."""
    return max((n for n, line in enumerate(lines) if line.strip() == _OWN + name), default=0)


def _opening(name: str) -> list[str]:
    return ["", _OWN + name, "", "Where what follows differs from the above, it comes first."]


def _prompt(roster: Roster, base: Agent) -> list[str]:
    """The host fills in a plugin's folder only for the plugin's own files."""
    folder = next((p.folder for p in roster.plugins if p.id == base.plugin), None)
    return lines_of((base.body.replace(_PLUGIN_ROOT, str(folder)) if folder else base.body).strip())


def _followed(agent: Agent) -> dict[str, str]:
    keys = frontmatter.parse(agent.text).keys
    return {key: ", ".join(agents.words(keys.get(key))) for key in _FOLLOWED}


def _record(base: Agent, prompt: list[str]) -> str:
    return f"{_FORMAT}-" + "".join(map(fingerprint, [*_followed(base).values(), *prompt]))


def _read_record(agent: Agent) -> tuple[dict[str, str], list[str]]:
    if agent.carried and not re.fullmatch(rf"{_FORMAT}-(?:[0-9a-f]{{6}}){{3,}}", agent.carried):
        raise Refusal(f"{agent.name}'s `carried` is damaged, or from a newer garden-tui")
    marks = re.findall(".{6}", agent.carried.partition("-")[2])
    return dict(zip(_FOLLOWED, marks, strict=False)), marks[len(_FOLLOWED) :]
