"""Finds a project's experts in all their layouts, and its instructions."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from garden_tui.errors import BadFile, Finding
from garden_tui.expertise import markdown_reading, yaml_reading
from garden_tui.expertise.markdown_reading import holds_expertise
from garden_tui.expertise.model import Document, Expert, Kind
from garden_tui.places import Places
from garden_tui.store import files

EXPERTISE_FILE = "expertise.yaml"
INSTRUCTION_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md")
MAX_FOLDERS = 5000  # links are followed, but not over the whole disk
NOT_OURS = {"node_modules", "worktrees", ".git", ".cache"}
_ROLE_ORDER = ("build", "plan")

READERS: dict[Kind, Callable[[Path, str], Document]] = {
    "yaml": yaml_reading.read,
    "embedded": markdown_reading.read_embedded,
    "instructions": markdown_reading.read_instructions,
}
Load = Callable[[Path, Kind], Document]


def discover(places: Places, cache: files.FileCache[Document]) -> list[Expert]:
    """Experts by name, then instructions. Unchanged files come from `cache`."""

    def load(path: Path, kind: Kind) -> Document:
        return cache.get(path, partial(_load, path, kind), kind)

    folders = [f for f in places.project_folders if f.is_relative_to(places.root)] or [places.root]
    paths = [path for folder in reversed(folders) for path in _candidates(folder, places)]
    return assemble(_once_each(paths), places.root, load)


def assemble(paths: Iterable[Path], root: Path, load: Load) -> list[Expert]:
    """The experts that these files make up."""
    by_folder: dict[Path, list[Path]] = {}
    instructions = []
    for path in paths:
        if is_instructions(path.relative_to(root)):
            name = path.relative_to(root).as_posix().removeprefix(".claude/")
            name = ".claude/CLAUDE.md" if path == root / ".claude/CLAUDE.md" else name
            instructions.append(Expert(name, "instructions", (load(path, "instructions"),)))
        elif ".claude" in path.relative_to(root).parts:
            by_folder.setdefault(path.parent, []).append(path)
    experts = [e for folder, inside in by_folder.items() for e in _experts(folder, inside, load)]
    return [*sorted(_told_apart(experts, root), key=lambda e: e.domain.lower()), *instructions]


def is_instructions(relative: Path) -> bool:
    in_rules = "/.claude/rules/" in f"/{relative.as_posix()}" and relative.suffix == ".md"
    return in_rules or relative.name in ("CLAUDE.md", "AGENTS.md")


def _load(path: Path, kind: Kind) -> Document:
    try:
        text = files.read(path)
        if text is None:
            raise BadFile(path, "a link that leads nowhere")
    except BadFile as error:
        return Document(path, "", (), (Finding("error", "unreadable", path, None, error.cause),))
    return READERS[kind](path, text)


def _candidates(folder: Path, places: Places) -> Iterator[Path]:
    yield from (folder / name for name in INSTRUCTION_FILES if os.path.lexists(folder / name))
    seen: set[Path] = set()
    for here, folders, names in os.walk(folder / ".claude", followlinks=True):
        real = Path(os.path.realpath(here))
        is_host_data = real.parent == places.host and real.name not in ("agents", "commands")
        if real in seen or is_host_data or len(seen) >= MAX_FOLDERS:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(set(folders) - NOT_OURS)
        wanted = (n for n in sorted(names) if n == EXPERTISE_FILE or n.endswith(".md"))
        yield from (Path(here, name) for name in wanted)


def _once_each(paths: Iterable[Path]) -> list[Path]:
    """`CLAUDE.md` is often a link to `AGENTS.md`; that is one file, under its first name."""
    first_names: dict[str, Path] = {}
    for path in paths:
        is_linkable = path.name in ("CLAUDE.md", "AGENTS.md", EXPERTISE_FILE)
        first_names.setdefault(os.path.realpath(path) if is_linkable else str(path), path)
    return list(first_names.values())


def _experts(folder: Path, paths: list[Path], load: Load) -> Iterator[Expert]:
    others = [path for path in paths if path.suffix == ".md"]
    if folder / EXPERTISE_FILE in paths:
        team = [p for p in others if "commands" in folder.parts or _has_frontmatter(p, load)]
        yield Expert(folder.name, "yaml", (load(folder / EXPERTISE_FILE, "yaml"),), tuple(team))
    elif "commands" in folder.parts:
        documents = [load(path, "embedded") for path in others]
        holders = sorted((d for d in documents if holds_expertise(d.text)), key=_role)
        if folder.name in ("commands", "experts") or "experts" not in folder.parts:
            yield from (Expert(_domain(d.path.stem), "embedded", (d,)) for d in holders)
        elif holders:
            yield Expert(_domain(folder.name), "embedded", tuple(holders), tuple(others))


def _has_frontmatter(path: Path, load: Load) -> bool:
    return load(path, "embedded").text.lstrip("\ufeff").startswith("---")


def _role(document: Document) -> int:
    stem = document.path.stem
    return next((n for n, role in enumerate(_ROLE_ORDER) if stem.endswith(role)), len(_ROLE_ORDER))


def _domain(name: str) -> str:
    return re.sub(r"(?<=.)[-_]expert$", "", name)


def _told_apart(experts: list[Expert], root: Path) -> Iterator[Expert]:
    """Of two experts with one name, the second is called by its folder."""
    seen: Counter[str] = Counter()
    for expert in experts:
        seen[expert.domain] += 1
        place = expert.path.parent if expert.team or expert.kind == "yaml" else expert.path
        name = place.relative_to(root).as_posix().removeprefix(".claude/")
        yield expert if seen[expert.domain] == 1 else replace(expert, domain=name)
