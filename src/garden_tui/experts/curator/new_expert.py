"""A first `expertise.yaml` for an area, and the line that makes Claude Code read it."""

import posixpath
import re
from collections.abc import Sequence
from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.experts.curator.desk import Desk
from garden_tui.experts.discovery import READERS
from garden_tui.experts.formats import verbatim
from garden_tui.experts.model import Document, Expert
from garden_tui.host.instructions import content, imports, placement, rule_paths
from garden_tui.places import EXPERTISE_FILE
from garden_tui.queue.delta import Delta
from garden_tui.text import markdown, yaml
from garden_tui.text.lines import Splice, lines_of, splice

POINTERS_RULE = ".claude/rules/expertise.md"


def plant(desk: Desk, delta: Delta) -> Expert:
    path = expertise_path(desk.root, delta.domain)
    if desk.draft.read(path) is None:
        paths = [place for place in rule_paths.places(delta.scope) if place] or delta.paths
        head = overview(f"What this project has learned about {delta.domain}", paths)
        desk.draft.write(path, verbatim.joined(head))
        if delta.scope:
            _point_to(desk, delta.domain, delta.scope)
        else:
            _import(desk, delta.domain)
            placement.note_if_unread(desk.project, desk.draft, path)
        desk.draft.notes.append(f"Plants a new expert, {delta.domain}")
    return desk.current(Expert(delta.domain, "yaml", (Document(path),)))


def expertise_path(root: Path, domain: str) -> Path:
    if not re.fullmatch(r"[^\W_]([\w.-]{0,62}\w)?", domain):
        raise Refusal(f"“{domain}” cannot name an expert: use letters, digits, `-`, `_` and `.`")
    return root / ".claude/agents/experts" / domain / EXPERTISE_FILE


def overview(description: str, paths: Sequence[str] = ()) -> list[str]:
    folders = {p if p.endswith("/") or "/" not in p else f"{posixpath.dirname(p)}/" for p in paths}
    areas = sorted(f for f in folders if not any(f != o and f.startswith(o) for o in folders))
    line = [f"  scope: {yaml.scalar(', '.join(areas))}"] if areas else []
    return ["overview:", f"  description: {yaml.scalar(description)}", *line]


def scope(expertise: Document) -> tuple[str, ...]:
    """The files and folders that `overview` wrote."""
    fields = (entry.text for entry in expertise.entries if entry.section == "overview")
    value = next((text.removeprefix("scope:") for text in fields if text.startswith("scope:")), "")
    return tuple(filter(None, value.strip(" \"'").split(", ")))


def pointer(domain: str, file: str) -> str:
    return f"- Before you work on {domain}, follow {file}"


def _point_to(desk: Desk, domain: str, scope: Sequence[str]) -> None:
    """From a rule that waits for these paths. It has no `@`, since that would load at start."""
    file = desk.project.places.relative(expertise_path(desk.root, domain))
    lines = [*rule_paths.head(scope), pointer(domain, f"`{file}`"), ""]
    desk.draft.write(placement.free_rule(desk.project, desk.draft, domain), "\n".join(lines))


def _import(desk: Desk, domain: str) -> None:
    """An `@` import, in the project's `CLAUDE.md` if that loads, and else in a rule file."""
    project, target = desk.project, expertise_path(desk.root, domain)
    path = placement.past_stub(project, desk.root / "CLAUDE.md")
    is_loaded = path in placement.loaded_root_files(project, desk.draft)
    text = (desk.draft.read(path) or "") if is_loaded else ""
    if not is_loaded or "\0" in text or not _can_import_at_end(text):
        path = desk.root / POINTERS_RULE
        text = desk.draft.read(path) or ""
    written = (source.written for source in content.parse(text).imports)
    targets = (imports.target(name, path, project.places.home) for name in written)
    if imports.real(target) in map(imports.real, targets):
        return
    ours = [n for n, line in enumerate(lines_of(text)) if line.startswith("- Before you work on ")]
    ours = [n for n in ours if n not in markdown.parse(text).sealed]
    new = [pointer(domain, f"@{imports.spelling(target, path)}")]
    last_section = READERS["instructions"](path, text).sections[-1:]
    if ours:
        text = splice(text, Splice(ours[-1] + 1, ours[-1] + 1, new))
    elif last_section and last_section[0].protected:
        text = markdown.append(text, ["## Experts", "", *new])
    else:
        text = markdown.append(text, new)
    desk.draft.write(path, text)


def _can_import_at_end(text: str) -> bool:
    """Not in a code block or a comment that is never closed."""
    longer = markdown.append(text, ["- @probe"])
    return len(content.parse(longer).imports) > len(content.parse(text).imports)
