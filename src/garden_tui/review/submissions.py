"""Proposals from outside, such as an improve agent's: their schema, and their evidence checked."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

import msgspec

from garden_tui.errors import Refusal
from garden_tui.experts.curator.desk import Desk, new_desk
from garden_tui.experts.discovery import find_experts
from garden_tui.git.process import NoHistory
from garden_tui.project import Project
from garden_tui.queue import items
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Evidence
from garden_tui.queue.items import pending
from garden_tui.review.decisions import plan
from garden_tui.text.meaning import semantic_hash
from garden_tui.text.secrets import mask
from garden_tui.text.wording import printable, shorten

MAX_TEXT = 10_000
MAX_PROPOSALS = 200


class Proposal(msgspec.Struct, frozen=True):
    kind: Literal["add", "update", "merge", "retire", "repair"]
    domain: str
    text: str = ""
    section: str = ""
    why: str = ""
    evidence: tuple[Evidence, ...] = ()
    entry: str | None = None
    entries: tuple[str, ...] = ()
    confidence: float = 0.6


def parse(data: object) -> list[Proposal]:
    try:
        proposals = msgspec.convert(data if isinstance(data, list) else [data], list[Proposal])
    except msgspec.ValidationError as error:
        raise Refusal(f"not a proposal: {error}") from error
    if len(proposals) > MAX_PROPOSALS:
        raise Refusal(f"more proposals than the limit of {MAX_PROPOSALS}")
    if any(len(p.text) + len(p.why) > MAX_TEXT for p in proposals):
        raise Refusal(f"a proposal is longer than the limit of {MAX_TEXT:,} characters")
    return proposals


def as_delta(
    proposal: Proposal, resolve: Callable[[str], str | None], exists: Callable[[str], bool]
) -> Delta:
    """`resolve` gives a commit's full name; `exists` says whether a path is, or was, there."""
    evidence = []
    for item in proposal.evidence:
        commit = resolve(item.commit) if item.commit else None
        if item.commit and not commit:
            raise Refusal(f"the evidence cites commit {item.commit}, which this repository lacks")
        if item.path and not exists(item.path):
            raise Refusal(f"the evidence cites {item.path}, which this project never had")
        if commit or item.path or item.note.strip():
            evidence.append(Evidence(mask(printable(item.note)), commit, item.path))
    entries = tuple(filter(None, (proposal.entry, *proposal.entries)))
    text = printable(proposal.text).strip()
    return Delta(
        kind=proposal.kind,
        origin="proposal",
        key=" ".join((proposal.kind, proposal.domain, *entries, semantic_hash(text))),
        text=text,
        why=printable(proposal.why).strip(),
        domain=proposal.domain,
        section=proposal.section,
        confidence=min(max(proposal.confidence, 0.0), 1.0),
        evidence=tuple(evidence),
        paths=tuple(item.path for item in evidence if item.path),
        entries=entries,
    )


def checked(project: Project, data: object) -> list[Delta]:
    """Proposals from outside as deltas, with every commit and path that they cite confirmed."""
    return [
        as_delta(proposal, lambda name: _commit(project, name), lambda p: _had(project, p))
        for proposal in parse(data)
    ]


def pooled(project: Project, deltas: Sequence[Delta]) -> list[Delta]:
    """One delta for each key, with the evidence of its equals here and in the queue."""
    known = {delta.id: delta for delta in pending(project)}
    for delta in deltas:
        first = known.get(delta.id, delta)
        known[delta.id] = replace(
            first, evidence=tuple(dict.fromkeys(first.evidence + delta.evidence))
        )
    return [known[id] for id in dict.fromkeys(delta.id for delta in deltas)]


def _commit(project: Project, name: str) -> str | None:
    try:
        project.git.head()
    except NoHistory:
        return None
    return project.git.resolve(name)


def _had(project: Project, cited: str) -> bool:
    path = os.path.normpath(re.sub(r":\d[\d-]*$", "", cited))
    if os.path.isabs(path) or path.split(os.sep)[0] == ".." or "\0" in path:
        return False
    if os.path.lexists(project.places.root / path):
        return True
    head = _commit(project, "HEAD")
    return bool(head and project.git.run("rev-list", "-1", head, "--", f":(literal){path}"))


def submit(project: Project, data: object) -> tuple[list[Delta], list[Delta]]:
    """Queue proposals from outside, all or none. Returns those queued, and those held back."""
    deltas = pooled(project, checked(project, data))
    experts, useful = find_experts(project), []
    deltas = [_titled(delta, new_desk(project, experts)) for delta in deltas]
    accepted = {item.delta.id for item in items.decided(project) if item.status == "accepted"}
    for delta in deltas:
        if plan(project, [delta], experts).insist().change.edits or delta.id not in accepted:
            useful.append(delta)
    queued = items.offer(project, useful, even_if_accepted=True)
    return queued, [delta for delta in deltas if delta not in queued]


def _titled(delta: Delta, desk: Desk) -> Delta:
    """What comes without words takes its entry's, since the id means nothing once it is gone."""
    if delta.text or delta.kind in ("add", "update"):
        return delta
    about = (
        desk.entry(delta.domain, delta.entries[0])[1].statement if delta.entries else delta.domain
    )
    return replace(delta, text=f"{delta.kind.title()}: {shorten(about, 200)}")
