"""Proposals from outside, such as an improve agent's: their schema, and their evidence checked."""

from collections.abc import Callable
from typing import Literal

import msgspec

from garden_tui.errors import Refusal
from garden_tui.expertise.meaning import semantic_hash
from garden_tui.learning.delta import Delta, Evidence
from garden_tui.text.secrets import mask
from garden_tui.text.wording import printable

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
