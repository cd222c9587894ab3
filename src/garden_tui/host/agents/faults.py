"""What is wrong in the garden, and the one-key fixes for it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from garden_tui.errors import BadFile, BadText, Refusal
from garden_tui.findings import Finding
from garden_tui.host.agents import lineage, repair, switches
from garden_tui.host.agents.agent import Agent
from garden_tui.host.agents.roster import Roster, load_roster
from garden_tui.project import Project
from garden_tui.queue.delta import FROM_DOCTOR, Delta
from garden_tui.queue.details import AgentFix, Evidence
from garden_tui.store.change import Draft
from garden_tui.text.wording import shorten


def findings(roster: Roster) -> Iterator[Finding]:
    for fault in roster.faults:
        message = f"Claude Code ignores this whole file: {fault.cause}"
        yield Finding("error", "ignored-settings", fault.path, fault.line, message)
    for agent in roster.agents:
        if found := finding(agent):
            yield found
    yield from lineage.findings(roster.agents)
    for plugin in roster.plugins:
        if plugin.fault and not plugin.off and plugin.folder is None and plugin.switched_in:
            message = f"{plugin.id} is enabled, but {plugin.fault}"
            yield Finding("warning", "not-loaded", plugin.switched_in, None, message, plugin.id)


def finding(agent: Agent) -> Finding | None:
    path, name = agent.path, agent.name
    if agent.state == "broken":
        return Finding("error", "not-loaded", path, agent.line, f"not loaded: {agent.reason}", name)
    if agent.cause == "duplicate":
        return Finding("warning", "not-loaded", path, None, f"not loaded: {agent.reason}", name)
    if agent.offered and not agent.enabled:
        return Finding("warning", "still-offered", path, None, agent.reason, name)
    if lost := repair.lost_words(agent.text):
        message = f"Claude Code cuts the description short, and loses “{shorten(lost[1], 60)}”"
        return Finding("warning", "cut-description", path, lost[0], message, name)
    return None


def fix(project: Project, agent: Agent) -> Delta | None:
    """None where nothing is wrong, or nothing here can mend it."""
    found = finding(agent)
    if found is None or agent.scope == "plugin" or agent.winner:
        return None
    if found.code != "still-offered" and _mended(agent.path, agent.text) is None:
        return None
    name = project.places.relative(agent.path)
    texts = {
        "still-offered": f"Add the deny rule that really switches {agent.name} off",
        "cut-description": f"Quote the description of {agent.name}, so that all of it is read",
        "not-loaded": f"Mend the frontmatter of {agent.name}, so that Claude Code loads it",
    }
    return Delta(
        kind="repair",
        origin=FROM_DOCTOR,
        key=f"{found.code} {name}",
        text=texts[found.code],
        why=found.message,
        confidence=0.9,
        evidence=(Evidence(found.message, path=name),),
        details=AgentFix(name, found.code),
    )


def plan_item(project: Project, draft: Draft, fix: AgentFix) -> None:
    path, roster = project.places.root / fix.agent, load_roster(project)
    agent = next((agent for agent in roster.agents if agent.path == path), None)
    if agent is None:
        raise Refusal(f"{path} is no longer an agent")
    if (found := finding(agent)) is None or found.code != fix.code:
        return
    if found.code == "still-offered":
        switches.switch_off(draft, project.places, roster, agent, local=False)
    elif mended := _mended(path, draft.read(path) or ""):
        draft.write(path, mended)
    else:
        raise BadFile(path, "needs mending by hand", found.line)


def _mended(path: Path, text: str) -> str | None:
    with suppress(BadText):
        return repair.mend(path, text) if "\0" not in text else None
    return None
