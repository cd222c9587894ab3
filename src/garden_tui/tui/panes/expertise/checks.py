"""Accepting, writing and dropping the check of the rule or entry under the cursor."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from garden_tui.errors import Refusal
from garden_tui.experts.model import Entry
from garden_tui.queue import items
from garden_tui.queue.check import Check, described
from garden_tui.review import decisions
from garden_tui.rules import changes, suggestions
from garden_tui.rules.rulebook import CheckableLine
from garden_tui.store.change import Change
from garden_tui.tui.dialogs.picker import Choice, Picker
from garden_tui.tui.jobs import WRITES
from garden_tui.tui.panes.expertise.pane import ExpertisePane
from garden_tui.tui.panes.expertise.rows import Place
from garden_tui.tui.prompts import confirm
from garden_tui.tui.rules import form


class CheckKeys:
    def __init__(self, pane: ExpertisePane) -> None:
        self.pane, self.session, self.project = pane, pane.session, pane.project

    def accept(self) -> None:
        self.project.ensure_writable()
        rules, write = self.pane.rules_here(), self.pane.key("expertise.check")
        if not (unchecked := [rule for rule in rules if not rule.stored]):
            raise Refusal(
                f"it has its check already; {write} edits it"
                if rules
                else f"no check is suggested here; on an entry, {write} writes one"
            )
        self._one_of([self._choice(rule, self._take) for rule in unchecked])

    def write(self) -> None:
        choices = [self._choice(rule, self._edit) for rule in self.pane.rules_here()]
        if isinstance(place := self.pane.value, Place) and place.entry:
            written = partial(self._add, place, place.entry)
            new = partial(form.ask, self.session, None, written)
            choices.append(Choice(new, [("Write another check", "")]))
        if not choices:
            raise Refusal("this key acts on an entry or a rule; open the row and go to one")
        self._one_of(choices)

    def _choice(
        self, rule: CheckableLine, act: Callable[[CheckableLine], None]
    ) -> Choice[Callable[[], None]]:
        record = str(self.pane.ledger.record(rule) or "")
        return Choice(partial(act, rule), [(described(rule.check), "")], [(record, "dim")])

    def _one_of(self, choices: list[Choice[Callable[[], None]]]) -> None:
        if len(choices) == 1:
            choices[0].value()
        else:
            self.session.open(Picker("Which check?", choices, lambda act: act()))

    def _edit(self, rule: CheckableLine) -> None:
        def written(check: Check) -> None:
            if not rule.stored:
                self._take(rule, check)
            elif check == rule.check:
                self.session.say("The check stays as it is.", "dim")
            else:
                self._show(lambda: changes.plan_set(self.project, rule.file, line, check, rule))

        def drop() -> None:
            self.project.ensure_writable()
            confirm(self.session, changes.plan_drop(rule))

        if line := rule.line or 0:
            form.ask(self.session, rule.check, written, drop if rule.stored else None)
        else:
            drop()

    def _add(self, place: Place, entry: Entry, check: Check) -> None:
        def plan() -> Change:
            if place.expert.read_only:
                raise Refusal(f"{place.expert.domain} takes no check: {place.expert.read_only}")
            line = changes.stating_line(place.expert.document(entry.file).text, entry, check)
            change = changes.plan_set(self.project, entry.file, line, check)
            if not change.edits:
                raise Refusal("the team's record has this check already")
            return change

        self._show(plan)

    def _show(self, plan: Callable[[], Change]) -> None:
        ask = partial(confirm, self.session, then=self.pane.hook.offer)
        self.session.jobs.start(WRITES, plan, ask)

    def _take(self, rule: CheckableLine, check: Check | None = None) -> None:
        """As if from the queue, so that an item which waits there for it is settled too."""
        project, record = self.project, self.pane.ledger.record(rule)

        def plan() -> decisions.Plan:
            delta = suggestions.proposal(project, replace(rule, record=record or rule.record))
            delta = delta if record else replace(delta, why="", support="")  # it is being counted
            delta = decisions.with_check(delta, check or rule.check)
            return decisions.recorded(project, decisions.plan(project, [delta]).insist())

        def apply(planned: decisions.Plan) -> None:
            if any(delta.id == planned.deltas[0].id for delta in items.pending(project)):
                decisions.accept(project, planned)
            else:
                project.apply(planned.change)

        def ask(planned: decisions.Plan) -> None:
            confirm(self.session, planned.change, self.pane.hook.offer, partial(apply, planned))

        self.session.jobs.start(WRITES, plan, ask)
