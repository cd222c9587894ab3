"""What goes wrong with skills in silence."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from garden_tui.findings import Finding
from garden_tui.host.agents.repair import lost_words
from garden_tui.host.instructions import content
from garden_tui.host.instructions.faults import matches_a_file
from garden_tui.host.skills.skill import Skill
from garden_tui.project import Project
from garden_tui.text import frontmatter
from garden_tui.text.wording import count, shorten

_MEANS_KEYS = re.compile(
    r"[\s\ufeff]*---[ \t\r]*\n(?:(?!---).*\n)*?"
    r"(?:name|description|paths|allowed-tools|argument-hint|disable-model-invocation):"
)


def in_text(skill: Skill) -> Iterator[Finding]:
    """The faults that the file shows by itself."""
    path, name, fault = skill.source.path, skill.name, skill.matter.fault
    if skill.obstacle:
        yield Finding("warning", "not-loaded", path, None, f"not loaded: {skill.obstacle}", name)
    elif fault and _MEANS_KEYS.match(skill.text):
        message = f"Claude Code ignores all of its frontmatter: {fault.cause}"
        yield Finding("warning", "ignored-frontmatter", path, fault.line, message, name)
    else:
        if lost := lost_words(skill.text):
            message = f"Claude Code cuts the description short, and loses “{shorten(lost[1], 60)}”"
            yield Finding("warning", "cut-description", path, lost[0], message, name)
        yield from _void_paths(skill)


def unmatched_paths(project: Project, skill: Skill) -> Iterator[Finding]:
    """A user's skill may wait for the files of some other project."""
    if dotted := [glob for glob in skill.paths if glob.startswith("./")]:
        message = f"{dotted[0]} matches nothing, since it starts with ./"
    elif skill.paths and skill.source.scope == "project" and not can_match(project, skill):
        message = f"no file matches {', '.join(skill.paths)}, so the skill is not listed"
    else:
        return
    line = _line_of(skill, "paths")
    yield Finding("warning", "unmatched-paths", skill.source.path, line, message, skill.name)


def can_match(project: Project, skill: Skill) -> bool:
    places = project.places
    bases = {skill.source.path.parents[3], places.cwd}
    inside = (base for base in bases if base.is_relative_to(places.root))
    return any(matches_a_file(project, base, skill.paths) for base in inside)


def shadowed(skill: Skill, winner: Skill, where: str) -> Iterator[Finding]:
    """Nothing is lost where the two say the same."""
    if (skill.description, skill.matter.body) != (winner.description, winner.matter.body):
        message = f"never used, since {where} has the same name"
        yield Finding("warning", "shadowed-skill", skill.source.path, None, message, skill.name)


def over_budget(path: Path, names: Sequence[str], budget: int) -> Finding:
    message = (
        f"the listing of skills is past its {budget:,} characters, so Claude gets no description"
        f" of {count(len(names), 'skill')} ({shorten(', '.join(names), 60)}). Switch some off,"
        " or raise skillListingBudgetFraction"
    )
    return Finding("warning", "dropped-descriptions", path, None, message, names[0])


def _void_paths(skill: Skill) -> Iterator[Finding]:
    """`globs` is left alone, since skills are shared with tools that read it."""
    asked = skill.matter.keys.get("paths")
    is_for_all = not asked or asked in ("**", ["**"], "**/*", ["**/*"])
    if is_for_all or skill.paths or skill.is_manual:
        return
    cause = "ignores `paths` in commands and plugins"
    if not content.read_paths(asked):
        cause = "cannot read its `paths`"
    message = f"Claude Code {cause}, so it is listed in every session"
    line = _line_of(skill, "paths")
    yield Finding("warning", "void-paths", skill.source.path, line, message, skill.name)


def _line_of(skill: Skill, key: str) -> int | None:
    places = frontmatter.key_lines(skill.text, key)
    return places[-1].start + 1 if places else None
