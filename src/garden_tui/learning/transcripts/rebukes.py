"""Finds where a person plainly corrected a subagent's work. English only, and shy."""

import re
from collections.abc import Sequence

from garden_tui.errors import Refusal
from garden_tui.host.agents.roster import load_roster
from garden_tui.host.transcripts.calls import conversations
from garden_tui.host.transcripts.handovers import Handover
from garden_tui.host.transcripts.remarks import Remark
from garden_tui.learning.transcripts.corrections import sentences_in
from garden_tui.learning.transcripts.sightings import portable
from garden_tui.library import feedback
from garden_tui.progress import Progress, silent
from garden_tui.project import Project
from garden_tui.queue import items
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import AgentNote
from garden_tui.store.change import Draft
from garden_tui.text.wording import slug

_LEAD_IN = r"(?:(?:no+|nope|wait|actually|hm+|ok|okay|but|sorry)\b\W+){,3}"
_IS = r"(?:['’]s| is| was| are| were) (?:just |simply |plain |all )?"
_WRONG = r"(?:wrong|incorrect|mistaken|not (?:right|correct|true)(?! now)|(?:a )?false positives?)"
_REPORT = r"(?:finding|review|report|analysis|claim)s?"
_ERRED = (
    rf"(?:(?:['’]s {_REPORT})?{_IS}{_WRONG}| (?:missed|overlooked|misread|wrongly|incorrectly)"
    r"| got \w+ wrong| (?:should not|shouldn['’]?t) (?:have )?(?:flag|report)\w*)\b"
)
_UNNAMED = re.compile(
    rf"(?i){_LEAD_IN}(?:that{_IS}(?:{_WRONG}|not a (?:bug|real issue|vulnerability))"
    rf"|(?:that|this|the|those|these)(?: \w+)? {_REPORT}{_IS}{_WRONG}|false positive"
    rf"|the (?:sub-?)?agent{_ERRED})\b"
)
_DOUBT = re.compile(
    r"(?i)\?|\b(?:if|whether|maybe|perhaps|probably|might|unless|not sure|my (?:bad|mistake|fault)"
    r"|I (?:meant|was wrong|said|gave|told|asked)|never ?mind)\b"
)
_LEAST_WORDS = 7
"""A bare "that's wrong" teaches the agent nothing."""


def notes(project: Project, progress: Progress = silent) -> list[Delta]:
    """For the agents that have a file, and do not have that note yet."""
    found: dict[str, Delta] = {}
    for session, events in conversations(project, progress):
        for remark in (e for e in events if isinstance(e, Remark) and e.follows):
            if work := corrected(remark.words, remark.follows):
                day, words = remark.time[:10], portable(project, session, remark.words)
                note = AgentNote(work.agent, day, words, task=portable(project, session, work.task))
                delta = feedback.proposal(note, f"{day}, session {session.id[:8]}")
                found.setdefault(delta.id, delta)
    return [delta for delta in found.values() if _is_news(project, delta)]


def corrected(words: str, works: Sequence[Handover]) -> Handover | None:
    """The work that these words correct: by the agent's name, or as the only thing just done."""
    sentences = sentences_in(words)
    own = " ".join(sentences)
    if len(own.split()) < _LEAST_WORDS or _DOUBT.search(own):
        return None
    latest = {work.agent: work for work in works}
    named = [w for w in latest.values() if any(map(_blaming(w.agent).match, sentences))]
    if len(named) == 1:
        return named[0]
    is_alone = len(latest) == 1 and works[-1].is_latest_work
    return works[-1] if is_alone and _UNNAMED.match(own) else None


def _blaming(agent: str) -> re.Pattern[str]:
    plugin, _, short = agent.rpartition(":")
    name = f"(?:{re.escape(plugin)}:)?" + "[-_ ]".join(map(re.escape, re.split("[-_ ]", short)))
    return re.compile(rf"(?i){_LEAD_IN}(?:the )?[`@]?{name}`?(?: (?:sub-?)?agent)?{_ERRED}")


def _is_news(project: Project, delta: Delta) -> bool:
    note = delta.details
    assert isinstance(note, AgentNote)
    if not any(agent.name == note.name for agent in load_roster(project).agents):
        return False
    others = (item.delta.details for item in items.own(project) if item.delta.id != delta.id)
    if any(isinstance(old, AgentNote) and _repeats(note, old) for old in others):
        return False
    try:
        feedback.plan_item(project, draft := Draft(), note)
    except Refusal:
        return False
    return any(draft.written())


def _repeats(new: AgentNote, old: AgentNote) -> bool:
    """The review command may have submitted these words, or a part of them."""
    return new.name == old.name and slug(old.quotation) in slug(new.quotation)
