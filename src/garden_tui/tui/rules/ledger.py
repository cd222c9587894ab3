"""What the screen knows of the rules. Their lines are read at once, and their records later."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.experts.model import Entry, Section
from garden_tui.queue.check import Check
from garden_tui.queue.delta import Delta
from garden_tui.rules import installation, rulebook
from garden_tui.rules.record import RuleRecord
from garden_tui.rules.rulebook import CheckableLine
from garden_tui.tui.jobs import READING, REPLAY
from garden_tui.tui.session import Session


class Ledger:
    def __init__(self, session: Session, changed: Callable[[], object]) -> None:
        self._session, self._project, self._changed = session, session.project, changed
        self.rules: list[CheckableLine] = []
        self.is_hooked = False
        self.fault = ""
        """Why there are no records."""
        self._records: dict[str, RuleRecord] = {}
        self._replays: dict[tuple[str, Check | None], RuleRecord] = {}
        self._readings, self._latest = count(), -1
        session.read_after_write.append(self._read)

    def reload(self) -> None:
        """The first replay reads every transcript, so it waits for the rows."""
        jobs = self._session.jobs
        jobs.start(READING, self._read, lambda update: update(), "rules")
        jobs.after(READING, self._count)

    def record(self, rule: CheckableLine) -> RuleRecord | None:
        """None until it is counted."""
        return self._records.get(rule.id)

    def breaches(self, rules: list[CheckableLine]) -> int:
        return sum(record.broken for rule in rules if (record := self.record(rule)))

    def in_files(self, paths: list[Path]) -> list[CheckableLine]:
        return [rule for rule in self.rules if rule.file in paths]

    def within(self, part: Entry | Section) -> list[CheckableLine]:
        return [
            r for r in self.in_files([part.file]) if part.line <= (r.line or 0) <= part.end_line
        ]

    def replayed(self, delta: Delta, then: Callable[[], object]) -> RuleRecord | None:
        """What an item's check would have met. None at first, and `then` is called once known."""

        def done(records: dict[str, RuleRecord]) -> None:
            self._replays[key] = records[delta.id]
            then()

        if (key := (delta.id, delta.check)) not in self._replays:
            work = partial(self._project.apart, rulebook.records_of, [delta])
            self._session.jobs.start(REPLAY, work, done, "item")
        return self._replays.get(key)

    def _read(self) -> Callable[[], None]:
        """In any thread. The function that it returns shows the result."""

        def take() -> None:
            if number > self._latest:
                self._latest = number
                if (rules, is_hooked) != (self.rules, self.is_hooked):
                    self.rules, self.is_hooked = rules, is_hooked
                    self._changed()
                    if any(rule.id not in self._records for rule in rules):
                        self._count()

        number, rules, is_hooked = next(self._readings), self.rules, self.is_hooked
        with suppress(Refusal):  # counting says what is wrong
            rules = rulebook.checkable_lines(self._project)
            is_hooked = installation.is_installed(self._project)
        return take

    def _count(self) -> None:
        def done(rules: list[CheckableLine], fault: str = "") -> None:
            self._records, self.fault = {rule.id: rule.record for rule in rules}, fault
            self._changed()

        def failed(error: Exception) -> None:
            if not isinstance(error, Refusal):
                raise error
            done([], self._session.shortened(error))

        if self.rules:
            work = partial(self._project.apart, rulebook.rules)
            self._session.jobs.start(REPLAY, work, done, "rules", failed)
