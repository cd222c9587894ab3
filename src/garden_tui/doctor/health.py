"""An expert's size, conflicts, dead links, repeats and unfounded entries, and their repairs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from garden_tui.experts.discovery import READERS
from garden_tui.experts.formats.lesson import WHY
from garden_tui.experts.links import links
from garden_tui.experts.model import Document, Expert
from garden_tui.findings import Finding
from garden_tui.git.commits import Commit, History
from garden_tui.host.instructions import content
from garden_tui.project import Project
from garden_tui.queue.delta import FROM_DOCTOR, Delta
from garden_tui.queue.details import Evidence
from garden_tui.text import meaning
from garden_tui.text.wording import count, estimate_tokens

_REPAIRABLE = ("invalid-yaml", "cut-value", "duplicate-key")
_CURES = {
    "yaml": "consolidate or split it",
    "embedded": "consolidate it, or convert it to YAML",
}
_REPEATED_ENTRIES = 3


def check(experts: Sequence[Expert], budget: int, skills: Mapping[Path, str]) -> Iterator[Finding]:
    for expert in experts:
        yield from expert.problems
        yield from _over_budget(expert, budget)
        yield from _conflicts(expert)
        yield from _dead_links(expert, experts)
        yield from _repeated_in(expert, skills)


def idle_improvements(project: Project, experts: Sequence[Expert]) -> Iterator[Finding]:
    """Experts that gained entries although no code had changed to learn from."""
    history = project.history()
    for expert in (expert for expert in experts if expert.kind != "instructions"):
        name = project.places.relative(expert.path)
        if commit := _idle_commit(history, name):
            texts = (project.git.read(sha, name) or "" for sha in (commit.parents[0], commit.sha))
            before, after = (READERS[expert.kind](expert.path, text) for text in texts)
            yield from _unfounded(history, commit, before, after)


def repair(expert: Expert, name: str) -> Iterator[Delta]:
    """`name` is the expert's file, as the repository calls it."""
    if faults := [problem for problem in expert.problems if problem.code in _REPAIRABLE]:
        cuts = sum(fault.code == "cut-value" for fault in faults)
        quoting = (
            f"Quote {count(cuts, 'value')} that ` #` cuts short"
            if cuts
            else "Rename a second section"
        )
        yield Delta(
            kind="repair",
            origin=FROM_DOCTOR,
            key=f"repair {name}",
            text=quoting if expert.valid else f"Make {expert.domain}'s expertise valid YAML again",
            why="Programs that read the file lose "
            + ("those words" if expert.valid else "all of it"),
            domain=expert.domain,
            confidence=0.9 if expert.valid else 0.99,
            evidence=tuple(Evidence(f"line {f.line}: {f.message}", path=name) for f in faults),
        )


def _over_budget(expert: Expert, budget: int) -> Iterator[Finding]:
    if expert.lines <= (limit := expert.budget(budget)):
        return
    if expert.kind == "instructions":
        tokens = estimate_tokens(content.parse(expert.documents[0].text).sent)
        message = f"{expert.lines} lines, or about {tokens:,} tokens whenever it loads"
        yield Finding("note", "over-budget", expert.path, None, message, expert.domain)
    else:
        message = f"{expert.lines} lines, over the budget of {limit}: {_CURES[expert.kind]}"
        yield Finding("warning", "over-budget", expert.path, None, message, expert.domain)


def _conflicts(expert: Expert) -> Iterator[Finding]:
    for entry in expert.entries:
        if entry.conflicts_with and entry.id in expert.rivals:
            message = f"conflicts with line {expert.rivals[entry.id][0].line}; pick one side"
            yield Finding("warning", "conflict", entry.file, entry.line, message, entry.id)


def _dead_links(expert: Expert, experts: Sequence[Expert]) -> Iterator[Finding]:
    for link in links(expert.documents[0]):
        if link.follow(experts) is None:
            target = "/".join(filter(None, (link.domain, link.topic)))
            message = f"see_also leads nowhere: {target}"
            yield Finding("warning", "dead-link", expert.path, link.line, message, target)


def _repeated_in(expert: Expert, skills: Mapping[Path, str]) -> Iterator[Finding]:
    claims = [
        meaning.semantic_hash(e.statement.partition(WHY)[0]) for e in expert.entries if skills
    ]
    for path, text in skills.items():
        said = meaning.semantic_hash(text)
        repeated = sum(claim in said for claim in claims if claim.count(" ") >= 3)
        if repeated >= _REPEATED_ENTRIES:
            message = f"repeats {repeated} entries of {expert.domain}; point to the expert instead"
            yield Finding("warning", "repeated-knowledge", path, None, message, expert.domain)


def _idle_commit(history: History, name: str) -> Commit | None:
    """The last commit to change this file, if no work was done since the one before it."""
    last = None
    for commit in reversed(history.commits):
        touches_it = any(change.path == name for change in commit.changes)
        if touches_it and last:
            return last if last.parents else None
        last = commit if touches_it else last
        if last and any(".claude/" not in change.path for change in commit.changes):
            return None
    return None


def _unfounded(
    history: History, commit: Commit, before: Document, after: Document
) -> Iterator[Finding]:
    """The entries that the commit added. One that cites any commit is taken as founded."""
    known = {entry.id for entry in before.entries}
    unfounded = [
        entry
        for entry in after.entries
        if entry.id not in known
        and not any(map(history.find, re.findall(r"\b[0-9a-f]{7,40}\b", entry.text)))
    ]
    if unfounded and len(after.entries) > len(before.entries):
        added = count(len(unfounded), "entry", "entries")
        message = f"{commit.short} added {added}, though no code had changed since the last update"
        yield Finding("note", "idle-improvement", after.path, None, message, commit.short)
