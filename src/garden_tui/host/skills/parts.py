"""Skills and commands as parts of the garden: which are listed, and why the others are not."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from garden_tui.findings import Finding
from garden_tui.host import plugins, settings
from garden_tui.host.part import Loads, Part, PartState
from garden_tui.host.plugins import Plugin
from garden_tui.host.skills import faults, listing, options, sources
from garden_tui.host.skills import skill as skills
from garden_tui.host.skills.skill import Skill, SkillSource
from garden_tui.project import Project


def find(project: Project) -> list[Part]:
    all_settings = [settings.read(path) for path in settings.paths(project.places)]
    found_plugins, _ = plugins.find(project.places, all_settings)
    judge = _Judge(project, options.read(all_settings), found_plugins)
    read = _read(project, [*sources.own(project), *sources.of_plugins(found_plugins)])
    found = judge.with_free_aliases(list(_meant(read)))
    return judge.within_budget([(skill, judge.part(skill)) for skill in found])


def skill_of(project: Project, part: Part) -> Skill | None:
    """For a part of the user's or the project's."""
    found = _read(project, (s for s in sources.own(project) if s.path == part.path))
    return next(iter(found), None)


def _read(project: Project, found: Iterable[SkillSource]) -> list[Skill]:
    return [project.cached(s.path, partial(_examined, s), s) for s in dict.fromkeys(found)]


def _examined(source: SkillSource) -> Skill:
    skill = skills.read(source)
    return replace(skill, faults=tuple(faults.in_text(skill)))


def _meant(found: list[Skill]) -> Iterator[Skill]:
    """Without the files out of place that are only notes, or that load by another way."""
    is_any_astray = any(skill.source.obstacle for skill in found)
    loaded = {os.path.realpath(s.source.path) for s in found if is_any_astray and not s.obstacle}
    for skill in found:
        path, is_astray = skill.source.path, skill.source.obstacle and skill.matter.body
        is_note = not skill.is_described or path.stem.lower() == "readme"
        if not is_astray or not (is_note or os.path.realpath(path) in loaded):
            yield skill


class _Judge:
    """Takes the skills strongest first, and remembers which files and names are taken."""

    def __init__(self, project: Project, chosen: options.SkillOptions, found: list[Plugin]) -> None:
        self._project, self._short, self._options = project, project.places.short, chosen
        self._plugins = {plugin.id: plugin for plugin in found}
        self._files: dict[tuple[str, str], Skill] = {}
        self._names: dict[str, Skill] = {}

    def with_free_aliases(self, found: list[Skill]) -> Iterator[Skill]:
        """An alias goes to the first skill that asks for it, unless it is another's name."""
        owners = {skill.name: skill.name for skill in found if self._is_known_at_start(skill)}
        for skill in found:
            is_taken = owners.get(skill.alias, skill.name) != skill.name
            is_unlisted = is_taken or self._override(skill)[0] == "name-only"
            yield replace(skill, alias="") if is_unlisted else skill
            if skill.alias and self._is_known_at_start(skill):
                owners.setdefault(skill.alias, skill.name)

    def _is_known_at_start(self, skill: Skill) -> bool:
        plugin = self._plugins.get(skill.source.plugin)
        is_out = skill.obstacle or (plugin and (plugin.off or plugin.fault))
        return not (is_out or skill.paths or skill.source.subfolder)

    def part(self, skill: Skill) -> Part:
        source, sent = skill.source, listing.line(skill, self._options)
        override, _ = self._override(skill)
        if skill.obstacle or skill.is_manual or (source.plugin and not skill.is_described):
            sent = ""
        elif override == "name-only":
            sent = listing.bare_line(skill)
        loads, state, reason = self._verdict(skill)
        return Part(
            "skill",
            skill.name,
            source.scope,
            source.path,
            loads,
            reason,
            state,
            sent,
            skill.matter.body,
            source.plugin,
            faults=tuple(self._faults(skill, state)),
            alias=skill.alias,
        )

    def within_budget(self, judged: list[tuple[Skill, Part]]) -> list[Part]:
        listed = [skill for skill, part in judged if part.loads == "start"]
        name_only = {skill.name for skill in listed if self._override(skill)[0] == "name-only"}
        dropped = listing.dropped(self._project, listed, name_only, self._options)
        reason = "only its name is listed: no room is left for its description"
        names, found = [skill.name for skill in listed if skill.name in dropped], []
        for skill, part in judged:
            if part.loads == "start" and part.name in dropped:
                more = []
                if part.name == names[0]:  # one finding speaks for them all
                    more = [faults.over_budget(part.path, names, self._options.budget)]
                bare = listing.bare_line(skill)
                found.append(replace(part, sent=bare, reason=reason, faults=(*part.faults, *more)))
            else:
                found.append(part)
        return found

    def _faults(self, skill: Skill, state: PartState) -> Iterator[Finding]:
        if state == "on":
            yield from skill.faults
            yield from faults.unmatched_paths(self._project, skill)
        elif state == "broken" and skill.obstacle:
            yield from skill.faults
        elif state == "shadowed" and self._first_name(skill) is skill:
            winner = self._names[skill.name]
            yield from faults.shadowed(skill, winner, self._short(winner.source.path))

    def _verdict(self, skill: Skill) -> tuple[Loads, PartState, str]:
        source, plugin = skill.source, self._plugins.get(skill.source.plugin)
        if plugin and plugin.off:
            return "never", "off", plugin.off
        if obstacle := (plugin and plugin.fault) or skill.obstacle:
            return "never", "broken", obstacle
        if (first := self._first_name(skill)) is not skill:
            return "never", "shadowed", f"the same file loads as {first.name}"
        override, where = self._override(skill)
        if override == "off":
            return "never", "off", f"off in {where}"
        if skill.is_manual or (plugin and not skill.is_described):
            if not skill.is_in_menu:
                return "never", "on", "hidden from both Claude and the / menu"
            why = "" if skill.is_manual else ", as it has no description"
            return "on-demand", "on", f"not listed{why}; runs when you type /{skill.name}"
        if not skill.paths and not source.subfolder:
            winner = self._names.setdefault(skill.name, skill)
            if winner is not skill:
                return "never", "shadowed", f"shadowed by {self._short(winner.source.path)}"
        return self._when_listed(skill)

    def _when_listed(self, skill: Skill) -> tuple[Loads, PartState, str]:
        source, (override, where) = skill.source, self._override(skill)
        if override == "user-invocable-only":
            return "on-demand", "off", f"not listed, by {where}; runs when you type /{skill.name}"
        if denier := self._options.denied.get("*"):
            return "never", "off", f"off: {self._short(denier)} denies every skill"
        if skill.paths:
            return "on-demand", "on", f"listed once Claude touches {', '.join(skill.paths)}"
        if source.subfolder:
            folder = self._short(source.subfolder)
            return "on-demand", "on", f"listed once Claude reads a file in {folder}"
        if denier := self._options.denied.get(skill.name):
            return "start", "on", f"still listed, though {self._short(denier)} denies its use"
        if override == "name-only":
            return "start", "on", f"only its name is listed, by {where}"
        return "start", "on", "listed in every request"

    def _first_name(self, skill: Skill) -> Skill:
        """The skill under whose name this file loads."""
        source = skill.source
        if source.inline is not None:
            return skill
        return self._files.setdefault((source.plugin, os.path.realpath(source.path)), skill)

    def _override(self, skill: Skill) -> tuple[str, str]:
        """The value, and the file that sets it. Overrides miss a plugin's skills."""
        found = None if skill.source.plugin else self._options.overrides.get(skill.name)
        return (found[0], self._short(found[1])) if found else ("on", "")
