"""Rows for the expertise tree: a file's rules, each rule, and each of its breaches."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial

from garden_tui.queue.check import described
from garden_tui.rules.record import Trial
from garden_tui.rules.rulebook import CheckableLine
from garden_tui.text.wording import count, one_line
from garden_tui.tui.content import Mark, Row
from garden_tui.tui.rules.ledger import Ledger


@dataclass(frozen=True)
class RuleGroup:
    rules: list[CheckableLine]


@dataclass(frozen=True)
class Breach:
    rule: CheckableLine
    trial: Trial


class RuleRows:
    def __init__(self, ledger: Ledger, is_narrow: bool) -> None:
        self._ledger, self._is_narrow = ledger, is_narrow

    def group(self, key: Hashable, title: str, rules: list[CheckableLine]) -> list[Row]:
        """One row, or none if there are no rules."""
        checked = sum(bool(rule.stored) for rule in rules)
        right = [(f"{checked} checked", "dim")] if checked else [("no check yet", "dim")]
        right += [(" no hook", "warn")] * bool(checked and not self._ledger.is_hooked)
        left = [(title, "accent"), (f" {len(rules)}", "dim")]
        children = partial(self.of_rules, key, rules)
        return [Row(key, left, right, RuleGroup(rules), children, starts_open=True)] * bool(rules)

    def of_rules(self, parent: Hashable, rules: list[CheckableLine]) -> list[Row]:
        rows = []
        for rule in rules:
            record, key = self._ledger.record(rule), (parent, rule.id)
            is_alone = sum((r.file, r.line) == (rule.file, rule.line) for r in rules) == 1
            words = one_line(rule.text).lstrip("-*+ ") if is_alone else described(rule.check)
            left = [
                ("" if record and record.broken else "  ", ""),
                ("■ ", "good") if rule.stored else ("□ ", "dim"),
                ("line gone: " * (rule.line is None), "warn"),
                (words.replace("`", ""), ""),
            ]
            breaches = partial(_breach_rows, key, rule, record.breaches) if record else None
            children = breaches if record and record.broken else None
            score = self._score(rule)
            rows.append(Row(key, left, [(score.text, score.style)], rule, children))
        return rows

    def beside(self, rules: list[CheckableLine]) -> list[Mark]:
        """For an entry: the record of its one rule, or the sum of several."""
        return [self._score(rules[0])] if len(rules) == 1 else self.in_sum(rules)

    def in_sum(self, rules: list[CheckableLine]) -> list[Mark]:
        if broken := self._ledger.breaches(rules):
            words = f"✗{broken:,}" if self._is_narrow else count(broken, "breach", "breaches")
            return [Mark(words, "bad", f"its rules were broken {count(broken, 'time')}")]
        meaning = "what it says that a program can test"
        return [Mark(count(len(rules), "rule"), "info", meaning)] * bool(rules)

    def _score(self, rule: CheckableLine) -> Mark:
        if (record := self._ledger.record(rule)) is None:
            text = "no record" if self._ledger.fault else "counting…"
            return Mark(text, "dim", "its rule has not been counted")
        if not record.trials:
            text = "untriggered" if self._is_narrow else str(record)
            return Mark(text, "dim", "no session or commit has met its rule")
        form = "✓{:,} ✗{:,}" if self._is_narrow else "kept {:,}, broken {:,}"
        style, meaning = "bad" if record.broken else "good", "times its rule was kept, and broken"
        return Mark(form.format(record.kept, record.broken), style, meaning)


def _breach_rows(parent: Hashable, rule: CheckableLine, breaches: list[Trial]) -> list[Row]:
    return [
        Row(
            (parent, len(breaches) - number),
            [("  ✗ ", "bad"), (f"{trial.time[:10]} ", "dim"), (trial.file or trial.action, "name")],
            value=Breach(rule, trial),
        )
        for number, trial in enumerate(breaches)
    ]
