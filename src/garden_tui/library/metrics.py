"""Whether a garden is growing: four metrics, from the journal and the queue of all projects."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from garden_tui.host.agents.agent import loadable
from garden_tui.host.agents.roster import Roster, load_roster
from garden_tui.project import Project
from garden_tui.queue import items
from garden_tui.store import files, journal
from garden_tui.text.wording import count

_MONTH = timedelta(days=30)


@dataclass(frozen=True)
class Metric:
    name: str
    value: float | None
    """Days for adoption, agents for engagement, and else a share. None with no data yet."""
    met: bool | None
    """None while it is too early to say."""
    target: str
    detail: str

    @property
    def verdict(self) -> str:
        return {True: "met", False: "not met", None: "too early"}[self.met]


@dataclass(frozen=True)
class Addition:
    time: datetime
    is_on: bool


def measure(project: Project, now: datetime | None = None) -> list[Metric]:
    """Adoption, engagement, retention and acceptance."""
    now, roster = now or datetime.now(UTC), load_roster(project)
    added = _additions(project, roster)
    suggestions = (item for item in items.own(project, True) if item.delta.kind == "agent")
    answers = [item.status for item in suggestions if item.status != "pending"]
    return [
        _adoption(journal.first_use(project.database), added, now),
        _engagement(sum(agent.scope != "plugin" for agent in roster.select())),
        _retention(added, now),
        _acceptance(answers.count("accepted"), len(answers)),
    ]


def _adoption(first_use: datetime | None, added: Sequence[Addition], now: datetime) -> Metric:
    target = "an agent added within 30 days of first use"
    if first_use is None or not added:
        is_late = first_use is not None and now - first_use > _MONTH
        return Metric("adoption", None, False if is_late else None, target, "no agent added yet")
    wait = min(addition.time for addition in added) - first_use
    detail = f"first agent added after {count(wait.days, 'day')}"
    return Metric("adoption", wait.days, wait <= _MONTH, target, detail)


def _engagement(agents: int) -> Metric:
    detail = f"{count(agents, 'active agent')} outside plugins"
    return Metric("engagement", agents, agents >= 3, "3 or more agents", detail)


def _retention(added: Sequence[Addition], now: datetime) -> Metric:
    target = "80% still on after 30 days"
    old = [addition.is_on for addition in added if now - addition.time >= _MONTH]
    if not old:
        return Metric("retention", None, None, target, "no added agent is 30 days old")
    share = sum(old) / len(old)
    return Metric("retention", share, share >= 0.8, target, f"{sum(old)} of {len(old)} still on")


def _acceptance(accepted: int, decided: int) -> Metric:
    target = "over 40% of suggestions"
    if not decided:
        return Metric("acceptance", None, None, target, "no suggestion decided yet")
    share = accepted / decided
    return Metric("acceptance", share, share > 0.4, target, f"{accepted} of {decided} accepted")


def _additions(project: Project, roster: Roster) -> list[Addition]:
    """By name, so that an agent which moved to another scope counts once."""
    times: dict[str, datetime] = {}
    on = {agent.name for agent in roster.select()}
    for path, text, time in journal.created_files(project.database):
        is_in_a_garden = path.is_relative_to(project.places.host) or ".claude" in path.parts
        if is_in_a_garden and "agents" in path.parts and (agent := loadable(text)):
            times.setdefault(agent.name, time)
            on |= {agent.name} if _is_on(path) else set()
    return [Addition(time, name in on) for name, time in times.items()]


def _is_on(path: Path) -> bool:
    agent = loadable(files.read_if_possible(path))
    return agent is not None and agent.enabled
