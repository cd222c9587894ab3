"""Rules from transcripts: what a person corrected or refused, and commands that had to change."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from garden_tui.host.transcripts.events import Events, Moment, Remark, read_events
from garden_tui.host.transcripts.sessions import find_sessions
from garden_tui.learning import weights
from garden_tui.learning.conditions import scope_named
from garden_tui.learning.transcripts.commands import bare, cure_in, kind_of, program_of
from garden_tui.learning.transcripts.corrections import rules_in
from garden_tui.progress import Progress, silent
from garden_tui.project import Project
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Evidence
from garden_tui.text.meaning import semantic_hash
from garden_tui.text.wording import count, one_line, shorten

ORIGIN = "transcripts"
_QUOTES = 5
_PATH = re.compile(r"\b\w[\w-]{0,255}+(?:(?:[./]\w[\w-]*)+|/)")


def deltas(project: Project, progress: Progress = silent) -> list[Delta]:
    """Best first, with no domain yet. Their evidence is quotations, with secrets masked."""
    sessions, events = find_sessions(project.places), []
    for number, session in enumerate(sessions, 1):
        progress(f"reading transcripts: {number:,} of {len(sessions):,}")
        for path in session.files:
            read = partial(read_events, path, session, project.places.home)
            events.append(project.cached(path, read, "events"))
    return mine(events, lambda path: os.path.exists(project.places.root / path))


class _Sighting(NamedTuple):
    at: Moment
    text: str
    why: str
    quote: str
    confidence: float
    sessions_needed: int = 1


def mine(every: Sequence[Events], exists: Callable[[str], bool]) -> list[Delta]:
    """One delta a rule, the surest first. `exists` tells whether the project has a path."""
    by_rule: dict[str, dict[str, _Sighting]] = defaultdict(dict)
    for find in (_corrections, _refusals, _cures):
        for sighting in sorted(find(every), key=lambda s: (s.at.time, s.at.session)):
            by_rule[semantic_hash(sighting.text)].setdefault(sighting.at.row, sighting)
    deltas = (_delta(key, list(seen.values()), exists) for key, seen in by_rule.items())
    return sorted(filter(None, deltas), key=lambda delta: (-delta.confidence, delta.key))


def _delta(key: str, seen: list[_Sighting], exists: Callable[[str], bool]) -> Delta | None:
    sessions = len({sighting.at.session for sighting in seen})
    if sessions < min(sighting.sessions_needed for sighting in seen):
        return None
    best = max(seen, key=lambda sighting: sighting.confidence)
    confidence = best.confidence + weights.SESSION * (sessions - 1)
    paths = tuple(filter(exists, dict.fromkeys(_PATH.findall(best.text))))
    return Delta(
        "add",
        ORIGIN,
        key,
        one_line(best.text),
        one_line(best.why),
        confidence=round(min(weights.MOST_HEARD, confidence), 2),
        evidence=tuple(
            Evidence(one_line(f"{s.at.time[:10]}, session {s.at.session[:8]}: {s.quote}"))
            for s in seen[::-1][:_QUOTES]
        ),
        support=f"seen {count(len(seen), 'time')} in {count(sessions, 'session')}",
        paths=paths,
        scope=scope_named(best.text, paths),
    )


def _corrections(every: Sequence[Events]) -> Iterator[_Sighting]:
    programs = set(map(program_of, _commands_run(every)))
    for remark in (remark for events in every for remark in events.remarks):
        for rule, why, is_standing in rules_in(remark.words, programs):
            confidence = weights.STANDING_RANK if is_standing else weights.CORRECTION_RANK
            confidence += weights.WITH_REASON if why else 0
            why = why or _occasion(remark)
            sessions = 1 if is_standing else weights.CORRECTION_SESSIONS
            yield _Sighting(remark.at, rule, why, _quote(remark), confidence, sessions)


def _refusals(every: Sequence[Events]) -> Iterator[_Sighting]:
    """Esc gives no reason, so it counts only for a command that was never once let through."""
    allowed = set(map(kind_of, _commands_run(every)))
    for remark in (remark for events in every for remark in events.remarks):
        if (kind := kind_of(remark.command)) and kind not in allowed and not remark.words:
            text, why = f"Ask before you run `{kind}`", "It was refused each time it was tried"
            rank, sessions = weights.REFUSAL_RANK, weights.REFUSAL_SESSIONS
            yield _Sighting(remark.at, text, why, _quote(remark), rank, sessions)


def _cures(every: Sequence[Events]) -> Iterator[_Sighting]:
    successes = sorted(success for events in every for success in events.successes)
    last_worked = {bare(command): time for time, command in successes}
    cured: set[str] = set()
    for retry in (retry for events in every for retry in events.retries):
        if retry.at.row in cured or not (cure := cure_in(retry)):
            continue
        cured.add(retry.at.row)  # only the first command that worked counts
        since = (command for command, time in last_worked.items() if time > retry.at.time)
        if any(f"{command} ".startswith(f"{cure.wrong} ") for command in since):
            continue  # it worked later, so the fault was in the machine
        lead = f"To {cure.task}, use" if cure.task else "Use"
        text = f"{lead} `{cure.right}`, not `{cure.wrong}`"
        why = f"`{cure.wrong}` fails with “{cure.error}”"
        quote = f"`{retry.failed}` failed with “{cure.error}”, and then `{retry.worked}` worked"
        yield _Sighting(retry.at, text, why, quote, weights.CURE_RANK)


def _commands_run(every: Sequence[Events]) -> set[str]:
    return {command for events in every for _, command in events.successes}


def _occasion(remark: Remark) -> str:
    if remark.is_refusal:
        return f"`{shorten(remark.answers, 60)}` was refused for this reason"
    return "Claude Code had to be told this"


def _quote(remark: Remark) -> str:
    words, answers = shorten(remark.words, 300), shorten(remark.answers, 120)
    if not remark.is_refusal:
        return f"“{words}”, in answer to “{answers}”"
    return f"`{answers}` was refused" + (f" with “{words}”" if words else "")
