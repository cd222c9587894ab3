"""Where a lesson lands: the places that fit it, in order, and the others that could take it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from garden_tui.experts.curator import rule_files
from garden_tui.experts.curator.additions import says
from garden_tui.experts.curator.desk import Desk
from garden_tui.experts.curator.receiver import instructions_at
from garden_tui.experts.ownership import Ownership
from garden_tui.git import areas, roles
from garden_tui.host.instructions import content, placement, rule_paths
from garden_tui.host.instructions.file import InstructionFile
from garden_tui.host.instructions.imports import real
from garden_tui.host.instructions.loading import AGENTS_FILES, CLAUDE_FILES, load_instructions
from garden_tui.queue.delta import Delta
from garden_tui.store.change import Draft


@dataclass(frozen=True)
class Target:
    name: str
    """What a delta's `domain` holds: an expert, or an instruction file."""
    about: str
    fits: bool = True


class Landing:
    """It looks at the project once, so one serves for many lessons."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._project = desk, desk.project

    def choose(self, delta: Delta) -> str:
        """For a lesson that names no target. One that is written somewhere already goes there."""
        heard = {real(file.path) for file in self._loaded}
        for expert in self._desk.experts:
            is_heard = expert.kind != "instructions" or real(expert.path) in heard
            if is_heard and any(says(entry, delta.text) for entry in expert.entries):
                return expert.domain
        return next(self.fitting(delta)).name

    def fitting(self, delta: Delta) -> Iterator[Target]:
        """Best first. The last one fits any lesson."""
        steps = {
            "expert": self._expert,
            "folder": self._folder,
            "rule": self._rule,
            "root": self._root,
        }
        preferred = self._project.config_or_defaults().lesson_target
        if preferred in steps:
            yield from steps.pop(preferred)(delta, True)
        elif preferred:
            yield Target(preferred, "named by `lesson_target`")
        for step in steps.values():
            yield from step(delta, False)

    def offered(self, delta: Delta) -> list[Target]:
        """Its own target, those that fit, and then every other expert and instruction file."""
        others = (
            Target(e.domain, "instructions" if e.kind == "instructions" else "an expert", False)
            for e in self._desk.experts
            if not e.read_only
        )
        root = placement.root_file(self._project, Draft(), rule_files.for_lessons(self._desk, ()))
        new = Target(self._area(delta), "a new expert", False)
        found: dict[str, Target] = {}
        for target in (*self.fitting(delta), self._file(root, "for every session"), *others, new):
            found.setdefault(target.name, target)
        own = found.pop(delta.domain, Target(delta.domain, "as proposed"))
        return [own, *found.values()]

    def tracked(self, delta: Delta) -> str | None:
        """The best place for it that git does not ignore."""
        for target in self.fitting(delta):
            expert = self._desk.find(target.name) or instructions_at(self._desk, target.name)
            if expert and not placement.is_ignored(self._project, expert.path):
                return target.name
        return None

    def _expert(self, delta: Delta, is_preferred: bool) -> Iterator[Target]:
        places = list(filter(None, rule_paths.places(delta.scope)))
        if owner := self._ownership.owner(places, f"{delta.text} {delta.why}"):
            yield Target(owner, "the expert that owns its files")
        elif is_preferred:
            yield Target(self._area(delta), "the expert for its area")

    def _folder(self, delta: Delta, is_preferred: bool) -> Iterator[Target]:
        places = map(roles.folder, rule_paths.places(delta.scope))
        shared = roles.common_folder(places) if delta.scope else ""
        loaded = {file.path for file in self._loaded}
        for folder in reversed(roles.folders(shared)):
            paths = (self._desk.root / folder / name for name in (*CLAUDE_FILES, *AGENTS_FILES))
            for path in (path for path in paths if path in loaded):
                if placement.is_writable(self._project, path):
                    yield self._file(self._past_import(path), f"the instructions for {folder}")
                    break

    def _rule(self, delta: Delta, is_preferred: bool) -> Iterator[Target]:
        desk, scope = self._desk, delta.scope
        if scope and (path := rule_files.fitting(desk, self._loaded, scope)):
            yield self._file(path, "a rule that waits for its files")
        if scope or is_preferred:
            path = rule_files.for_lessons(desk, scope)
            if placement.would_load(self._project, path):
                yield self._file(path, "a rule for its files" if scope else "for every session")

    def _root(self, delta: Delta, is_preferred: bool) -> Iterator[Target]:
        for path in self._root_files:
            yield self._file(self._past_import(path), "for every session")
        if all(placement.is_ignored(self._project, path) for path in self._root_files):
            yield self._file(rule_files.for_lessons(self._desk, ()), "for every session")

    def _area(self, delta: Delta) -> str:
        return areas.home(roles.folder(next(iter(rule_paths.places(delta.scope)), "")))[0]

    def _file(self, path: Path, about: str) -> Target:
        expert = instructions_at(self._desk, self._project.places.relative(path))
        return Target(expert.domain if expert else self._project.places.relative(path), about)

    def _past_import(self, path: Path) -> Path:
        """A `CLAUDE.md` that says only `@AGENTS.md` is kept that way on purpose."""
        file = next((file for file in self._loaded if file.path == path), None)
        if file is None or len(file.imports) != 1 or file.imports[0].cause:
            return path
        target = file.imports[0].target
        is_bare = content.parse(file.text).sent == f"@{file.imports[0].source.written}"
        is_ours = target.suffix == ".md" and any(f.path == target for f in self._loaded)
        return target if is_bare and is_ours else path

    @cached_property
    def _loaded(self) -> list[InstructionFile]:
        """The project's own files that a session at its root can get."""
        found = load_instructions(self._project, start=self._desk.root).files
        inside = (file for file in found if real(file.path).is_relative_to(self._desk.root))
        return [file for file in inside if file.loads != "never" and file.scope != "user"]

    @cached_property
    def _root_files(self) -> list[Path]:
        return list(placement.loaded_root_files(self._project, Draft()))

    @cached_property
    def _ownership(self) -> Ownership:
        return Ownership(self._desk.experts)
