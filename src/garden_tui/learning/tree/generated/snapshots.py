"""What tests record and compare with, and the task that records it anew."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from garden_tui.git import roles
from garden_tui.git.contents import Snapshot
from garden_tui.groups import grouped
from garden_tui.learning.tree.generated.commands import Command, Commands

_RECORDED = re.compile(
    r"\.(snap|golden|ambr|approved|verified)(\.\w{1,5})?$|(^|/)snapshot\.(md|json|txt)$"
    r"|(^|/)(__\w{0,10}snap(shot)?s__|cassettes)/"
    r"|(^|/)(\w{0,20}tests?|testdata|e2e|spec)/(.{0,200}/)?(snapshots|goldens?)/"
)
_NAMED = re.compile(r"(?i)snap|golden")
_RECORDERS = (
    (r"--snapshot-update", r"__snapshots__/.{0,200}(?<!\.snap)$"),
    (r"(vitest|jest)\b.{0,200} (-u|--update(-?[sS]napshots?)?)(?!\S)", r"\.[jt]sx?\.snap$"),
    (r"insta (accept|test.{0,200}--accept)|INSTA_UPDATE=always", r"snapshots/[^/.]++\.snap$"),
    (r"go test.{0,200} --?update|\*\.golden.{0,9} -delete", r"\.golden(\.\w++)?$"),
)
"""How a test tool is told to record, and the files that it keeps."""


class Recorder(NamedTuple):
    command: Command
    files: tuple[str, ...]


def is_recorded(path: str) -> bool:
    return bool(_RECORDED.search(path))


def recorders(recorded: list[str], commands: Commands, snapshot: Snapshot) -> Iterator[Recorder]:
    """Where two tasks record the same files, each may cover only some, so neither is named."""
    claims = [
        Recorder(task, files)
        for task in (commands.tasks if recorded else ())
        if (files := _claimed(task, recorded, commands, snapshot))
    ]
    yield from (alike[0] for alike in grouped(claims, lambda c: c.files).values() if not alike[1:])


def _claimed(
    task: Command, recorded: list[str], commands: Commands, snapshot: Snapshot
) -> tuple[str, ...]:
    own = (path for path in recorded if path.startswith(task.folder))
    programs = commands.programs_of(task) if _NAMED.search(task.name) else ()
    text = "\n".join(snapshot.read(programs).values())
    for call, kept in _RECORDERS:
        if re.search(call, f"{task.script}\n{text}"):
            places = (task.place(w.text, step) for step in task.steps for w in step.words[2:])
            files = [path for path in own if re.search(kept, path)]
            tops = tuple(f"{place.removesuffix('/...')}/" for place in places)
            return tuple([path for path in files if path.startswith(tops)] or files)
    spelt = set(re.findall(r"""["'`/]([\w.-]{1,80})["'`]""", text)) if "write" in text else ()
    return tuple(path for path in own if roles.name(path) in spelt)
