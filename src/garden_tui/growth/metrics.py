"""Whether a garden is growing: four metrics, each against its target."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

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


def adoption(first_use: datetime | None, added: Sequence[Addition], now: datetime) -> Metric:
    target = "an agent added within 30 days of first use"
    if first_use is None or not added:
        is_late = first_use is not None and now - first_use > _MONTH
        return Metric("adoption", None, False if is_late else None, target, "no agent added yet")
    wait = min(addition.time for addition in added) - first_use
    detail = f"first agent added after {count(wait.days, 'day')}"
    return Metric("adoption", wait.days, wait <= _MONTH, target, detail)


def engagement(agents: int) -> Metric:
    detail = f"{count(agents, 'active agent')} outside plugins"
    return Metric("engagement", agents, agents >= 3, "3 or more agents", detail)


def retention(added: Sequence[Addition], now: datetime) -> Metric:
    target = "80% still on after 30 days"
    old = [addition.is_on for addition in added if now - addition.time >= _MONTH]
    if not old:
        return Metric("retention", None, None, target, "no added agent is 30 days old")
    share = sum(old) / len(old)
    return Metric("retention", share, share >= 0.8, target, f"{sum(old)} of {len(old)} still on")


def acceptance(accepted: int, decided: int) -> Metric:
    target = "over 40% of suggestions"
    if not decided:
        return Metric("acceptance", None, None, target, "no suggestion decided yet")
    share = accepted / decided
    return Metric("acceptance", share, share > 0.4, target, f"{accepted} of {decided} accepted")
