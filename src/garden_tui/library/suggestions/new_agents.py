"""Suggests new agents, made from what recurs in this project's diffs and learnings."""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import msgspec

from garden_tui import seed
from garden_tui.git import roles
from garden_tui.git.kinds import gist
from garden_tui.host.agents import writer
from garden_tui.library import stack
from garden_tui.library.suggestions.situation import Situation, Work, suggestion
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import Brief, CreateAgent, Evidence, Wording
from garden_tui.text.secrets import mask
from garden_tui.text.wording import count, one_line, shorten, slug

_RECURS = 3
_LEAST_FIXES = 4


@dataclass(frozen=True)
class _Pattern:
    """A row of `seed/patterns.toml`."""

    name: str
    subject: str
    words: str
    paths: str
    code: str
    checks: tuple[str, ...]


def for_patterns(situation: Situation) -> Iterator[Delta]:
    for pattern in _patterns():
        work = [found for work in situation.work if (found := _showing(pattern, work))]
        learned = [
            learning.evidence
            for learning in situation.learnings
            if re.search(pattern.words, " ".join((learning.evidence.note, *learning.tags)), re.I)
        ]
        files = {path for found in work for path in found.paths}
        is_one_file = len(files) == 1 and not learned  # its name may be a coincidence
        recurs = len(work) + 1.5 * len(learned) >= _RECURS and not is_one_file
        if recurs and not situation.covers(pattern.words):
            seen = [count(len(work), "recent change")] if work else []
            seen += [count(len(learned), "learning")] if learned else []
            why = f"{' and '.join(seen)} dealt with {pattern.subject}"
            evidence = [*learned[:4], *(found.evidence for found in work)]
            brief = _brief(situation, pattern.name, pattern.subject, pattern.checks, evidence, work)
            yield _offer(
                brief, pattern.name, why, 0.5 + min(len(work) + 8 * len(learned), 35) / 100
            )


def for_trouble_spots(situation: Situation) -> Iterator[Delta]:
    """The one folder that needed the most fixes."""
    fixes: dict[str, list[Work]] = defaultdict(list)
    for work in (work for work in situation.work if work.is_fix):
        code = [path for path in work.paths if roles.role(path) == "code" and "/" in path]
        for folder in dict.fromkeys(map(roles.folder, code)):
            inside = tuple(path for path in code if roles.folder(path) == folder)
            fixes[folder].append(replace(work, paths=inside))
    for folder in sorted(fixes, key=lambda folder: -len(fixes[folder]))[:1]:
        name, found = slug(roles.name(folder[:-1])), fixes[folder]
        if len(found) >= _LEAST_FIXES and name and not situation.covers(_as_whole_words(name)):
            checks = [f"A return of what this fixed: {gist(w.evidence.note)}" for w in found[:6]]
            checks += ["The same mistake in a neighbouring function, and a fix with no test."]
            evidence = [work.evidence for work in found]
            brief = _brief(situation, name, f"the code in {folder}", checks, evidence, found)
            why = f"{len(found)} recent fixes were in {folder}"
            yield _offer(
                brief, f"{situation.project} {folder}", why, 0.5 + min(len(found), 15) / 100
            )


def for_topics(situation: Situation) -> Iterator[Delta]:
    """A tag that recurs in the write-ups, and that no pattern or library knows."""
    tags = Counter(tag for learning in situation.learnings for tag in learning.tags)
    for tag, times in tags.most_common(3):
        is_known = stack.techs_in([tag]) or any(re.search(p.words, tag) for p in _patterns())
        if times >= 2 and not is_known and not situation.covers(_as_whole_words(tag)):
            evidence = [found.evidence for found in situation.learnings if tag in found.tags]
            checks = [f"A repeat of this: {cited.note}" for cited in evidence[:8]]
            brief = replace(_brief(situation, tag, tag, checks, evidence), source="custom")
            why = f"{times} write-ups are about {tag}, and no agent is"
            yield _offer(brief, tag, why, 0.55 + min(times, 10) / 50)


