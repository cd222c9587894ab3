"""Switching an instruction file off and on, with the host's `claudeMdExcludes`."""

import re
from collections.abc import Iterator
from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.host import settings, settings_edit
from garden_tui.host.instructions import options
from garden_tui.host.instructions.faults import ignores_any
from garden_tui.host.instructions.imports import real
from garden_tui.host.instructions.loading import LOCAL_FILE, Instructions, load_instructions
from garden_tui.host.instructions.survey import survey
from garden_tui.host.part import Part
from garden_tui.project import Project
from garden_tui.store.change import Draft
from garden_tui.text import globs
from garden_tui.text.wording import name_or_count

_KEYS = ("claudeMdExcludes",)
_SPECIAL = re.compile(r"[*?\[\]{}()!|\\]")


def switch_off(project: Project, draft: Draft, part: Part, local: bool) -> None:
    if part.state == "broken":
        raise Refusal(f"{part.name} does not load anyway: {part.reason}")
    places, before = project.places, load_instructions(project, draft)
    if options.read(project, draft).excluder(part.path, real(part.path)):
        return
    pattern, paths = _literal(part.path.as_posix()), [settings.local_path(places)]
    if part.scope == "user" and not local:
        paths = [places.host / "settings.json"]
    elif not local and (shared := _shared_pattern(project, part.path)):
        # A session in a subfolder does not read the root's shared file.
        pattern = shared
        paths = [places.root / ".claude/settings.json", *paths * (places.cwd != places.root)]
    elif not local and _is_shared(project, part.path):
        draft.notes.append(
            f"Only for you, in this checkout: a pattern that finds {part.name} wherever the "
            "project is cloned would leave out other files of that name too"
        )
    if other := next(_others(project, pattern, part.path), None):
        raise Refusal(f"no pattern tells {part.name} from {places.short(other)}")
    for path in paths:
        settings_edit.add(draft, places, path, _KEYS, pattern)
    _note_effects(project, draft, part, before)


def switch_on(project: Project, draft: Draft, part: Part) -> None:
    places, before = project.places, load_instructions(project, draft)
    excludes = options.read(project, draft).excludes
    shared = places.root / ".claude/settings.json"
    if places.cwd != places.root:
        excludes[shared] = settings.read(shared).values.get(*_KEYS, [])
    for path, patterns in excludes.items():
        hitting = [pattern for pattern in patterns if _hits(pattern, part.path)]
        for pattern in hitting:
            if obstacle := _why_kept(project, path, pattern, part.path):
                where = f"`{pattern}` in {places.short(path)}"
                raise Refusal(f"{part.name} is still off: {where} {obstacle}")
        settings_edit.remove(draft, path, _KEYS, hitting.__contains__)
    settings_edit.restore_spelling(project, draft)
    file = load_instructions(project, draft).find(part.path)
    if file and file.loads == "never":
        if part.state != "off":
            raise Refusal(f"{part.name} is not switched off: {file.reason}")
        draft.notes.append(f"{part.name} still does not load: {file.reason}")
    _note_effects(project, draft, part, before)


def _literal(name: str) -> str:
    """With `?` for the characters of globs, since a backslash is not an escape on every system."""
    return _SPECIAL.sub("?", name)


def _is_shared(project: Project, path: Path) -> bool:
    is_inside = project.places.root in path.parents and path.name != LOCAL_FILE
    return is_inside and not ignores_any(project, [project.places.relative(path)])


def _shared_pattern(project: Project, path: Path) -> str | None:
    """Patterns match absolute paths, so one for every clone can only name the path's end."""
    name = project.places.relative(path)
    if not _is_shared(project, path) or "/" not in name or name == ".claude/CLAUDE.md":
        return None  # it would also match in subfolders, or a teammate's own ~/.claude/CLAUDE.md
    pattern = f"**/{_literal(name)}"
    return None if any(_others(project, pattern, path)) else pattern


def _hits(pattern: str, path: Path) -> bool:
    return any(globs.matches_whole([pattern], name.as_posix()) for name in {path, real(path)})


def _others(project: Project, pattern: str, path: Path) -> Iterator[Path]:
    """The other files that a pattern leaves out, for a session in any folder."""
    places = project.places
    known = load_instructions(project, start=places.root).files
    paths = [file.path for file in known if file.cause != "main-checkout"]
    paths += [places.root / n for n in survey(project).files if n.endswith(f"/{path.name}")]
    return (other for other in paths if real(other) != real(path) and _hits(pattern, other))


def _why_kept(project: Project, file: Path, pattern: str, path: Path) -> str | None:
    if settings.is_managed(file):
        return "was set by an administrator"
    if other := next(_others(project, pattern, path), None):
        return f"also leaves out {project.places.short(other)}. Narrow it by hand"
    is_users = file == project.places.host / "settings.json"
    if is_users and "*" in pattern and project.places.host not in path.parents:
        return "holds for your other projects too. Narrow it by hand"
    return None


def _note_effects(project: Project, draft: Draft, part: Part, before: Instructions) -> None:
    """A `CLAUDE.md` hides an `AGENTS.md`, and any file takes its imports with it."""
    was, now = (
        [file.path for file in found.files if file.loads != "never" and file.path != part.path]
        for found in (before, load_instructions(project, draft))
    )
    for paths, others, words in ((now, was, "starts"), (was, now, "stops")):
        if names := [project.places.short(path) for path in paths if path not in others]:
            listed = ", ".join(names) if len(names) <= 5 else name_or_count(names, "other file")
            draft.notes.append(f"Claude Code then {words} loading {listed}")
