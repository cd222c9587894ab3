"""Suggestions about the agents that a garden has already."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from garden_tui import seed
from garden_tui.host.agents import composition
from garden_tui.host.agents.agent import Agent
from garden_tui.library import stack, updates
from garden_tui.library.suggestions.situation import (
    LEAST_SESSIONS,
    Situation,
    SuggestionOrigin,
    is_reviewer,
    saving,
    suggestion,
)
from garden_tui.library.suggestions.unused_parts import unused_plugin
from garden_tui.queue.delta import Delta
from garden_tui.queue.details import CallInReviews, Evidence, FollowBase, SwitchOff, UpdateAgent
from garden_tui.text.carrying import fingerprint
from garden_tui.text.wording import count, shorten, slug


def outdated_agents(situation: Situation) -> Iterator[Delta]:
    for agent in situation.agents:
        newest = updates.upstream(agent, situation.catalogue)
        if newest and updates.is_outdated(agent, newest):
            why = f"{newest.library} has {newest.version}, and yours is {agent.version or 'older'}"
            yield suggestion(
                "update",
                f"{agent.name} {newest.version}",
                f"Update {agent.name} to {newest.version}, keeping your edits",
                why,
                0.85,
                [Evidence(why)],
                UpdateAgent(agent.name, agent.scope),
                more="The library's changes are merged into your copy. Where both changed the "
                "same lines, yours stay. Read the diff for any tools that it newly grants.",
            )


def behind_their_bases(situation: Situation) -> Iterator[Delta]:
    for agent in situation.agents:
        if newer := composition.newer_base(situation.roster, agent):
            base, state = newer
            why = f"{base.name} has changed since {agent.name} took its prompt"
            delta = suggestion(
                "base",
                f"{agent.name} {fingerprint(agent.carried)} {state}",
                f"Update {agent.name} from {base.name}, keeping your lines",
                why,
                0.9,
                [Evidence(why)],
                FollowBase(agent.name, agent.scope),
                more="The base's changes are merged into the part that was carried over. Where "
                "you changed the same line, yours stays. Tools and model follow the base unless "
                "you set your own.",
            )
            yield replace(delta, rank=0.99)  # the person asked for this one, so it goes first


def evident_reviewers(situation: Situation) -> Iterator[Delta]:
    by_design = {agent.name for agent in situation.catalogue if agent.library == seed.LIBRARY}
    for agent in situation.agents:
        is_unsettled = not agent.commands and agent.short_name not in by_design
        is_of_use = agent.state == "active" and not situation.stack.rules_out(_techs(agent))
        if is_unsettled and is_of_use and is_reviewer(agent):
            yield suggestion(
                "reviewer",
                agent.name,
                f"Let the review command call {agent.name}",
                "It is a reviewer, but lacks `commands: [review]`",
                0.5 if agent.scope == "plugin" else 0.75,
                [Evidence(shorten(agent.description, 200))],
                CallInReviews(agent.name, agent.scope),
                more="The review command calls each agent that lists it under `commands`. For a "
                "plugin's agent the setting goes into your configuration, and not into its file.",
            )


def idle_agents(situation: Situation) -> Iterator[Delta]:
    """A plugin's agents make one suggestion, since it may have dozens."""
    groups: dict[tuple[SuggestionOrigin, str], list[tuple[Agent, str]]] = defaultdict(list)
    for agent in situation.agents:
        if agent.state == "active" and (case := _case_against(agent, situation)):
            groups[case[0], agent.plugin or agent.name].append((agent, case[1]))
    for (origin, subject), cases in groups.items():
        if any(unused_plugin(situation, subject)):  # switching it off whole saves more
            continue
        names, tokens = [agent.name for agent, _ in cases], sum(a.tokens for a, _ in cases)
        what = names[0] if len(names) == 1 else f"{count(len(names), 'agent')} of {subject}"
        yield saving(
            origin,
            subject,
            f"Switch off {what} in this project",
            tokens,
            f"{names[0]} {cases[0][1]}",
            (Evidence(f"{agent.name} {why}") for agent, why in cases),
            SwitchOff(names[0], tuple(names)),
            more=f"This adds a deny rule to .claude/settings.local.json for: {', '.join(names)}. "
            "It holds only for you and only here, and deletes nothing.",
        )


def _case_against(agent: Agent, situation: Situation) -> tuple[SuggestionOrigin, str] | None:
    if situation.calls.get(agent.name):
        return None
    if situation.stack.rules_out(techs := _techs(agent)):
        return "other-stack", f"is for {', '.join(techs)}, which this project does not use"
    # A command or an expert's team calls these, however seldom.
    is_on_call = agent.commands or "experts" in agent.path.parts
    is_seed = agent.plugin == f"{seed.CORE}@{seed.MARKETPLACE_NAME}"
    sessions = situation.sessions_with(agent)
    if sessions >= LEAST_SESSIONS and not is_on_call and not is_seed:
        return "unused", f"was not called in {sessions} sessions here"
    return None


def _techs(agent: Agent) -> tuple[str, ...]:
    """A project's own agent is never judged by its name alone."""
    named = () if agent.scope == "project" else stack.techs_in(slug(agent.short_name).split("-"))
    return agent.tech_stack or named
