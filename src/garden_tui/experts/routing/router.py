"""Routing a request to one expert's agents."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from garden_tui.errors import Refusal
from garden_tui.experts.discovery import find_expert, find_experts
from garden_tui.experts.model import Expert
from garden_tui.experts.routing import patterns
from garden_tui.experts.routing.triggers import Triggers, table
from garden_tui.experts.routing.votes import Match, Ranker, precedents
from garden_tui.experts.teams import members
from garden_tui.git.commits import recent_commits
from garden_tui.host.agents.roster import Roster, load_roster
from garden_tui.project import Project
from garden_tui.text import words
from garden_tui.text.wording import slug

MAX_REQUEST = 20_000
_CLOSE = 0.8
"""A runner-up with this share of the best score makes the choice unsure."""
_RELATED = 0.6
_LEAST_SURE = 0.5
_COMMITS = 1000


@dataclass(frozen=True)
class Route:
    pattern: patterns.Pattern
    steps: tuple[str, ...]
    why: str
    domain: str | None = None
    """The best guess. None if no expert matches."""
    sure: bool = False
    agents: tuple[str, ...] = ()
    """In order. A command starts with `/`."""
    see_also: tuple[str, ...] = ()
    candidates: tuple[str, ...] = ()
    """To choose from, when it is not sure."""
    expertise: str | None = None
    spec: str | None = None
    """Where the plan goes. A person approves this file before anything is built."""


def route(project: Project, request: str, domain: str | None = None) -> Route:
    if not request.strip() or len(request) > MAX_REQUEST:
        raise Refusal(f"a request needs some words, and at most {MAX_REQUEST:,} characters")
    pattern = patterns.classify(request)
    steps = patterns.STEPS[pattern]
    experts = {e.domain: e for e in find_experts(project) if e.kind != "instructions"}
    _, rules = table(project)
    ranked = _ranked(project, list(experts.values()), rules, request)
    if domain:
        rivals, why = [], f"{domain}, as asked"
        if domain not in rules:
            find_expert(project, domain)
    elif ranked:
        domain, rivals, why = ranked[0].domain, _rivals(ranked), _why(ranked, request)
    else:
        known = tuple(dict.fromkeys([*experts, *rules]))
        why = "no expert speaks of this" if known else "this project has no experts yet"
        return Route(pattern, steps, why, candidates=known)
    expert = experts.get(domain)
    name = "-".join(slug(request).split("-")[:8])[:60] or "request"
    related = (m for m in ranked if m.triggers or m.score >= _RELATED * ranked[0].score)
    return Route(
        pattern,
        steps,
        why,
        domain,
        not rivals,
        _agents(load_roster(project), domain, expert, rules.get(domain), steps),
        tuple(match.domain for match in related if match.domain != domain)[:3],
        tuple(rivals),
        project.places.relative(expert.path) if expert else None,
        f".claude/.cache/specs/{slug(domain)}/{name}.md" if "approval" in steps else None,
    )


def _ranked(
    project: Project, experts: Sequence[Expert], rules: dict[str, Triggers], request: str
) -> list[Match]:
    commits = []
    with suppress(Refusal):  # without a history, the experts' own text has to do
        commits = recent_commits(project.git, _COMMITS) if len(experts) > 1 else []
    return Ranker(experts, rules).rank(request, list(precedents(experts, commits)))


def _rivals(ranked: Sequence[Match]) -> list[str]:
    """Empty if the first is a clear choice; else it and those that come close."""
    best = ranked[0]
    equals = [match for match in ranked if len(match.triggers) == len(best.triggers)]
    close = [match.domain for match in equals if match.score >= _CLOSE * best.score]
    if len(close) == 1 and not best.triggers and best.score < _LEAST_SURE:
        return [match.domain for match in ranked[:4]]
    return close[:4] if len(close) > 1 else []


def _why(ranked: Sequence[Match], request: str) -> str:
    best, spelled = ranked[0], {words.stem(w): w for w in words.words(request)}
    cues = best.triggers or [spelled.get(term, term) for term in best.terms[:3]]
    why = f"{best.domain}, by {'the trigger' if best.triggers else 'the words'} {', '.join(cues)}"
    others = _rivals(ranked)[1:]
    return why + (f"; but it could be {' or '.join(others)}" if others else "")


def _agents(
    roster: Roster, domain: str, expert: Expert | None, rule: Triggers | None, steps: Sequence[str]
) -> tuple[str, ...]:
    """For each step, the agent that exists and is switched on, or else the command."""
    active = {agent.name: agent.path for agent in roster.select()}
    found = []
    for role in (step for step in steps if step in members.ROLES):
        member = members.member(expert, role) if expert else None
        names = [
            rule.agent(role) if rule else "",
            *(name for name, path in active.items() if path == member),
            members.agent_name(domain, role),
        ]
        found += [name for name in names if name in active][:1] or members.command_name(member)
    return tuple(dict.fromkeys(found))
