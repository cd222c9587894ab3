"""The expert or instruction file that a target's name stands for, started if need be."""

import os
import posixpath
from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.experts.curator import new_expert, rule_files
from garden_tui.experts.curator.desk import Desk
from garden_tui.experts.discovery import instructions_name
from garden_tui.experts.model import Document, Expert
from garden_tui.host.instructions import placement
from garden_tui.host.instructions.imports import real
from garden_tui.host.instructions.loading import LOCAL_FILE
from garden_tui.host.personal import keep_out_of_git
from garden_tui.places import is_instructions
from garden_tui.queue.delta import Delta


def receiver(desk: Desk, delta: Delta) -> Expert:
    expert = desk.find(delta.domain) or instructions_at(desk, delta.domain)
    if expert is None and delta.domain.lower().endswith(".md"):
        raise Refusal(f"{delta.domain} is not one of this project's instruction files")
    if expert is None:
        return new_expert.plant(desk, delta)
    if expert.kind != "instructions" or expert.read_only:
        return expert
    project, draft = desk.project, desk.draft
    path = placement.past_stub(project, expert.path)
    if placement.would_hide_agents_md(project, draft, path):
        if path.name == LOCAL_FILE:  # any other file would share what was meant to be personal
            raise Refusal(f"{delta.domain} would switch AGENTS.md off; choose another target")
        path = placement.in_place_of(project, draft, path, rule_files.for_lessons(desk, ()))
        name = project.places.short(path)
        draft.notes.append(f"Goes to {name}, since {delta.domain} would switch AGENTS.md off")
    if path.name == LOCAL_FILE and draft.read(path) is None:
        keep_out_of_git(draft, project.places, path)
    rule_files.make_room(desk, path, delta.scope)
    return desk.current(_instructions(desk, path))


def instructions_at(desk: Desk, name: str) -> Expert | None:
    """By its path from the root, or as `rules/NAME.md`. The file need not exist yet."""
    relative = Path(posixpath.normpath(name))
    if relative.is_absolute() and relative.is_relative_to(desk.root):
        relative = relative.relative_to(desk.root)
    is_inside = not relative.is_absolute() and {"..", ".git"}.isdisjoint(relative.parts)
    if not is_inside or not name.isprintable():
        return None
    if relative.parts[:1] == ("rules",) and not (desk.root / relative).exists():
        relative = ".claude" / relative
    expert = _instructions(desk, desk.root / relative)
    if expert in desk.experts:
        return expert
    if not (is_instructions(relative) or relative.name == LOCAL_FILE):
        return None
    folder = relative.as_posix().removesuffix(relative.name).partition(".claude/")[0]
    if not os.path.isdir(desk.root / folder):
        raise Refusal(f"{name} cannot take a lesson: there is no folder {folder}")
    return expert


def _instructions(desk: Desk, path: Path) -> Expert:
    known = (e for e in desk.experts if e.kind == "instructions" and real(e.path) == real(path))
    new = Expert(instructions_name(path, desk.root), "instructions", (Document(path),))
    return next(known, new)
