"""Where text for the host can be written, so that it is read and nothing else stops loading."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from garden_tui.errors import BadFile, Refusal
from garden_tui.host.instructions.imports import real
from garden_tui.host.instructions.loading import AGENTS_FILES, CLAUDE_FILES, load_instructions
from garden_tui.places import is_instructions
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.store.change import Draft, Edit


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
            try:
                project.door.safeguards.check(Edit(path, "", ""))
            except BadFile:
                continue
            yield path


def root_file(project: Project, draft: Draft, rule: Path) -> Path:
    """The file for what concerns the whole project. `rule` is the last resort."""
    if loaded := next(loaded_root_files(project, draft), None):
        return loaded
    path = project.places.root / "CLAUDE.md"
    is_free = not path.is_symlink() and not files.read_if_possible(path).strip()
    return path if is_free and not would_hide_agents_md(project, draft, path) else rule


def would_hide_agents_md(project: Project, draft: Draft, path: Path) -> bool:
    """Whether text in this file would switch an `AGENTS.md` off, for the user or for a teammate."""
    if path.name != "CLAUDE.md" or ".claude/rules/" in path.as_posix():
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


def note_if_ignored(project: Project, draft: Draft, path: Path) -> None:
    if is_ignored(project, path):
        name = project.places.relative(real(path))
        draft.notes.append(f"Git ignores {name}, so this stays on your machine")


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
