"""The safe fixes for the faults of skills. Each is checked by reading the result."""

import os
import re

from garden_tui.findings import Finding
from garden_tui.host.agents.repair import requoted
from garden_tui.host.instructions.repair import respelt_paths
from garden_tui.host.part import Part
from garden_tui.host.skills import faults, parts
from garden_tui.host.skills import skill as skills
from garden_tui.host.skills.skill import FILE_NAME, Skill
from garden_tui.project import Project
from garden_tui.store.change import Draft

_RELATIVE_LINK = re.compile(r"\]\((?![a-z]+:|[#/])|\.\.?/")


def mend(project: Project, draft: Draft, part: Part, fault: Finding) -> str | None:
    if part.plugin or fault.code in ("shadowed-skill", "dropped-descriptions"):
        return None
    skill = parts.skill_of(project, part)
    if skill is None:
        return None
    if fault.code == "not-loaded":
        return _move(project, draft, skill)
    text = requoted(respelt_paths(draft.read(part.path) or "", "paths"))
    mended = skills.parse(skill.source, text)
    # A skill whose `paths` then matched nothing would vanish from the listing.
    would_vanish = mended.paths and not faults.can_match(project, mended)
    is_sound = not mended.matter.fault and not any(faults.in_text(mended))
    if text == skill.text or would_vanish or not is_sound:
        return None
    draft.write(part.path, text)
    return f"Mend the frontmatter of {part.name}, so that Claude Code reads it as it was meant"


def _move(project: Project, draft: Draft, skill: Skill) -> str | None:
    """Only a lone file that nothing else mentions, and whose own links would still hold."""
    path, places = skill.source.path, project.places
    is_misspelt = path.name != FILE_NAME and path.name.lower() == FILE_NAME.lower()
    is_flat = path.parent.name == "skills"
    if not skill.text or is_misspelt == is_flat or path.name == FILE_NAME or path.is_symlink():
        return None
    target = (path.parent if is_misspelt else path.with_suffix("")) / FILE_NAME
    if os.path.lexists(target) or (is_flat and _RELATIVE_LINK.search(skill.text)):
        return None
    if skill.source.scope != "project" or not places.git_dir:
        return None
    mention = path.name if is_flat else f"{path.parent.name}/{path.name}"
    if project.git.run("grep", "-lF", "--untracked", "-e", mention, ok=(0, 1)):
        return None
    draft.write(target, draft.read(path))
    draft.write(path, None)
    return f"Move {places.short(path)} to {places.short(target)}, where Claude Code finds it"
