"""Finds a project's experts in all their layouts, and its instructions."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from garden_tui.errors import BadFile, Refusal
from garden_tui.experts.formats import markdown_reader, yaml_reader
from garden_tui.experts.formats.markdown_reader import expertise_heading
from garden_tui.experts.model import Document, Expert, ExpertKind
from garden_tui.findings import Finding
from garden_tui.host.instructions import placement
from garden_tui.host.instructions.imports import real
from garden_tui.host.instructions.loading import load_instructions
from garden_tui.places import EXPERTISE_FILE, MAX_FOLDERS, Places, is_instructions
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.text.lines import BOM

INSTRUCTION_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md")
_LINKED = ("CLAUDE.md", "AGENTS.md")
_READ_FIRST = ("agents", "commands", "rules")  # so that a huge folder beside them hides nothing
NOT_OURS = {"node_modules", "worktrees", ".git", ".cache"}

READERS: dict[ExpertKind, Callable[[Path, str], Document]] = {
    "yaml": yaml_reader.read,
    "embedded": markdown_reader.read_embedded,
    "instructions": markdown_reader.read_instructions,
}


def find_experts(project: Project) -> list[Expert]:
    """Experts by name, then instructions."""
    places = project.places

    def read(path: Path) -> str:
        return project.cached(path, partial(files.read_if_possible, path), "text")

    def loaded(expert: Expert) -> Expert:
        kind, paths = expert.kind, (document.path for document in expert.documents)
        documents = (project.cached(path, partial(_load, path, kind), kind) for path in paths)
        return replace(expert, documents=tuple(documents))

    folders = _own_folders(places)
    paths = [path for folder in reversed(folders) for path in _candidates(folder, places)]
    paths = [placement.past_stub(project, p) if p.name in _LINKED else p for p in paths]
    experts = assemble(_once_each(paths), places.root, read)
    return [loaded(expert) for expert in (*experts, *_other_instructions(project, experts))]


def _other_instructions(project: Project, known: list[Expert]) -> Iterator[Expert]:
    """Those of subfolders, of parent folders and of the user, local ones, and imports."""
    places, names = project.places, {expert.domain for expert in known}
    seen = {real(document.path) for expert in known for document in expert.documents}
    for file in load_instructions(project, start=places.root).files:
        is_inside = places.root in file.path.parents
        path = placement.past_stub(project, file.path) if file.path.name in _LINKED else file.path
        if real(path) in seen or (file.loads == "never" and not is_inside):
            continue
        seen.add(real(path))
        name, read_only = places.short(path), ""
        if not is_inside:
            read_only = "it lies outside the project"
        elif path.suffix != ".md":
            read_only = "it is not Markdown"
        name = f"./{name}" if name in names else name
        yield Expert(name, "instructions", (Document(path),), read_only=read_only)


def own_experts(project: Project) -> list[Expert]:
    """Those that may be checked against this project, and changed."""
    return [expert for expert in find_experts(project) if not expert.read_only]


def find_expert(project: Project, domain: str) -> Expert:
    experts = find_experts(project)
    for expert in experts:
        if domain == expert.domain:
            return expert
    known = ", ".join(expert.domain for expert in experts) or "none"
    raise Refusal(f"no expert is named {domain} (there are: {known})")


def assemble(paths: Iterable[Path], root: Path, read: Callable[[Path], str]) -> list[Expert]:
    """The experts that these files make up. Their documents are empty, apart from their paths."""
    by_folder: dict[Path, list[Path]] = {}
    instructions = []
    for path in paths:
        if is_instructions(path.relative_to(root)):
            name = instructions_name(path, root)
            instructions.append(Expert(name, "instructions", (Document(path),)))
        elif ".claude" in path.relative_to(root).parts:
            by_folder.setdefault(path.parent, []).append(path)
    experts = [e for folder, inside in by_folder.items() for e in _experts(folder, inside, read)]
    return [*sorted(_told_apart(experts, root), key=lambda e: e.domain.lower()), *instructions]


def instructions_name(path: Path, root: Path) -> str:
    name = path.relative_to(root).as_posix()
    return name if name == ".claude/CLAUDE.md" else name.removeprefix(".claude/")


def _load(path: Path, kind: ExpertKind) -> Document:
    try:
        text = files.read(path)
        if text is None:
            raise BadFile(path, "a link that leads nowhere")
    except BadFile as error:
        problem = Finding("error", "unreadable", path, None, error.cause, blocks_writing=True)
        return Document(path, problems=(problem,))
    return READERS[kind](path, text)


def _candidates(folder: Path, places: Places) -> Iterator[Path]:
    yield from (folder / name for name in INSTRUCTION_FILES if os.path.lexists(folder / name))
    found = claude_files(folder, places)
    yield from (path for path in found if path.name == EXPERTISE_FILE or path.suffix == ".md")


def claude_files(folder: Path, places: Places) -> Iterator[Path]:
    """The files under a folder's `.claude`, without caches, worktrees and the host's own data."""
    for here, names in islice(_walk(folder, places), MAX_FOLDERS):
        yield from (Path(here, name) for name in sorted(names))


def unread_folders(places: Places) -> Iterator[Path]:
    """Under each `.claude` that is past the limit, the first folder that is left out."""
    for folder in _own_folders(places):
        past = islice(_walk(folder, places), MAX_FOLDERS, MAX_FOLDERS + 1)
        yield from (Path(here) for here, _ in past)


def _own_folders(places: Places) -> list[Path]:
    return [f for f in places.project_folders if f.is_relative_to(places.root)] or [places.root]


def _walk(folder: Path, places: Places) -> Iterator[tuple[str, list[str]]]:
    seen: set[Path] = set()
    for here, folders, names in os.walk(folder / ".claude", followlinks=True):
        real = Path(os.path.realpath(here))
        is_host_data = real.parent == places.host and real.name not in ("agents", "commands")
        if real in seen or is_host_data:
            folders.clear()
            continue
        first = () if seen else _READ_FIRST
        seen.add(real)
        folders[:] = sorted(set(folders) - NOT_OURS, key=lambda name: (name not in first, name))
        yield here, names


def _once_each(paths: Iterable[Path]) -> list[Path]:
    """`CLAUDE.md` is often a link to `AGENTS.md`; that is one file, under its first name."""
    first_names: dict[str, Path] = {}
    for path in paths:
        is_linkable = path.name in (*_LINKED, EXPERTISE_FILE)
        first_names.setdefault(os.path.realpath(path) if is_linkable else str(path), path)
    return list(first_names.values())


def _experts(folder: Path, paths: list[Path], read: Callable[[Path], str]) -> Iterator[Expert]:
    others, is_commands = [p for p in paths if p.suffix == ".md"], "commands" in folder.parts
    if folder / EXPERTISE_FILE in paths:
        team = [p for p in others if is_commands or read(p).lstrip(BOM).startswith("---")]
        yield Expert(folder.name, "yaml", (Document(folder / EXPERTISE_FILE),), tuple(team))
    elif is_commands:
        holders = [Document(p) for p in sorted(others, key=_role) if expertise_heading(read(p))]
        if folder.name in ("commands", "experts") or "experts" not in folder.parts:
            yield from (Expert(_domain(d.path.stem), "embedded", (d,)) for d in holders)
        elif holders:
            yield Expert(_domain(folder.name), "embedded", tuple(holders), tuple(others))


def _role(path: Path) -> tuple[bool, bool]:
    """The build command sorts first, so that new entries go to it; then the plan command."""
    return not path.stem.endswith("build"), not path.stem.endswith("plan")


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
