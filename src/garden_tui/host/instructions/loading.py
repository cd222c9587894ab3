"""Finds every instruction file, and works out as the host does whether it loads."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from garden_tui.errors import BadFile
from garden_tui.host.instructions import content, imports, options
from garden_tui.host.instructions.file import REASONS, Cause, Import, InstructionFile, Loads
from garden_tui.host.instructions.imports import real
from garden_tui.host.instructions.survey import survey
from garden_tui.places import MAX_FOLDERS, Scope
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.store.change import Draft

CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md")
LOCAL_FILE = "CLAUDE.local.md"
AGENTS_FILES = ("AGENTS.md", ".claude/AGENTS.md")
_WHEN: tuple[Loads, ...] = ("start", "on-demand", "never")


@dataclass(frozen=True)
class Instructions:
    files: tuple[InstructionFile, ...]
    """The user's, then each folder's from the top down, then every `AGENTS.md`."""

    def loading(self, when: Loads) -> list[InstructionFile]:
        return [file for file in self.files if file.loads == when]

    def local(self) -> set[Path]:
        """The real paths of each `CLAUDE.local.md`, and of all that loads only through one."""
        found: set[Path] = set()
        for file in self.files:  # an importer comes before its imports
            importer = file.because_of and real(file.because_of)
            if file.path.name == LOCAL_FILE or (file.loads != "never" and importer in found):
                found.add(real(file.path))
        return found

    def find(self, path: Path) -> InstructionFile | None:
        """The file with this content: of its several names, the one that loads soonest."""
        wanted = real(path)
        same = (file for file in self.files if real(file.path) == wanted)
        return min(same, key=lambda file: _WHEN.index(file.loads), default=None)


def load_instructions(
    project: Project,
    draft: Draft | None = None,
    start: Path | None = None,
    subfolders: Iterable[Path] | None = None,
) -> Instructions:
    """What a session in `start`, or in the current folder, would get once `draft` is applied.

    Files are looked for in `subfolders`, or else in every folder that git does not ignore.
    """
    draft, start = draft or Draft(), start or project.places.cwd
    if subfolders is None:
        subfolders = [*survey(project).folders, *draft.written()]
    below = {f for sub in subfolders for f in (sub, *sub.parents) if start in f.parents}
    return _Loader(project, draft, start).run(sorted(below))


@dataclass(frozen=True)
class _Route:
    """How the host comes to a file."""

    scope: Scope
    folder: Path
    """The folder whose instructions these are."""
    from_rule: bool = False
    """True for a rule and for all that it imports: each waits for its own `paths`."""
    importer: Path | None = None
    hops: int = 0
    links: tuple[Path, ...] = ()
    """A linked rule's name in its folder, which an exclude can match too."""

    @property
    def is_rule(self) -> bool:
        return self.from_rule and not self.importer


