"""Which of the project's files an instruction file speaks for."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from garden_tui.host.instructions import content
from garden_tui.host.instructions.loading import LOCAL_FILE, load_instructions
from garden_tui.places import is_instructions
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.text import globs


@dataclass(frozen=True)
class Coverage:
    """With neither field, the whole project."""

    folder: str = ""
    """Ends with a slash."""
    paths: tuple[str, ...] = ()
    """A rule's globs, which start from the folder."""

    def among(self, names: Iterable[str]) -> list[str]:
        inside = [name.removeprefix(self.folder) for name in names if name.startswith(self.folder)]
        matched = globs.matching(self.paths, inside) if self.paths else inside
        return [self.folder + name for name in matched]


def coverage_of(project: Project, path: Path) -> Coverage:
    """A rule's `paths`, or else the file's folder. An import covers what its importer does."""
    root, seen = project.places.root, set()
    while not (is_instructions(path) or path.name == LOCAL_FILE):
        seen.add(path)
        file = load_instructions(project, start=root).find(path)
        if not file or not file.because_of or file.because_of in seen:
            return Coverage()
        path = file.because_of
    if not path.is_relative_to(root):
        return Coverage()
    name = path.relative_to(root).as_posix()
    is_rule = ".claude/rules/" in name
    paths = content.parse(files.read_if_possible(path)).paths if is_rule else ()
    return Coverage(name.removesuffix(path.name).partition(".claude/")[0], paths)
