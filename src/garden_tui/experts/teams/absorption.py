"""Absorbing an agent: its text becomes an expert's knowledge, plan steps and build steps."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from garden_tui.errors import BadFile, Refusal
from garden_tui.experts import sections
from garden_tui.experts.discovery import find_experts
from garden_tui.experts.formats import verbatim
from garden_tui.experts.teams import creation, first_knowledge, members, survey
from garden_tui.host.agents import switches
from garden_tui.host.agents.agent import Agent
from garden_tui.host.agents.roster import load_roster
from garden_tui.project import Project
from garden_tui.store.change import Change, Draft
from garden_tui.text import markdown, yaml
from garden_tui.text.lines import indented, lines_of
from garden_tui.text.markdown import Markdown
from garden_tui.text.wording import shorten, slug

REFERENCE_FILE = "reference.md"

_BOLD_STEP = re.compile(r"\*\*\d+[.)][* ]")
_JOB_SUFFIX = re.compile(r"(?<=.)-(agent|expert|specialist|pro)$")
_PROCEDURE = re.compile(
    r"(?i)\b(workflow|process|steps?|approach|methodology|procedure|instructions|phase"
    r"|when invoked|you will)\b"
)
_ANALYSIS = re.compile(
    r"(?i)\b(analy[sz]|assess|audit|clarif|design|determin|discover|evaluat|examin|explor|gather"
    r"|identif|inspect|investigat|plan|read\b|research|review|scan|stud|understand)"
)

_ROOM_TO_GROW = 0.85
"""The share of its budget that the new expertise may fill."""


@dataclass(frozen=True)
class _Part:
    kind: Literal["knowledge", "plan", "build"]
    title: str
    lines: list[str]


@dataclass(frozen=True)
class Absorbed:
    """Every line of the original is in one of these."""

    knowledge: list[str]
    """YAML sections."""
    steps: dict[str, list[str]]
    """For plan and for build."""
    reference: list[str]
    """The knowledge that the expertise has no room for."""


def absorb(text: str, day: str, room: int) -> Absorbed:
    """`room` is how many lines the expertise can take. Safety rules get them first."""
    parts = [part for part in _parts(markdown.parse(text)) if part.lines]
    knowledge = [part for part in parts if part.kind == "knowledge"]
    written: dict[str, list[str]] = {"safety_protocols": [], "knowledge": []}
    reference = []
    for part in sorted(knowledge, key=lambda part: not sections.is_safety(part.title)):
        section = "safety_protocols" if sections.is_safety(part.title) else "knowledge"
        entry = _entry(part, section, day)
        if len(entry) <= room and verbatim.fits(part.lines):
            written[section] += entry
            room -= len(entry)
        else:
            reference += ["", *part.lines]
    return Absorbed(
        [line for name, body in written.items() if body for line in ("", f"{name}:", *body)],
        {
            role: [line for part in parts if part.kind == role for line in ("", *part.lines)]
            for role in ("plan", "build")
        },
        reference,
    )


def _entry(part: _Part, section: str, day: str) -> list[str]:
    name, body = ("subject", "notes") if section == "knowledge" else ("protocol", "description")
    fields = [*verbatim.block(body, part.lines), f"timestamp: {day}"]
    return [f"  - {name}: {yaml.scalar(shorten(part.title, 100))}", *indented(fields, 4)]


def _parts(page: Markdown) -> Iterator[_Part]:
    starts = [*(heading.start for heading in page.headings), len(page.lines)]
    yield from _section("Role", page, page.body_start, starts[0], False)
    for heading, stop in zip(page.headings, starts[1:], strict=True):
        titles = (h.title for h in page.above(heading.start) if h.level > 1)
        is_procedure = any(map(_PROCEDURE.search, titles)) and not sections.is_safety(heading.title)
        yield from _section(heading.title or "Notes", page, heading.start, stop, is_procedure)
    yield _Part("knowledge", "The original frontmatter", page.lines[: page.body_start])


def _section(
    title: str, page: Markdown, start: int, stop: int, is_procedure: bool
) -> Iterator[_Part]:
    """A numbered list counts as steps if its heading, or the sentence before it, says so."""
    lines, blocks = page.lines, page.between(start, stop)
    bold = (n for n in range(start, stop) if _BOLD_STEP.match(lines[n]))
    bold = (n for n in bold if n not in page.code and n not in page.sealed)
    items = sorted([*bold, *(block.start for block in blocks if page.is_numbered(block))])
    lead = verbatim.trimmed(lines[start : items[0] if items else stop])
    is_announced = bool(items and lead and _PROCEDURE.search(lead[-1]) and lead[-1][0] != "#")
    if not is_procedure and (not is_announced or sections.is_safety(title)):
        yield _Part("knowledge", title, verbatim.trimmed(lines[start:stop]))
        return
    prose = (b.start for b in blocks if b.kind == "paragraph" and b.start > items[-1])
    end = stop if is_procedure else next(prose, stop)
    steps = [_step(lines[i], lines[i:j]) for i, j in pairwise([*items, end])]
    if not is_procedure:
        yield _Part("knowledge", title, verbatim.trimmed([*lead, "", *lines[end:stop]]))
    else:
        yield _Part(steps[0].kind, title, lead) if steps else _step(title, lead)
    yield from steps


def _step(title: str, lines: list[str]) -> _Part:
    is_analysis = _ANALYSIS.search(" ".join(title.split()[:6]))
    return _Part("plan" if is_analysis else "build", title, verbatim.trimmed(lines))


def plan_absorb(project: Project, name: str, domain: str | None = None) -> Change:
    draft, agent = Draft(), load_roster(project).find(name)
    if owner := next((e for e in find_experts(project) if agent.path in e.team), None):
        raise Refusal(f"{agent.name} is in the team of {owner.domain} already")
    if not agent.text:
        raise BadFile(agent.path, agent.reason)
    domain = domain or _JOB_SUFFIX.sub("", slug(agent.short_name))[:60].rstrip("-")
    path, found = creation.new_expertise(project, domain), survey.survey(project, domain)
    purpose = shorten(agent.description.partition(". ")[0], 300) or f"Work on {domain}"
    head = lines_of(first_knowledge.expertise_text(purpose, found))
    room = int(project.config_or_defaults().budget * _ROOM_TO_GROW) - len(head) - 7
    parts = absorb(agent.text, project.today().isoformat(), room)
    _retire(project, draft, agent)
    lines = [*head, *parts.knowledge]
    if parts.reference:
        reference = path.with_name(REFERENCE_FILE)
        title = ["# Reference", "", "What the expertise has no room for.", "", "It is as it was."]
        creation.write_new(draft, reference, verbatim.joined([*title, *parts.reference]))
        where = f"{project.places.relative(reference)} (as of {project.today()})"
        lines += ["", f"further_reading: {where}"]
        draft.notes.append(f"What did not fit the budget is in {reference.name}")
    creation.write_expertise(draft, path, lines)
    can_run = not agent.tools or any(tool.startswith("Bash") for tool in agent.tools)
    for role, member in creation.add_team(project, draft, domain, path, purpose, can_run).items():
        if steps := parts.steps.get(role):
            title = ["", f"## Steps for {domain}", "", "Follow these within the workflow above."]
            draft.write(member, f"{draft.read(member)}{verbatim.joined([*title, *steps])}")
    return draft.change(f"Absorb {agent.name} into {domain}", f"{domain} absorbs {agent.name}")


def _retire(project: Project, draft: Draft, agent: Agent) -> None:
    if switches.is_editable(agent):
        switches.delete(draft, project.places, load_roster(project), agent)
    else:
        switches.switch_off(draft, project.places, load_roster(project), agent, local=True)
        draft.notes.append(f"{agent.name} is not yours to delete, so it is switched off here")
    if agent.scope == "user":
        draft.notes.append(f"{agent.name} was a user agent: your other projects lose it")
    granted = {tool for role in members.ROLES.values() for tool in role.tools}
    if extra := [tool for tool in agent.tools if tool not in granted]:
        draft.notes.append(f"The team is not granted: {', '.join(extra)}")
    if agent.commands:
        draft.notes.append(f"These commands no longer call it: {', '.join(agent.commands)}")
