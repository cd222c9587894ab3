"""The folders that the host takes agents from, and the files that it finds in them."""

import os
from collections.abc import Iterator
from pathlib import Path

from garden_tui.host.settings import managed_folder
from garden_tui.places import MAX_FOLDERS, Places, Scope


def agent_folders(places: Places) -> list[tuple[Scope, Path]]:
    """Strongest first: for one name, the first folder that has it wins."""
    project = [folder / ".claude/agents" for folder in places.project_folders]
    if places.main_checkout != places.root and not os.path.isdir(project[-1]):
        project.append(places.main_checkout / ".claude/agents")
    user = places.host / "agents"
    own: list[tuple[Scope, Path]] = [("project", folder) for folder in project if folder != user]
    return [("user", managed_folder() / ".claude/agents"), *own, ("user", user)]


def scan(folder: Path, is_plugin: bool = False) -> list[tuple[Path, str | None]]:
    """Each Markdown file under `folder`, or a folder that cannot be entered, with the cause.

    The order is the host's, in which the last file of a name wins.
    """
    budget = iter(range(MAX_FOLDERS))
    found = _walk(str(folder), (), is_plugin, budget) if os.path.isdir(folder) else ()
    start = len(os.path.join(folder, ""))  # joining a name is quicker than parsing a whole path
    return [(folder / path[start:], cause) for path, cause in sorted(found, key=lambda f: f[0])]


def _walk(
    folder: str, above: tuple[str, ...], is_plugin: bool, budget: Iterator[int]
) -> Iterator[tuple[str, str | None]]:
    real = os.path.realpath(folder)
    if real in above:
        yield folder, "a symlink loop"
        return
    if next(budget, None) is None or len(above) > 100:
        yield folder, f"past the limit of {MAX_FOLDERS:,} folders, or 100 levels"
        return
    try:
        entries = list(os.scandir(folder))
    except OSError as error:
        yield folder, error.strerror
        return
    for entry in entries:
        is_link = entry.is_symlink()
        if is_plugin and is_link:
            continue
        if os.path.isdir(entry) if is_link else entry.is_dir():
            if entry.name.lower() != "node_modules":
                yield from _walk(entry.path, (*above, real), is_plugin, budget)
        elif (entry.name.lower() if is_plugin else entry.name).endswith(".md"):
            yield entry.path, None
