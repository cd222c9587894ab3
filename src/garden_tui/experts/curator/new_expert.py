"""A first `expertise.yaml` for an area, and the line that makes Claude Code read it."""

import posixpath
import re
from collections.abc import Sequence
from pathlib import Path

from garden_tui.errors import Refusal
from garden_tui.experts.curator.desk import Desk
from garden_tui.experts.discovery import INSTRUCTION_FILES, READERS
from garden_tui.experts.formats import verbatim
from garden_tui.experts.model import Document, Expert
from garden_tui.places import EXPERTISE_FILE
from garden_tui.queue.delta import Delta
from garden_tui.text import markdown, yaml
from garden_tui.text.lines import Splice, lines_of, splice


def plant(desk: Desk, delta: Delta) -> Expert:
    if delta.domain in INSTRUCTION_FILES:
        empty = Document(desk.root / delta.domain)
        return desk.current(Expert(delta.domain, "instructions", (empty,)))
    path = expertise_path(desk.root, delta.domain)
    if desk.draft.read(path) is None:
        head = overview(f"What this project has learned about {delta.domain}", delta.paths)
        desk.draft.write(path, verbatim.joined(head))
        _point_to(desk, delta.domain)
        desk.draft.notes.append(f"Plants a new expert, {delta.domain}")
    return desk.current(Expert(delta.domain, "yaml", (Document(path),)))


def expertise_path(root: Path, domain: str) -> Path:
    if not re.fullmatch(r"[^\W_]([\w.-]{0,62}\w)?", domain):
        raise Refusal(f"“{domain}” cannot name an expert: use letters, digits, `-`, `_` and `.`")
    return root / ".claude/agents/experts" / domain / EXPERTISE_FILE


def overview(description: str, paths: Sequence[str] = ()) -> list[str]:
    folders = {p if p.endswith("/") or "/" not in p else f"{posixpath.dirname(p)}/" for p in paths}
    areas = sorted(f for f in folders if not any(f != o and f.startswith(o) for o in folders))
    scope = [f"  scope: {yaml.scalar(', '.join(areas))}"] if areas else []
    return ["overview:", f"  description: {yaml.scalar(description)}", *scope]


def _point_to(desk: Desk, domain: str) -> None:
    """An `@` import, in the project's `CLAUDE.md` if it has one and else in a rule file."""
    target = expertise_path(desk.root, domain).relative_to(desk.root).as_posix()
    path, lead = desk.root / "CLAUDE.md", f"Before you work on {domain}, follow @"
    text = desk.draft.read(path)
    if text is None or markdown.ends_in_code(text) or "\0" in text:
        path, target = desk.root / ".claude/rules/expertise.md", f"../../{target}"
        text = desk.draft.read(path) or ""
    if f"@{target}" in text:
        return
    ours = [n for n, line in enumerate(lines_of(text)) if line.startswith("- Before you work on ")]
    pointer = [f"- {lead}{target}"]
    last_section = READERS["instructions"](path, text).sections[-1:]
    if ours:
        text = splice(text, Splice(ours[-1] + 1, ours[-1] + 1, pointer))
    elif last_section and last_section[0].protected:
        text = markdown.append(text, ["## Experts", "", *pointer])
    else:
        text = markdown.append(text, pointer)
    desk.draft.write(path, text)
