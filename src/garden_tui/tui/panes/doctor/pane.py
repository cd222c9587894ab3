"""The doctor's pane: choose a finding, see it in place, and open, fix or dismiss it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from garden_tui.doctor import cases, dismissals, examination
from garden_tui.doctor.cases import Case
from garden_tui.doctor.stale import scan
from garden_tui.doctor.stale.claim import FalseClaim
from garden_tui.errors import Refusal
from garden_tui.findings import Finding
from garden_tui.git.commits import History
from garden_tui.progress import Cancelled
from garden_tui.queue import items
from garden_tui.queue.delta import Delta
from garden_tui.review import decisions
from garden_tui.store import files
from garden_tui.store.change import Change
from garden_tui.text.lines import lines_of
from garden_tui.text.wording import count
from garden_tui.tui import paragraphs
from garden_tui.tui.content import GAP, Page, Paragraph, Row, bullet, heading, prose
from garden_tui.tui.jobs import LONG_WORK, WRITES
from garden_tui.tui.keymap import Action, PaneName
from garden_tui.tui.panes.doctor import pages
from garden_tui.tui.panes.pane import Pane, Topic
from garden_tui.tui.panes.queue.pane import QueuePane

_DISMISSED = "dismissed"
_HINTS = "doctor.fix edit doctor.dismiss undo back doctor.queue filter help quit"


@dataclass(frozen=True)
class Worklist:
    cases: Sequence[Case]
    dismissed: Sequence[Finding]
    texts: Mapping[Path, Sequence[str]]
    """The lines of each file as they were examined, so that the columns fit."""
    history: History | None
    claims: scan.Scan
    """The scan that the examination made, kept because it is slow."""

    @property
    def findings(self) -> list[Finding]:
        return [finding for case in self.cases for finding in case.findings]

    def without(self, findings: Sequence[Finding]) -> "Worklist":
        gone = set(findings)
        kept = cases.cases(finding for finding in self.findings if finding not in gone)
        return replace(self, cases=kept, dismissed=[f for f in self.dismissed if f not in gone])


class DoctorPane(Pane[Worklist, None]):
    """An act shows its result at once. The examination that confirms it runs behind."""

    name = "doctor"
    topics = frozenset({Topic.GARDEN, Topic.EXPERTS, Topic.HISTORY, Topic.CONFIG})
    is_quick = False
    waiting = "Examining…"

    def __init__(self, queue: QueuePane) -> None:
        super().__init__(queue.session, None)
        self._queue = queue
        self.came_from: PaneName = "garden"
        self.session.read_after_write.append(lambda: self._examine_again)

    def load(self) -> Worklist:
        examine = examination.examine_keeping_claims
        found, scanned = self.project.apart(examine, progress=self._progress)
        claims = self._scan if scanned is None else lambda: scanned
        dismissed, history = [], None
        with suppress(Refusal):  # the queue says what is wrong with the database
            dismissed = dismissals.dismissed(self.project)
        with suppress(Refusal):
            history = self.project.history()
        paths = {finding.file for finding in found if finding.line}
        texts = {path: _lines(path) for path in paths}
        return Worklist(cases.cases(found), dismissed, texts, history, claims)

    def summary(self, data: Worklist) -> str:
        return count(len(data.findings), "finding") if data.cases else "nothing is wrong"

    def empty(self) -> str:
        return f"Nothing is wrong. {self.key('back')} goes back."

    def rows(self, data: Worklist) -> Sequence[Row]:
        rows = [pages.case_row(self.project, case, self.session.is_narrow) for case in data.cases]
        if data.dismissed:
            children = partial(pages.finding_rows, self.project, data.dismissed, "dim")
            size, case = str(len(data.dismissed)), Case(_DISMISSED, tuple(data.dismissed))
            rows.append(Row(_DISMISSED, [("○ Dismissed", "dim")], [(size, "dim")], case, children))
        return rows

    def describe(self, data: Worklist) -> Page:
        project, chosen, cause = self.project, self._chosen(), self._whole_cause()
        first, again = chosen[0], f"{self.key('doctor.dismiss')} brings"
        if self.tree.row and self.tree.row.key == _DISMISSED:
            note = f"These are neither reported nor repaired. {again} them all back."
            return Page("Dismissed", [*prose(note), *pages.spread(project, chosen)])
        if self._is_dismissed():
            place = heading(first.place(project.places.short), "as it was then")
            note = f"Dismissed. {again} it back."
            return Page("Dismissed", [*pages.truth(first), *place, GAP, *prose(note, "dim")])
        body = pages.truth(first)
        if commit := first.commit and data.history and data.history.find(first.commit):
            body.append(paragraphs.commit_line(commit.sha, commit.day, commit.subject))
        lines = data.texts.get(first.file, ())
        body += pages.in_place(project, first, lines, self.session.is_narrow)
        body += pages.spread(project, chosen) if len(chosen) > 1 else []
        title = f"{pages.name_of(first.code)} · {first.severity}"
        return Page(title, body, partial(self._repair_page, data, cause))

    def hinted(self) -> list[Action]:
        words = {"doctor.dismiss": "bring back"} if self._is_dismissed() else {}
        words["back"] = "back"
        actions = {action.id: action for action in self.session.keys.actions}
        shown = (actions[id] for id in _HINTS.split() if actions[id].keys)
        return [replace(action, hint=words.get(action.id, action.hint)) for action in shown]

    def show_cursor(self) -> None:
        super().show_cursor()
        if self.session.active == self.name:
            self.show_hints()

    def start_reading(self) -> None:
        def note() -> None:
            self.list.note = "examining…" if self.session.jobs.is_busy(self.name) else ""
            self.list.refresh()

        super().start_reading()
        self.session.jobs.after(self.name, note)
        note()

    def open(self) -> None:
        if self.session.active != self.name:
            self.came_from = self.session.active
        self.focus()
        self.redraw()
        self.start_reading()

    def edit(self) -> None:
        finding = self._chosen()[0]
        if not finding.file.is_file():
            raise Refusal(f"{finding.file} is not a file, so there is nothing to edit")
        self.session.edit(finding.file, finding.line)
        self.start_reading()

    def fix(self) -> None:
        def work() -> Change:
            planned = self._plan(data, cause)
            if not planned.change.edits:
                planned.insist()
                raise Refusal(f"this needs a person; {self.key('edit')} opens it in the editor")
            for delta in planned.deltas:  # only what is pending can be accepted
                items.reopen(self.project, delta)
            decisions.accept(self.project, planned)
            left = (f"Not fixed: {why}" for _, why in planned.refused)
            return replace(planned.change, notes=(*planned.change.notes, *left))

        def done(_: Change) -> None:
            """The cursor moves on. What the repair had to leave comes back as a smaller row."""
            self._show_now(lambda data: data.without(cause))

        if self._is_dismissed():
            raise Refusal(f"this is dismissed; {self.key('doctor.dismiss')} brings it back")
        cause, data = self._whole_cause(), self.data
        if cause[0].code == "over-budget":
            self._queue_cuts(data, cause)
            return
        self.session.write(work, done)
        self.session.say("Fixing…", "info")

    def dismiss(self) -> None:
        """Or bring back what was dismissed."""
        chosen, returns = self._chosen(), self._is_dismissed()
        title = f"{'Bring back' if returns else 'Dismiss'} {count(len(chosen), 'finding')}"
        acts = dismissals.dismiss, dismissals.undismiss
        act, opposite = acts[::-1] if returns else acts

        def moved(data: Worklist) -> Worklist:
            rest = replace(data.without(chosen), claims=cache(self._scan))
            if returns:
                return replace(rest, cases=cases.cases([*rest.findings, *chosen]))
            return replace(rest, dismissed=[*rest.dismissed, *chosen])

        self.session.note(
            title,
            partial(act, self.project, chosen),
            partial(opposite, self.project, chosen),
            lambda _: self._show_now(moved),
        )

    def queue_repairs(self) -> None:
        work = partial(examination.queue_repairs, self.project)
        self.session.work("Planning repairs", work, partial(self._queue.announce, "repair"))

    def _queue_cuts(self, data: Worklist | None, findings: Sequence[Finding]) -> None:
        """Each takes knowledge away, so a person judges them one by one."""

        def work() -> list[Delta]:
            cuts = self._plan(data, findings).deltas
            return items.offer(self.project, cuts, even_if_accepted=True)

        self.project.ensure_writable()
        self.session.work(
            "Looking for what can go", work, partial(self._queue.announce, "proposal")
        )

    def _read(self) -> Callable[[], None]:
        """One that ends during a write may pair the old claims with the new lines."""
        show, jobs = super()._read(), self.session.jobs
        return lambda: jobs.after(WRITES, self.start_reading) if jobs.is_busy(WRITES) else show()

    def _chosen(self) -> Sequence[Finding]:
        """What the row stands for. Under a filter, only what the filter shows of it."""
        if not isinstance(case := self.value, Case):
            return [self.selected(Finding, "a finding")]
        row, query = self.tree.row, self.tree.query
        if row and row.children and query and not self.tree.matches(row, query):
            shown = {child.value for child in row.children() if self.tree.matches(child, query)}
            return [finding for finding in case.findings if finding in shown]
        return case.findings

    def _whole_cause(self) -> Sequence[Finding]:
        chosen = self._chosen()
        cause, everything = chosen[0].cause, self.data.findings if self.data else ()
        return [finding for finding in everything if finding.cause == cause] if cause else chosen

    def _is_dismissed(self) -> bool:
        return bool(self.data and self.tree.row and self._chosen()[0] in self.data.dismissed)

    def _plan(self, data: Worklist | None, findings: Sequence[Finding]) -> decisions.Plan:
        """Scans again only if one of the files has changed since the examination."""
        paths, claims = {finding.file for finding in findings}, self._scan
        if data and all(data.texts.get(path) == _lines(path) for path in paths):
            claims = data.claims
        return decisions.plan(self.project, cases.fixes(self.project, findings, claims))

    def _scan(self) -> list[FalseClaim]:
        return self.project.apart(scan.false_claims)

    def _progress(self, message: str) -> None:
        """Leaving cancels the first examination. A later one is quick, and is left to end."""
        is_alone = not self.session.jobs.is_busy(LONG_WORK)  # which would have to begin again
        if self.data is None and self.session.active != self.name and is_alone:
            raise Cancelled

    def _repair_page(self, data: Worklist, findings: Sequence[Finding]) -> list[Paragraph]:
        planned = self._plan(data, findings)
        refusals = [bullet("✗", f"Cannot be fixed: {why}", "bad") for _, why in planned.refused]
        if not planned.change.edits:
            refusals += [bullet("!", note, "warn") for note in planned.change.notes]
            note = f"This needs a person: {self.key('edit')} opens the editor here."
            return [GAP, *prose(note), *refusals]
        if saves := sum(delta.saves for delta in planned.deltas):
            top = heading(
                f"{count(saves, 'line')} can go", f"{self.key('doctor.fix')} queues these"
            )
            return [*top, *(bullet("·", f"{d.domain}: {d.text}") for d in planned.deltas)]
        size = count(len(planned.change.edits), "file")
        top = heading("Repair", f"{self.key('doctor.fix')} changes {size}")
        return [*top, *refusals, *paragraphs.change(self.project, planned.change)]

    def _show_now(self, revised: Callable[[Worklist], Worklist]) -> None:
        if self.data:
            self.take(next(self._readings), revised(self.data))
        self.start_reading()

    def _examine_again(self) -> None:
        if self.session.active == self.name:
            self.start_reading()


def _lines(path: Path) -> list[str]:
    return lines_of(files.read_if_possible(path))
