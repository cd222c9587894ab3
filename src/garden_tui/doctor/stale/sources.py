"""Every text that Claude may read in this project, and whose claims are about this project."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from garden_tui.doctor.stale.checkout import Checkout
from garden_tui.errors import BadFile
from garden_tui.experts.discovery import own_experts
from garden_tui.git import roles
from garden_tui.host.garden import load_garden
from garden_tui.project import Project
from garden_tui.store import files
from garden_tui.text import comments, markdown
from garden_tui.text.lines import lines_of

SourceKind = Literal["instructions", "skill", "agent", "memory", "expert", "hook"]


@dataclass(frozen=True)
class Source:
    path: Path
    text: str
    kind: SourceKind
    skill_root: Path | None = None
    """For a skill and the pages beside it, the folder with its `SKILL.md`."""

    @property
    def is_markdown(self) -> bool:
        return self.path.suffix == ".md"

    @cached_property
    def fenced(self) -> set[int]:
        """The lines, from 0, of a Markdown page's fenced code."""
        return markdown.fenced(self.text) if self.is_markdown else set()

    @cached_property
    def lines(self) -> list[str]:
        """With spaces in place of comments, so that columns stay as they are."""
        lines = lines_of(self.text)
        if not self.is_markdown or ("<!--" not in self.text and "]:" not in self.text):
            return lines
        return comments.blanked(lines, markdown.parse(self.text).comments, " ")


def sources(project: Project, checkout: Checkout) -> list[Source]:
    """Each real file once. A user's or a plugin's files speak of no one project."""
    found: dict[Path, Source] = {}
    root = project.places.root
    installed = _installed_skills(root)
    for path, kind, skill_root in _candidates(project, checkout):
        real = path.resolve()
        is_installed = project.places.relative(path).partition("/skills/")[2].startswith(installed)
        if real in found or is_installed or _is_shipped(path, real, root):
            continue
        if text := files.read_if_possible(path):
            found[real] = Source(
                real if real.is_relative_to(root) else path, text, kind, skill_root
            )
    return list(found.values())


def _installed_skills(root: Path) -> tuple[str, ...]:
    """The folders of those that the `skills` program copied in from other repositories."""
    with suppress(BadFile):
        match files.read_json(root / "skills-lock.json"):
            case {"skills": dict(skills)}:
                return tuple(f"{name}/" for name in skills)
    return ()


def _is_shipped(path: Path, real: Path, root: Path) -> bool:
    """Linked in from the source code: the project makes it for others, and only tries it here."""
    return path != real and real.is_relative_to(root / "src")


def _candidates(
    project: Project, checkout: Checkout
) -> Iterator[tuple[Path, SourceKind, Path | None]]:
    root = project.places.root
    for expert in own_experts(project):
        kind: SourceKind = "instructions" if expert.kind == "instructions" else "expert"
        yield from ((document.path, kind, None) for document in expert.documents)
    pages = sorted(name for name in checkout.files if name.endswith(".md"))
    for name in filter(_is_about_here, pages):
        if roles.name(name) in _INSTRUCTIONS:
            yield root / name, "instructions", None
        for place, kind in _FOLDERS.items():
            if place in f"/{name}":
                yield root / name, kind, None
        if name.endswith("/SKILL.md") and any(f in f"/{name}" for f in _SKILL_FOLDERS):
            folder = name.removesuffix("SKILL.md")
            beside = (page for page in pages if page.startswith(folder))
            read = (p for p in beside if not roles.is_under(p.removeprefix(folder), _TRIALS))
            yield from ((root / page, "skill", root / folder) for page in read)
    for part in load_garden(project, ("skill", "agent", "memory")).parts:
        if part.kind == "memory":
            yield from ((path, "memory", None) for path in sorted(part.path.parent.glob("*.md")))
        elif part.scope == "project" and part.path.is_relative_to(root):
            yield part.path, "agent" if part.kind == "agent" else "skill", None


def _is_about_here(name: str) -> bool:
    """Not a template for other projects, nor part of a sample, a fixture or a dependency."""
    outside = re.split(r"(?:^|/)\.(?:claude|agents)/", name)[0]
    return not roles.is_under(f"{outside}/", _FOREIGN)


_FOREIGN = (*roles.VENDORED, *roles.FIXTURES, *roles.SAMPLES, "template", "templates", "assets")
_TRIALS = (*roles.FIXTURES, "eval", "evals")  # what a skill is tested on describes other code
_INSTRUCTIONS = ("CLAUDE.md", "AGENTS.md")
_SKILL_FOLDERS = ("/.claude/skills/", "/.agents/skills/")
_FOLDERS: dict[str, SourceKind] = {
    "/.claude/rules/": "instructions",
    "/.claude/commands/": "skill",
    "/.claude/agents/": "agent",
    "/.claude/agent-memory/": "memory",
}
