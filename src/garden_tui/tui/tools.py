"""The global actions that open a dialog. Each imports its use case only when it is asked for."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from garden_tui.errors import Refusal
from garden_tui.experts.discovery import find_experts
from garden_tui.findings import Finding, findings_by_file
from garden_tui.queue.delta import Delta
from garden_tui.text.wording import count
from garden_tui.tui import themes
from garden_tui.tui.content import Page, Paragraph, Row, bullet, fact, heading, prose
from garden_tui.tui.dialogs.picker import Picker, among
from garden_tui.tui.dialogs.sheet import Sheet
from garden_tui.tui.keys import PANES
from garden_tui.tui.session import Session


def do_help(session: Session) -> None:
    """The active pane's keys come first."""
    body: list[Paragraph] = []
    for pane in dict.fromkeys((session.active, "", *PANES)):
        body += heading(pane.title() or "Everywhere")
        for action in (a for a in session.keys.actions if a.pane == pane):
            keys = " ".join(action.labels) or "palette"
            body.append(Paragraph([(f"{keys:<12} ", "info"), (action.summary, "")], 13))
    session.app.open_dialog(Sheet(Page("Keys", body[1:])))


def do_palette(session: Session) -> None:
    actions = [action for action in session.keys.actions if not action.is_instant or action.hint]
    actions.sort(key=lambda action: action.pane not in ("", session.active))
    rows = [
        Row(
            a.id,
            [(a.pane and f"{a.pane.title()}: ", "dim"), (a.summary, "")],
            [(" ".join(a.labels), "info")],
            a.id,
        )
        for a in actions
    ]
    session.app.open_dialog(Picker("Actions", among(rows), session.perform))


def do_theme(session: Session) -> None:
    from garden_tui import preferences

    own, current = session.project.config_or_defaults().themes, session.app.look

    def try_on(name: str | None) -> None:
        with suppress(Refusal):  # a faulty theme of the user's own was reported at the start
            session.app.wear(themes.Look(name, own) if name else current)

    def keep(name: str) -> None:
        themes.Look(name, own)  # refuses a faulty one
        if session.project.readonly:
            session.say(f"Read-only, so {name} lasts only until you quit.", "warn")
        else:
            session.apply(partial(preferences.plan_theme, session.project, name))

    names = sorted(themes.names(own), key=lambda name: name != current.name)
    rows = [Row(name, [(name, "")], (), name) for name in names]
    session.app.open_dialog(Picker("Theme", among(rows), keep, try_on))


def do_ask(session: Session) -> None:
    from garden_tui.experts.search import ask

    def find(question: str) -> list[Row]:
        experts = {expert.domain: expert for expert in find_experts(session.project)}
        return [
            Row(
                number,
                [(f"{a.domain} ", "info"), (a.entry.statement, "")],
                (),
                (experts[a.domain], a.entry),
                words=f"{session.project.places.short(a.entry.file)}:{a.entry.line}\n{a.entry.text}",
            )
            for number, a in enumerate(ask(session.project, question, limit=30))
            if a.domain in experts
        ]

    def search(question: str, show: Callable[[Sequence[Row]], None]) -> None:
        session.jobs.start("ask", partial(find, question), show, "question")

    go_to = session.pane("expertise").go_to
    session.app.open_dialog(Picker("Ask the experts", search, lambda found: go_to(*found)))


def do_doctor(session: Session) -> None:
    from garden_tui.doctor import examination
    from garden_tui.tui.pages.experts import findings

    def queue_repairs() -> None:
        session.work(
            "Planning repairs",
            partial(examination.queue_repairs, session.project),
            partial(_queued, session, "repair"),
        )

    def show(found: list[Finding]) -> None:
        body = [
            line
            for path, in_file in findings_by_file(found).items()
            for line in (*heading(session.project.places.short(path)), *findings(in_file))
        ]
        page = Page(
            f"Doctor · {count(len(found), 'finding')}",
            body[1:] or prose("Nothing is wrong.", "good"),
        )
        session.app.open_dialog(Sheet(page, "queue the repairs", queue_repairs if found else None))

    session.work("Examining", partial(examination.examine, session.project), show)


def do_log(session: Session) -> None:
    def page() -> Page:
        body = []
        for record in session.project.journal.records()[:500]:
            style = "" if record.state == "applied" else "dim"
            state = "" if record.state == "applied" else f"  ({record.state})"
            body.append(
                Paragraph(
                    [
                        (record.time[:16].replace("T", " ") + "  ", "dim"),
                        (record.title + state, style),
                    ],
                    4,
                )
            )
            body += [
                bullet("   ", session.project.places.short(path), "info")
                for path in record.files[:5]
            ]
        return Page("Log · newest first, in UTC", body or prose("No changes yet.", "dim"))

    _show(session, "Reading the journal", page)


def do_report(session: Session) -> None:
    from garden_tui.review import report

    _show(
        session,
        "Writing the report",
        lambda: Page("Report", prose(report.as_markdown(session.project))),
    )


def do_suggest(session: Session) -> None:
    """No model words them here: that would send text without showing it first."""
    from garden_tui.library.suggestions import selection

    def done(suggested: selection.Suggested) -> None:
        _queued(session, "suggestion", suggested.deltas, suggested.notes)

    session.work(
        "Looking for suggestions", partial(selection.suggest, session.project, "none"), done
    )


def do_stats(session: Session) -> None:
    from garden_tui.library import metrics

    def page() -> Page:
        body: list[Paragraph] = []
        for metric in metrics.measure(session.project):
            body += [*heading(metric.name.title(), metric.verdict), *prose(metric.detail)]
            body += prose(f"Target: {metric.target}", "dim")
        return Page("Growth", body[1:])

    _show(session, "Counting", page)


def do_route(session: Session) -> None:
    from garden_tui.experts.routing import router
    from garden_tui.tui.dialogs.form import Field, Form

    def page(request: str) -> Page:
        route = router.route(session.project, request)
        body = [
            *prose(request, "bold"),
            *fact("pattern", f"{route.pattern}: {route.why}"),
            *fact("domain", route.domain if route.sure else "not sure"),
            *fact("perhaps", ", ".join(route.candidates)),
            *fact("agents", " → ".join(route.agents)),
            *fact("spec", route.spec),
            *fact("see also", ", ".join(route.see_also)),
        ]
        return Page("Route", body)

    def submit(form: Form, request: str) -> None:
        form.conclude(lambda: _show(session, "Routing", partial(page, request)))

    session.app.open_dialog(Form("Route a request", [Field("Request")], submit))


def do_backtest(session: Session) -> None:
    from garden_tui.learning import backtest

    def page() -> Page:
        result = backtest.of_project(session.project, session.progress)
        body = prose(f"{'':12}predictions  precision  coverage", "dim")
        for name, score in {**result.miners, "naive": result.naive}.items():
            body += prose(
                f"{name:12}{score.predictions:>11,}{score.precision:>11.0%}{score.coverage:>10.0%}"
            )
        return Page("Backtest", body)

    _show(session, "Backtesting", page)


def _show(session: Session, what: str, page: Callable[[], Page]) -> None:
    session.work(what, page, lambda made: session.app.open_dialog(Sheet(made)))


def _queued(
    session: Session, noun: str, deltas: Sequence[Delta], notes: Sequence[str] = ()
) -> None:
    if deltas:
        session.pane("queue").go_to(deltas[0].id)
    outcome = f"✓ Queued {count(len(deltas), noun)}." if deltas else f"No {noun} to queue."
    session.say("\n".join([outcome, *notes]), "good")
