"""Whether a line lies where a lesson says that it holds, such as "in `web/`"."""

import re
from functools import cached_property
from pathlib import Path
from typing import Literal

from garden_tui.doctor.stale.sources import Source
from garden_tui.experts.discovery import own_experts
from garden_tui.experts.ownership import Ownership
from garden_tui.host.instructions.coverage import Coverage, coverage_of
from garden_tui.project import Project
from garden_tui.text import globs, markdown
from garden_tui.text.words import terms

_PATH = re.compile(r"[\w.*@/-]++")
_EVERYWHERE = "project repo repository codebase code write edit touch work need want file folder"


class Territory:
    def __init__(self, project: Project, limit: str) -> None:
        self._project, root = project, project.places.root
        names = (name.removeprefix("./").rstrip(".") for name in _PATH.findall(limit))
        self._paths = [n for n in names if "/" in n or "*" in n or (n and (root / n).is_file())]
        self._words = set(terms(limit)) - set(terms(_EVERYWHERE))

    def place(self, source: Source, number: int) -> Literal["inside", "unsure", "outside"]:
        """Of a line, counted from 0. A lesson about one file often holds beyond it, so a general
        line is then unsure."""
        if not self._paths and not self._words:
            return "inside"
        name = self._project.places.relative(source.path)
        coverage = (
            coverage_of(self._project, source.path) if source.kind == "instructions" else Coverage()
        )
        headings = markdown.parse(source.text).above(number) if source.is_markdown else []
        context = " ".join([*(heading.title for heading in headings), source.lines[number]])
        if not self._paths:
            about = terms(" ".join([name, *coverage.paths, context]))
            return "inside" if self._words.issubset(about) else "outside"
        named = [
            name,
            *(coverage.folder + glob for glob in coverage.paths),
            *_PATH.findall(context),
        ]
        if globs.matches_any(self._paths, [*named, *(f"{word}/" for word in named)]):
            return "inside"
        if source.path in self._owners_files:
            return "inside"
        files = [path for path in self._paths if (self._project.places.root / path).is_file()]
        return "unsure" if coverage.among(files) else "outside"

    @cached_property
    def _owners_files(self) -> set[Path]:
        experts = own_experts(self._project)
        owner = Ownership(experts).owner(self._paths)
        return {path.resolve() for e in experts if e.domain == owner for path in e.files}
