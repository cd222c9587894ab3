"""Which file in `.claude/rules/` takes a lesson: one that fits, or else one for its area."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from garden_tui.experts.curator.desk import Desk
from garden_tui.experts.formats.markdown_writer import LEARNINGS
from garden_tui.git import areas, roles
from garden_tui.host.instructions import content, rule_paths
from garden_tui.host.instructions.coverage import Coverage
from garden_tui.host.instructions.file import InstructionFile
from garden_tui.host.instructions.survey import survey
from garden_tui.store import files
from garden_tui.text import markdown
from garden_tui.text.wording import slug

FOLDER = ".claude/rules"
_BY_ROLE = {"docs": "docs", "test": "testing"}
_GENERAL = "learnings"
_WIDER = 2
"""A rule for more than one area fits if it matches at most so many times the lesson's files."""


def fitting(desk: Desk, loaded: Sequence[InstructionFile], scope: Sequence[str]) -> Path | None:
    """The narrowest rule that waits for all of the lesson's files, and not for many unrelated."""
    names, sizes = survey(desk.project).files, {}
    rules = [f for f in loaded if f.paths and f.base and not f.because_of]
    wanted = rule_paths.examples(scope, names) if rules else []
    name, area = areas.home(roles.folder(rule_paths.places(scope)[0]))
    for rule in rules:
        assert rule.base is not None
        folder = "" if rule.base == desk.root else f"{desk.project.places.relative(rule.base)}/"
        coverage = Coverage(folder, rule.paths)
        if wanted and coverage.among(wanted) == wanted:
            own = coverage.among(names)
            is_local = name != areas.WHOLE and all(path.startswith(area) for path in own)
            is_close = len(own) <= _WIDER * len(set(wanted).intersection(own))
            if is_local or is_close:
                sizes[rule.path] = len(own)
    return min(sizes, key=sizes.__getitem__, default=None)


def for_lessons(desk: Desk, scope: Sequence[str]) -> Path:
    """The file that gathers this area's lessons, or with no scope, those about everything."""

    def is_open(path: Path) -> bool:
        if path.is_symlink() or not path.is_file():
            return not os.path.lexists(path)
        rule = content.parse(files.read_if_possible(path))
        return bool(rule.paths) and _holds_only_lessons(rule.sent) if scope else not rule.paths

    return next(filter(is_open, _named(desk.root, _subject(scope) if scope else _GENERAL)))


def make_room(desk: Desk, path: Path, scope: Sequence[str]) -> None:
    """Start a rule with the lesson's paths, or add them to a rule that holds only lessons."""
    if not scope or not path.is_relative_to(desk.root / FOLDER) or _is_for_any_lesson(desk, path):
        return
    text = desk.draft.read(path) or ""
    rule = content.parse(text)
    if not text.strip():
        desk.draft.write(path, "\n".join([*rule_paths.head(scope), ""]))
    elif rule.paths and _holds_only_lessons(rule.sent):
        wanted = rule_paths.examples(scope, survey(desk.project).files)
        if Coverage("", rule.paths).among(wanted) != wanted:
            desk.draft.write(path, rule_paths.with_more(text, scope))


def _is_for_any_lesson(desk: Desk, path: Path) -> bool:
    """With `paths`, it would hold back the lessons about everything that come after."""
    name, default = desk.project.places.relative(path), desk.project.config_or_defaults()
    is_general = re.fullmatch(rf"{_GENERAL}(-\d+)?", path.stem)
    return bool(is_general) or name in (default.lesson_target, f".claude/{default.lesson_target}")


def _holds_only_lessons(body: str) -> bool:
    """Nobody has given it a subject of its own, so more paths take nothing from its meaning."""
    page = markdown.parse(body)
    return [(h.start, h.title) for h in page.headings] == [(0, LEARNINGS)]


def _subject(scope: Sequence[str]) -> str:
    name, folder = areas.home(roles.folder(place := rule_paths.places(scope)[0]))
    if subject := slug(folder)[:40] if name == areas.WHOLE else name:
        return f"{subject}-files" if subject == _GENERAL else subject
    first = next(glob for glob in content.read_paths([*scope]) if not glob.startswith("!"))
    if not place and roles.role(first) in _BY_ROLE:
        return _BY_ROLE[roles.role(first)]
    kind = "root" if place else slug(roles.extension(first) or first)[:40]
    return f"{kind or 'some'}-files"


def _named(root: Path, subject: str) -> Iterator[Path]:
    yield root / FOLDER / f"{subject}.md"
    stem = subject if subject == _GENERAL else f"{subject}-{_GENERAL}"
    yield from (root / FOLDER / (f"{stem}-{n}.md" if n > 1 else f"{stem}.md") for n in count(1))
