"""A rule's record: each time that it was put to the test, and how that went."""

from dataclasses import dataclass
from typing import Literal

from garden_tui.text.wording import count


@dataclass(frozen=True)
class Trial:
    time: str
    """In UTC, as ISO 8601."""
    outcome: Literal["kept", "broken", "stopped"]
    """The hook `stopped` an attempt. What the agent did next is a trial of its own."""
    action: str
    """The command, the edit or the commit's subject."""
    file: str = ""
    """The edit that brought the rule into play."""
    session: str = ""
    commit: str = ""
    lead_up: tuple[str, ...] = ()
    """For a breach in a session: what the agent did from that edit on."""

    @property
    def place(self) -> str:
        source = f"commit {self.commit[:7]}" if self.commit else f"session {self.session[:8]}"
        return f"{self.time[:16].replace('T', ' ')} UTC, {source}"


@dataclass(frozen=True)
class RuleRecord:
    trials: tuple[Trial, ...] = ()
    """Oldest first."""
    checked_since: str = ""
    """When its check was accepted, if it has one."""

    @property
    def kept(self) -> int:
        return sum(trial.outcome == "kept" for trial in self.trials)

    @property
    def broken(self) -> int:
        return len(self.breaches)

    @property
    def stopped(self) -> int:
        return sum(trial.outcome == "stopped" for trial in self.trials)

    @property
    def breaches(self) -> list[Trial]:
        """Newest first."""
        return [trial for trial in reversed(self.trials) if trial.outcome == "broken"]

    @property
    def before(self) -> "RuleRecord":
        """Before its check."""
        return RuleRecord(self.trials[: len(self.trials) - len(self.after.trials)])

    @property
    def after(self) -> "RuleRecord":
        since = self.checked_since
        return RuleRecord(tuple(trial for trial in self.trials if since and trial.time >= since))

    @property
    def verdict(self) -> str:
        """What a check is worth, going by this record."""
        if self.broken:
            return f"A check would have caught {count(self.broken, 'breach', 'breaches')}."
        if self.kept:
            return f"Never broken in {count(self.kept, 'chance')}, so it needs no hook."
        return "Never triggered and never broken here, so it needs no hook yet."

    def __str__(self) -> str:
        stopped = f", stopped {self.stopped:,}" if self.stopped else ""
        counts = f"kept {self.kept:,}, broken {self.broken:,}{stopped}"
        return counts if self.trials else "never triggered"
