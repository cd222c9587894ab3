"""Brings an installed library agent up to date, and keeps what its owner changed."""

import difflib
import re
from collections.abc import Mapping, Sequence

from garden_tui.errors import BadText, Refusal
from garden_tui.host.agents.agent import Agent, loadable, words
from garden_tui.library.sources import LibraryAgent
from garden_tui.text import diffs, frontmatter
from garden_tui.text.lines import Splice, lines_of, splice


def upstream(agent: Agent, catalogue: Sequence[LibraryAgent]) -> LibraryAgent | None:
    """The library's agent that this is a copy of."""
    if agent.source != "predefined" or agent.scope == "plugin" or agent.state == "broken":
        return None
    source = "".join(words(frontmatter.parse(agent.text).keys.get("library")))
    return next((a for a in catalogue if a.name == agent.name and source in ("", a.library)), None)


def is_outdated(agent: Agent, newest: LibraryAgent) -> bool:
    ours, theirs = _numbers(agent.version or ""), _numbers(newest.version)
    return ours < theirs if ours and theirs else agent.version != newest.version


def updated(agent: Agent, newest: LibraryAgent, originals: Mapping[str, str]) -> tuple[str, str]:
    """The new text, and a note if the update could not be taken whole."""
    ours, theirs = _plain(agent.text), _plain(newest.text)
    original = originals.get(agent.version or "")
    merged = None if original is None else diffs.merge(_plain(original), ours, theirs)
    note = ""
    if merged is None or loadable(merged) is None:
        merged = _with_additions(ours, theirs)
        cause = "it changes lines that you edited" if original else "its earlier text is unknown"
        note = f"{agent.name} keeps all your lines and gains only new ones, because {cause}"
    text = splice(agent.text, Splice(0, len(lines_of(agent.text)), lines_of(merged)))
    try:
        return frontmatter.with_key(text, "version", newest.version), note
    except BadText as error:
        raise Refusal(f"{agent.name} cannot be updated: {error.cause}") from error


def _numbers(version: str) -> tuple[int, ...]:
    is_numeric = re.fullmatch(r"\d{1,9}(\.\d{1,9})*", version)
    return tuple(map(int, version.split("."))) if is_numeric else ()


def _plain(text: str) -> str:
    """With uniform line ends and version, so that neither counts as an edit."""
    places = frontmatter.key_lines(text, "version")
    same = splice(text, *(Splice(place.start, place.stop, ["version: 0"]) for place in places))
    return "\n".join([*lines_of(same), ""])


def _with_additions(ours: str, theirs: str) -> str:
    """Our text, with the prompt's lines that theirs has where ours has none."""
    old, new = lines_of(ours), lines_of(theirs)
    body = ours.count("\n", 0, frontmatter.parse(ours).stop) + 1
    opcodes = difflib.SequenceMatcher(None, old, new).get_opcodes()
    added = (Splice(i, i, new[k:m]) for tag, i, _, k, m in opcodes if tag == "insert" and i >= body)
    return splice(ours, *added)
