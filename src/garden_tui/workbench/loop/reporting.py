"""The improvement report, and committing accepted expertise with it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from garden_tui.errors import BadFile, Refusal
from garden_tui.learning.delta import Delta
from garden_tui.store.change import Edit
from garden_tui.store.files import encode
from garden_tui.text.lines import lines_of
from garden_tui.text.wording import count, one_line
from garden_tui.workbench.bench import Workbench
from garden_tui.workbench.checks.guarding import TRAILER
from garden_tui.workbench.loop import queueing, reviewing

_VERBS = {
    "add": "added",
    "update": "updated",
    "merge": "merged",
    "retire": "retired",
    "repair": "repaired",
}
_WARNING_ORIGINS = ("reverts", "fixes", "migrations")


def report(bench: Workbench, since: str | None = None) -> str:
    """Markdown, on the deltas accepted since a commit or a date, or on all of them."""
    start = _time_of(bench, since) if since else ""
    accepted = [
        i for i in queueing.items(bench) if i.status == "accepted" and (i.decided or "") >= start
    ]
    return f"# Improvement report\n\n{_parts(bench, [item.delta for item in accepted])}"


def accept_and_commit(bench: Workbench, plan: reviewing.Plan, reason: str = "") -> None:
    """Commits the files that the plan edits, and leaves whatever else is staged as it is."""
    root = bench.places.root
    if bench.places.git_dir is None:
        raise Refusal(f"{root} is not in a git repository, so nothing was accepted")
    earlier = [why for edit in plan.change.edits for why in _uncommitted_reasons(bench, edit)]
    reasons = "; ".join(dict.fromkeys(filter(None, [plan.change.reason, *earlier])))
    reviewing.accept(bench, plan, reason)
    paths = (Path(os.path.realpath(edit.path)) for edit in plan.change.edits)
    names = [path.relative_to(root).as_posix() for path in paths if path.is_relative_to(root)]
    if not names:
        return
    literal = [f":(literal){name}" for name in names]
    try:
        bench.git.run_as_user("add", "--intent-to-add", "--", *literal)
        options = ("--quiet", "--only", "--cleanup=whitespace", "--file=-")
        bench.git.run_as_user(
            "commit", *options, "--", *literal, stdin=encode(_message(bench, plan, reasons))
        )
    except Refusal as refusal:
        raise Refusal(f"accepted, but not committed. {refusal}") from refusal


def _uncommitted_reasons(bench: Workbench, edit: Edit) -> Iterator[str]:
    """Of our own earlier changes to the file. No one else's may ride under our trailer."""
    name = bench.places.relative(Path(os.path.realpath(edit.path)))
    committed, text = bench.git.read("HEAD", name), edit.before
    records = (r for r in bench.journal.records() if r.state == "applied" and edit.path in r.files)
    while committed is not None and lines_of(text or "") != lines_of(committed):
        record = next(records, None)
        steps = bench.journal.steps(record.id) if record else []
        step = next((s for s in steps if s.path == edit.path and s.after == text), None)
        if record is None or step is None:
            raise BadFile(
                edit.path, "has uncommitted edits. Commit them, or accept without a commit"
            )
        text = step.before
        yield record.reason


def _message(bench: Workbench, plan: reviewing.Plan, reasons: str) -> str:
    domains = ", ".join(dict.fromkeys(one_line(d.domain) for d in plan.deltas if d.domain))
    subject = f"docs: update the {domains + ' ' if 0 < len(domains) < 40 else ''}expertise"
    trailer = f"\n{TRAILER}: {one_line(reasons)}\n" if reasons else ""
    return f"{subject}\n\n{_parts(bench, plan.deltas)}{trailer}"


def _parts(bench: Workbench, deltas: Sequence[Delta]) -> str:
    added = [delta for delta in deltas if delta.kind == "add"]
    warnings = [d for d in added if d.origin in _WARNING_ORIGINS or "issue" in d.section.lower()]
    parts = {
        "Changes analysed": _commits(bench, deltas),
        "Learnings": [_claim(delta) for delta in added if delta not in warnings],
        "Anti-patterns": [_claim(delta) for delta in warnings],
        "Updates made": _updates(bench, deltas),
    }
    return "\n".join(
        f"## {title}\n\n" + "".join(f"- {line}\n" for line in lines or ["None."])
        for title, lines in parts.items()
    )


def _claim(delta: Delta) -> str:
    return one_line(f"{delta.text} (why: {delta.why})" if delta.why else delta.text)


def _commits(bench: Workbench, deltas: Sequence[Delta]) -> list[str]:
    cited = dict.fromkeys(sha for delta in deltas for sha in delta.commits)
    with suppress(Refusal):
        found = map(bench.history().find, cited) if cited else ()
        return [f"{commit.short} {one_line(commit.subject)}" for commit in found if commit]
    return list(cited)


def _updates(bench: Workbench, deltas: Sequence[Delta]) -> list[str]:
    """By file and section. What was removed keeps its reason here."""
    records = [record for record in bench.journal.records() if record.state == "applied"]
    edited = {id: record.files for record in records for id in record.items}
    own = {expert.domain: expert.files for expert in bench.experts()}
    lines = []
    for delta in (delta for delta in deltas if delta.kind != "agent"):
        paths = list(edited.get(delta.id, ()))
        if "cited" not in delta.details:
            paths = [path for path in paths if path in own.get(delta.domain, paths)]
        first, *more = [bench.places.relative(path) for path in paths] or [delta.domain]
        place = " › ".join(filter(None, (first, delta.section)))
        others = f" and {count(len(more), 'more file')}" if more else ""
        what = one_line(delta.text) if delta.kind == "add" else _claim(delta)
        lines.append(f"{one_line(place)}{others}: {_VERBS[delta.kind]}: {what}")
    return sorted(lines)


def _time_of(bench: Workbench, since: str) -> str:
    try:
        moment = datetime.fromisoformat(since)
    except ValueError:
        if (sha := bench.git.resolve(since)) is None:
            raise Refusal(f"{since} is neither a commit nor a date such as 2026-03-01") from None
        moment = datetime.fromtimestamp(
            int(bench.git.run("log", "-1", "--format=%ct", sha, "--")), UTC
        )
    return moment.astimezone(UTC).isoformat(timespec="seconds")
