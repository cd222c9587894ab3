"""Where text for the host can be written, so that it is read and nothing else stops loading."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from garden_tui.errors import BadFile, Refusal
from garden_tui.host.instructions.imports import real
from garden_tui.host.instructions.loading import (
    AGENTS_FILES,
    CLAUDE_FILES,
    LOCAL_FILE,
    load_instructions,
)
from garden_tui.places import is_instructions
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.store.change import Draft, Edit
from garden_tui.text.wording import slug


def past_stub(project: Project, path: Path) -> Path:
    """The instruction file that a symlink names, if git checked the link out as text."""
    root, text = project.places.root, files.read_if_possible(path, limit=1024)
    if not text.endswith(".md") or not text.isprintable():
        return path
    named = real(path.parent / text)
    is_inside = named.is_relative_to(root) and ".git" not in named.relative_to(root).parts
    can_follow = is_inside and is_instructions(named) and os.path.isfile(named)
    return named if can_follow and path in project.door.safeguards.absentees().stubs else path


def loaded_root_files(project: Project, draft: Draft) -> Iterator[Path]:
    """The root's own shared files that the host loads and that can be written, best first."""
    root = project.places.root
    found = load_instructions(project, draft, root, subfolders=())
    loaded = {file.path for file in found.loading("start")}
    for name in (*CLAUDE_FILES, *AGENTS_FILES):
        if root / name in loaded:
            path = past_stub(project, root / name)
            if is_writable(project, path):
                yield path


def is_writable(project: Project, path: Path) -> bool:
    try:
        project.door.safeguards.check(Edit(path, "", ""))
    except BadFile:
        return False
    return True


def would_load(project: Project, rule: Path) -> bool:
    """Whether a rule of this name, which need not exist, could be written and would be read."""
    if not is_writable(project, rule):
        return False
    draft = Draft()
    draft.write(rule, "text")
    file = load_instructions(project, draft, project.places.root, ()).find(rule)
    return file is not None and file.loads != "never"


def free_rule(project: Project, draft: Draft, subject: str) -> Path:
    folder, name = project.places.root / ".claude/rules", slug(subject) or "folder"
    paths = (folder / (f"{name}-{n}.md" if n > 1 else f"{name}.md") for n in count(1))
    return next(path for path in paths if not os.path.lexists(path) and draft.read(path) is None)


def in_place_of(project: Project, draft: Draft, hider: Path, rule: Path) -> Path:
    """For a `CLAUDE.md` that must not be started: the `AGENTS.md` beside it, or the root's file."""
    folder = hider.parent.parent if hider.parent.name == ".claude" else hider.parent
    loaded = {f.path for f in load_instructions(project, draft, folder, ()).loading("start")}
    beside = (folder / name for name in AGENTS_FILES if folder / name in loaded)
    own = (path for path in beside if is_writable(project, path))
    return next(own, None) or root_file(project, draft, rule)


def root_file(project: Project, draft: Draft, rule: Path) -> Path:
    """The file for what concerns the whole project. `rule` is the last resort."""
    if loaded := next(loaded_root_files(project, draft), None):
        return loaded
    path = project.places.root / "CLAUDE.md"
    is_free = not path.is_symlink() and not files.read_if_possible(path).strip()
    return path if is_free and not would_hide_agents_md(project, draft, path) else rule


def would_hide_agents_md(project: Project, draft: Draft, path: Path) -> bool:
    """Whether text in this file would switch an `AGENTS.md` off, for the user or for a teammate."""
    if path.name not in ("CLAUDE.md", LOCAL_FILE) or ".claude/rules/" in path.as_posix():
        return False
    folder = path.parent.parent if path.parent.name == ".claude" else path.parent
    here = load_instructions(project, draft, folder, subfolders=())
    if any(file.path == path for file in here.loading("start")):
        return False
    for file in load_instructions(project, draft, folder).files:
        # A personal file, or one above the project, hides it on this machine only.
        hider = file.because_of if file.cause == "hidden" else None
        is_shared = hider and hider.name == "CLAUDE.md" and project.places.root in hider.parents
        is_read = file.loads != "never" or (hider and not is_shared)
        if file.path.name == "AGENTS.md" and file.cause != "imported" and is_read:
            return True
    return False


def note_if_unread(project: Project, draft: Draft, path: Path) -> None:
    """Say so if the host will not read this instruction file, or a file that one imports."""
    found = load_instructions(project, draft, subfolders=[path.parent])
    file = found.find(path)
    if file and file.loads != "never":
        return
    failed = (i for f in found.files for i in f.imports if real(i.target) == real(path))
    reason = file.reason if file else next((i.reason for i in failed), "nothing loads it from here")
    if file and file.because_of and past_stub(project, file.because_of) == path:
        link = project.places.short(file.because_of)
        reason = f"git checked out {link}, the link to it, as text (see `core.symlinks`)"
    draft.notes.append(f"Claude Code does not read {project.places.short(path)}: {reason}")


def is_ignored(project: Project, path: Path) -> bool:
    places, file = project.places, real(path)
    if not (places.git_dir and places.git_common_dir and file.is_relative_to(places.root)):
        return False
    name = places.relative(file)

    def ask_git() -> bool:
        with suppress(Refusal):
            is_named = project.git.ignored([name])
            return bool(is_named) and not project.git.run("ls-files", "--", f":(literal){name}")
        return False

    # Each item in the queue is planned, so git is asked again only when its lists have changed.
    lists = [places.git_common_dir / "info/exclude", *(f / ".gitignore" for f in file.parents)]
    variant = ("ignored", name, *map(files.read_if_possible, lists))
    return project.cached(places.git_dir / "index", ask_git, variant)
