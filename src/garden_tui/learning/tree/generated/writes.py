"""What a command's own text shows that it reads and writes."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from garden_tui.git import roles
from garden_tui.learning.tree.generated.commands import Command
from garden_tui.text.shell import SimpleCommand

_OUTPUT = re.compile(r"-o|--?([a-z-]{1,20}[_-])?(out(put)?([_-]?(dir|file|path))?|dest(ination)?)")
_SETTINGS = re.compile(r"-[cC]|--?(config|project|template|prefix|cwd|dir|filter)[\w-]*+")
_COPIES = ("cp", "mv", "rsync")
_NOT_READERS = (*_COPIES, "rm", "mkdir", "cd", "echo", "git", "touch")
_TIDIES = re.compile(r"fmt|format|prettier|lint|biome|ruff|black|isort|goimports")
_LITERAL = re.compile(r"""["'`]([\w$@{}./-]{1,200})["'`]""")
_JOINS = re.compile(r"[jJ]oin\w{0,4}\(|resolve\(| / |\+")
_AT_ROOT = re.compile(r"""(?i)(root(_?dir)?|__dirname|cwd\(\))\W{1,5}["'`/]""")
_ASSIGNED = re.compile(r"\s*+(?:const |let |var |local )?(\w++)(?:: ?\w++)? ?:?=")
_WRITES = re.compile(r"""(?i)write\w{0,20}\(|\.Create\(|open\(.{0,200}["']w[bt]?["']|\s> ?["$\w]""")
_READS = re.compile(r"""(?i)(read|load|require)\w{0,20}\(|open\((?!.{0,200}["']w)""")


@dataclass
class Traffic:
    """Paths from the root. They need not be tracked."""

    written: set[str] = field(default_factory=set)
    """Files and folders."""
    emptied: set[str] = field(default_factory=set)
    read: set[str] = field(default_factory=set)
    """By its programs, which may write such a file back with only a part changed."""
    given: list[str] = field(default_factory=list)
    """Arguments that may be its sources."""
    named: set[str] = field(default_factory=set)
    """All that its programs spell out."""


def traffic_of(command: Command, programs: Mapping[str, str], files: Collection[str]) -> Traffic:
    traffic = Traffic(given=[posixpath.join(command.folder, need) for need in command.needs])
    for step in command.steps:
        _read_step(command, step, traffic, files)
    for path, text in programs.items():
        _read_program(text, ("", command.folder, posixpath.dirname(path)), traffic, files)
    if command.name in files and any(
        command.name in w.text for s in command.steps for w in s.words
    ):
        traffic.written.add(posixpath.join(command.folder, command.name))  # a rule of make
    return traffic


def _read_step(
    command: Command, step: SimpleCommand, traffic: Traffic, files: Collection[str]
) -> None:
    words = [part for word in step.words[1:] for part in word.text.split("=", 1)]
    places = [command.place(word, step) for word in words if not word.startswith("-")]
    written = [command.place(step.output, step)] if step.output else []
    if step.output and re.search(rf">> ?\"?{re.escape(step.output)}", command.script):
        traffic.read.update(written)
    if step.program in _COPIES and len(places) == 2:
        source, target = places
        inside = f"{target}/{roles.name(source)}"
        written.append(inside if inside in files else target)
        traffic.given += [source] if source in files else []
    elif step.program == "rm":
        traffic.emptied.update(places)
    elif step.program not in _NOT_READERS and not any(
        _TIDIES.search(w.text) for w in step.words[:4]
    ):
        for before, word in pairwise(["", *words]):
            if _OUTPUT.fullmatch(before):
                written.append(command.place(word, step))
            elif not _SETTINGS.fullmatch(before):
                traffic.given.append(command.place(word, step))
    # A file that an earlier step was given is changed, and not made.
    traffic.read.update(set(written).intersection(traffic.given) - traffic.written)
    traffic.written.update(written)


def _read_program(
    text: str, bases: tuple[str, ...], traffic: Traffic, files: Collection[str]
) -> None:
    """A path counts where a call spells it out, or is given a variable that does."""
    variables: dict[str, set[str]] = {}
    for line in text.split("\n"):
        line = line[:300]
        spelt = set(_paths_in(line, bases))
        traffic.named |= spelt
        paths = {path for path in spelt if path in files}
        writes, reads = _WRITES.search(line), _READS.search(line)
        if writes and "stdout" not in line:
            target = line[writes.start() :] if ">" in writes[0] else line.partition(",")[0]
            is_joined = _JOINS.search(target)
            traffic.written |= paths if is_joined else paths.intersection(_paths_in(target, bases))
            traffic.written.update(*(variables.get(w, ()) for w in re.findall(r"\w++", target)))
        elif reads:
            traffic.read.update(paths, *(variables.get(w, ()) for w in re.findall(r"\w++", line)))
        elif assigned := _ASSIGNED.match(line):
            variables[assigned[1]] = paths


def _paths_in(line: str, bases: tuple[str, ...]) -> Iterator[str]:
    """What its strings may stand for, from each folder in which the program may start."""
    parts = _LITERAL.findall(line)
    if parts and _JOINS.search(line):
        parts = ["/".join(part.strip("/") for part in parts)]
    for part in parts:
        path = re.sub(r"^(\$\{?\w++\}?)?/", "", part)
        if "/" in path:
            starts = {*bases, *roles.upwards(bases[-1])}
        else:  # such a name may lie in any folder that a variable holds
            is_placed = _AT_ROOT.search(line) or not (_JOINS.search(line) or path != part)
            starts = set(bases) if is_placed and roles.extension(path) else set()
        yield from (posixpath.normpath(posixpath.join(start, path)) for start in starts)
