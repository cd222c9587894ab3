"""The safe fixes for the faults of instruction files. Each is checked by reading the result."""

import re
from pathlib import Path

from garden_tui.findings import Finding
from garden_tui.host.instructions import content, faults, imports, placement
from garden_tui.host.instructions.loading import LOCAL_FILE, load_instructions
from garden_tui.host.part import Part
from garden_tui.project import Project
from garden_tui.store.change import Draft
from garden_tui.text import markdown
from garden_tui.text.lines import Splice, lines_of, splice

_BARE_GLOB = re.compile(r"^(\s*+- ++|paths: ++)(\*(?:\s*+[^'\"#\s])*+)\s*+$")


def mend(project: Project, draft: Draft, part: Part, fault: Finding) -> str | None:
    if project.places.root not in part.path.parents:
        return None
    match fault.code:
        case "hidden-instructions":
            return _import_hidden(project, draft, part)
        case "dead-link":
            return _respell_import(project, draft, part, fault)
        case "void-paths" | "unmatched-paths":
            return _respell_paths(project, draft, part)
    return None


def _import_hidden(project: Project, draft: Draft, part: Part) -> str | None:
    """From its own folder, so that it loads when it would have."""
    file = load_instructions(project, draft).find(part.path)
    if file is None or file.cause != "hidden" or (hider := file.because_of) is None:
        return None
    is_beside = _owner(hider) == _owner(part.path)
    is_shared = hider.name != LOCAL_FILE and project.places.root in hider.parents
    path = hider if is_beside else _owner(part.path) / "CLAUDE.md"
    if not (is_beside or is_shared) or placement.past_stub(project, path) != path:
        return None
    if path.is_symlink():
        return None  # other tools read the file that it leads to
    line, text = f"@{imports.spelling(part.path, path)}", draft.read(path) or ""
    longer = markdown.append(text, [line])
    if len(content.parse(longer).imports) <= len(content.parse(text).imports):
        return None
    draft.write(path, longer)
    return f"Import {part.name} from {project.places.short(path)}"


def _owner(path: Path) -> Path:
    return path.parent.parent if path.parent.name == ".claude" else path.parent


def _respell_import(project: Project, draft: Draft, part: Part, fault: Finding) -> str | None:
    meant, text = faults.meant_from_root(project, part.path, fault.subject), draft.read(part.path)
    if meant is None or text is None:
        return None
    right, lines = imports.spelling(meant, part.path), lines_of(text)
    for source in content.parse(text).imports:
        line, stop = lines[source.line - 1], source.column + len(source.written)
        if source.line == fault.line and line[source.column : stop] == fault.subject:
            new = line[: source.column] + right + line[stop:]
            draft.write(part.path, splice(text, Splice(source.line - 1, source.line, [new])))
            return f"Write @{right} for @{fault.subject} in {part.name}"
    return None


def respelt_paths(before: str, key: str) -> str:
    """With the frontmatter on the first line, and the globs under `key` as the host reads them."""
    text = before.lstrip("\r\n")
    lines = lines_of(text)
    if lines[:1] != ["---"] or "---" not in lines[1:]:
        return before
    is_inside = False
    for number, line in enumerate(lines[: lines.index("---", 1)]):
        is_inside = line.startswith(f"{key}:") or (is_inside and line.startswith((" ", "-")))
        if is_inside:
            new = _BARE_GLOB.sub(r'\1"\2"', re.sub("^globs:", "paths:", line))
            new = re.sub(r"""(?<=[\s"',\[])\./""", "/", new)
            text = splice(text, Splice(number, number + 1, [new]))
    return text


def _respell_paths(project: Project, draft: Draft, part: Part) -> str | None:
    """Only if the rule then matches a file, since it would otherwise stop loading."""
    file, before = load_instructions(project).find(part.path), draft.read(part.path) or ""
    if not (file and file.base):
        return None
    text = respelt_paths(before, "paths" if re.search(r"(?m)^paths:", before) else "globs")
    paths = content.parse(text).paths
    if text == before or not faults.matches_a_file(project, file.base, paths):
        return None
    draft.write(part.path, text)
    return f"Make {part.name} load for {', '.join(paths)}"
