"""Pairs each generated file with the command that is shown to write it."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from garden_tui.git import roles
from garden_tui.git.contents import Snapshot
from garden_tui.groups import grouped
from garden_tui.learning.tree.generated.commands import KINDS, Command, Commands, plain
from garden_tui.learning.tree.generated.marks import forbids_edits, is_ours, read_marks
from garden_tui.learning.tree.generated.snapshots import Recorder, is_recorded, recorders
from garden_tui.learning.tree.generated.workflows import workflows
from garden_tui.learning.tree.generated.writes import traffic_of
from garden_tui.tasks.catalogue import TaskCatalogue
from garden_tui.tasks.ci import Job

_TOOL = re.compile(r"(?i)generated (?:by|with|using) (?:the )?[`'\"]?([\w@./-]{3,100})")
_TOOL_CALLS = {"protoc-gen": "protoc|buf generate", "the protocol": "protoc|buf generate"}
_KEPT_BY_HAND = re.compile(r"(?i)(^|/)(readme[^/]{0,20}|package\.json|(cargo|pyproject)\.toml)$")
_SETTINGS = re.compile(r"(?i)^\.|config|lock|licen[cs]e|boilerplate|header|^go\.(mod|sum)$")
_QUOTED = re.compile(r"[`'\"]([^`'\"]{3,150})[`'\"]")
_TASK_CALL = re.compile(r"\b(?:make|just|task|yarn|(?:npm|pnpm|bun|mise)(?: run)?) [\w:-]++")
_DATA = (".json", ".yaml", ".yml")
_Pairs = Iterator[tuple[str, Command]]
_MOST_SOURCES, _LEAST_HEADER = 2, 25


@dataclass(frozen=True)
class Generator:
    command: Command
    whole: tuple[str, ...]
    """The files that it writes from end to end."""
    partly: tuple[str, ...]
    """Those that it reads, and writes back."""
    sources: tuple[str, ...]
    """What to edit, where that is shown. A folder has its closing slash."""


class Generators:
    def __init__(self, snapshot: Snapshot, tasks: TaskCatalogue, jobs: Sequence[Job]) -> None:
        self._snapshot, self._files = snapshot, snapshot.blobs
        self.marks = read_marks(snapshot)
        self.commands = Commands(snapshot, tasks, jobs, self.marks)
        programs = self.commands.programs
        self._texts = snapshot.read(path for paths in programs.values() for path in paths)
        self._headers = {p: top for p, top in self.marks.headers.items() if p not in self._texts}
        self._traffic = {
            command: traffic_of(command, {p: self._texts[p] for p in paths}, self._files)
            for command, paths in programs.items()
        }
        self._workflows = list(workflows(snapshot))
        self._mirrored_sources: set[str] = set()
        self._preferred = sorted(
            programs, key=lambda c: (KINDS.index(c.kind), not c.says_it_generates, len(c.steps))
        )

    @cached_property
    def found(self) -> list[Generator]:
        found = []
        for command, paths in grouped(sorted(self._writers), self._writers.get).items():
            partly = tuple(path for path in paths if self._is_rewritten(path, command))
            whole = tuple(path for path in paths if path not in partly)
            found.append(Generator(command, whole, partly, self._sources(command, paths)))
        return found

    @cached_property
    def unexplained(self) -> list[str]:
        """Files that forbid edits, though nothing shows what writes them."""
        marked = (path for path, top in self._headers.items() if forbids_edits(top))
        return sorted(path for path in marked if path not in self._writers)

    @cached_property
    def outputs(self) -> frozenset[str]:
        """All that a program is likely to write: more than a lesson may claim."""
        hinted = (p for p in self._hinted() if is_ours(p) and not _KEPT_BY_HAND.search(p))
        attributed = (path for path, top in self._headers.items() if not top)
        return frozenset((*self._writers, *self.unexplained, *attributed, *self._recorded, *hinted))

    @cached_property
    def recorders(self) -> list[Recorder]:
        return list(recorders(self._recorded, self.commands, self._snapshot))

    @cached_property
    def committed(self) -> dict[str, list[str]]:
        """By workflow, the files that only CI is shown to write."""
        found = {w.file: sorted(w.committed - self._writers.keys()) for w in self._workflows}
        return {file: paths for file, paths in found.items() if paths}

    @cached_property
    def _recorded(self) -> list[str]:
        return list(filter(is_recorded, self._files))

    def _hinted(self) -> Iterator[str]:
        for workflow in self._workflows:
            for place in workflow.kept:
                yield from [place] if place in self._files else []
                yield from self._under(place) if "/" in place else []
        for command, traffic in self._traffic.items():
            made = (traffic.written - traffic.read).union(command.outputs)
            yield from (path for path in made if path in self._files)
            if command.says_it_generates:
                yield from self._namesakes(command)

    def _namesakes(self, command: Command) -> Iterator[str]:
        """`generate-cli` runs a program that spells out `cli.md`, in a folder that it works out."""
        text = "".join(self._texts[path] for path in self.commands.programs[command])
        words = set(re.findall(r"[a-z]++", command.name.lower()))
        spelt = re.findall(r"[\"'/]([\w.-]{1,80}\.(?:mdx?|json|ya?ml|txt))[\"']", text)
        for name in {name for name in spelt if words.intersection(re.split(r"[\W_]", name)[:-1])}:
            found = [path for path in self._files if f"/{path}".endswith(f"/{name}")]
            yield from found if len(found) == 1 else ()

    @cached_property
    def _writers(self) -> dict[str, Command]:
        writers: dict[str, Command] = {}
        for command in self._preferred:
            for path in filter(is_ours, self._written_by(command)):
                writers.setdefault(path, command)
        for header, paths in grouped(self._headers, self._headers.get).items():
            for find in (self._by_header, self._by_tool, self._by_mention):
                if left := [path for path in paths if path not in writers]:
                    writers.update(find(header, left))
            for path in self._frozen_copies(paths, writers):
                del writers[path]
        return writers

    def _written_by(self, command: Command) -> Iterator[str]:
        traffic = self._traffic[command]
        is_meant = command.says_it_generates or command.name in self._files
        for path in (path for path in command.outputs if path in self._files):
            # A task also declares a page of which it fills in only a part.
            is_data = path.endswith(_DATA) and not _SETTINGS.search(roles.name(path))
            yield from [path] if is_data or path in self._headers else []
        for place in traffic.written:
            if place in self._files:
                is_output = is_meant or place in self._headers or self.commands.compared_in(command)
                yield from [place] if is_output and place not in self._texts else []
            elif not (inside := self._under(place)):
                continue
            elif not is_meant:
                yield from (p for p in inside if p.startswith(f"{place}/{command.name}."))
            elif place in traffic.emptied:
                yield from inside
            elif marked := [path for path in inside if path in self._headers]:
                yield from marked if len(set(map(self._headers.get, marked))) == 1 else ()
            else:
                yield from self._mirrored(place, inside, traffic.given)

    def _mirrored(self, folder: str, inside: list[str], given: list[str]) -> list[str]:
        """Files of one type that follow a source folder name for name, as stubs do."""

        def stem(path: str, top: str) -> str:
            return path.removeprefix(top).removesuffix(roles.extension(path))

        ending, files = max(grouped(inside, roles.extension).items(), key=lambda kind: len(kind[1]))
        for source in given:
            stems = {stem(p, source) for p in self._under(source) if not p.endswith(ending)}
            if sum(stem(path, folder) in stems for path in files) > max(2, 0.9 * len(files)):
                self._mirrored_sources.add(source)
                return files
        return []

    def _by_header(self, header: tuple[str, ...], paths: list[str]) -> _Pairs:
        """A header counts only with a command that the project has, and never as one."""
        said, runs = " ".join(header), self.commands.programs
        quoted = set(map(plain, (*_QUOTED.findall(said), *_TASK_CALL.findall(said))))
        words = [f"/{w.strip('./')}" for w in re.findall(r"[\w./-]++", said) if "." in w.strip(".")]
        line = max(header, key=len, default="").strip("/#*<!->_ ")
        named = {p for p in self._texts if f"/{p}".endswith(tuple(words))}
        printing = {p for p in self._texts if len(line) > _LEAST_HEADER and line in self._texts[p]}
        called = [c for c in self._preferred if quoted & {plain(c.text), c.script.strip()}]
        for path in paths:
            clues = (roles.name(path).partition(".")[0], roles.name(posixpath.dirname(path)))
            own = {p for p in printing if any(clue and clue in self._texts[p] for clue in clues)}
            programs = next((found for found in (named, own) if len(found) == 1), set())
            above = [c for c in called if c.folder in roles.upwards(posixpath.dirname(path))]
            nearest = sorted(above, key=lambda command: -len(command.folder))
            running = [c for c in self._preferred if programs.intersection(runs[c])]
            yield from ((path, command) for command in (*nearest, *running)[:1])

    def _by_mention(self, header: tuple[str, ...], paths: list[str]) -> _Pairs:
        """One generating program spells out the file or its folder, and does not read it."""
        meant = [(c, self._traffic[c]) for c in self._preferred if c.says_it_generates]
        for path in paths:
            places = {path, posixpath.dirname(path)} if header else {path}
            naming = [c for c, t in meant if places & t.named and not places & t.read]
            if len({tuple(self.commands.programs[command]) for command in naming}) == 1:
                yield path, naming[0]

    def _by_tool(self, lines: tuple[str, ...], paths: list[str]) -> _Pairs:
        """The header names a tool, and only one command near the file runs it."""
        header = " ".join(lines)
        if not (forbids_edits(lines) and (named := _TOOL.search(header))):
            return
        tool = re.escape(named[1].rstrip(".").rpartition("/")[2]).replace(r"\-", "[-_]")
        tool = next((v for k, v in _TOOL_CALLS.items() if k in header.lower()), tool)
        call = re.compile(rf"(?i)(?<![\w-])({tool})(?![\w/.-])")
        users = [
            command
            for command in self._preferred
            if call.search(command.script) and not re.search(r"install|go get", command.script)
        ]
        for path in paths:
            folder = posixpath.dirname(path)
            beside = [c for c in users if c.kind == "directive" and c.folder == folder]
            above = [
                c for c in users if c.kind != "directive" and c.folder in roles.upwards(folder)
            ]
            if beside or len({command.script for command in above}) == 1:
                yield path, (beside or above)[0]

    def _frozen_copies(self, paths: list[str], writers: dict[str, Command]) -> list[str]:
        """Docs of earlier releases keep the header, in a folder that no generator names."""
        named = {
            place
            for command in {writers[path] for path in paths if path in writers}
            for other in self._preferred
            if other is command or other.kind == "directive"
            for place in (*self._traffic[other].named, *self._traffic[other].written)
        }
        live = named.intersection(map(posixpath.dirname, paths))
        names = set(map(roles.name, live))
        folders = {path: posixpath.dirname(path) for path in paths if path in writers}
        return [p for p, at in folders.items() if at not in live and roles.name(at) in names]

    def _is_rewritten(self, path: str, command: Command) -> bool:
        if self._headers.get(path):
            return False
        is_read = path in self._traffic[command].read
        return is_read or path in self.marks.regions or bool(_KEPT_BY_HAND.search(path))

    def _sources(self, command: Command, outputs: list[str]) -> tuple[str, ...]:
        """None, if there are too many to name them all."""
        traffic = self._traffic[command]
        said = " ".join(self._headers.get(outputs[0], ()))
        named = re.findall(r"(?i)\b(?:from|in|edit)(?: the)? [`<'\"]?([\w.-]++/[\w./-]++)", said)
        places = [word.rstrip("./") for word in named] or [*traffic.given, *sorted(traffic.read)]
        own = {
            *traffic.written,
            *traffic.emptied,
            *self._texts,
            *map(posixpath.dirname, self._texts),
        }
        mirrored = self._mirrored_sources
        found = [
            place if place in self._files else f"{place}/"
            for place in dict.fromkeys(places)
            if place not in own and place not in self._writers and place != command.folder
            if place in self._files or (self._under(place) and ("/" in place or place in mirrored))
            if not _KEPT_BY_HAND.search(place) and not _SETTINGS.search(roles.name(place))
        ]
        return tuple(found) if len(found) <= _MOST_SOURCES else ()

    def _under(self, folder: str) -> list[str]:
        return self._folders.get(f"{folder}/", [])

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        inside: dict[str, list[str]] = {}
        for folder, paths in grouped(self._files, roles.folder).items():
            for above in roles.folders(folder):
                inside.setdefault(above, []).extend(paths)
        return inside
