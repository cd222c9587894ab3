"""Proposals from outside, such as an improve agent's: their schema, and their evidence checked."""

import os
import posixpath
import re
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Literal, get_args

import msgspec

from garden_tui.errors import Refusal
from garden_tui.experts.curator.desk import Desk, new_desk
from garden_tui.experts.curator.targets import Landing
from garden_tui.experts.discovery import find_experts
from garden_tui.git import quotations
from garden_tui.git.process import NoHistory
from garden_tui.host.instructions import rule_paths
from garden_tui.project import Project
from garden_tui.queue import items
from garden_tui.queue.check import ChangeWith, Check, Globs, NeverRun, ensure_sound
from garden_tui.queue.delta import SUBMITTED, Delta
from garden_tui.queue.details import Evidence
from garden_tui.review.decisions import plan
from garden_tui.text.meaning import semantic_hash
from garden_tui.text.wording import did_you_mean, is_unicode, one_line, printable, shorten

_MAX_TEXT = 10_000
_MAX_QUOTE = 1000
_MAX_PROPOSALS = 200
_OF_AN_ITEM = (
    *("id", "origin", "files", "support", "counter_evidence", "more"),
    *("notes", "diff", "status", "record", "contradictions", "arrival", "lines_saved"),
)
"""What a script may pass back from an item's JSON. The queue works these out itself."""


class Proposal(msgspec.Struct, frozen=True):
    kind: Literal["add", "update", "merge", "retire", "repair"]
    domain: str = ""
    text: str = ""
    section: str = ""
    why: str = ""
    evidence: tuple[Evidence, ...] = ()
    entry: str | None = None
    entries: tuple[str, ...] = ()
    confidence: float = 0.6
    paths: Globs = ()
    check: Check | None = None


def submit(project: Project, data: object) -> tuple[list[Delta], list[Delta]]:
    """Queue proposals from outside, all or none. Returns those queued, and those held back."""
    deltas = [_as_delta(project, proposal) for proposal in _parse(data)]
    experts, useful = find_experts(project), []
    landing = Landing(desk := new_desk(project, experts))
    deltas = [replace(delta, domain=delta.domain or landing.choose(delta)) for delta in deltas]
    deltas = [_titled(delta, desk) for delta in _pooled(project, deltas)]
    accepted = {item.delta.id for item in items.decided(project) if item.status == "accepted"}
    writable = set()
    for delta in deltas:
        target, is_new = (delta.domain, delta.section), delta.id not in accepted
        if is_new and _is_plain_addition(delta) and target in writable:
            useful.append(delta)
            continue
        change = plan(project, [delta], experts).insist().change
        if change.edits and delta.kind == "add":
            writable.add(target)
        if change.edits or is_new:
            useful.append(delta)
    queued = items.offer(project, useful, even_if_accepted=True)
    return queued, [delta for delta in deltas if delta.id not in {new.id for new in queued}]


def _objects(data: object) -> list[dict[str, object]]:
    return [item for item in (data if isinstance(data, list) else [data]) if isinstance(item, dict)]


def _check_fields(
    given: dict[str, object], known: Sequence[str], what: str, tolerated: Sequence[str] = ()
) -> None:
    for name, value in given.items():
        if name not in (*known, *tolerated):
            hint = did_you_mean(name.lower(), known) or f"; its fields are {', '.join(known)}"
            raise Refusal(f"{what} has no field “{shorten(name, 40)}”{hint}")
        texts = value if isinstance(value, list) else [value]
        if not all(is_unicode(text) for text in texts if isinstance(text, str)):
            raise Refusal(f"“{name}” holds half a character: a lone surrogate")


def parse_check(data: object) -> Check:
    for given in _objects(data):
        _check_check(given)
    try:
        check: Check = msgspec.convert(data, Check)
    except msgspec.ValidationError as error:
        raise Refusal(f"not a check: {error}") from error
    ensure_sound(check)
    return check


def _check_check(given: dict[str, object]) -> None:
    kinds = {str(kind.__struct_config__.tag): kind for kind in get_args(Check)}
    if (kind := kinds.get(str(given.get("kind")))) is None:
        raise Refusal(f"a check's `kind` is one of {', '.join(kinds)}")
    _check_fields(given, ("kind", *kind.__struct_fields__), f"a {given['kind']} check")


def _is_plain_addition(delta: Delta) -> bool:
    """A line of prose fits wherever another did, so its trial, which reads the file, is spared."""
    words = f"{delta.text} {delta.why}".strip()
    is_prose = delta.text[:1].isalpha() and words == one_line(words) and "<" not in words
    return delta.kind == "add" and is_prose and delta.check is None


def _parse(data: object) -> list[Proposal]:
    for given in _objects(data):
        _check_fields(given, Proposal.__struct_fields__, "a proposal", _OF_AN_ITEM)
        for cited in _objects(given.get("evidence")):
            _check_fields(cited, [field.name for field in fields(Evidence)], "evidence")
        for check in _objects(given.get("check")):
            _check_check(check)
    try:
        proposals = msgspec.convert(data if isinstance(data, list) else [data], list[Proposal])
    except msgspec.ValidationError as error:
        raise Refusal(f"not a proposal: {error}") from error
    if len(proposals) > _MAX_PROPOSALS:
        raise Refusal(f"more proposals than the limit of {_MAX_PROPOSALS}")
    if any(len(p.text) + len(p.why) > _MAX_TEXT for p in proposals):
        raise Refusal(f"a proposal is longer than the limit of {_MAX_TEXT:,} characters")
    for proposal in (p for p in proposals if p.kind != "add"):
        if not proposal.domain:
            raise Refusal(f"to {proposal.kind}, name the `domain`; only a lesson to add needs none")
        if proposal.check and proposal.kind != "update":
            raise Refusal(f"a proposal to {proposal.kind} takes no `check`")
    return proposals


