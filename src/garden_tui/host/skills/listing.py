"""The list of skills in a request: each one's line, and which descriptions fit the budget."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime

from garden_tui.host import state
from garden_tui.host.shapes import part
from garden_tui.host.skills.options import SkillOptions
from garden_tui.host.skills.skill import Skill
from garden_tui.project import Project

BUILT_IN_CHARACTERS = 6316
"""What the host's own skills take, less two descriptions that get room only after the user's."""
_WEEK_IN_MILLISECONDS = 7 * 24 * 3600 * 1000


def bare_line(skill: Skill) -> str:
    alias = f" ({skill.alias})" if skill.alias else ""
    return f"- {skill.name}{alias}\n"


def line(skill: Skill, options: SkillOptions) -> str:
    text = re.sub(r"[\r\n\t]+", " ", skill.description).replace("<", "&lt;").replace(">", "&gt;")
    if _length(text) > options.longest:
        units = text.encode("utf-16-le", "surrogatepass")[: 2 * (options.longest - 1)]
        text = units.decode("utf-16-le", "ignore") + "…"
    return f"{bare_line(skill)[:-1]}: {text}\n"


def dropped(
    project: Project, listed: Sequence[Skill], name_only: Collection[str], options: SkillOptions
) -> set[str]:
    """The names that lose their descriptions. The most used get room first."""
    room = options.budget - BUILT_IN_CHARACTERS - sum(_length(bare_line(s)) for s in listed)
    needs = {
        skill.name: _length(line(skill, options)) - _length(bare_line(skill))
        for skill in listed
        if skill.name not in name_only
    }
    if sum(needs.values()) <= room:
        return set()
    uses, left_out = part(state.read(project), "skillUsage"), set()
    for name in sorted(needs, key=lambda name: -_weight(part(uses, name))):
        if needs[name] <= room:
            room -= needs[name]
        else:
            left_out.add(name)
    return left_out


def _weight(use: object) -> float:
    """A skill's calls count half for each week since the last, down to a tenth."""
    calls, last = part(use, "usageCount"), part(use, "lastUsedAt")
    if not isinstance(calls, int | float) or not isinstance(last, int | float):
        return 0
    weeks = max(datetime.now().timestamp() * 1000 - last, 0) / _WEEK_IN_MILLISECONDS
    return float(calls * max(0.5**weeks, 0.1))


def _length(text: str) -> int:
    """As JavaScript counts."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
