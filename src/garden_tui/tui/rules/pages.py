"""Pages for a rule and a breach, and what other pages say of their rules."""

from contextlib import suppress

from garden_tui.errors import Refusal
from garden_tui.project import Project
from garden_tui.queue.check import ChangeWith, Check, NeverEdit, NeverRun, RunFirst, described
from garden_tui.rules.record import RuleRecord, Trial
from garden_tui.rules.rulebook import CheckableLine
from garden_tui.text.wording import count, one_line, shorten
from garden_tui.tui import paragraphs
from garden_tui.tui.content import GAP, Page, Paragraph, bullet, fact, heading, prose
from garden_tui.tui.keymap import KeyMap
from garden_tui.tui.rules.ledger import Ledger

_METER = 16
_BRIEF_BREACHES = 3
_REPLAYING = "Replaying it on the sessions and commits…"
_IN_THE_HOOK = {
    RunFirst: "stops Claude, and names the command",
    NeverRun: "refuses the command",
    NeverEdit: "refuses the edit",
    ChangeWith: "reminds Claude at the commit",
}


def group(ledger: Ledger, rules: list[CheckableLine], keys: KeyMap) -> Page:
    about = (
        "These lines say something that a program can test. Each is counted against this "
        "project's sessions and commits: ✓ kept, ✗ broken. With a check (■), the hook holds "
        "Claude to it."
    )
    return Page("Rules", [*prose(about), GAP, *_hook(ledger, keys), GAP, *_listed(ledger, rules)])


def summary(ledger: Ledger, rules: list[CheckableLine], note: str) -> list[Paragraph]:
    """For the page of the file or entry that holds them."""
    return [*heading("Rules", note), *_listed(ledger, rules)] if rules else []


def rule(project: Project, ledger: Ledger, rule: CheckableLine, keys: KeyMap) -> Page:
    record, edit = ledger.record(rule), keys.label("expertise.check")
    body = prose(one_line(rule.text), "bold")
    if rule.line is None:
        body += [bullet("!", "No line says this any more, but its check still holds.", "warn")]
    if record is None:
        body += [GAP, *prose(ledger.fault or _REPLAYING, "dim")]
    else:
        body += heading("Record", f"{keys.label('fold')} lists the breaches" * bool(record.broken))
        body += _record(record, is_checked=bool(rule.stored))
    if rule.stored:
        body += heading("Check", f"{edit} {'edits or ' * bool(rule.line)}drops it")
    else:
        body += heading(
            "Suggested check", f"{keys.label('expertise.accept')} accepts, {edit} edits"
        )
    body += [*prose(_sentence(rule.check)), GAP, *fact("effect", _IN_THE_HOOK[type(rule.check)])]
    if rule.stored:
        body += [*_hook(ledger, keys), *fact("file", project.places.short(rule.stored))]
    place = project.places.short(rule.file) + (f":{rule.line}" if rule.line else "")
    return Page(f"Rule · {place}", [*body, *fact("id", rule.id)])


def breach(project: Project, rule: CheckableLine, trial: Trial) -> Page:
    def commit() -> list[Paragraph]:
        with suppress(Refusal):
            if found := project.history().find(trial.commit):
                return paragraphs.commit_body(found, 30)
        return []

    body = [
        *prose(_sentence(rule.check), "bold"),
        GAP,
        *fact("when", f"{trial.time[:16].replace('T', ' ')} UTC"),
        *fact("session", trial.session),
        *fact("commit", trial.commit[:7]),
        *fact("edited", trial.file),
        *heading("The commit" if trial.commit else "What Claude did"),
        *_steps(trial),
    ]
    return Page("Breach", body, commit if trial.commit else None)


def replay(check: Check, record: RuleRecord | None, edit: str, more: str) -> list[Paragraph]:
    """For an item in the queue. With the key for `more`, it names only the latest breaches."""
    lines = [*heading("Check", f"{edit} edits it"), *prose(_sentence(check))]
    if record is None:
        return [*lines, *prose(_REPLAYING, "dim")]
    lines += _record(record, is_checked=False)
    breaches = record.breaches
    lines += heading("What it would have stopped") if breaches else []
    for trial in breaches[:_BRIEF_BREACHES] if more else breaches:
        what = f"after an edit to {trial.file}" if trial.session and trial.file else trial.action
        brief = [*prose(trial.place, "info"), *prose(f"  {shorten(what, 100)}")]
        lines += brief if more else [*prose(trial.place, "info"), *_steps(trial), GAP]
    if more and len(breaches) > _BRIEF_BREACHES:
        lines += prose(f"and {len(breaches) - _BRIEF_BREACHES} more: press {more}", "dim")
    return lines


def _record(record: RuleRecord, is_checked: bool) -> list[Paragraph]:
    lines = _meter(record)
    if is_checked:
        lines += [*fact("before", record.before), *fact("after", record.after)]
    if not record.after.trials:
        return [*lines, *prose(record.verdict)]
    stopped = f"stopped {count(record.after.stopped, 'attempt')}"
    broken = f"broken {count(record.after.broken, 'time')}"
    return [*lines, *prose(f"Since its check, the hook has {stopped}, and the rule was {broken}.")]


def _meter(record: RuleRecord) -> list[Paragraph]:
    if not (chances := record.kept + record.broken):
        return []
    kept = _METER * record.kept // chances
    return [Paragraph([("█" * kept, "good"), ("░" * (_METER - kept), "bad"), (f" {record}", "")])]


def _listed(ledger: Ledger, rules: list[CheckableLine]) -> list[Paragraph]:
    lines = []
    for rule in rules:
        record = ledger.record(rule)
        lines.append(bullet("■" if rule.stored else "□", _sentence(rule.check)))
        score = [(f"  {record}" if record else "  not counted yet", _style(record))]
        lines.append(Paragraph([*score, (", checked" if rule.stored else ", no check", "dim")], 2))
    return lines


def _style(record: RuleRecord | None) -> str:
    return "dim" if not (record and record.trials) else "bad" if record.broken else "good"


def _hook(ledger: Ledger, keys: KeyMap) -> list[Paragraph]:
    if ledger.is_hooked:
        return fact("hook", "installed", "good")
    return fact("hook", f"none, so nothing is stopped. {keys.label('hook')} installs it", "warn")


def _steps(trial: Trial) -> list[Paragraph]:
    return [*(bullet("·", step) for step in trial.lead_up), bullet("✗", trial.action, "bad")]


def _sentence(check: Check) -> str:
    words = described(check)
    return words[0].upper() + words[1:]
