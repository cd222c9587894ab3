"""The growth metrics, from the journal and the queue of all this user's projects."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from garden_tui.errors import BadFile
from garden_tui.garden.roster import Roster
from garden_tui.growth import agent_files, metrics
from garden_tui.growth.metrics import Addition, Metric
from garden_tui.store import activity, files
from garden_tui.workbench.bench import Workbench
from garden_tui.workbench.loop import queueing


def stats(bench: Workbench, now: datetime | None = None) -> list[Metric]:
    """Adoption, engagement, retention and acceptance."""
    now, roster = now or datetime.now(UTC), bench.roster()
    added = _additions(bench, roster)
    suggestions = (item for item in queueing.items(bench, True) if item.delta.kind == "agent")
    answers = [item.status for item in suggestions if item.status != "pending"]
    return [
        metrics.adoption(activity.first_use(bench.database), added, now),
        metrics.engagement(sum(agent.scope != "plugin" for agent in roster.select())),
        metrics.retention(added, now),
        metrics.acceptance(answers.count("accepted"), len(answers)),
    ]


def _additions(bench: Workbench, roster: Roster) -> list[Addition]:
    """By name, so that an agent which moved to another scope counts once."""
    times: dict[str, datetime] = {}
    on = {agent.name for agent in roster.select()}
    for path, text, time in activity.created_files(bench.database):
        is_in_a_garden = path.is_relative_to(bench.places.host) or ".claude" in path.parts
        if is_in_a_garden and "agents" in path.parts and (agent := agent_files.parse(text)):
            times.setdefault(agent.name, time)
            on |= {agent.name} if _is_on(path) else set()
    return [Addition(time, name in on) for name, time in times.items()]


def _is_on(path: Path) -> bool:
    with suppress(BadFile):
        return bool((agent := agent_files.parse(files.read(path) or "")) and agent.enabled)
    return False
