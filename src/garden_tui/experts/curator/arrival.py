"""When Claude will see what a draft adds to a file, and what that costs."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from garden_tui.experts.model import Document, Expert
from garden_tui.host.instructions import content
from garden_tui.host.instructions.file import InstructionFile, Loads
from garden_tui.host.instructions.loading import Instructions, load_instructions
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.store.change import Draft
from garden_tui.text.wording import count, estimate_tokens

_MOST_NAMED = 3


@dataclass(frozen=True)
class Arrival:
    domain: str
    file: Path
    loads: Loads
    when: str
    """Such as "in every session". Empty if it never loads."""
    tokens: int
    section: str = ""
    """The heading that it stands under."""

    def __str__(self) -> str:
        cost = f"about {count(self.tokens, 'token')}"
        if self.loads == "never":
            return "Claude will not see it by itself: nothing loads this file or points to it."
        price = f"{cost} each time" if self.loads == "start" else f"{cost} then, and none before"
        return f"Claude sees it {self.when}. It costs {price}."


def arrival(project: Project, draft: Draft, expert: Expert, before: Document) -> Arrival:
    path, texts = before.path, [draft.read(before.path) or "", before.text]
    if expert.kind == "instructions":
        texts = [content.parse(text).sent for text in texts]
    # A file's first comment makes the host send LF for CRLF, which is no saving of the lesson's.
    with_it, without = (estimate_tokens(text.replace("\r\n", "\n")) for text in texts)
    tokens = with_it - without
    found = load_instructions(project, draft, project.places.root, [path.parent])
    if (file := found.find(path)) and file.loads != "never":
        return Arrival(expert.domain, path, file.loads, _when(project, found, file), tokens)
    when = next(_when_opened(project, found, expert, path), "")
    return Arrival(expert.domain, path, "on-demand" if when else "never", when, tokens)


def _when(project: Project, found: Instructions, file: InstructionFile) -> str:
    if file.paths:
        base = file.base or project.places.root
        globs = (glob.strip("/") for glob in file.paths if not glob.startswith("!"))
        names = [f"a file in {glob}/" if os.path.isdir(base / glob) else glob for glob in globs]
        return f"once it reads or edits {_some(names or [*file.paths])}"
    if file.loads == "start":
        is_import = file.cause == "imported"  # only files below where it starts are imported
        return "in every session" + " that starts at the project's root" * is_import
    if importer := file.because_of and found.find(file.because_of):
        return _when(project, found, importer)
    folder = project.places.relative(file.base or file.path.parent).removesuffix("/.claude")
    verb = "reads" if file.path.name == "AGENTS.md" else "reads or edits"
    return f"once it {verb} a file in {folder}/"


def _when_opened(
    project: Project, found: Instructions, expert: Expert, path: Path
) -> Iterator[str]:
    """For a file that the host does not send as instructions."""
    if expert.kind == "embedded":
        yield f"when the command {path.stem} runs"
    elif expert.kind == "yaml":
        readers = [p.stem for p in expert.team if path.name in files.read_if_possible(p)]
        if readers := [name for name in readers if "plan" in name or "build" in name] or readers:
            yield f"when {_some(readers)} reads it"
        name = project.places.relative(path)
        for file in (f for f in found.files if f.loads != "never" and name in f.text):
            pointer = project.places.short(file.path)
            yield f"if it follows the pointer in {pointer}, sent {_when(project, found, file)}"


def _some(names: list[str]) -> str:
    rest = names[_MOST_NAMED:]
    *others, last = [*names[:_MOST_NAMED], *([f"{len(rest)} more"] if len(rest) > 1 else rest)]
    return f"{', '.join(others)} or {last}" if others else last
