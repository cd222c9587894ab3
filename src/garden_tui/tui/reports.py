"""The pages that open over the panes: the log, and other reports."""

from collections.abc import Callable
from functools import partial

from garden_tui.experts.routing import router
from garden_tui.learning import backtest
from garden_tui.library import metrics
from garden_tui.review import report, sharing
from garden_tui.store.change import Change
from garden_tui.tui import prompts
from garden_tui.tui.content import Page, Paragraph, bullet, fact, heading, prose
from garden_tui.tui.dialogs.form import Field, Form
from garden_tui.tui.dialogs.sheet import Sheet
from garden_tui.tui.panes.queue.pane import QueuePane


class Reports:
    def __init__(self, queue: QueuePane) -> None:
        self.queue, self.session, self.project = queue, queue.session, queue.project

    def log(self) -> None:
        def body() -> list[Paragraph]:
            lines, short = [], self.project.places.short
            for record in self.project.journal.records()[:500]:
                time = record.time[:16].replace("T", " ") + "  "
                is_applied = record.state == "applied"
                title = record.title if is_applied else f"{record.title}  ({record.state})"
                lines.append(Paragraph([(time, "dim"), (title, "" if is_applied else "dim")], 4))
                lines += [bullet("   ", short(path), "info") for path in record.files[:5]]
            return lines or prose("No changes yet.", "dim")

        self._show("Reading the journal", "Log · newest first, in UTC", body)

    def improvement(self) -> None:
        self._show("Writing the report", "Report", lambda: prose(report.as_markdown(self.project)))

    def share(self, earlier: bool = False) -> None:
        def planned(change: Change) -> None:
            if change.edits:
                prompts.confirm(self.session, change)
            else:
                self.session.say("\n".join(["Refusals are shared already.", *change.notes]), "good")

        self.project.ensure_writable()
        self.session.work("Planning", partial(sharing.plan_share, self.project, earlier), planned)

    def stats(self) -> None:
        def body() -> list[Paragraph]:
            lines = []
            for metric in metrics.measure(self.project):
                lines += [*heading(metric.name.title(), metric.verdict), *prose(metric.detail)]
                lines += prose(f"Target: {metric.target}", "dim")
            return lines[1:]

        self._show("Counting", "Growth", body)

    def route(self) -> None:
        def body(request: str) -> list[Paragraph]:
            route = router.route(self.project, request)
            return [
                *prose(request, "bold"),
                *fact("pattern", f"{route.pattern}: {route.why}"),
                *fact("domain", route.domain if route.sure else "not sure"),
                *fact("perhaps", ", ".join(route.candidates)),
                *fact("agents", " → ".join(route.agents)),
                *fact("spec", route.spec),
                *fact("see also", ", ".join(route.see_also)),
            ]

        def submit(form: Form, request: str) -> None:
            form.conclude(lambda: self._show("Routing", "Route", partial(body, request)))

        self.session.open(Form("Route a request", [Field("Request")], submit))

    def backtest(self) -> None:
        def body() -> list[Paragraph]:
            result = self.project.apart(backtest.of_project, progress=self.session.progress)
            lines = prose(f"{'':12}predictions  precision  coverage", "dim")
            for name, s in result.scores.items():
                lines += prose(
                    f"{name:12}{s.predictions:>11,}{s.precision:>11.0%}{s.coverage:>10.0%}"
                )
            return lines

        self._show("Backtesting", "Backtest", body)

    def _show(self, doing: str, title: str, body: Callable[[], list[Paragraph]]) -> None:
        self.session.work(doing, body, lambda made: self.session.open(Sheet(Page(title, made))))