def _as_delta(project: Project, proposal: Proposal) -> Delta:
    """Refuses a proposal that cites a commit, path or quotation which the project never had."""
    evidence = []
    for item in proposal.evidence:
        commit = _commit(project, item.commit) if item.commit else None
        if item.commit and not commit:
            raise Refusal(f"the evidence cites commit {item.commit}, which this repository lacks")
        if item.path and not _ever_had(project, item.path):
            raise Refusal(f"the evidence cites {item.path}, which this project never had")
        if quote := (item.quote or "").strip():
            _check_quote(project, quote, commit, item.path)
        if commit or item.path or item.note.strip():
            evidence.append(
                Evidence(printable(item.note), commit, item.path, printable(quote) or None)
            )
    entries = tuple(filter(None, (proposal.entry, *proposal.entries)))
    text = printable(proposal.text).strip()
    return Delta(
        kind=proposal.kind,
        origin=SUBMITTED,
        key=" ".join((proposal.kind, proposal.domain, *entries, semantic_hash(text))),
        text=text,
        why=printable(proposal.why).strip(),
        domain=proposal.domain,
        section=proposal.section,
        confidence=min(max(proposal.confidence, 0.0), 1.0),
        evidence=tuple(evidence),
        paths=tuple(item.path for item in evidence if item.path),
        entries=entries,
        check=proposal.check,
        scope=_scope(project, proposal),
    )


def _scope(project: Project, proposal: Proposal) -> tuple[str, ...]:
    """Its `paths`, or else those of its check. Where its evidence lies says nothing of that."""
    check, root = proposal.check, project.places.root
    if check:
        ensure_sound(check)
    checked = () if check is None or isinstance(check, NeverRun) else check.paths
    rule_paths.from_globs(checked)
    rule_paths.from_globs(check.also if isinstance(check, ChangeWith) else ())

    def as_glob(given: str) -> str:
        """What exists is meant literally, as `app/[id]/page.tsx` is."""
        name = posixpath.normpath(given.removeprefix(f"{root}/")).removeprefix("/")
        if name.startswith(("..", "/")) or name == "." or not os.path.lexists(root / name):
            return given.replace(f"{root}/", "/", 1) if given.startswith(f"{root}/") else given
        return rule_paths.for_path(name + "/" * os.path.isdir(root / name))

    return rule_paths.from_globs(map(as_glob, proposal.paths or checked))


def _pooled(project: Project, deltas: Sequence[Delta]) -> list[Delta]:
    """One delta for each key, with the evidence of its equals here and in the queue.

    The latest `paths` and `check` hold.
    """
    known = {delta.id: delta for delta in items.pending(project)}
    for delta in deltas:
        first = known.get(delta.id, delta)
        placed = delta if delta.scope else first
        known[delta.id] = replace(
            first,
            evidence=tuple(dict.fromkeys(first.evidence + delta.evidence)),
            check=delta.check or first.check,
            domain=placed.domain,
            scope=placed.scope,
        )
    return [known[id] for id in dict.fromkeys(delta.id for delta in deltas)]


def _commit(project: Project, name: str) -> str | None:
    try:
        project.git.head()
    except NoHistory:
        return None
    return project.git.resolve(name)


def _check_quote(project: Project, quote: str, commit: str | None, cited: str | None) -> None:
    words, path = f"the evidence quotes “{shorten(quote, 60)}”", cited and _file_of(cited)
    if len(quote) > _MAX_QUOTE:
        raise Refusal(f"{words}, which is longer than the limit of {_MAX_QUOTE:,} characters")
    if commit:
        place, texts = f"commit {commit[:7]}", quotations.of_commit(project.git, commit, path)
    elif not path:
        raise Refusal(f"{words}, but names no `path` or `commit` to find it in")
    elif _commit(project, "HEAD") and (
        text := quotations.committed_text(project.git, "HEAD", path)
    ):
        place, texts = "HEAD", [text]
    else:
        raise Refusal(f"{words} from {path}, which is no file at HEAD; only committed text counts")
    if not any(quotations.is_in(quote, text) for text in texts):
        place = f"{path} at {place}" if path else place
        raise Refusal(f"{words}, which is not in {place}; copy the words exactly")


def _file_of(cited: str) -> str:
    """Without a line number."""
    return posixpath.normpath(re.sub(r":\d[\d-]*$", "", cited))


def _ever_had(project: Project, cited: str) -> bool:
    path = os.path.normpath(_file_of(cited))
    if os.path.isabs(path) or path.split(os.sep)[0] == ".." or "\0" in path:
        return False
    if os.path.lexists(project.places.root / path):
        return True
    head = _commit(project, "HEAD")
    return bool(head and project.git.run("rev-list", "-1", head, "--", f":(literal){path}"))


def _titled(delta: Delta, desk: Desk) -> Delta:
    """A proposal without text quotes its entry, whose id means nothing once it is removed."""
    if delta.text or delta.kind in ("add", "update"):
        return delta
    about = (
        desk.entry(delta.domain, delta.entries[0])[1].statement if delta.entries else delta.domain
    )
    return replace(delta, text=f"{delta.kind.title()}: {shorten(about, 200)}")
