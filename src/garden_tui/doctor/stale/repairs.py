"""Turns false claims into items for the queue, one for each cause."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from garden_tui.doctor.stale import mendable, scan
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
from garden_tui.text.mending import mentions
from garden_tui.text.mending.mentions import Mention
from garden_tui.text.wording import count

ORIGIN = "upkeep"
_RANK_FOR_A_PLACE, _MOST_PLACES = 0.005, 30  # what misleads in many places comes first


def deltas(
    project: Project, file: Path | None = None, claims: Sequence[FalseClaim] | None = None
) -> list[Delta]:
    """The repairs that would change this file, or any. Raises `NoHistory`."""
    experts = own_experts(project)

    def is_wanted(delta: Delta) -> bool:
        edits = decisions.plan(project, [delta], experts).change.edits
        return any(file in (None, edit.path) for edit in edits)

    claims = scan.false_claims(project) if claims is None else claims
    causes = {claim.cause for claim in claims}
    return list(filter(is_wanted, _deltas(project, claims, causes, experts)))


def of_causes(
    project: Project, claims: Sequence[FalseClaim], causes: Collection[str]
) -> list[Delta]:
    """`claims` are all of the project's, since a line may have to stay with its neighbours."""
    return items.masked(_deltas(project, claims, causes, own_experts(project)))


def queue_repair(project: Project, cause: str) -> Delta:
    """Queue the repair of one `Finding.cause`, even if it was declined. Refuses if it has none."""
    for delta in of_causes(project, scan.false_claims(project), {cause}):
        change = decisions.plan(project, [delta]).insist().change
        if not change.edits:
            raise Refusal(f"no fix to offer: {'; '.join(change.notes[:3])}")
        items.reopen(project, delta)
        return delta
    raise Refusal("no fix to offer: this needs an edit by hand")


def _deltas(
    project: Project,
    claims: Sequence[FalseClaim],
    causes: Collection[str],
    experts: Sequence[Expert],
) -> list[Delta]:
    wanted = [claim for claim in claims if claim.cause in causes]
    by_file = grouped(claims, lambda claim: claim.file)
    pages = {path: mendable.page(path, by_file[path]) for path in {c.file for c in wanted}}
    earlier = [i.delta for i in items.own(project) if isinstance(i.delta.details, Correction)]
    by_key: dict[str, list[FalseClaim]] = {}
    for same in grouped(wanted, lambda claim: claim.cause).values():
        by_key.setdefault(_key(same, earlier), []).extend(same)
    return [_delta(project, key, same, pages, experts) for key, same in by_key.items()]


def _key(claims: Sequence[FalseClaim], earlier: Iterable[Delta]) -> str:
    """A cause that the first release queued keeps its key, so that a decision about it holds."""
    ours = {(c.commit.sha, c.subject.strip("/")) for c in claims if c.commit}
    for delta in earlier:
        cited = delta.details.cited if isinstance(delta.details, Correction) else ()
        if any((e.commit, name.strip("/")) in ours for e in delta.evidence for name in cited):
            return delta.key
    return f"{ORIGIN} {claims[0].cause}"


def _delta(
    project: Project,
    key: str,
    claims: Sequence[FalseClaim],
    pages: Mapping[Path, mendable.CitingPage],
    experts: Sequence[Expert],
) -> Delta:
    by_file = grouped(claims, lambda claim: claim.file)
    commits = list({c.commit.sha: c.commit for c in claims if c.commit}.values())
    since = f"That has been so since {named(commits[0])}" if commits else "It is not there"
    if commits and commits[0].sha == UNCOMMITTED:
        since = "That is so in the working tree"
    evidence = [Evidence(c.subject, c.sha) for c in commits if c.sha != UNCOMMITTED]
    lines = count(len({(claim.file, claim.line) for claim in claims}), "line")
    domain, section = next(_homes(claims, experts), ("", ""))
    names = (
        name
        for path, same in by_file.items()
        for name in false_names(
            project.places.relative(path), pages[path].lines, pages[path].spots(same)
        )
    )
    confidence = 0.95 if commits and claims[0].code != "stale-symbol" else 0.85
    return Delta(
        kind="update" if all(claim.now for claim in claims) else "retire",
        origin=ORIGIN,
        key=key,
        text=_wording(claims),
        why=f"{since}, and the old name leads a model nowhere",
        domain=domain,
        section=section,
        confidence=confidence,
        rank=confidence + min(len(claims) - 1, _MOST_PLACES) * _RANK_FOR_A_PLACE,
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
