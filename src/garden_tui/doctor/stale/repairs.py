"""Turns false claims into items for the queue, one for each cause."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from garden_tui.doctor.stale import scan
from garden_tui.doctor.stale.checkout import UNCOMMITTED, named
from garden_tui.doctor.stale.claim import FalseClaim
from garden_tui.errors import Refusal
from garden_tui.experts.discovery import own_experts
from garden_tui.experts.model import Expert
from garden_tui.groups import grouped
from garden_tui.project import Project
from garden_tui.queue import items
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Correction, Evidence, FalseName, Repair
from garden_tui.review import decisions
from garden_tui.store import files
from garden_tui.text.lines import lines_of
from garden_tui.text.mending import mentions
from garden_tui.text.mending.mentions import Mention
from garden_tui.text.wording import count

ORIGIN = "upkeep"


def deltas(project: Project, file: Path | None = None) -> list[Delta]:
    """The repairs that would change this file, or any. Raises `NoHistory`."""
    experts = own_experts(project)

    def is_wanted(delta: Delta) -> bool:
        edits = decisions.plan(project, [delta], experts).change.edits
        return any(file in (None, edit.path) for edit in edits)

    return list(filter(is_wanted, _deltas(project, scan.false_claims(project), experts)))


def of_claims(project: Project, claims: Iterable[FalseClaim]) -> list[Delta]:
    return items.masked(_deltas(project, claims, own_experts(project)))


def queue_repair(project: Project, cause: str) -> Delta:
    """Queue the repair of one `Finding.cause`, even if it was declined. Refuses if it has none."""
    claims = [claim for claim in scan.false_claims(project) if claim.cause == cause]
    for delta in of_claims(project, claims):
        change = decisions.plan(project, [delta]).insist().change
        if not change.edits:
            raise Refusal(f"no fix to offer: {'; '.join(change.notes[:3])}")
        items.reopen(project, delta)
        return delta
    raise Refusal("no fix to offer: this needs an edit by hand")


def _deltas(
    project: Project, claims: Iterable[FalseClaim], experts: Sequence[Expert]
) -> list[Delta]:
    earlier = [i.delta for i in items.items(project) if isinstance(i.delta.details, Correction)]
    by_key: dict[str, list[FalseClaim]] = {}
    for same in grouped(claims, lambda claim: claim.cause).values():
        by_key.setdefault(_key(same, earlier), []).extend(same)
    return [_delta(project, key, same, experts) for key, same in by_key.items()]


def _key(claims: Sequence[FalseClaim], earlier: Iterable[Delta]) -> str:
    """A cause that the first release queued keeps its key, so that a decision about it holds."""
    ours = {(c.commit.sha, c.subject.strip("/")) for c in claims if c.commit}
    for delta in earlier:
        cited = delta.details.cited if isinstance(delta.details, Correction) else ()
        if any((e.commit, name.strip("/")) in ours for e in delta.evidence for name in cited):
            return delta.key
    return f"{ORIGIN} {claims[0].cause}"


def _delta(
    project: Project, key: str, claims: Sequence[FalseClaim], experts: Sequence[Expert]
) -> Delta:
    by_file = grouped(claims, lambda claim: claim.file)
    commits = list({c.commit.sha: c.commit for c in claims if c.commit}.values())
    since = f"That has been so since {named(commits[0])}" if commits else "It is not there"
    if commits and commits[0].sha == UNCOMMITTED:
        since = "That is so in the working tree"
    evidence = [Evidence(c.subject, c.sha) for c in commits if c.sha != UNCOMMITTED]
    lines = count(len({(claim.file, claim.line) for claim in claims}), "line")
    domain, section = next(_homes(claims, experts), ("", ""))
    names = (name for path, same in by_file.items() for name in _names(project, path, same))
    return Delta(
        kind="update" if all(claim.now for claim in claims) else "retire",
        origin=ORIGIN,
        key=key,
        text=_wording(claims),
        why=f"{since}, and the old name leads a model nowhere",
        domain=domain,
        section=section,
        confidence=0.95 if commits and claims[0].code != "stale-symbol" else 0.85,
        evidence=tuple(evidence) or (Evidence(claims[0].truth),),
        support=f"cited on {lines} in {count(len(by_file), 'file')}",
        details=Repair(tuple(names)),
    )


def _homes(claims: Iterable[FalseClaim], experts: Sequence[Expert]) -> Iterator[tuple[str, str]]:
    """The domain and section of each claim that stands in an expert."""
    documents = {d.path: (expert.domain, d) for expert in experts for d in expert.documents}
    for claim in (claim for claim in claims if claim.file in documents):
        domain, document = documents[claim.file]
        section = document.section_at(claim.line)
        yield domain, section.name if section else ""


def _names(project: Project, path: Path, claims: Iterable[FalseClaim]) -> Iterator[FalseName]:
    lines = lines_of(files.read_if_possible(path))
    spots = []
    for claim in (claim for claim in claims if claim.line <= len(lines)):
        line = lines[claim.line - 1]
        mention = Mention(claim.line - 1, claim.start, claim.stop, claim.now).whole(line)
        is_same = claim.now == line[claim.start : claim.stop]
        # A name that stands alone on a line may be a reply that a program parses.
        is_reply = claim.code == "stale-name" and line[mention.start : mention.stop] in lines
        needs_a_person = is_same or is_reply or not (claim.now or _is_gone(claim))
        spots.append((mention, needs_a_person))
    return false_names(project.places.relative(path), lines, spots)


def false_names(
    file: str, lines: Sequence[str], spots: Iterable[tuple[Mention, bool]]
) -> Iterator[FalseName]:
    """What a `Repair` stores for these mentions, each given with whether it needs a person."""
    found: dict[tuple[str, str, bool], list[Mention]] = {}
    for mention, needs_a_person in spots:
        words = lines[mention.line][mention.start : mention.stop]
        if mention.start in mentions.columns(lines[mention.line], words):
            found.setdefault((words, mention.now, needs_a_person), []).append(mention)
    for (words, now, needs_a_person), same in found.items():
        numbers = mentions.lines_with(lines, words)
        places = tuple(
            (
                m.line + 1,
                numbers.index(m.line),
                mentions.columns(lines[m.line], words).index(m.start),
            )
            for m in same
        )
        holding = tuple(lines[number] for number in numbers)
        yield FalseName(file, words, now, holding, places, needs_a_person)


def _is_gone(claim: FalseClaim) -> bool:
    """Only what a commit took away for good. A wrong line number leaves its file there."""
    return bool(claim.commit) and not claim.lives_on and claim.code != "stale-line"


def _wording(claims: Sequence[FalseClaim]) -> str:
    fullest_last = sorted(claims, key=lambda claim: len(claim.now))  # a tree gives only a name
    changes = {claim.subject: claim.now for claim in fullest_last}
    if claims[0].code == "stale-tool":
        tools = {old.split("__")[-1]: new.split("__")[-1] for old, new in changes.items()}
        dropped = ", ".join(sorted(old for old, new in tools.items() if not new))
        deeds = [f"renamed {old} to {new}" for old, new in sorted(tools.items()) if new]
        deeds += [f"dropped {dropped}"] if dropped else []
        return f"The project's MCP server {' and '.join(deeds)}: stop granting what is gone"
    first = max(changes, key=len)
    others = f" (and {count(len(changes) - 1, 'more name')})" if len(changes) > 1 else ""
    if now := changes[first]:
        runner = first.rpartition(" ")[0] if claims[0].code == "stale-command" else ""
        return f"{first} is now {f'{runner} {now}'.lstrip()}{others}"
    return f"{first} is gone: stop citing it{others}"