class _Loader:
    def __init__(self, project: Project, draft: Draft, start: Path) -> None:
        self._project, self._places, self._start = project, project.places, start
        self._options = options.read(project, draft)
        self._drafted = {real(path): draft.read(path) for path in draft.written()}
        self._files: dict[Path, InstructionFile] = {}
        self._first_names: dict[Path, Path] = {}
        """For each real file that loads, the name that it loads under."""

    def run(self, below: list[Path]) -> Instructions:
        above = [*reversed(self._start.parents), self._start]
        users = _Route("user", self._start)
        self._visit_all([self._places.host / "CLAUDE.md"], users)
        self._visit_rules(self._places.host / "rules", users)
        for folders in (above, below):
            for folder in folders:
                route = _Route("project", folder)
                self._visit_all([folder / name for name in CLAUDE_FILES], route)
                self._visit_rules(folder / ".claude/rules", route)
                self._visit_all([folder / LOCAL_FILE], route)
            for folder in folders:
                paths = (folder / name for name in AGENTS_FILES)
                users_own = self._places.host / "AGENTS.md"
                self._visit_all((p for p in paths if p != users_own), _Route("project", folder))
        return Instructions(tuple(self._files.values()))

    def _visit_rules(self, folder: Path, route: _Route) -> None:
        for name in self._rules(folder):
            self._visit_all([real(name)], replace(route, from_rule=True, links=(name,)))

    def _rules(self, folder: Path) -> Iterator[Path]:
        seen = set()
        for here, folders, names in islice(os.walk(folder, followlinks=True), MAX_FOLDERS):
            folders[:] = [] if real(Path(here)) in seen else sorted(folders)
            seen.add(real(Path(here)))
            yield from (Path(here, name) for name in sorted(names) if name.endswith(".md"))
        inside = real(folder) if self._drafted else folder
        yield from (p for p in self._drafted if p.suffix == ".md" and inside in p.parents)

    def _visit_all(self, paths: Iterable[Path], route: _Route) -> None:
        for path in paths:
            is_there = os.path.lexists(path)
            if self._drafted and real(path) in self._drafted:
                is_there = self._drafted[real(path)] is not None
            known = self._files.get(path)
            if is_there and (known is None or known.loads == "never"):
                self._keep(self._judged(path, route), route)

    def _keep(self, file: InstructionFile, route: _Route) -> None:
        self._files[file.path] = file
        if file.loads != "never":
            self._first_names[real(file.path)] = file.path
            onward = replace(route, importer=file.path, hops=route.hops + 1, links=())
            written = content.parse(self._read(file.path) or "").imports
            followed = tuple(self._follow(source, file.path, onward) for source in written)
            self._files[file.path] = replace(file, imports=followed)

    def _follow(self, source: content.ImportText, importer: Path, route: _Route) -> Import:
        target = imports.target(source.written, importer, self._places.home)
        if real(target) not in self._first_names:
            file = self._judged(target, route)
            if file.cause == "excluded":  # listed, so that it can be switched on again
                self._files.setdefault(target, file)
            if file.loads == "never":
                return Import(source, target, file.cause, file.reason)
            self._keep(file, route)
        return Import(source, target)

    def _read(self, path: Path) -> str | None:
        name = real(path)
        return self._drafted[name] if name in self._drafted else files.read(path)

    def _judged(self, path: Path, route: _Route) -> InstructionFile:
        text = content.InstructionText()

        def verdict(loads: Loads, cause: Cause, detail: Path | str = "") -> InstructionFile:
            words = self._places.short(detail) if isinstance(detail, Path) else detail
            return InstructionFile(
                path,
                route.scope,
                loads,
                cause,
                REASONS[cause].format(words),
                text.sent,
                text.paths if route.from_rule else (),
                route.folder if route.is_rule or (route.from_rule and text.paths) else None,
                because_of=detail if isinstance(detail, Path) else None,
            )

        if barred := self._barred(path, route):
            return verdict("never", barred)
        try:
            if (raw := self._read(path)) is None:
                return verdict("never", "missing")
        except BadFile as error:
            return verdict("never", "unreadable", error.cause)
        text = content.parse(raw)
        if not text.sent:
            return verdict("never", "blank")
        if rival := self._rival(path, route, text.sent):
            return verdict("never", *rival)
        is_below = self._start in route.folder.parents
        if route.from_rule and text.paths:
            return verdict("on-demand", "paths", ", ".join(text.paths))
        if route.importer:
            return verdict("on-demand" if is_below else "start", "imported", route.importer)
        if is_below:
            return verdict("on-demand", "subfolder", self._places.short(route.folder))
        return verdict("start", "void-paths" if route.is_rule and text.has_void_paths else "always")

    def _barred(self, path: Path, route: _Route) -> Cause | None:
        """What keeps the host from opening the file at all."""
        root, main = self._places.root, self._places.main_checkout
        is_in_main = route.folder.is_relative_to(main) and route.folder in root.parents
        if is_in_main and not route.importer and path.name != LOCAL_FILE:
            return "main-checkout"
        if route.hops > imports.MOST_HOPS:
            return "too-deep"
        if (route.importer or route.is_rule) and path.suffix.lower() not in imports.TEXT_ENDINGS:
            return "file-type"
        is_linked_rule = route.is_rule and route.folder / ".claude/rules" not in path.parents
        is_led_away = (route.importer or is_linked_rule) and self._start not in real(path).parents
        if is_led_away and route.scope != "user" and not options.allows_outside(self._project):
            return "outside"
        return None

    def _rival(self, path: Path, route: _Route, sent: str) -> tuple[Cause, Path] | None:
        """The other file that keeps this one from loading."""
        if excluder := self._options.excluder(path, real(path), *route.links):
            return "excluded", excluder
        if first := self._first_names.get(real(path)):
            return "same-file", first
        if path.name != "AGENTS.md" or route.is_rule or route.importer:
            return None
        loaded = {p: f for p, f in self._files.items() if f.loads != "never" and f.scope != "user"}
        way = [*self._start.parents, self._start, *route.folder.parents, route.folder]
        for hider in (f / name for f in reversed(way) for name in (*CLAUDE_FILES, LOCAL_FILE)):
            if hider in loaded and not self._options.loads_both:
                return "hidden", hider
        copies = (f for f in loaded.values() if f.loads == "start" and f.text == sent)
        return ("same-text", copy.path) if (copy := next(copies, None)) else None