def for_the_language(situation: Situation) -> Iterator[Delta]:
    """The project's main language, if neither the garden nor a library has an agent for it."""
    for main in situation.stack.results[:1]:
        techs = {result.tech for result in situation.stack.results if result.file == main.file}
        served = {tech for agent in situation.catalogue for tech in agent.tech_stack}
        served |= {tech for agent in situation.owned for tech in agent.tech_stack}
        if techs.isdisjoint(served) and not situation.covers(_as_whole_words(main.tech)):
            checks = (
                "Errors that are dropped, or reported without their cause.",
                "Resources and shared state whose owner is unclear.",
                f"A hand-made version of what the standard library or {main.file} provides.",
                "Code that departs from its three nearest neighbours for no reason.",
            )
            evidence = [Evidence(f"uses {main.tech}", path=main.file)]
            brief = _brief(situation, main.tech, f"{main.tech} code", checks, evidence)
            why = f"{main.file} shows {main.tech}, and no library has an agent for it"
            yield _offer(replace(brief, source="custom"), main.tech, why, 0.45)


def agent_text(brief: Brief) -> str:
    cited = (f"{(e.commit or '')[:7] or e.path or 'Noted'}: {e.note}" for e in brief.evidence)
    body = seed.fill(
        "reviewer",
        project=brief.project,
        subject=brief.subject,
        checks=_bullets(brief.wording.checks),
        evidence=_bullets([*cited, *(f"Often changed: `{path}`" for path in brief.paths)]),
    )
    return writer.compose(
        body,
        name=brief.name,
        description=brief.wording.description,
        tools="Read, Glob, Grep, Bash",
        tech_stack=brief.tech_stack,
        commands=["review"],
        source=brief.source,
    )


def reworded(new: CreateAgent, wording: Wording) -> CreateAgent:
    """The evidence stays as it was found, whoever words the agent."""
    if not (wording.description.strip() and wording.checks):
        return new
    kept = Wording(shorten(wording.description, 300), wording.checks[:10])
    return CreateAgent(new.name, replace(new.brief, wording=kept), True, new.scope)


@cache
def _patterns() -> list[_Pattern]:
    rows = tomllib.loads(seed.PATTERNS.read_text("utf-8"))["pattern"]
    return msgspec.convert(rows, list[_Pattern])


def _showing(pattern: _Pattern, work: Work) -> Work | None:
    """The work, narrowed to the files that show the pattern."""
    code = (path for path in work.paths if roles.role(path) in ("code", "config"))
    paths = tuple(path for path in code if re.search(pattern.paths, path, re.I))
    is_shown = paths or (pattern.code and re.search(pattern.code, work.added))
    return replace(work, paths=paths) if is_shown else None


def _as_whole_words(name: str) -> str:
    return rf"\b{slug(name, ' ')}\b"


def _brief(
    situation: Situation,
    name: str,
    subject: str,
    checks: Sequence[str],
    evidence: Sequence[Evidence],
    work: Sequence[Work] = (),
) -> Brief:
    project = situation.project
    busiest = Counter(path for found in work for path in found.paths).most_common(5)
    return Brief(
        "-".join(dict.fromkeys((slug(project)[:30] or "project", name[:40], "reviewer"))),
        project,
        subject,
        "dynamic",
        Wording(f"Reviews changes to {subject} in {project}.", tuple(checks)),
        tuple(evidence[:8]),
        tuple(path for path, _ in busiest),
        tuple(
            result.tech for result in situation.stack.results if not stack.is_framework(result.tech)
        ),
    )


def _offer(brief: Brief, subject: str, why: str, confidence: float) -> Delta:
    is_custom = brief.source == "custom"
    lead = "A starting point for you to edit" if is_custom else "Made from the evidence shown"
    return suggestion(
        "custom" if is_custom else "generated",
        subject,
        f"{'Start your own' if is_custom else 'Generate'} {brief.name}, to review {brief.subject}",
        why,
        confidence,
        brief.evidence,
        CreateAgent(brief.name, brief, scope="project"),
        more=f"{lead}. It goes into this project's .claude/agents, where your team gets it too "
        "and other projects do not pay for it. The review command calls it.",
    )


def _bullets(lines: Sequence[str]) -> str:
    return "\n".join(f"- {mask(one_line(line))}" for line in lines)
