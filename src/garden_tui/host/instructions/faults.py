"""What goes wrong with instruction files in silence."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.findings import Code, Finding, Severity
from garden_tui.git import roles
from garden_tui.host.instructions import imports
from garden_tui.host.instructions.file import Import, InstructionFile
from garden_tui.host.instructions.loading import Instructions
from garden_tui.host.instructions.survey import survey
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.text import frontmatter, globs
from garden_tui.text.lines import lines_of

_NOT_MEANT = (*roles.VENDORED, *roles.FIXTURES, *roles.SAMPLES, "template", "templates", "skills")
"""Instructions in these folders are written for some other project, or are a skill's pages."""
_COPY = 0.8  # with this share of its lines loaded anyway, a file is a copy
_POINTER_LINES = 5


def findings(project: Project, found: Instructions, file: InstructionFile) -> Iterator[Finding]:
    if file.loads != "start" and _is_foreign(project, file.path):
        return
    if file.cause == "hidden":
        yield from _hidden(project, found, file)
    elif file.cause == "void-paths":
        yield from _void(file)
    elif file.cause == "paths" and project.places.root in file.path.parents:
        yield from _unmatched(project, file)
    # In code, an `@` is a decorator or a handle far more often than an import.
    for failed in (i for i in file.imports if i.cause and file.path.suffix == ".md"):
        yield from _failed_import(project, file, failed)


def meant_from_root(project: Project, importer: Path, written: str) -> Path | None:
    """The file that an import would lead to, if its path started at the project's root."""
    root = project.places.root
    meant = Path(os.path.normpath(root / written.replace("\\ ", " ").lstrip("/")))
    is_inside = root in importer.parents and root in meant.parents
    return meant if is_inside and meant.suffix and os.path.isfile(meant) else None


def matches_a_file(project: Project, base: Path, paths: tuple[str, ...]) -> bool:
    """Or may do so, among files that git ignores or that lie in a submodule."""
    start = f"{project.places.relative(base)}/".removeprefix("./")
    names = [name.removeprefix(start) for name in survey(project).files if name.startswith(start)]
    usable = [glob for glob in paths if not glob.startswith("./")]
    fixed = [re.split(r"[*?\[]", glob)[0].lstrip("/") for glob in usable]
    if any(os.path.exists(base / part.partition("/")[0] / ".git") for part in fixed if "/" in part):
        return True
    try:
        if globs.matches_any(map(str.lower, usable), map(str.lower, names)):
            return True
    except Refusal:
        return False
    samples = [start + re.sub(r"\*+|\?", "x", glob).lstrip("/") for glob in usable]
    return ignores_any(project, [*samples, *(f"{name.rstrip('/')}/x" for name in samples)])


def _is_foreign(project: Project, path: Path) -> bool:
    own = project.places.relative(path).partition(".claude/rules/")[0]
    return project.places.root in path.parents and roles.is_under(own, _NOT_MEANT)


def ignores_any(project: Project, names: list[str]) -> bool:
    inside = [name for name in names if ".." not in name.split("/") and name.isprintable()]
    with suppress(Refusal):
        return bool(inside and project.places.git_dir and project.git.ignored(inside))
    return False


def _hidden(project: Project, found: Instructions, file: InstructionFile) -> Iterator[Finding]:
    if project.places.root not in file.path.parents or not file.because_of:
        return
    lines = _said(file.text)
    near = (f for f in found.files if f.loads == "start" or f.path.parent == file.path.parent)
    loaded = {line for f in near if f.loads != "never" for line in _said(f.text)}
    is_copy = len(lines & loaded) >= _COPY * len(lines)
    is_pointer = "CLAUDE.md" in file.text and len(lines) <= _POINTER_LINES
    winner = found.find(file.path)
    if not is_copy and not is_pointer and not (winner and winner.loads != "never"):
        hider = project.places.short(file.because_of)
        message = f"Claude Code never loads it, since {hider} is there. An import would load it"
        name = project.places.relative(file.path)
        yield Finding("warning", "hidden-instructions", file.path, None, message, name)


def _said(text: str) -> set[str]:
    return {line.strip() for line in lines_of(text) if line.strip()}


def _void(file: InstructionFile) -> Iterator[Finding]:
    text = files.read_if_possible(file.path)
    keys = frontmatter.parse(text).keys
    asked = keys.get("paths", keys.get("globs", "unread"))
    is_for_all = asked in (None, "", [], "**", ["**"], "**/*", ["**/*"])
    if not is_for_all and keys.get("alwaysApply") is not True:
        cause = (
            "Claude Code reads `paths`, not `globs`"
            if "globs" in keys and "paths" not in keys
            else "Claude Code cannot read its `paths`"
        )
        line = _line_with(text, r"^(paths|globs):")
        message = f"{cause}, so the rule loads in every session"
        yield Finding("warning", "void-paths", file.path, line, message, "paths")


def _unmatched(project: Project, file: InstructionFile) -> Iterator[Finding]:
    if dotted := [glob for glob in file.paths if glob.startswith("./")]:
        dead, message = dotted, f"{dotted[0]} matches nothing, since it starts with ./"
    elif file.scope == "project" and not matches_a_file(project, file.base or Path(), file.paths):
        dead = list(file.paths)
        message = f"no file matches {', '.join(dead)}, so the rule does not load"
    else:
        return
    text = files.read_if_possible(file.path)
    line = _line_with(text, re.escape(dead[0]), _line_with(text, "^paths:"))
    yield Finding("warning", "unmatched-paths", file.path, line, message, ", ".join(dead))


def _line_with(text: str, pattern: str, first: int = 1) -> int:
    """In the frontmatter, from line `first`, which also stands in if there is no such line."""
    rest = takewhile(lambda line: first == 1 or line != "---", lines_of(text)[first - 1 :])
    return next((n for n, line in enumerate(rest, first) if re.search(pattern, line)), first)


def _failed_import(project: Project, file: InstructionFile, failed: Import) -> Iterator[Finding]:
    written, target, places = failed.source.written, failed.target, project.places

    def fault(code: Code, words: str, severity: Severity = "warning") -> Finding:
        message = f"@{written} imports nothing, since {words}"
        return Finding(severity, code, file.path, failed.source.line, message, written)

    if os.path.isfile(target):
        if failed.cause == "outside" and places.root not in imports.real(target).parents:
            yield fault("unloaded-import", failed.reason, "note")  # the host asks about these
        elif failed.cause in ("outside", "too-deep", "file-type", "unreadable"):
            yield fault("unloaded-import", failed.reason)
    elif meant := meant_from_root(project, file.path, written):
        start = "the disk's root" if written.startswith("/") else "this file's folder"
        right = imports.spelling(meant, file.path)
        yield fault("dead-link", f"the path starts from {start}. Write @{right}")
    elif (bare := Path(str(target).rstrip(".,;:!?)]"))).suffix and os.path.isfile(bare):
        yield fault("dead-link", f"the `{written[-1]}` counts as part of the name")
    elif _is_missed(project, file, failed):
        yield fault("dead-link", "there is no such file")


def _is_missed(project: Project, file: InstructionFile, failed: Import) -> bool:
    """Not a handle, a package or a placeholder, nor a personal file that only some people have."""
    written, target = failed.source.written, failed.target
    is_path = target.suffix == ".md" or (written.startswith(("./", "../")) and target.suffix)
    if not is_path or os.path.isdir(target) or re.search(r"[*<>{}\[$]|path/to/", written):
        return False
    if file.scope == "user" or project.places.root not in file.path.parents:
        return True
    is_inside = project.places.root in target.parents
    return is_inside and not ignores_any(project, [project.places.relative(target)])
